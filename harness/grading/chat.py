"""What `parry chat` and `parry check` need of grading. Nothing heavy is imported here."""

import shlex
from collections.abc import Collection
from pathlib import Path

from harness.grading.grade import grade_interview
from harness.grading.rubric import Rubric, checked_files, load_rubric, sources_of
from harness.grading.wording import short_debrief
from harness.plurals import counted
from parry.case.folder import Folder
from parry.case.parse import noting
from parry.errors import ParryError
from parry.models import load_case
from parry.records.transcript import Header, Transcript


def own_rubric(header: Header) -> Rubric:
    """The case and station that a transcript names. Only for one that this program is writing."""
    return load_rubric(load_case(header.case_path), header.details.get("station") or None)


def grade_command(path: Path, case: str | None, station: str | None, *more: str) -> str:
    options = {"--case": case, "--station": station}
    given = [word for option, value in options.items() if value for word in (option, value)]
    return shlex.join(["parry", "grade", str(path), *given, *more])


def debrief_text(transcript: Transcript, path: Path) -> str:
    """The short debrief, ending with the command that writes the whole page."""
    rubric = own_rubric(transcript.header)
    grade = grade_interview(transcript, rubric)
    if not grade.turns:
        return "There is nothing to debrief yet."
    case, page = transcript.header.case_path, f"{path.stem}.html"
    command = grade_command(path, case, rubric.station, "--html", page)
    return f"{short_debrief(grade)}\n\nFor the whole debrief as a page:\n{command}"


def station_brief(header: Header, name: str) -> tuple[str, float]:
    """A station's brief, and its minutes."""
    rubric = load_rubric(load_case(header.case_path), name)
    station = rubric.files.stations[name.lower()]
    minutes = counted(station.minutes, "minute")
    return f"Station: {rubric.station}. You have {minutes}.\n{station.brief}", station.minutes


def grading_faults(
    folder: Folder, meanings: Collection[str], findings: Collection[str]
) -> list[ParryError]:
    """Every fault in a case's grading files, given the names of its meanings and findings."""
    faults: list[ParryError] = []
    with noting(faults):
        checked_files(sources_of(folder), meanings, findings)
    return faults
