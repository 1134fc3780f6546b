"""The line editor: history, completion of slash commands, the help line and a station's clock."""

import time
from collections.abc import Callable, Sequence

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.shortcuts import CompleteStyle
from prompt_toolkit.styles import Style

from parry.cli.repl.screen import SEND
from parry.cli.terminal import plain


def clock(deadline: float) -> str:
    minutes, seconds = divmod(max(round(deadline - time.monotonic()), 0), 60)
    return f"{minutes}:{seconds:02} left" if minutes or seconds else "Time is up. Press Enter."


def tab_sends() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("tab", filter=Condition(lambda: not get_app().current_buffer.text))
    def send(event: KeyPressEvent) -> None:
        event.current_buffer.text = SEND
        event.current_buffer.validate_and_handle()

    return keys


def line_reader(
    help_line: str, commands: list[str], history: Sequence[str] = (), deadline: float | None = None
) -> Callable[[], str]:
    """History is kept in memory only: a file of it would hold words that must not be stored."""
    session: PromptSession[str] = PromptSession(
        [("bold", "Doctor: ")],
        history=InMemoryHistory(history),
        completer=WordCompleter(commands, sentence=True),
        complete_while_typing=False,
        reserve_space_for_menu=0,
        complete_style=CompleteStyle.READLINE_LIKE,
        key_bindings=tab_sends(),
        bottom_toolbar=lambda: (f"{clock(deadline)}\n" if deadline else "") + plain(help_line),
        style=Style.from_dict({"bottom-toolbar": "noreverse dim"}),
        refresh_interval=1 if deadline else 0,
    )

    def read() -> str:
        try:
            return session.prompt()
        except KeyboardInterrupt:  # Ctrl-C drops the line, and the interview goes on
            return ""

    return read
