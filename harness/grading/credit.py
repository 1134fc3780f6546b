"""When a piece of evidence earns an item. Whatever is in doubt earns nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from harness.grading.hearing import Turns
from harness.grading.schema import Credit, Item
from parry.records.evidence import Evidence


class Candidate(NamedTuple):
    """A meaning that a turn had, or may have had."""

    number: int
    meaning: str
    evidence: Evidence
    confidence: float
    guess: bool = False


def evidence_in(turns: Turns) -> Iterator[tuple[int, Evidence]]:
    return ((number, each) for number, turn in turns.items() for each in turn.evidence or ())


def candidates_in(turns: Turns, credit: Credit) -> Iterator[Candidate]:
    for number, evidence in evidence_in(turns):
        for meaning in filter(None, (evidence.meaning, evidence.resolved)):
            yield Candidate(number, meaning, evidence, evidence.confidence)
        # A yes to "do you mean ...?" settles the meaning of the turn before.
        confirmed = turns[number + 1].confirmed if number + 1 in turns else None
        for rank, (meaning, chance) in enumerate(evidence.guesses):
            if meaning == confirmed and not rank:
                yield Candidate(number, meaning, evidence, 1.0)
            elif chance >= credit.runner_up and meaning != evidence.meaning:
                yield Candidate(number, meaning, evidence, chance, guess=True)


def confidence_in(candidate: Candidate, item: Item) -> float:
    """A recogniser torn between two meanings of one item is sure of the item."""
    shared = sum(chance for name, chance in candidate.evidence.guesses if item.covers(name))
    return max(candidate.confidence, shared)


def doubt_about(candidate: Candidate, item: Item, credit: Credit) -> str:
    """Why this cannot be given the item. Empty if it can."""
    evidence = candidate.evidence
    if candidate.guess:
        return "it was only one of the guesses at this turn"
    if confidence_in(candidate, item) < (credit.must_be_sure if item.must else credit.sure):
        return "the reading was unsure"
    if not item.stated and evidence.asked not in (("yes",) if item.must else ("yes", "perhaps")):
        return "it was mentioned, but perhaps not asked"
    if evidence.taught:
        return ""
    if item.words and not any(word.startswith(item.words) for word in evidence.words):
        return "the question did not name it"
    if item.own and evidence.about != "patient":
        return "it may have been about someone else"
    return "it was raised, but perhaps not asked" if item.own and evidence.deferred else ""
