"""What `parry chat` and `parry check` need of grading. Nothing heavy is imported here."""

import shlex
from collections.abc import Collection
from pathlib import Path

from harness.grading.grade import grade_interview
from harness.grading.rubric import Rubric, checked_files, load_rubric, sources_of
from harness.grading.wording import short_debrief
from parry.case.folder import Folder
from parry.case.parse import noting
from parry.errors import ParryError
from parry.models import load_case
from parry.transcript import Header, Transcript


def own_rubric(header: Header) -> Rubric:
    """The case and station that a transcript names. Only for one that this program is writing."""
    return load_rubric(load_case(header.case_path), header.details.get("station") or None)


def page_hint(path: Path, case: Path | str | None, station: str | None) -> str:
    options = [
        *(["--case", str(case)] if case else []),
        *(["--station", station] if station else []),
    ]
    command = shlex.join(["parry", "grade", str(path), *options, "--html", f"{path.stem}.html"])
    return f"For the whole debrief as a page:\n{command}"


def debrief_text(transcript: Transcript, path: Path) -> str:
    """The short debrief, ending with the command that writes the whole page."""
    rubric = own_rubric(transcript.header)
    grade = grade_interview(transcript, rubric)
    if not grade.turns:
        return "There is nothing to debrief yet."
    hint = page_hint(path, transcript.header.case_path, rubric.station)
    return f"{short_debrief(grade)}\n\n{hint}"


def station_brief(header: Header, name: str) -> tuple[str, float]:
    """A station's brief, and its minutes."""
    rubric = load_rubric(load_case(header.case_path), name)
    station = rubric.files.stations[name.lower()]
    minutes = f"{station.minutes:g} minute{'s' * (station.minutes != 1)}"
    return f"Station: {rubric.station}. You have {minutes}.\n{station.brief}", station.minutes


def grading_faults(
    folder: Folder, meanings: Collection[str], findings: Collection[str]
) -> list[ParryError]:
    """Every fault in a case's grading files, given the names of its meanings and findings."""
    faults: list[ParryError] = []
    with noting(faults):
        checked_files(sources_of(folder), meanings, findings)
    return faults
