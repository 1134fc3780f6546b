"""Compiling a case's claims into a book, which is cached."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

import msgspec
from msgspec.structs import replace

from parry.case.language import ClaimWords
from parry.case.schema import Case, Claim
from parry.case.slots import SLOT, VARIED, fill
from parry.language.amounts import Amount, AmountReader, figures_spelled
from parry.language.assertions import Assertion, AssertionReader
from parry.language.terms import GLUE, NOT, NUMBER, YOU, TermReader, term_table
from parry.recognition.knowledge import Knowledge

Terms = frozenset[str]
APART = re.compile(r"[|\n]")  # between sayings


class Pattern(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One wording of a claim. A part must hold one term from each slot, in any order."""

    slots: tuple[Terms, ...]
    subjects: Terms
    holds: bool  # when it is not negated
    negated: bool = False  # as it was written


AFFIRMED = Pattern((), frozenset(), True)


class Saying(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One plain clause that puts a claim."""

    terms: Terms
    subject: str
    negated: bool
    is_past: bool
    holds: bool


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A claim under one variant of its finding."""

    name: str
    drawn: dict[str, str]
    patterns: tuple[Pattern, ...]
    vocabulary: Terms
    keys: Terms  # those of its wordings, true or false
    said: Terms  # those of the patient's own statement of it
    amounts: tuple[Amount, ...]


class Book(msgspec.Struct, frozen=True):
    """All that is worked out from the claims, in the form that is cached."""

    table: dict[str, str]
    entries: list[msgspec.Raw]  # each is decoded when a turn first touches it
    index: dict[str, list[int]]  # the entries that have each term in a wording or a statement
    sheet: list[str]  # the terms that each sentence of the facts and the answers affirms
    sayings: dict[str, msgspec.Raw]  # by claim
    put_with: dict[str, list[int]]  # the entries that have each term in a saying


def with_own(shared: ClaimWords, case: Case) -> ClaimWords:
    """The shared words, and those of the case's world."""
    own = case.claims
    same = dict(shared.same)
    for terms, phrases in own.same.items():
        same[terms] = f"{same.pop(terms, '')}, {phrases}"
    pronouns = {word: (*who, *own.people.get(word, ())) for word, who in shared.pronouns.items()}
    people = (*shared.people, *(who for listed in own.people.values() for who in listed))
    return replace(shared, same=same, pronouns=pronouns, people=people)


def reader_of(table: Mapping[str, str], words: ClaimWords, known: Knowledge) -> AssertionReader:
    amounts = AmountReader(words, known.language.grammar.numbers)
    return AssertionReader(words, TermReader(table, amounts, known.lexicon))


def stated(case: Case) -> list[str]:
    """The facts, and the patient's own words on each claim that is no secret."""
    claims = [claim for claim in case.claims.claims.values() if not claim.finding]
    answers = [case.answers[claim.about] for claim in claims if claim.about in case.answers]
    texts = [*case.facts.values(), *(text for each in claims for text in each.say)]
    texts += [t for each in answers for t in (*each.say, *each.follow_ups.get("more", ()))]
    return [VARIED.sub("", text) for text in texts]


def telling(part: Assertion, light: Terms) -> Terms:
    measures = (each.measure for each in part.amounts)
    return Terms(part.terms.difference(light, {YOU, NUMBER, part.subject}, measures))


def is_past(part: Assertion, words: ClaimWords) -> bool:
    has_ending = any(word.endswith(words.past_ending) for word in part.words)
    return has_ending or not {*part.words, *part.terms}.isdisjoint(words.past)


class Compiler:
    def __init__(self, case: Case, words: ClaimWords, knowledge: Knowledge) -> None:
        self.case, self.words, self.splitter = case, words, knowledge.splitter
        self.table = term_table(words, knowledge.lexicon)
        self.reader = reader_of(self.table, words, knowledge)
        self.terms = self.reader.terms

    def parts(self, text: str) -> Iterator[list[Assertion]]:
        for sentence in self.splitter.split(figures_spelled(text, self.words))[0]:
            yield self.reader.read([sentence.words], {})

    def pattern(self, wording: str, holds: bool) -> Pattern:
        words = wording.lower().split()
        slots = tuple(self.terms.of(word) for word in words if word != NOT)
        slots = slots if all(slots) else ()  # less an idle word, it would claim too much
        negated, subjects = NOT in words, Terms()
        if len(slots) > 1 and slots[0] <= self.reader.people:
            subjects, slots = slots[0], slots[1:]
        return Pattern(slots, subjects, holds != negated, negated)

    def filled(self, wording: str, slots: Mapping[str, str]) -> str:
        """A wording with the terms of a variant's words in its braces."""
        read = {name: self.terms.tokens(self.splitter.words(slots[name])) for name in slots}
        terms = {n: [e.term for e in read[n] if not e.amount and e.term not in GLUE] for n in read}
        return fill(wording, {name: " ".join(terms[name]) for name in terms})

    def entries(self, name: str, claim: Claim) -> Iterator[Entry]:
        """What is so under one variant is not so under the others."""
        variants = self.case.findings[claim.finding].variants if claim.finding else ({},)
        others = [self.filled(w, each) for w in claim.so if SLOT.search(w) for each in variants]
        every = (each for finding in self.case.findings.values() for each in finding.variants)
        needed = next((each for each in every if claim.only in each.values()), {})
        for slots in (each | needed for each in variants if each | needed == needed | each):
            so = [self.filled(wording, slots) for wording in claim.so]
            not_so = [*claim.not_so, *(wording for wording in others if wording not in so)]
            true, false = (
                [self.pattern(w, True) for w in so],
                [self.pattern(w, False) for w in not_so],
            )
            numbers = (figures_spelled(fill(each, slots), self.words) for each in claim.numbers)
            found = (self.terms.amounts.at(tuple(each.lower().split()), 0) for each in numbers)
            amounts = tuple(each[1] for each in found if each)
            # What is not so lends no words to what is: "allergic" must not vouch for "latex".
            lent = (slot for each in true if each.holds for slot in (*each.slots, each.subjects))
            also = self.terms.of(f"{self.filled(claim.also, slots).lower()} {self.words.light}")
            vocabulary = also.union({YOU}, (each.measure for each in amounts), *lent)
            patterns = tuple(each for each in (*true, *false) if each.slots)
            keys = Terms().union(*(slot for each in patterns for slot in each.slots))
            said = (part.terms for each in self.parts(fill(claim.say[0], slots)) for part in each)
            yield Entry(
                name, dict(slots), patterns, vocabulary, keys, Terms().union(*said), amounts
            )

    def sayings(self, claim: Claim) -> list[Saying]:
        """A line that reads as several parts is passed over, as any one of them may be true."""
        found, light = [], self.terms.of(self.words.light)
        for lines, holds in ((claim.truly, True), (claim.falsely, False)):
            for parts in (each for line in APART.split(lines) for each in self.parts(line)):
                part = parts[0] if len(parts) == 1 else Assertion()
                if (terms := telling(part, light)) and (holds or not part.amounts):
                    past = is_past(part, self.words)
                    found.append(Saying(terms, part.subject, part.negated, past, holds))
        return list(dict.fromkeys(found))

    def sheet(self) -> Iterator[str]:
        for parts in (each for text in stated(self.case) for each in self.parts(text)):
            yield " ".join(sorted({term for p in parts if not p.negated for term in p.terms}))

    def book(self) -> bytes:
        entries = [each for item in self.case.claims.claims.items() for each in self.entries(*item)]
        index, put_with = defaultdict(list), defaultdict(list)
        sayings = {name: self.sayings(claim) for name, claim in self.case.claims.claims.items()}
        for at, entry in enumerate(entries):
            for term in entry.keys | entry.said:
                index[term].append(at)
            for term in Terms().union(*(each.terms for each in sayings[entry.name])):
                put_with[term].append(at)
        raw = [msgspec.Raw(msgspec.msgpack.encode(entry)) for entry in entries]
        sheet = sorted({f" {terms} " for terms in self.sheet()})
        said = {name: msgspec.Raw(msgspec.msgpack.encode(own)) for name, own in sayings.items()}
        return msgspec.msgpack.encode(Book(self.table, raw, index, sheet, said, put_with))
