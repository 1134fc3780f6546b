"""A case's claims, arranged for matching. Nothing is built until a turn needs it."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from parry.case.language import ClaimWords
from parry.case.schema import Case, Claim
from parry.case.slots import SLOT, fill
from parry.language.amounts import Amount, figures_spelled
from parry.language.assertions import GLUE, NOT, YOU, Assertion, AssertionReader
from parry.recognition.knowledge import Knowledge


class Pattern(NamedTuple):
    """One wording of a claim. A part must hold one term from each slot, in any order."""

    slots: tuple[frozenset[str], ...]
    subjects: frozenset[str]
    holds: bool  # when it is not negated
    negated: bool = False  # as it was written


class Entry(NamedTuple):
    claim: Claim
    patterns: tuple[Pattern, ...]
    vocabulary: frozenset[str]
    amounts: tuple[Amount, ...]


def with_own(shared: ClaimWords, case: Case) -> ClaimWords:
    """The shared words, and those of the case's world."""
    own = case.claims
    same = dict(shared.same)
    for terms, phrases in own.same.items():
        same[terms] = f"{same.pop(terms, '')}, {phrases}"
    pronouns = {word: (*who, *own.people.get(word, ())) for word, who in shared.pronouns.items()}
    people = (*shared.people, *(who for listed in own.people.values() for who in listed))
    return replace(shared, same=same, pronouns=pronouns, people=people)


class Checker:
    def __init__(self, case: Case, knowledge: Knowledge) -> None:
        self.case, self.splitter, self.lexicon = case, knowledge.splitter, knowledge.lexicon
        self.words, numbers = knowledge.language.claims, knowledge.language.grammar.numbers
        self.reader = AssertionReader(with_own(self.words, case), numbers, knowledge.lexicon)
        self.entry = cache(self.find_entry)
        self.slot = cache(self.find_slot)
        self.own_words = cache(self.find_own_words)
        self.qualifiers = self.slot("|".join(self.words.qualifiers))
        self.decisive = self.reader.people | self.reader.acts | self.qualifiers

    def find_slot(self, alternatives: str) -> frozenset[str]:
        words = alternatives.split("|")
        return frozenset(term for word in words for term in self.reader.terms_of(word)) - GLUE

    def pattern(self, wording: str, holds: bool) -> Pattern:
        words = wording.lower().split()
        slots = tuple(filter(None, map(self.slot, words)))
        negated, subjects = NOT in words, frozenset[str]()
        if len(slots) > 1 and slots[0] <= self.reader.people:
            subjects, slots = slots[0], slots[1:]
        return Pattern(slots, subjects, holds != negated, negated)

    def filled(self, wording: str, slots: Mapping[str, str]) -> str:
        """A wording with the terms of a variant's words in its braces."""
        read = {name: self.reader.tokens(self.splitter.words(slots[name])) for name in slots}
        terms = {name: [t for t, _ in read[name] if isinstance(t, str)] for name in read}
        return fill(wording, {name: " ".join(terms[name]) for name in terms})

    def find_entry(self, name: str, drawn: tuple[str, ...]) -> Entry:
        """A claim under one variant of its finding. What is so under the others is not so."""
        claim = self.case.claims.claims[name]
        variants = self.case.findings[claim.finding].variants if claim.finding else ({},)
        slots = dict(zip(variants[0], drawn, strict=True))
        so = [self.filled(wording, slots) for wording in claim.so]
        others = [self.filled(w, each) for w in claim.so if SLOT.search(w) for each in variants]
        not_so = [*claim.not_so, *(wording for wording in others if wording not in so)]
        patterns = (*(self.pattern(w, True) for w in so), *(self.pattern(w, False) for w in not_so))
        numbers = (figures_spelled(fill(each, slots), self.words) for each in claim.numbers)
        found = (self.reader.amounts.at(tuple(each.lower().split()), 0) for each in numbers)
        amounts = tuple(each[1] for each in found if each)
        also = map(self.slot, self.filled(claim.also, slots).lower().split())
        # What is not so lends no words to what is: "allergic" must not vouch for "latex".
        affirmed = (each for each in patterns[: len(so)] if each.holds)
        true = (slot for each in affirmed for slot in (*each.slots, each.subjects))
        vocabulary = frozenset({YOU, *(a.measure for a in amounts)}).union(*also, *true)
        return Entry(claim, patterns, vocabulary, amounts)

    def find_own_words(self, claim: Claim) -> frozenset[str]:
        """The terms of what the patient affirms on a claim, which an interviewer may echo."""
        answer = self.case.answers.get(claim.about)
        wordings = (*claim.say, *(answer.say + answer.follow_ups.get("more", ()) if answer else ()))
        sentences = [each.words for text in wordings for each in self.splitter.split(text)[0]]
        affirmed = (part.terms for part in self.reader.read(sentences, {}) if not part.negated)
        return frozenset().union(*affirmed) - self.decisive

    def revives(self, claim: Claim, part: Assertion) -> bool:
        """Whether a part puts in the present something that is over."""
        if part.negated or part.terms.isdisjoint(self.slot("|".join(claim.ended.split()))):
            return False
        is_past = any(word.endswith(self.words.past_ending) for word in part.words)
        return not is_past and {*part.words, *part.terms}.isdisjoint(self.words.past)

    def speaks_to(self, claim: Claim, part: Assertion) -> bool:
        """Whether stating a claim would be heard as a reply to a part, and not as a stray fact."""
        sentences = [each.words for each in self.splitter.split(claim.say[0])[0]]
        said = frozenset().union(*(each.terms for each in self.reader.read(sentences, {})))
        shared = said & part.terms - {YOU, *(each.measure for each in part.amounts)}
        return bool(shared - self.decisive) or len(shared) > 1

    def entries(self, slots: Mapping[str, str]) -> Iterator[Entry]:
        for name, claim in self.case.claims.claims.items():
            names = self.case.findings[claim.finding].variants[0] if claim.finding else ()
            yield self.entry(name, tuple(slots[each] for each in names))
