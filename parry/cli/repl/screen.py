"""What the REPL shows. Colour is for a terminal only, and NO_COLOR turns it off."""

import os
import shutil
import sys
import textwrap

import click

from parry.case.mind import TOP
from parry.cli.terminal import plain

BAR_WIDTH = 20
WIDEST = 100
SEND = "/send"


def styled(text: str, colour: str | None = None, dim: bool = False) -> str:
    if os.environ.get("NO_COLOR"):
        return plain(text)
    return click.style(plain(text), fg=colour, dim=dim or None)


def wrapped(text: str) -> str:
    if not sys.stdout.isatty():
        return text
    width = min(shutil.get_terminal_size().columns - 1, WIDEST)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    # A command stays on one line, so that it can be copied.
    lines = text.split("\n")
    return "\n".join(line if line.startswith("parry ") else wrapper.fill(line) for line in lines)


def say(text: str, colour: str | None = None) -> None:
    click.echo(styled(wrapped(text), colour))


def note(text: str) -> None:
    click.echo(styled(wrapped(text), dim=True))


def show_help(help: str) -> None:
    """Out of role, to a user who may be in danger."""
    say(help, "yellow")
    keys = "press Tab" if sys.stdin.isatty() and sys.stdout.isatty() else f"type {SEND}"
    note(f"If that was meant for the patient, {keys} to send it. Or carry on when you like.")


def bar(name: str, share: float, figure: str) -> str:
    filled = round(share * BAR_WIDTH)
    return f"{name:<10}{'█' * filled}{'·' * (BAR_WIDTH - filled)} {figure:>5}"


def state_bars(emotions: dict[str, float], beliefs: dict[str, float]) -> str:
    return "\n".join(
        [
            *(bar(name, level / TOP, f"{level:.1f}") for name, level in emotions.items()),
            "The patient thinks that you are:",
            *(bar(name, chance, f"{chance:.0%}") for name, chance in beliefs.items()),
        ]
    )
