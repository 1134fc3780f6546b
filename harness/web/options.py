"""The options of every command that serves pages."""

from urllib.parse import urlsplit

import click

from parry.cli.commands.options import Command


def checked_url(context: click.Context, option: click.Parameter, url: str | None) -> str | None:
    if not url:
        return None
    try:
        place = urlsplit(url)
        named = place.hostname and place.hostname.encode("idna") and place.port != 0
    except ValueError:
        named = False
    if (
        not named
        or place.path.startswith("//")
        or place.scheme not in ("http", "https")
        or set(url) & set("?# \\")
    ):
        raise click.BadParameter("give it as https://HOST or https://HOST/PATH")
    return url.rstrip("/")


def server_options(command: Command) -> Command:
    host = click.option(
        "--host", default="127.0.0.1", help="0.0.0.0 lets other machines in.  [default: 127.0.0.1]"
    )
    port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
    url = click.option(
        "--url", callback=checked_url, help="The address that people open, when behind a proxy."
    )
    return host(port(url(command)))
