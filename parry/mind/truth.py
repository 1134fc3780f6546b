"""Holding one thing that the interviewer asserts against what the case says is so."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from parry.case.schema import Claim
from parry.language.amounts import Amount
from parry.language.assertions import Assertion
from parry.language.terms import SOMEBODY, YOU
from parry.mind.claim_book import Entry, Pattern, Terms
from parry.mind.claims import Checker

MOST_UNKNOWN = 3  # terms in a denial


class Truth(Enum):
    SO = auto()
    NOT_SO = auto()
    UNSURE = auto()  # it was not followed in full
    KEPT = auto()  # it bears on something that the patient has not chosen to tell


class Match(NamedTuple):
    claim: Claim
    entry: Entry
    pattern: Pattern
    terms: Terms = frozenset()


class Judged(NamedTuple):
    part: Assertion
    truth: Truth
    claims: tuple[Claim, ...] = ()  # those that it bears on, the nearest first
    whole: bool = False  # every word of it was accounted for
    doubted: bool = False  # it holds a wording that is not so, among words that were not followed
    by_number: bool = False  # nothing but a number in it is not so
    found: tuple[Match, ...] = ()
    left: Terms = frozenset()  # the terms that were not followed


def matches(checker: Checker, part: Assertion, slots: Mapping[str, str]) -> list[Match]:
    """The wordings that a part holds, less those that a fuller one takes in."""
    terms = part.terms
    found = [
        Match(checker.claims[entry.name], entry, each, Terms().union(*each.slots) & terms)
        for entry in checker.touching(terms, slots)
        for each in entry.patterns
        if not any(map(terms.isdisjoint, each.slots)) and has_subject(checker, part, each, entry)
    ]
    found = [each for each in found if not each.claim.vague] or found
    fullest = [each for each in found if not any(each.terms < other.terms for other in found)]
    # A denial that is written out as so is surer than any wording that has to be turned round.
    denials = [each for each in fullest if each.pattern.negated and not each.pattern.holds]
    if part.negated and denials:
        fullest = [each for each in fullest if not each.pattern.holds]
    elif any(each.pattern.holds for each in fullest):
        fullest = [each for each in fullest if each not in denials]
    return sorted(fullest, key=lambda each: -len(terms & (each.terms | each.entry.vocabulary)))


def has_subject(checker: Checker, part: Assertion, pattern: Pattern, entry: Entry) -> bool:
    who = {part.subject}
    if part.subject != SOMEBODY:  # "she" is whoever it is true or false of
        who.update(checker.words.pronouns.get(part.subject, ()))
    if not pattern.subjects:
        is_unnamed = part.subject == SOMEBODY and SOMEBODY not in part.terms
        return is_unnamed or not who.isdisjoint(entry.vocabulary)
    if not part.names_subject and part.terms.isdisjoint(checker.reader.acts):
        who |= part.terms - {YOU}  # "diabetes in your mother"
    return not who.isdisjoint(pattern.subjects)


def agrees(amount: Amount, group: list[Match]) -> bool | None:
    """The first claim that has an amount of the kind decides."""
    for match in group:
        facts = [fact for fact in match.entry.amounts if amount.is_like(fact)]
        if verdicts := {amount.agrees(fact) for fact in facts}:
            return True if True in verdicts else False if verdicts == {False} else None
    return True if amount.is_one else None  # "one orderly" is only "an orderly"


def cover(
    checker: Checker, part: Assertion, lead: Match, found: list[Match]
) -> tuple[Terms, set[bool | None]]:
    """The terms of a part that one claim leaves over, and its verdicts on the numbers."""
    group = [each for each in found if each.entry is lead.entry]
    group += [each for each in found if each.claim.joins]
    known = (each.terms | each.entry.vocabulary for each in group)
    left = Terms(part.terms.difference({part.subject}, *known))
    numbers = {agrees(amount, group) for amount in part.amounts}
    # Two claims may share a part if the facts put them in one sentence.
    unmatched = left.difference(*(each.terms for each in found))
    if left and lead.terms and unmatched.isdisjoint(checker.decisive):
        stated = left | lead.terms - checker.reader.people - checker.light
        left = Terms() if checker.stated_together(stated) else left
    return left, numbers


def is_sweeping(checker: Checker, part: Assertion, found: list[Match], left: Terms) -> bool:
    """Whoever has no gun has no gun of any kind, so such a denial may hold unknown words."""
    is_denial = part.negated and not any(each.pattern.holds for each in found)
    is_taken = any(each.terms <= part.presumed for each in found)  # "you never see your sister"
    is_narrow = len(left) <= MOST_UNKNOWN and left.isdisjoint(checker.decisive - {SOMEBODY})
    return is_denial and is_narrow and not is_taken and not any(e.pattern.negated for e in found)


def weigh(checker: Checker, part: Assertion, found: list[Match]) -> Judged:
    """One claim must cover it: "you work" and "hospital" do not make "you work at the hospital"."""
    if not found:
        return Judged(part, Truth.UNSURE, left=Terms(part.terms - {YOU}))
    covers = [(*cover(checker, part, each, found), each) for each in found]
    left, numbers, lead = min(covers, key=lambda c: (len(c[0]), None in c[1], False in c[1]))
    wrong = [each for each in found if each.pattern.holds == part.negated]
    claims = tuple(each.claim for each in (*wrong, lead, *found))
    unsure = Judged(part, Truth.UNSURE, claims, found=(lead, *found), left=left)
    adds_up = False not in numbers
    if None in numbers or (left and not is_sweeping(checker, part, found, left)):
        if taken := [e.claim for e in found if not e.pattern.holds and e.terms <= part.presumed]:
            return unsure._replace(claims=(*taken, *claims), doubted=True)
        # "You do not smoke a pipe" is not false of a smoker.
        return unsure._replace(doubted=bool(wrong) and not part.negated)
    if wrong and part.negated and not adds_up:  # nor "not forty" of a younger man
        return unsure
    if not wrong and (over := [claim for claim in claims if checker.revives(claim, part)]):
        return unsure._replace(claims=(*over, *claims), doubted=True)
    truth = Truth.NOT_SO if wrong or not adds_up else Truth.SO
    return unsure._replace(truth=truth, whole=True, by_number=not wrong and not adds_up)
