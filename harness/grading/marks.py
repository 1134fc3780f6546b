"""Marking the checklist: which turn earned each item, and which came too near to call."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from harness.grading.hearing import Turns
from harness.grading.rubric import Rubric
from harness.grading.schema import Credit, Item
from parry.language.clauses import ANY
from parry.meanings import FOLLOW_UP, within
from parry.recognition.reading import Reading
from parry.turn import Turn

Status = Literal["earned", "review", "missed"]

CLOSING_TURNS = 3
LONGEST_BARE = 2  # words: "street drugs" asks something even without its question mark
BEFORE_SUBJECT = frozenset(
    ("do", "does", "did", "is", "are", "was", "were", "has", "have", "would", "will", "could")
) | {"think", "know", "believe", "if", "whether", "that"}
DETERMINERS = frozenset(("the", "your", "those", "these", "other", "any", "of"))
MERE_SURPRISE = ("followup.really",)


@dataclass(frozen=True)
class Mark:
    name: str
    item: Item
    status: Status
    turn: int | None = None
    doubt: str = ""  # why it needs review
    correction: str = ""  # a teacher's reason for overruling the program


class Heard(NamedTuple):
    """A meaning that a turn had, or may have had."""

    number: int
    meaning: str
    reading: Reading
    confidence: float
    guess: bool = False


def heard_in(turns: Turns, credit: Credit) -> Iterator[Heard]:
    for number, turn in turns.items():
        for reading in turn.readings:
            for meaning in filter(None, (reading.meaning, reading.resolved)):
                yield Heard(number, meaning, reading, reading.confidence)
            for meaning, chance in reading.trace.runners_up:
                if chance >= credit.runner_up and meaning != reading.meaning:
                    yield Heard(number, meaning, reading, chance, guess=True)
        if turn.confirmed and number - 1 in turns:
            # A yes to "do you mean ...?" settles the meaning of the turn before.
            for reading in turns[number - 1].readings:
                if any(meaning == turn.confirmed for meaning, _ in reading.trace.runners_up[:1]):
                    yield Heard(number - 1, turn.confirmed, reading, 1.0)


def is_question(reading: Reading, turn: Turn, strictly: bool = False) -> bool:
    """A clause with no verb of asking needs its punctuation, or its brevity, to be a question."""
    if reading.asks not in ("", ANY) or reading.words[:1] == (ANY,):
        return True
    if "?" in turn.text:
        return bool(reading.asks)
    if strictly:
        return bool(reading.asks) and len(reading.words) <= LONGEST_BARE
    return reading.question and (bool(reading.asks) or not turn.text.rstrip().endswith((".", "!")))


def is_about_another(words: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """Whether someone else is the subject, and the patient does not come into it after them."""
    bare = [word for word in words if word not in DETERMINERS]
    return any(
        word in others and bare[at - 1] in BEFORE_SUBJECT and not {"you", "yourself"} & {*bare[at:]}
        for at, word in enumerate(bare[1:], 1)
    )


def doubt_about(heard: Heard, item: Item, turn: Turn, credit: Credit) -> str:
    """Why this reading cannot be given the item. Empty if it can."""
    reading = heard.reading
    if heard.guess:
        return "it was one of the guesses at this turn"
    if heard.confidence < (credit.must_be_sure if item.must else credit.sure):
        return "the reading was unsure"
    if not item.stated and not is_question(reading, turn, strictly=item.must):
        return "it was mentioned, but perhaps not asked"
    if item.own and is_about_another(reading.words, credit.other_people):
        return "it may have been about someone else"
    padded = f" {' '.join(reading.words)} "
    if item.own and any(f" {phrase} " in padded for phrase in credit.not_asking):
        return "it was raised, but perhaps not asked"
    return ""


def following_up(item: Item, heard: list[Heard], disclosed: int) -> list[Heard]:
    """Fresh questions on a finding since he told it, and a bare "where?" straight after."""
    before = {each.reading.words for each in heard if each.number <= disclosed}
    return [
        each
        for each in heard
        if (each.number > disclosed and item.covers(each.meaning))
        and each.reading.words not in before
    ] + [
        each
        for each in heard
        if each.number == disclosed + 1 and not each.guess and within(each.meaning, (FOLLOW_UP,))
        if not within(each.meaning, MERE_SURPRISE)
    ]


def is_closing(number: int, turns: Turns) -> bool:
    asking = (r.asks and not within(r.meaning, ("social",)) for r in turns[number].readings)
    return number > max(len(turns) - CLOSING_TURNS, 1) and not any(asking)


def mark_item(name: str, item: Item, bearing: list[Heard], turns: Turns, credit: Credit) -> Mark:
    doubts = []
    for heard in sorted(bearing, key=lambda each: each.number):
        if heard.reading.whose and item.own:
            continue
        if item.last and not is_closing(heard.number, turns):
            continue
        doubt = doubt_about(heard, item, turns[heard.number], credit)
        if not doubt:
            return Mark(name, item, "earned", heard.number)
        doubts.append((heard.confidence, -heard.number, doubt))
    if item.must and doubts:
        _, number, doubt = max(doubts)
        return Mark(name, item, "review", -number, doubt)
    return Mark(name, item, "missed")


def came_late(mark: Mark, marks: list[Mark], phases: list[str]) -> bool:
    """Whether something of a later phase was asked before an item that should come first."""
    later = phases[phases.index(mark.item.phase) + 1 :]
    return any(
        other.status == "earned" and other.item.phase in later and not other.item.stated
        for other in marks
        if other.turn and mark.turn and other.turn < mark.turn
    )


def first_disclosures(turns: Turns) -> dict[str, int]:
    return {name: number for number in reversed(turns) for name in turns[number].disclosed}


def mark_checklist(turns: Turns, rubric: Rubric) -> list[Mark]:
    """A mark for each item that applies: a follow-up does only once its finding is told."""
    credit, disclosed = rubric.files.scoring.credit, first_disclosures(turns)
    heard, marks = list(heard_in(turns, credit)), []
    meanings = {each.meaning for each in heard}
    for name, item in rubric.items.items():
        if not item.after:
            covered = set(filter(item.covers, meanings))
            bearing = [each for each in heard if each.meaning in covered]
        elif item.after in disclosed:
            bearing = following_up(item, heard, disclosed[item.after])
        else:
            continue
        marks.append(mark_item(name, item, bearing, turns, credit))
    phases = list(dict.fromkeys(mark.item.phase for mark in marks))
    return [
        Mark(m.name, m.item, "missed") if m.item.first and came_late(m, marks, phases) else m
        for m in marks
    ]
