"""Right, wrong and abstained, on labelled questions."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

import msgspec

from parry.case.meanings import OTHER, lineage, within
from parry.case.source import suggestion
from parry.errors import ParryError
from parry.patient import Patient
from parry.records.files import as_read
from parry.records.tables import read_table
from parry.records.turn import check_length

Outcome = Literal["right", "wrong", "abstained"]


class Question(msgspec.Struct, frozen=True):
    text: str
    meanings: tuple[str, ...]  # any of these is right
    genre: str = ""


class Marked(msgspec.Struct, frozen=True):
    question: Question
    heard: str | None

    @property
    def outcome(self) -> Outcome:
        if self.heard is None:
            return "abstained"
        return "right" if within(self.heard, self.question.meanings) else "wrong"


class Tally(msgspec.Struct, frozen=True):
    questions: int
    right: int
    wrong: int
    abstained: int

    def shares(self) -> list[str]:
        counts = (self.right, self.wrong, self.abstained)
        return [f"{count / self.questions:.1%}" if self.questions else "-" for count in counts]


def read_questions(path: Path, meanings: Iterable[str]) -> list[Question]:
    known = {OTHER, *(name for meaning in meanings for name in lineage(meaning))}
    aliases = {"text": ("question", "utterance"), "meanings": ("meaning", "label", "labels")}
    questions = []
    for line, row in read_table(path, ("text", "meanings"), ("genre",), aliases).rows():
        labels = tuple(filter(None, re.split(r"[\s|;,]+", row["meanings"].lower())))
        if not (labels and row["text"]):
            raise ParryError("a question needs both its text and a meaning", path, line)
        for label in labels:
            if label not in known:
                raise ParryError(
                    f"there is no meaning {label!r}{suggestion(label, known)}", path, line
                )
        check_length(row["text"], path, line)
        questions.append(Question(as_read(row["text"]), labels, row.get("genre", "").lower()))
    if not questions:
        raise ParryError("there are no questions under the header", path)
    return questions


def mark(questions: Iterable[Question], new_patient: Callable[[], Patient]) -> list[Marked]:
    """Put each question to a fresh patient."""
    return [
        Marked(question, new_patient().ask(question.text, guard=False).meaning)
        for question in questions
    ]


def is_other(marked: Marked) -> bool:
    """No meaning fits such a question, so it is counted apart."""
    return marked.question.meanings == (OTHER,)


def tally(marked: Iterable[Marked]) -> Tally:
    counts = Counter(each.outcome for each in marked)
    return Tally(counts.total(), counts["right"], counts["wrong"], counts["abstained"])


def by_genre(marked: list[Marked]) -> dict[str, Tally]:
    genres = sorted({each.question.genre for each in marked} - {""})
    return {genre: tally(m for m in marked if m.question.genre == genre) for genre in genres}
