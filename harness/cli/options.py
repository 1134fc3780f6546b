"""Options that several commands share."""

import math
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from parry.cli.commands.options import Command

PATH = click.Path(path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
FILE_OR_FOLDER = click.Path(exists=True, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


class NumberRange(click.FloatRange):
    """click's own range lets `nan` through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("nan is not a number", param, ctx)
        return number


def sampling_options(command: Command) -> Command:
    timeout = click.option(
        "--timeout",
        type=NumberRange(0, 3600, min_open=True),
        default=60,
        help="Seconds to wait for an outside system's reply.  [default: 60]",
    )
    temperature = click.option(
        "--temperature", type=NumberRange(0, 2), help="For endpoints.  [default: their own]"
    )
    return timeout(temperature(command))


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
