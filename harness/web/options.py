"""The options of every command that serves pages."""

import click

from parry.commands.options import Command


def server_options(command: Command) -> Command:
    host = click.option(
        "--host", default="127.0.0.1", help="0.0.0.0 lets other machines in.  [default: 127.0.0.1]"
    )
    port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
    url = click.option("--url", help="The address to put in links, when behind a proxy.")
    return host(port(url(command)))
