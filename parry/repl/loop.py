"""The loop: read a line, save the turn, show the reply."""

import sys
import time
from collections.abc import Iterable

from parry.errors import ParryError, explain
from parry.repl.screen import note, say
from parry.repl.slash import COMMANDS, Sitting, run_command
from parry.script_file import piped_turns
from parry.turn import Turn

RECAP_TURNS = 3
MEANT_AS_COMMANDS = {"exit": "/quit", **{name[1:]: name for name in COMMANDS}}


def show_reply(turn: Turn) -> None:
    if turn.route == "crisis":
        say(turn.reply, "yellow")
    else:
        say(f"Patient: {turn.reply}", "cyan")


def recap(turns: list[Turn]) -> None:
    for turn in turns[-RECAP_TURNS:]:
        if turn.route != "crisis":
            say(f"Doctor: {turn.text}")
            show_reply(turn)


def input_lines(sitting: Sitting, history: list[str]) -> Iterable[str]:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return piped_turns()
    from parry.repl.prompt import line_reader

    return iter(line_reader(history, sitting.deadline), None)


def take_turn(sitting: Sitting, line: str) -> bool:
    """Act on one line. False when the interview is over."""
    if line.startswith("/"):
        run_command(sitting, line)
        return True
    turn = sitting.interview.ask(line)
    show_reply(turn)
    if command := MEANT_AS_COMMANDS.get(line.lower()):
        note(f"The patient heard that; /undo takes it back. The command is {command}.")
    return not turn.ended


def converse(sitting: Sitting, history: list[str]) -> None:
    """Go on until he leaves, the interviewer does, or the time is up."""
    try:
        for line in input_lines(sitting, history):
            try:
                if line.strip() and not take_turn(sitting, line.strip()):
                    return
            except BrokenPipeError:
                raise
            except (ParryError, OSError) as error:
                say(f"Not done: {explain(error)}", "red")
            if sitting.deadline and time.monotonic() > sitting.deadline:
                note("Time is up.")
                return
    except EOFError:
        return
