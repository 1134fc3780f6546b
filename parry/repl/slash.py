"""The slash commands."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from parry.errors import ParryError
from parry.files import refuse_existing, replace
from parry.interview import Interview
from parry.repl.screen import note, say, state_bars
from parry.trace import describe
from parry.transcript import SUFFIX, Transcript, as_text, write_transcript

Debrief = Callable[[Transcript, Path], str]


@dataclass(frozen=True)
class Sitting:
    """An interview at this terminal."""

    interview: Interview
    debrief: Debrief
    deadline: float | None = None  # by the monotonic clock, at a timed station


def show_help(sitting: Sitting, argument: str) -> None:
    """List these commands."""
    say("\n".join(f"{name:<10}{command.__doc__}" for name, command in COMMANDS.items()))


def trace(sitting: Sitting, argument: str) -> None:
    """Show how your last turn was read."""
    turns = sitting.interview.turns
    say("\n".join(describe(turns[-1])) if turns else "You have not said anything yet.")


def state(sitting: Sitting, argument: str) -> None:
    """Show what he feels, and what he thinks of you."""
    patient = sitting.interview.patient
    say(state_bars(patient.emotions, patient.beliefs))


def undo(sitting: Sitting, argument: str) -> None:
    """Take back your last turn."""
    turn = sitting.interview.undo()
    note("Taken back." if turn.route == "crisis" else f"Taken back: {turn.text}")


def save(sitting: Sitting, argument: str) -> None:
    """Save a copy: `/save FILE.txt` as text to read, or `/save FILE.jsonl` whole."""
    interview = sitting.interview
    path = Path(argument.strip("\"'") or f"{interview.path.stem}.txt").expanduser()
    refuse_existing(path, remedy="give another name: /save FILE")
    if path.suffix.lower() == SUFFIX:
        write_transcript(path, interview.transcript)
    else:
        replace(path, as_text(interview.transcript).encode())
    note(f"Saved a copy in {path}")


def debrief(sitting: Sitting, argument: str) -> None:
    """Show what you have covered and missed so far."""
    interview = sitting.interview
    say(sitting.debrief(interview.transcript, interview.path))


def leave(sitting: Sitting, argument: str) -> None:
    """End the interview, as Ctrl-D does. Every turn is already saved."""
    raise EOFError


COMMANDS = {
    "/help": show_help,
    "/trace": trace,
    "/state": state,
    "/undo": undo,
    "/save": save,
    "/debrief": debrief,
    "/quit": leave,
}


def run_command(sitting: Sitting, line: str) -> None:
    name, _, argument = line.partition(" ")
    if name.lower() not in COMMANDS:
        raise ParryError(f"there is no command {name}; /help lists them")
    COMMANDS[name.lower()](sitting, argument.strip())
