"""`parry chat`: the interview."""

import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from secrets import randbelow, token_hex
from typing import TYPE_CHECKING, Any

import click

from parry.cli import grading
from parry.cli.commands.options import SEEDS, model_option, seed_option, setting_options
from parry.errors import ParryError

if TYPE_CHECKING:
    from parry.patient import Patient
    from parry.records.interview import Interview

LATEST = ""


def start(
    settings: dict[str, Any], typist: str | None, station: str | None
) -> "Interview[Patient]":
    from parry.language.profiles import read_profile
    from parry.patient import Patient
    from parry.records.folders import new_transcript_path
    from parry.records.interview import Interview
    from parry.records.transcript import Transcript

    if settings["seed"] is None:
        settings["seed"] = randbelow(SEEDS)
    patient = Patient(**settings, typist=read_profile(typist) if typist else None)
    details = {key: value for key, value in (("station", station), ("typist", typist)) if value}
    header = patient.header(id=token_hex(8), details=details)
    return Interview(patient, new_transcript_path(), Transcript(header, ()), graded=bool(station))


def resume(path: Path, settings: dict[str, Any], typist: str | None) -> "Interview[Patient]":
    from parry.language.profiles import read_profile
    from parry.patient import Patient
    from parry.records.interview import Interview
    from parry.records.transcript import read_transcript

    transcript = read_transcript(path)
    saved = transcript.settings
    for name in ("model", "seed", "today", "temperament"):
        if settings[name] not in (None, saved[name]):
            raise ParryError(
                f"this interview has --{name} {saved[name]}, which cannot change", path
            )
    typist = typist or transcript.header.details.get("typist")
    given = {name: value for name, value in settings.items() if value is not None}
    patient = Patient.resuming(transcript, **given, typist=read_profile(typist) if typist else None)
    return Interview(patient, path, transcript, graded="station" in transcript.header.details)


def own_history() -> list[str]:
    """The turns of the last interview, for the up arrow."""
    from parry.records.folders import latest_transcript
    from parry.records.transcript import read_transcript

    with suppress(ParryError, OSError):
        return [turn.text for turn in read_transcript(latest_transcript()).turns if turn.text]
    return []


@click.command()
@model_option
@seed_option(None)
@setting_options
@click.option(
    "--resume",
    "saved",
    is_flag=False,
    flag_value=LATEST,
    metavar="[FILE]",
    help="Carry on the last interview, or the one in FILE.",
)
@click.option("--station", metavar="NAME", help="Rehearse a timed exam station, such as risk.")
@click.option("--typist", metavar="PROFILE", help="Correct spelling with this typist's profile.")
def chat(saved: str | None, station: str | None, typist: str | None, **settings: Any) -> None:
    """Interview the patient. Every turn is saved as it happens; /help lists the commands."""
    from parry.cli.repl.loop import converse, recap
    from parry.cli.repl.screen import note, say
    from parry.cli.repl.slash import Chat
    from parry.records.folders import latest_transcript

    if sys.stdin.isatty():  # now, as it is three times slower once the encoder is loading
        import_module("parry.cli.repl.prompt")
    if saved is None:
        interview = start(settings, typist, station)
    elif station:
        raise ParryError("a resumed interview keeps its own station")
    else:
        interview = resume(Path(saved) if saved else latest_transcript(), settings, typist)
    say(interview.patient.case.person.setting)
    deadline = None
    if station := interview.header.details.get("station"):
        brief, minutes = grading().station_brief(interview.header, station)
        say(f"\n{brief}")
        deadline = time.monotonic() + 60 * minutes
    note("The patient is simulated. /help lists the commands, and Ctrl-D ends the interview.")
    note(f"{interview.patient.case.person.help_line}\n")
    if interview.signature != interview.patient.signature:
        note("The case or the program has changed since the last turn. What was said stands.\n")
    recap(interview.transcript.spoken)
    talk = Chat(interview, lambda *given: grading().debrief_text(*given), deadline)
    converse(talk, own_history())
    if interview.transcript.spoken:
        note(f"\nSaved in {interview.path}\n`parry --resume` carries on; `parry show` prints it.\n")
        say(talk.debrief(interview.transcript, interview.path))
