"""The slash commands."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from parry.cli.repl.screen import SEND, note, say, state_bars
from parry.errors import ParryError
from parry.patient import Patient
from parry.records.files import refuse_existing, replace
from parry.records.interview import Interview
from parry.records.trace import describe
from parry.records.transcript import SUFFIX, Transcript, as_text, write_transcript

Debrief = Callable[[Transcript, Path], str]


@dataclass
class Chat:
    """An interview at this terminal."""

    interview: Interview[Patient]
    debrief: Debrief
    deadline: float | None = None  # by the monotonic clock, at a timed station
    held: str = ""  # the last line, if the guard kept it from the patient


def list_commands(chat: Chat, argument: str) -> None:
    """List these commands."""
    say("\n".join(f"{name:<10}{command.__doc__}" for name, command in COMMANDS.items()))


def trace(chat: Chat, argument: str) -> None:
    """Show how your last turn was read."""
    turns = chat.interview.transcript.spoken
    say("\n".join(describe(turns[-1])) if turns else "You have not said anything yet.")


def state(chat: Chat, argument: str) -> None:
    """Show what the patient feels, and thinks of you."""
    patient = chat.interview.patient
    say(state_bars(patient.emotions, patient.beliefs))


def undo(chat: Chat, argument: str) -> None:
    """Take back your last turn."""
    note(f"Taken back: {chat.interview.undo().text}")


def put(chat: Chat, text: str) -> None:
    """Put a turn to the patient, and end the interview if that ends it."""
    turn = chat.interview.ask(text)
    if turn.seen:
        note(f"({turn.seen})")
    say(f"Patient: {turn.reply}", "cyan")
    if turn.ended:
        raise EOFError
    if turn.says_goodbye:
        note("If you have finished, /quit ends the station.")


def send(chat: Chat, argument: str) -> None:
    """After a false alarm, send your last line to the patient after all."""
    if not chat.held:
        raise ParryError("no line is waiting to be sent")
    put(chat, chat.held)
    chat.held = ""


def save(chat: Chat, argument: str) -> None:
    """Save a copy: `/save FILE.txt` as text to read, or `/save FILE.jsonl` whole."""
    interview = chat.interview
    path = Path(argument.strip("\"'") or f"{interview.path.stem}.txt").expanduser()
    refuse_existing(path, remedy="give another name: /save FILE")
    if path.suffix.lower() == SUFFIX:
        write_transcript(path, Transcript(interview.header, interview.transcript.spoken))
    else:
        replace(path, as_text(interview.transcript).encode())
    note(f"Saved a copy in {path}")


def debrief(chat: Chat, argument: str) -> None:
    """Show what you have covered and missed so far."""
    interview = chat.interview
    say(chat.debrief(interview.transcript, interview.path))


def leave(chat: Chat, argument: str) -> None:
    """End the interview, as Ctrl-D does. Every turn is already saved."""
    raise EOFError


COMMANDS = {
    "/help": list_commands,
    "/trace": trace,
    "/state": state,
    "/undo": undo,
    SEND: send,
    "/save": save,
    "/debrief": debrief,
    "/quit": leave,
}


def run_command(chat: Chat, line: str) -> None:
    name, _, argument = line.partition(" ")
    COMMANDS[name.lower()](chat, argument.strip())
