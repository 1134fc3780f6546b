"""The line editor: history, completion of slash commands, and a station's clock."""

import time
from collections.abc import Callable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.shortcuts import CompleteStyle

from parry.repl.slash import COMMANDS


class SlashCompleter(Completer):
    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for name in COMMANDS:
            if typed.startswith("/") and name.startswith(typed):
                yield Completion(name, -len(typed))


def clock(deadline: float) -> str:
    minutes, seconds = divmod(max(round(deadline - time.monotonic()), 0), 60)
    return f" {minutes}:{seconds:02} left " if minutes or seconds else " Time is up. Press Enter. "


def line_reader(history: list[str], deadline: float | None) -> Callable[[], str]:
    """History is kept in memory only: a file of it would hold words that must not be stored."""
    session: PromptSession[str] = PromptSession(
        [("bold", "Doctor: ")],
        history=InMemoryHistory(history),
        completer=SlashCompleter(),
        complete_while_typing=False,
        reserve_space_for_menu=0,
        complete_style=CompleteStyle.READLINE_LIKE,
        bottom_toolbar=(lambda: clock(deadline)) if deadline else None,
        refresh_interval=1 if deadline else 0,
    )

    def read() -> str:
        try:
            return session.prompt()
        except KeyboardInterrupt:  # Ctrl-C drops the line, and the interview goes on
            return ""

    return read
