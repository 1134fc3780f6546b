"""Technique: open questions, chances for empathy, and moves that help or harm."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from harness.grading.hearing import Turns
from harness.grading.rubric import Rubric
from harness.grading.schema import Move, Scoring
from parry.case.meanings import broad, narrowest, within
from parry.language.forms import WHAT
from parry.records.reading import Reading
from parry.records.turn import Turn

# "How long?", "when?" and "how much?" are as closed as a question for yes or no.
OPEN = (WHAT, "why")  # "what" takes in "how" and "tell me"
STACKING = Move(
    title="Too many questions at once",
    mark="fault",
    meanings=(),
    advice="A patient answers only some of them. Ask one thing at a time.",
)


class Chance(NamedTuple):
    """A turn in which he showed distress, and the turn that met it with empathy, if any did."""

    cue: int
    taken: int | None


@dataclass(frozen=True)
class Technique:
    open_turns: list[int]  # a turn for each question
    closed_turns: list[int]
    empathic_turns: list[int]
    chances: list[Chance]
    moves: list[tuple[int, Move]]
    openness: float
    empathy_shown: int
    empathy_wanted: int
    share: float

    @property
    def faults(self) -> list[tuple[int, Move]]:
        return [(number, move) for number, move in self.moves if move.mark == "fault"]


def fresh_readings(turns: Turns, sure: float) -> Iterator[tuple[int, Reading]]:
    """What was understood, the first time that it was said in those words."""
    said = set()
    for number, turn in turns.items():
        for reading in turn.readings:
            if reading.meaning and reading.confidence >= sure and reading.words not in said:
                said.add(reading.words)
                yield number, reading


def is_open(reading: Reading) -> bool:
    return reading.asks in OPEN


def moves_in(turn: Turn, scoring: Scoring, by_meaning: dict[str, Move]) -> list[Move]:
    """Nobody is faulted on an unsure reading."""
    sure = [r for r in turn.readings if r.confidence >= scoring.credit.must_be_sure]
    found = (narrowest(reading.meaning, by_meaning) for reading in sure if reading.meaning)
    moves = list(dict.fromkeys(filter(None, found)))
    rules = scoring.technique
    asked = {r.meaning for r in sure if r.asks and not within(r.meaning, rules.not_questions)}
    return moves + [STACKING] * (len(asked) > rules.most_questions)


def chances_in(turns: Turns, empathic: list[int], rubric: Rubric) -> Iterator[Chance]:
    """Each finding, and each answer of the case's cues, is a cue when he first tells it."""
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
    fresh = list(fresh_readings(turns, scoring.credit.sure))
    asked = [(n, r) for n, r in fresh if r.asks and not within(r.meaning, rules.not_questions)]
    open_turns = [number for number, reading in asked if is_open(reading)]
    closed_turns = [number for number, reading in asked if not is_open(reading)]
    openness = min(1.0, len(open_turns) / max(len(asked), 1) / rules.open_share)

    empathic = sorted({n for n, reading in fresh if within(reading.meaning, rules.empathy)})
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
