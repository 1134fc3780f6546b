"""Terminal manners: users' text stays text, and long jobs show progress."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# Control codes but for tab and newline, overrides of text direction, and undecodable bytes.
UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """Spell out control and escape codes, so that printing the text cannot drive the terminal."""
    return UNSAFE.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


class Notices(logging.Handler):
    """The engine's warnings, and at a terminal also what each wait is for."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING or sys.stderr.isatty():
            print(plain(record.getMessage()), file=sys.stderr, flush=True)


def show_notices() -> None:
    log = logging.getLogger("parry")
    log.addHandler(Notices())
    log.setLevel(logging.INFO)


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, with a progress bar on stderr if that is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # rich would send results to the bar's stream, even when stdout is a file.
    bar = Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    )
    with bar:
        yield from bar.track(items, total=total, description=escape(plain(label)))
