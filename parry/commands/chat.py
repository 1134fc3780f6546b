"""`parry chat`: the interview."""

import time
from contextlib import suppress
from pathlib import Path
from secrets import randbelow
from typing import TYPE_CHECKING, Any

import click

from parry.cli import grading
from parry.commands.options import model_option, seed_option, setting_options
from parry.errors import ParryError

if TYPE_CHECKING:
    from parry.interview import Interview

LATEST = ""
SEEDS = 1_000_000


def start(settings: dict[str, Any], typist: str | None, station: str | None) -> "Interview":
    from parry.interview import Interview, new_transcript_path
    from parry.patient import Patient
    from parry.transcript import Header, Transcript
    from parry.typists import read_profile

    if settings["seed"] is None:
        settings["seed"] = randbelow(SEEDS)
    patient = Patient(**settings, typist=read_profile(typist) if typist else None)
    header = Header(
        signature=patient.signature,
        case_path=str(settings["case"].resolve()) if settings["case"] else None,
        details={key: value for key, value in (("station", station), ("typist", typist)) if value},
    )
    return Interview(patient, new_transcript_path(), Transcript(header, ()), graded=bool(station))


def resume(path: Path, settings: dict[str, Any], typist: str | None) -> "Interview":
    from parry.interview import Interview, settings_of
    from parry.patient import Patient
    from parry.transcript import read_transcript
    from parry.typists import read_profile

    transcript = read_transcript(path)
    saved = settings_of(transcript.header)
    for name in ("model", "seed", "today", "temperament"):
        if settings[name] not in (None, saved[name]):
            raise ParryError(
                f"this interview has --{name} {saved[name]}, which cannot change", path
            )
    typist = typist or transcript.header.details.get("typist")
    given = {name: value for name, value in settings.items() if value is not None}
    patient = Patient(**saved | given, typist=read_profile(typist) if typist else None)
    return Interview(patient, path, transcript, graded="station" in transcript.header.details)


def own_history() -> list[str]:
    """The turns of the last interview, for the up arrow."""
    from parry.interview import latest_transcript
    from parry.transcript import read_transcript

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
@click.option("--station", metavar="NAME", help="Rehearse a timed exam station: psychosis or risk.")
@click.option("--typist", metavar="PROFILE", help="Correct spelling with this typist's profile.")
def chat(saved: str | None, station: str | None, typist: str | None, **settings: Any) -> None:
    """Interview the patient. Every turn is saved as it happens; /help lists the commands."""
    from parry.interview import latest_transcript
    from parry.repl.loop import converse, recap
    from parry.repl.screen import note, say
    from parry.repl.slash import Sitting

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
    recap(interview.transcript.spoken)
    sitting = Sitting(interview, lambda *given: grading().debrief_text(*given), deadline)
    converse(sitting, own_history())
    if interview.transcript.spoken:
        note(f"\nSaved in {interview.path}\n`parry --resume` carries on; `parry show` prints it.\n")
        say(sitting.debrief(interview.transcript, interview.path))
