"""The loop: read a line, save the turn, show the reply."""

import sys
import time
from collections.abc import Iterable, Sequence

from parry.cli.repl.screen import note, say, show_help
from parry.cli.repl.slash import COMMANDS, Chat, put, run_command
from parry.dialogue.script import piped_turns
from parry.errors import ParryError, explain
from parry.records.turn import Turn

RECAP_TURNS = 3
MEANT_AS_COMMANDS = {"exit": "/quit", **{name[1:]: name for name in COMMANDS}}


def recap(turns: Sequence[Turn]) -> None:
    for turn in turns[-RECAP_TURNS:]:
        say(f"Doctor: {turn.text}")
        say(f"Patient: {turn.reply}", "cyan")


def input_lines(chat: Chat, history: list[str]) -> Iterable[str]:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return piped_turns()
    from parry.cli.repl.prompt import line_reader

    help_line = chat.interview.patient.case.person.help_line
    return iter(line_reader(help_line, list(COMMANDS), history, chat.deadline), None)


def take_turn(chat: Chat, line: str) -> None:
    if line.partition(" ")[0].lower() in COMMANDS:
        run_command(chat, line)
    elif help := chat.interview.patient.help_for(line):
        chat.held = line
        show_help(help)
    elif line.startswith("/"):
        raise ParryError(f"there is no command {line.split()[0]}; /help lists them")
    else:
        chat.held = ""
        put(chat, line)
        if command := MEANT_AS_COMMANDS.get(line.lower()):
            note(f"The patient heard that; /undo takes it back. The command is {command}.")


def converse(chat: Chat, history: list[str]) -> None:
    """Go on until he leaves, the interviewer does, or the time is up.

    A disk that fails stops nothing, as a later line may need the guard. If it never took a turn,
    its error is raised at the end.
    """
    unsaved = None
    try:
        for line in input_lines(chat, history):
            try:
                if line.strip():
                    take_turn(chat, line.strip())
            except BrokenPipeError:
                raise
            except (ParryError, OSError) as error:
                say(f"Not done: {explain(error)}", "red")
                unsaved = error if isinstance(error, OSError) else unsaved
            if chat.deadline and time.monotonic() > chat.deadline:
                note("Time is up.")
                break
    except EOFError:
        pass
    if unsaved and not chat.interview.turns:
        raise unsaved
