"""What `parry grade` does besides grading: make corrections, write pages, set a pass mark."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from harness.grading.corrections import Correction
from harness.grading.grade import Grade
from harness.grading.passmark import cut_between, tried
from harness.grading.ranking import Find, Graded, Rubrics, grade_class, grade_file
from harness.grading.record import key_of, place_of
from harness.grading.rubric import Rubric
from harness.grading.schema import PassMark
from parry.case.source import suggestion
from parry.cli.terminal import progress
from parry.dialogue import read_any
from parry.errors import ParryError
from parry.records.files import replace


def new_corrections(
    path: Path, rubric: Rubrics, verdicts: Mapping[str, bool], reason: str, record: Path
) -> list[Correction]:
    """That each of these items was earned, or was not."""
    names = [mark.name for mark in grade_file(path, rubric, lambda *_: ()).marks]
    for name in verdicts:
        if name not in names:
            hint = suggestion(name, names) or f"; its items are {', '.join(names)}"
            raise ParryError(f"this interview is not marked on {name!r}{hint}", path)
    transcript, now, reason = read_any(path), datetime.now(), " ".join(reason.split())
    interview = transcript.header.id or key_of(transcript.spoken)
    place = None if transcript.header.id else place_of(path, transcript, record)
    return [
        Correction(
            interview, path.name, *verdict, reason, f"{now.date()}", now.timestamp(), place=place
        )
        for verdict in verdicts.items()
    ]


def page_paths(ranked: Sequence[Graded], target: Path, several: bool) -> list[Path]:
    """The file named, or a file in that folder for each transcript. Like names are numbered."""
    if not (several or target.is_dir()):
        return [target]
    names: dict[Path, str] = {}
    taken: set[str] = set()
    for path in sorted(each.path for each in ranked):
        name, copy = path.stem, 1
        while name.casefold() in taken:
            name = f"{path.stem}-{(copy := copy + 1)}"
        names[path] = name
        taken.add(name.casefold())
    return [target / f"{names[each.path]}.html" for each in ranked]


def write_pages(ranked: Sequence[Graded], paths: Sequence[Path]) -> None:
    from harness.grading.page import page_of

    for each, path in progress(zip(ranked, paths, strict=True), "Writing", len(paths)):
        path.parent.mkdir(parents=True, exist_ok=True)
        replace(path, page_of(each.grade).encode(errors="replace"), private=False)


def teachers_mark(sound: Path, unsound: Path, rubric: Rubric, find: Find) -> PassMark:
    """The mark between a teacher's own groups. A file left out would shift it, so none may be."""

    def graded(folder: Path) -> list[Grade]:
        results = grade_class([folder], rubric, find)
        if results.unread or not results.ranked:
            raise ParryError("\n".join(results.unread.values()) or f"{folder} has no transcript")
        return [each.grade for each in results.ranked]

    both = graded(sound), graded(unsound)
    return tried(cut_between(*both), *both)
