"""One score from coverage, procedure and technique, and the result that follows from it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from harness.grading.corrections import Correction, corrected
from harness.grading.hearing import Turns, cautions, graded_turns
from harness.grading.marks import Mark, mark_checklist
from harness.grading.procedure import Order, judge_order
from harness.grading.rubric import Rubric
from harness.grading.technique import Technique, judge_technique
from parry.records.transcript import Header, Transcript

PASS, REVIEW, FAIL = "pass", "needs review", "fail"


class Part(NamedTuple):
    name: str
    points: float
    out_of: float
    working: str


@dataclass(frozen=True)
class Grade:
    header: Header
    rubric: Rubric
    turns: Turns
    marks: list[Mark]
    technique: Technique

    @cached_property
    def order(self) -> Order:
        return judge_order(self.marks, self.rubric.files.procedure)

    @cached_property
    def parts(self) -> list[Part]:
        return [coverage_part(self), procedure_part(self), technique_part(self)]

    @property
    def score(self) -> float:
        return max(0.0, round(sum(part.points for part in self.parts), 1))

    @property
    def misses(self) -> list[Mark]:
        """Those that matter most come first: must-asks, and of those the ones on risk."""
        urgent = self.rubric.files.procedure.anywhere
        return sorted(
            (mark for mark in self.marks if mark.status != "earned"),
            key=lambda m: (not m.item.must, not m.item.after, m.item.phase not in urgent),
        )

    @property
    def missed_must_ask(self) -> list[Mark]:
        return [mark for mark in self.misses if mark.item.must]

    @property
    def to_review(self) -> list[Mark]:
        return [mark for mark in self.misses if mark.status == "review"]

    @cached_property
    def result(self) -> str:
        """It needs review if it would pass, were every doubt settled in the student's favour."""
        if self.to_review:
            kindly = [replace(m, status="earned") if m.doubt else m for m in self.marks]
            return REVIEW if replace(self, marks=kindly).result == PASS else FAIL
        return FAIL if self.missed_must_ask or self.score < self.rubric.pass_mark.mark else PASS

    @property
    def not_understood(self) -> list[int]:
        return [number for number, turn in self.turns.items() if not turn.meaning]

    @property
    def student(self) -> str:
        return " ".join(str(self.header.details.get("student") or "").split())

    @property
    def cautions(self) -> list[str]:
        return cautions(self.header, self.turns, self.rubric)

    @property
    def knows_patient(self) -> bool:
        """Whether the patient's feelings are on record, as they are not in plain text."""
        return any(turn.emotions for turn in self.turns.values())


def part(name: str, share: float, out_of: float, working: str) -> Part:
    return Part(name, round(share * out_of, 1), out_of, f"{out_of:g} × {working}")


def coverage_part(grade: Grade) -> Part:
    scoring = grade.rubric.files.scoring
    weight = scoring.must_weight
    musts = [mark.status == "earned" for mark in grade.marks if mark.item.must]
    others = [mark.status == "earned" for mark in grade.marks if not mark.item.must]
    share = (weight * sum(musts) + sum(others)) / max(weight * len(musts) + len(others), 1)
    working = (
        f"({weight} × {sum(musts)} must-asks + {sum(others)} other items)"
        f" ÷ ({weight} × {len(musts)} + {len(others)})"
    )
    return part("coverage", share, scoring.points.coverage, working)


def procedure_part(grade: Grade) -> Part:
    order = grade.order
    working = f"{order.orderliness:.3f} for order × {order.phases_reached} ÷ {order.phases} phases"
    return part("procedure", order.share, grade.rubric.files.scoring.points.procedure, working)


def technique_part(grade: Grade) -> Part:
    scoring, technique = grade.rubric.files.scoring, grade.technique
    rules = scoring.technique
    working = (
        f"({rules.open_part:g} × {technique.openness:.3f} for open questions"
        f" + {1 - rules.open_part:g} × {technique.empathy_shown} ÷ {technique.empathy_wanted}"
        f" for empathy − {rules.fault_cost:g} × {len(technique.faults)} for faults)"
    )
    working += ", held at −1" * (technique.share == -1)
    return part("technique", technique.share, scoring.points.technique, working)


def grade_interview(
    transcript: Transcript, rubric: Rubric, corrections: Iterable[Correction] = ()
) -> Grade:
    turns = graded_turns(transcript, rubric)
    drawn = opening.variants.values() if (opening := transcript.header.opening) else ()
    marks = corrected(mark_checklist(turns, rubric, drawn), corrections)
    return Grade(transcript.header, rubric, turns, marks, judge_technique(turns, rubric))
