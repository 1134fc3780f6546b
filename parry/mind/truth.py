"""Holding each thing that the interviewer asserts against what the case says is so."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from parry.case.schema import Claim
from parry.language.amounts import Amount
from parry.language.assertions import SOMEBODY, YOU, Assertion
from parry.mind.claims import Checker, Entry, Pattern

ANYONE = frozenset((YOU, SOMEBODY))
AFFIRMED = Pattern((), frozenset(), True)


class Truth(Enum):
    SO = auto()
    NOT_SO = auto()
    UNSURE = auto()  # it was not followed in full
    KEPT = auto()  # it bears on something that the patient has not chosen to tell


class Judged(NamedTuple):
    part: Assertion
    truth: Truth
    claims: tuple[Claim, ...] = ()  # those that it bears on, the nearest first
    whole: bool = False  # every word of it was accounted for
    doubted: bool = False  # it holds a wording that is not so, among words that were not followed
    by_number: bool = False  # nothing but a number in it is not so


class Match(NamedTuple):
    entry: Entry
    pattern: Pattern
    terms: frozenset[str] = frozenset()


def weigh_all(checker: Checker, parts: list[Assertion], slots: Mapping[str, str]) -> list[Judged]:
    """Each part that asserts anything. One that matches nothing may add to its neighbour."""
    parts = [part for part in parts if part.amounts or part.terms - ANYONE]
    entries = list(checker.entries(slots)) if parts else []
    matched = [matches(part, entries) for part in parts]
    for at in range(1, len(parts)):
        left = parts[at].terms - ANYONE
        if not matched[at] and len(left) == 1 and left <= checker.qualifiers and matched[at - 1]:
            # "You used to bet, but you stopped" leaves out what was stopped.
            filled = replace(parts[at], terms=left | matched[at - 1][0].terms)
            matched[at] = [each for each in matches(filled, entries) if left <= each.terms]
    weighed = []
    for at, part in enumerate(parts):
        before = next(filter(None, reversed(matched[:at])), [])
        beside = [before, *matched[at + 1 : at + 2]][:: -1 if part.after == "." else 1]
        judged = weigh(checker, part, matched[at]) if matched[at] else add(checker, part, beside)
        if judged.truth is Truth.UNSURE and not judged.doubted:
            judged = judged._replace(claims=nearest(checker, judged, entries))
        weighed.append(judged)
    return weighed


def matches(part: Assertion, entries: list[Entry]) -> list[Match]:
    """The wordings that a part holds, less those that a fuller one takes in."""
    terms = part.terms
    found = [
        Match(entry, pattern, frozenset(t for slot in pattern.slots for t in slot & terms))
        for entry in entries
        for pattern in entry.patterns
        if pattern.slots and not terms.isdisjoint(pattern.slots[0])
        if all(slot & terms for slot in pattern.slots) and has_subject(part, pattern, entry)
    ]
    fullest = [each for each in found if not any(each.terms < other.terms for other in found)]
    # A denial that is written out as so is surer than any wording that has to be turned round.
    denials = [each for each in fullest if each.pattern.negated and not each.pattern.holds]
    fullest = denials if part.negated and denials else fullest
    return sorted(fullest, key=lambda each: -len(terms & (each.terms | each.entry.vocabulary)))


def has_subject(part: Assertion, pattern: Pattern, entry: Entry) -> bool:
    if pattern.subjects:
        return part.subject in pattern.subjects
    return part.subject in entry.vocabulary or (not part.names_subject and part.subject == SOMEBODY)


def agrees(amount: Amount, entries: list[Entry]) -> bool | None:
    facts = [fact for entry in entries for fact in entry.amounts]
    alike = [fact for fact in facts if fact.measure == amount.measure]
    if not amount.measure:  # "twenty a day" leaves its unit out
        alike = [fact for fact in facts if not fact.slack]
    verdicts = {amount.agrees(fact) for fact in alike}
    return True if True in verdicts else False if verdicts == {False} else None


def cover(checker: Checker, part: Assertion, lead: Entry, found: list[Match]) -> tuple[bool, bool]:
    """Whether one claim accounts for the whole of a part, and whether it bears out its numbers."""
    group = [each for each in found if each.entry is lead or each.entry.claim.joins]
    left = part.terms.difference({part.subject}, *(m.terms | m.entry.vocabulary for m in group))
    numbers = {agrees(amount, [each.entry for each in group]) for amount in part.amounts}
    is_known = not left or left <= checker.own_words(lead.claim)
    return is_known and None not in numbers, False not in numbers


def weigh(checker: Checker, part: Assertion, found: list[Match]) -> Judged:
    """One claim must cover it: "you work" and "hospital" do not make "you work at the hospital"."""
    whole, adds_up = max(cover(checker, part, each.entry, found) for each in found)
    wrong = [each for each in found if each.pattern.holds == part.negated]
    claims = tuple(each.entry.claim for each in (*wrong, *found))
    if not whole:  # "you do not smoke a pipe" is not false of a smoker
        return Judged(part, Truth.UNSURE, claims, doubted=bool(wrong) and not part.negated)
    if wrong and part.negated and not adds_up:  # nor "not forty" of a younger man
        return Judged(part, Truth.UNSURE, claims)
    if not wrong and any(checker.revives(claim, part) for claim in claims):
        return Judged(part, Truth.UNSURE, claims, doubted=True)
    truth = Truth.NOT_SO if wrong or not adds_up else Truth.SO
    return Judged(part, truth, claims, whole, by_number=not wrong and not adds_up)


def add(checker: Checker, part: Assertion, beside: list[list[Match]]) -> Judged:
    """ "Six months ago, ..." is true if it is so of the claim beside it."""
    is_fragment = not part.negated and (not part.names_subject or bool(part.amounts))
    neighbours = [
        weigh(checker, part, [Match(each.entry, AFFIRMED) for each in near])
        for near in beside
        if near and is_fragment and part.terms.isdisjoint(checker.reader.acts)
    ]
    if agreed := [judged for judged in neighbours if judged.truth is Truth.SO]:
        return agreed[0]
    is_item = neighbours and len(part.terms - ANYONE) == 1  # one more of a list
    return Judged(part, Truth.UNSURE, neighbours[0].claims if is_item else ())


def nearest(checker: Checker, judged: Judged, entries: list[Entry]) -> tuple[Claim, ...]:
    """The claims that a part is about. One town for another points to where the patient lives."""
    part, word_class = judged.part, checker.lexicon.word_class
    terms = part.terms - ANYONE - {part.subject, *(each.measure for each in part.amounts)}

    def nearness(entry: Entry) -> int:
        wordings = (
            each
            for each in entry.patterns
            if has_subject(part, each, entry) or all(slot & terms for slot in each.slots)
        )
        keys = {term for each in wordings for slot in each.slots for term in slot}
        if not (shared := keys & terms):
            return 0
        rivals = set(map(word_class, terms - entry.vocabulary)) & set(map(word_class, keys - terms))
        is_held = any(all(slot & terms for slot in each.slots[:1]) for each in entry.patterns)
        return len(shared) + 3 * bool(rivals - {""}) + is_held + 2 * (entry.claim in judged.claims)

    near = (entry for entry in entries if not entry.vocabulary.isdisjoint(terms))
    best = max(near, key=nearness, default=None)
    return (best.claim, *judged.claims) if best and nearness(best) > 1 else judged.claims
