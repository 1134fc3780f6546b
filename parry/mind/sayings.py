"""Sayings: a claim put in plain English, truly or falsely. They settle what its wordings cannot."""

from collections.abc import Mapping

from parry.language.assertions import Assertion
from parry.language.terms import SOMEBODY, YOU
from parry.mind.claim_book import AFFIRMED, Entry, Saying, Terms
from parry.mind.claims import Checker
from parry.mind.truth import Judged, Match, Truth, agrees


def alike(checker: Checker, part: Assertion, entry: Entry) -> list[Saying]:
    """A claim's sayings that have the subject of a part, and deny when it does."""
    who = {part.subject}
    if part.subject != SOMEBODY:
        who.update(checker.words.pronouns.get(part.subject, ()))
    own = checker.sayings(entry.name)
    return [each for each in own if each.negated == part.negated and each.subject in who]


def is_borne_out(checker: Checker, part: Assertion, entry: Entry, held: Saying) -> bool:
    """Whether what a part adds to a true saying is harmless, and true of the claim."""
    added, claim = checker.telling(part) - held.terms, checker.claims[entry.name]
    true = (each.terms for each in alike(checker, part, entry) if each.holds)
    false = (each.terms for each in checker.sayings(entry.name) if not each.holds)
    known = entry.vocabulary | Terms().union(*true).difference(checker.decisive, *false)
    match = Match(claim, entry, AFFIRMED)
    adds_up = all(agrees(amount, [match]) for amount in part.amounts)
    is_timely = held.is_past <= checker.is_past(part) and not checker.revives(claim, part)
    return added <= known and adds_up and is_timely


def is_open(judged: Judged, terms: Terms, held: int) -> bool:
    """A wording that is not so yields only to a fuller saying, which is the whole of the part."""
    wrong = [each for each in judged.found if each.pattern.holds == judged.part.negated]
    if judged.truth is Truth.UNSURE and not (wrong or judged.doubted):
        return True
    return bool(wrong) and held == len(terms) and all(each.terms - {YOU} < terms for each in wrong)


def reconsidered(checker: Checker, judged: Judged, slots: Mapping[str, str]) -> Judged:
    """The fullest saying that a part holds decides. Any doubt counts against the part."""
    part, terms = judged.part, checker.telling(judged.part)
    touched = [each.entry for each in judged.found]
    held = [
        (entry, each)
        for entry in checker.put_with(terms, slots)
        for each in alike(checker, part, entry)
        if each.terms <= terms and (len(each.terms - checker.qualifiers) > 1 or entry in touched)
    ]
    most = max((len(each.terms) for _, each in held), default=0)
    fullest = [(entry, each) for entry, each in held if len(each.terms) == most]
    timely = [found for found in fullest if found[1].is_past == checker.is_past(part)] or fullest
    if false := [checker.claims[entry.name] for entry, each in timely if not each.holds]:
        is_plain = most == len(terms) and len(false) == len(timely) and not part.amounts
        if judged.truth is Truth.UNSURE or (judged.truth is Truth.SO and is_plain):
            return judged._replace(
                truth=Truth.UNSURE, claims=(*false, *judged.claims), doubted=True
            )
    elif judged.truth is not Truth.SO and is_open(judged, terms, most):
        for entry, saying in timely:
            if is_borne_out(checker, part, entry, saying):
                match = Match(checker.claims[entry.name], entry, AFFIRMED, saying.terms)
                return Judged(part, Truth.SO, (match.claim,), whole=True, found=(match,))
    return judged
