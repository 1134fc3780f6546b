"""Technique: open questions, chances for empathy, and moves that help or harm."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from harness.grading.credit import evidence_in
from harness.grading.hearing import Turns
from harness.grading.rubric import Rubric
from harness.grading.schema import Conduct, Scoring, TechniqueRules
from parry.case.meanings import broad, narrowest, within
from parry.records.evidence import Evidence
from parry.records.turn import Turn

STACKING = Conduct(
    title="Too many questions at once",
    mark="fault",
    meanings=(),
    advice="A patient answers only some of them. Ask one thing at a time.",
)


class Chance(NamedTuple):
    """A turn in which the patient showed distress, and any that met it with empathy."""

    cue: int
    taken: int | None


@dataclass(frozen=True)
class Technique:
    open_turns: list[int]  # a turn for each question
    closed_turns: list[int]
    empathic_turns: list[int]
    chances: list[Chance]
    moves: list[tuple[int, Conduct]]
    openness: float
    empathy_shown: int
    empathy_wanted: int
    share: float

    @property
    def faults(self) -> list[tuple[int, Conduct]]:
        return [(number, move) for number, move in self.moves if move.mark == "fault"]


def fresh_evidence(turns: Turns, sure: float) -> Iterator[tuple[int, Evidence]]:
    """What was understood, the first time that it was said in those words."""
    said = set()
    for number, each in evidence_in(turns):
        if each.meaning and each.confidence >= sure and each.words not in said:
            said.add(each.words)
            yield number, each


def is_question(evidence: Evidence, rules: TechniqueRules) -> bool:
    return evidence.form != "statement" and not within(evidence.meaning, rules.not_questions)


def moves_in(turn: Turn, scoring: Scoring, by_meaning: dict[str, Conduct]) -> list[Conduct]:
    """Nobody is faulted on an unsure reading."""
    sure = [e for e in turn.evidence or () if e.confidence >= scoring.credit.must_be_sure]
    found = (narrowest(each.meaning, by_meaning) for each in sure if each.meaning)
    moves = list(dict.fromkeys(filter(None, found)))
    rules = scoring.technique
    asked = {each.meaning for each in sure if is_question(each, rules)}
    return moves + [STACKING] * (len(asked) > rules.most_questions)


def chances_in(turns: Turns, empathic: list[int], rubric: Rubric) -> Iterator[Chance]:
    """Each finding, and each answer of the case's cues, is a cue when it is first told."""
    cues, reach = rubric.files.particulars.cues, rubric.files.scoring.technique.empathy_within
    told: set[str] = set()
    answers = set(empathic)
    for number, turn in turns.items():
        shown = {*turn.disclosed, *(broad(each) for each in turn.answered if within(each, cues))}
        if shown - told and number < len(turns):
            window = range(number + 1, min(number + reach, len(turns)) + 1)
            yield Chance(number, next((later for later in window if later in answers), None))
        told |= shown


def judge_technique(turns: Turns, rubric: Rubric) -> Technique:
    scoring = rubric.files.scoring
    rules = scoring.technique
    fresh = list(fresh_evidence(turns, scoring.credit.sure))
    asked = [(number, each) for number, each in fresh if is_question(each, rules)]
    open_turns = [number for number, each in asked if each.form == "open"]
    closed_turns = [number for number, each in asked if each.form == "closed"]
    openness = min(1.0, len(open_turns) / max(len(asked), 1) / rules.open_share)

    empathic = sorted({n for n, each in fresh if within(each.meaning, rules.empathy)})
    chances = list(chances_in(turns, empathic, rubric))
    taken = {chance.taken for chance in chances if chance.taken}
    missed = sum(chance.taken is None for chance in chances)
    # With no cue on record, as in a plain transcript, empathy counts wherever it stands.
    shown = len(taken) if chances else len(empathic)
    wanted = min(rules.empathy_enough, shown + missed) if chances else rules.empathy_enough
    shown = min(shown, wanted)

    by_meaning = {meaning: move for move in scoring.moves.values() for meaning in move.meanings}
    moves = [(n, move) for n, turn in turns.items() for move in moves_in(turn, scoring, by_meaning)]
    cost = rules.fault_cost * sum(move.mark == "fault" for _, move in moves)
    share = max(-1.0, rules.open_part * openness + (1 - rules.open_part) * shown / wanted - cost)
    return Technique(
        open_turns, closed_turns, empathic, chances, moves, openness, shown, wanted, share
    )
