"""What `parry chat` and `parry check` need of grading. Nothing heavy is imported here."""

from collections.abc import Iterable
from pathlib import Path

from harness.folders import files_in
from harness.grading.grade import grade_interview
from harness.grading.rubric import Rubric, load_rubric
from harness.grading.terms import brief_of, grade_command
from harness.grading.wording import short_debrief
from parry.case.parse import noting
from parry.dialogue import read_any
from parry.errors import ParryError
from parry.models import LoadedCase, load_case
from parry.records.transcript import SUFFIX, Header, Transcript


def own_rubric(header: Header, station: str | None) -> Rubric:
    """That of the case which a transcript names. Only for one that this program is writing."""
    return load_rubric(load_case(Transcript(header, ()).settings["case"]), station)


def debrief_text(transcript: Transcript, path: Path) -> str:
    """The short debrief, ending with the command that writes the whole page."""
    rubric = own_rubric(transcript.header, transcript.header.details.get("station") or None)
    grade = grade_interview(transcript, rubric)
    if not grade.turns:
        return "There is nothing to debrief yet."
    command = grade_command(path, rubric, "--html", f"{path.stem}.html")
    return f"{short_debrief(grade)}\n\nFor the whole debrief as a page:\n{command}"


def station_brief(header: Header, name: str) -> tuple[str, float]:
    """A station's brief, and its minutes."""
    return brief_of(own_rubric(header, name))


def earns(case: LoadedCase, transcript: Transcript, title: str) -> bool:
    marks = grade_interview(transcript, load_rubric(case)).marks
    return all(mark.status == "earned" for mark in marks if mark.item.title == title)


def transcripts_in(paths: Iterable[Path]) -> list[Transcript]:
    return [read_any(file) for file in files_in(paths, (SUFFIX, ".txt"))]


def grading_faults(case: LoadedCase) -> list[ParryError]:
    """Every fault in a case's grading files."""
    faults: list[ParryError] = []
    with noting(faults):
        load_rubric(case)
    return faults
