"""Many interviews, graded, ranked, and laid out for the terminal, JSON and a spreadsheet."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from harness.folders import files_in
from harness.grading.corrections import Correction
from harness.grading.grade import FAIL, PASS, REVIEW, Grade, grade_interview
from harness.grading.rubric import Rubric
from harness.grading.wording import pass_mark_note, review_lines
from harness.plurals import counted
from parry.case.folder import shipped_cases
from parry.cli.terminal import progress
from parry.dialogue import read_any
from parry.errors import ParryError, explain
from parry.records.tables import TABLES, Cell, read_table, write_table
from parry.records.transcript import SUFFIX, Transcript

# Work handed in as one of these is named as unread, so that no student is passed over in silence.
DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf")
SUFFIXES = (SUFFIX, ".txt", ".md", *TABLES, *DOCUMENTS)
COLUMNS = ("rank", "student", "transcript", "score", "result", "coverage", "procedure", "technique")
MOST_MISSED = 8

Find = Callable[[Path, Transcript], Sequence[Correction]]  # an interview's own corrections
Rubrics = Rubric | Callable[[Transcript], Rubric]  # one for all, or each interview's own


class Graded(NamedTuple):
    path: Path
    grade: Grade

    @property
    def name(self) -> str:
        return f"{self.grade.student} ({self.path.name})" if self.grade.student else self.path.name


class Results(NamedTuple):
    ranked: list[Graded]
    unread: dict[Path, str]


def is_export(path: Path) -> bool:
    try:
        return path.suffix.lower() in TABLES and bool(read_table(path, COLUMNS))
    except (ParryError, OSError):
        return False


def patient_of(transcript: Transcript) -> str | None:
    """The shipped patient whom it names. A folder that it names is never opened."""
    header = transcript.header
    return header.case_id if header.case_id in shipped_cases() and not header.case_path else None


def grade_file(path: Path, rubric: Rubrics, find: Find) -> Grade:
    if path.suffix.lower() in DOCUMENTS:
        raise ParryError("save it as plain text (.txt), with Doctor: and Patient: lines", path)
    transcript = read_any(path)
    corrections = find(path, transcript)
    try:
        own = rubric if isinstance(rubric, Rubric) else rubric(transcript)
        return grade_interview(transcript, own, corrections)
    except ParryError as error:
        raise ParryError(str(error), path) from None


def grade_class(paths: Iterable[Path], rubric: Rubrics, find: Find) -> Results:
    graded, unread, files = [], {}, files_in(paths, SUFFIXES)
    for path in progress(files, "Grading", len(files)) if len(files) > 1 else files:
        try:
            graded.append(Graded(path, grade_file(path, rubric, find)))
        except (ParryError, OSError) as error:
            if len(files) == 1 or not is_export(path):
                unread[path] = explain(error)
    return Results(sorted(graded, key=lambda each: -each.grade.score), unread)


def ranks(ranked: list[Graded]) -> list[int]:
    """Equal scores share a rank."""
    first: dict[float, int] = {}
    return [first.setdefault(each.grade.score, at) for at, each in enumerate(ranked, 1)]


def most_missed(ranked: list[Graded]) -> list[tuple[str, int, int]]:
    """Each item with how many missed it, and to how many it applied. Must-asks lead."""
    import pandas as pd  # only a class's table needs it, and not one student's debrief

    rows = [
        (mark.item.title, mark.item.must, mark.name in missed)
        for _, grade in ranked
        for missed in [{miss.name for miss in grade.misses}]
        for mark in grade.marks
    ]
    marks = pd.DataFrame(rows, columns=["title", "must", "missed"])
    items = marks.groupby(["must", "title"]).missed.agg(missed="sum", applied="size").reset_index()
    items = items[items.missed > 0].sort_values("missed", ascending=False, kind="stable")
    musts = items[items.must].assign(title=lambda table: table.title + " (must-ask)")
    listed = pd.concat([musts, items[~items.must].head(MOST_MISSED)])
    return list(zip(listed.title, listed.missed, listed.applied, strict=True))


def notes_on(grade: Grade) -> list[str]:
    """A doubtful turn is quoted only where the result hangs on it."""
    listed = {
        "Missed": [mark.name for mark in grade.missed_must_ask if not mark.doubt],
        "In doubt": [f"{mark.name} (turn {mark.turn})" for mark in grade.to_review],
        "Corrected": [mark.name for mark in grade.marks if mark.correction],
    }
    brief = [f"{label}: {', '.join(names)}" for label, names in listed.items() if names]
    return (review_lines(grade) if grade.result == REVIEW else brief) + grade.cautions


def class_text(ranked: list[Graded]) -> str:
    rubrics = {each.grade.rubric.case.id: each.grade.rubric for each in ranked}
    lines = [f"{'Rank':>4}  {'Score':>5}  {'Result':<12}  Interview"]
    for rank, each in zip(ranks(ranked), ranked, strict=True):
        grade = each.grade
        lines.append(f"{rank:>4}  {grade.score:>5.1f}  {grade.result:<12}  {each.name}")
        lines += [f"{'':<29}{note}" for note in notes_on(grade)]
    results = Counter(each.grade.result for each in ranked)
    lines.append(
        f"\nOf {counted(len(ranked), 'interview')}: {results[PASS]} passed,"
        f" {results[REVIEW]} for review, {results[FAIL]} failed."
    )
    if missed_items := most_missed(ranked):
        lines.append("\nMost missed:")
        lines += [f"{count:>4} of {of:<4}{title}" for title, count, of in missed_items]
    for name, rubric in rubrics.items():
        station = f", station {rubric.station}" if rubric.station else ""
        terms = f"{station}{f', for {name}' * (len(rubrics) > 1)}"
        lines.append(f"\nChecklist {rubric.version}{terms}.\n{pass_mark_note(rubric.pass_mark)}")
    return "\n".join(lines)


def as_record(rank: int, graded: Graded) -> dict[str, Any]:
    grade = graded.grade
    return {
        "transcript": str(graded.path),
        "student": grade.student or None,
        "rank": rank,
        "score": grade.score,
        "passed": grade.result == PASS,
        "result": grade.result,
        "missed_must_ask": [mark.name for mark in grade.missed_must_ask],
        "needs_review": [{"item": m.name, "turn": m.turn, "why": m.doubt} for m in grade.to_review],
        "parts": [part._asdict() for part in grade.parts],
        "items": {
            m.name: {"status": m.status, "turn": m.turn, "correction": m.correction or None}
            for m in grade.marks
        },
        "faults": [{"turn": number, "move": move.title} for number, move in grade.technique.faults],
        "not_understood": grade.not_understood,
        "cautions": grade.cautions,
        "pass_mark": grade.rubric.pass_mark.mark,
        "checklist": grade.rubric.version,
        "station": grade.rubric.station,
        "case": grade.rubric.case.id,
    }


def export(path: Path, results: Results) -> None:
    """A row for each file, read or not. An item is 1 if earned, 0 if not, blank if it is moot."""
    items = {name: None for each in results.ranked for name in each.grade.rubric.items}
    header = [*COLUMNS, "missed_must_ask", "notes", "pass_mark", "checklist", *items]
    rows: list[dict[str, Cell]] = []
    for rank, (file, grade) in zip(ranks(results.ranked), results.ranked, strict=True):
        row: dict[str, Cell] = {mark.name: int(mark.status == "earned") for mark in grade.marks}
        row |= {part.name: part.points for part in grade.parts}
        row |= {"rank": rank, "student": grade.student, "transcript": str(file)}
        row |= {"score": grade.score, "result": grade.result, "checklist": grade.rubric.version}
        row["missed_must_ask"] = ", ".join(mark.name for mark in grade.missed_must_ask)
        row["notes"] = " ".join(review_lines(grade) + grade.cautions)
        rows.append(row | {"pass_mark": grade.rubric.pass_mark.mark})
    for file, cause in results.unread.items():
        rows.append({"transcript": str(file), "result": "not graded", "notes": cause})
    write_table(path, header, ([row.get(name) for name in header] for row in rows))
