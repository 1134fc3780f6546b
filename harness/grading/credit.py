"""When a reading earns an item. Whatever is in doubt earns nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from harness.grading.hearing import Turns
from harness.grading.schema import Credit, Item
from parry.language.forms import ANY
from parry.language.phrases import Words
from parry.records.reading import EXAMPLE, Reading
from parry.records.turn import Turn

LONGEST_BARE = 2  # words: "street drugs" asks something even without its question mark
ASKING = frozenset(("any", "ever"))
OPINING = frozenset(("think", "know", "believe", "feel"))
AUXILIARIES = ("do", "does", "did", "is", "are", "was", "were", "has", "have", "would", "could")
BEFORE_SUBJECT = OPINING | {*AUXILIARIES, "", "if", "whether", "that"}
EVERYONE = ("people", "patients")  # "People who feel hunted often arm themselves; do you?"
DETERMINERS = frozenset(("the", "your", "those", "these", "other", "any", "of"))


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


def is_question(reading: Reading, turn: Turn, strictly: bool) -> bool:
    """A clause with no verb of asking needs its punctuation, or its brevity, to be a question."""
    if reading.asks not in ("", ANY) or "?" in turn.text:
        return bool(reading.asks)
    full_stop = turn.text.rstrip().endswith((".", "!"))
    if not ASKING.isdisjoint(reading.words[:1]):
        # "I will cover your mood, and any thoughts of suicide." only lists it.
        return bool(reading.asks) and not (full_stop and reading is not turn.readings[0])
    if strictly:
        return bool(reading.asks) and len(reading.words) <= LONGEST_BARE and not full_stop
    return bool(reading.asks) or (reading.question and not full_stop)


def is_about_another(words: Words, others: Words) -> bool:
    """Whether someone else is the subject before the patient is: "do you think they drink"."""
    bare = ["", *(word for word in words if word not in DETERMINERS), ""]
    for before, word, after in zip(bare, bare[1:], bare[2:], strict=False):
        if word == "you" and after not in OPINING:
            return False
        if word in others and before in BEFORE_SUBJECT and (before or word not in EVERYONE):
            return True
    return False


def confidence_in(heard: Heard, item: Item) -> float:
    """A recogniser torn between two meanings of one item is sure of the item."""
    shared = sum(chance for name, chance in heard.reading.trace.runners_up if item.covers(name))
    return max(heard.confidence, shared)


def doubt_about(heard: Heard, item: Item, turn: Turn, credit: Credit) -> str:
    """Why this reading cannot be given the item. Empty if it can."""
    reading = heard.reading
    if heard.guess:
        return "it was only one of the guesses at this turn"
    if confidence_in(heard, item) < (credit.must_be_sure if item.must else credit.sure):
        return "the reading was unsure"
    if not item.stated and not is_question(reading, turn, strictly=item.must):
        return "it was mentioned, but perhaps not asked"
    if reading.trace.stage == EXAMPLE:
        return ""
    if item.words and not any(word.startswith(item.words) for word in reading.words):
        return "the question did not name it"
    if item.own and is_about_another(reading.words, credit.other_people):
        return "it may have been about someone else"
    padded = f" {' '.join(reading.words)} "
    if item.own and any(f" {phrase} " in padded for phrase in credit.not_asking):
        return "it was raised, but perhaps not asked"
    return ""
