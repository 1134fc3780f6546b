"""The case and station that an interview is held and graded under, as a user is told them."""

import shlex
from pathlib import Path

from harness.grading.rubric import Rubric
from harness.plurals import counted
from parry.models import LoadedCase
from parry.records.transcript import FIRST_CASE


def case_argument(case: LoadedCase) -> str | None:
    """What `--case` must say to find it again: a folder, a shipped id, or nothing."""
    return case.path or (None if case.id == FIRST_CASE else case.id)


def grade_command(path: Path, rubric: Rubric, *more: str) -> str:
    options = {"--case": case_argument(rubric.case), "--station": rubric.station}
    given = [word for option, value in options.items() if value for word in (option, value)]
    return shlex.join(["parry", "grade", str(path), *given, *more])


def brief_of(rubric: Rubric) -> tuple[str, float]:
    """The station's brief, and its minutes. The whole interview has neither."""
    if not rubric.station:
        return "", 0
    station = rubric.files.stations[rubric.station]
    minutes = counted(station.minutes, "minute")
    return f"Station: {rubric.station}. You have {minutes}.\n{station.brief}", station.minutes
