"""A case's claims, arranged for matching. Each is decoded only when a turn touches it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import msgspec

from parry.case.schema import Case, Claim
from parry.language.assertions import Assertion
from parry.language.terms import YOU
from parry.mind import claim_book
from parry.mind.claim_book import (
    Book,
    Compiler,
    Entry,
    Saying,
    Terms,
    is_past,
    reader_of,
    stated,
    telling,
    with_own,
)
from parry.recognition.knowledge import Knowledge
from parry.records.cache import cache_key, cached, fingerprint


class Checker:
    def __init__(self, case: Case, knowledge: Knowledge) -> None:
        self.claims, self.lexicon = case.claims.claims, knowledge.lexicon
        self.words = words = with_own(knowledge.language.claims, case)
        grammar = knowledge.language.grammar
        sources = (words, case.claims, stated(case), case.findings, grammar)
        key = fingerprint([msgspec.msgpack.encode(sources), Path(claim_book.__file__).read_bytes()])
        stored = cached(
            "claims", cache_key(key), lambda: Compiler(case, words, knowledge).book(), 16
        )
        self.book = msgspec.msgpack.decode(stored, type=Book)
        self.reader = reader_of(self.book.table, words, knowledge)
        self.entry = cache(lambda at: msgspec.msgpack.decode(self.book.entries[at], type=Entry))
        self.sayings = cache(
            lambda name: msgspec.msgpack.decode(self.book.sayings[name], type=list[Saying])
        )
        self.terms_of = self.reader.terms.of
        self.light = self.terms_of(words.light)
        self.qualifiers = (
            self.terms_of(f"{' '.join(words.qualifiers)} {words.turning}") - self.light
        )
        self.decisive = self.reader.people | self.reader.acts | self.qualifiers

    def touching(self, terms: set[str], slots: Mapping[str, str]) -> list[Entry]:
        """The entries that have any of these terms, under the variants that were drawn."""
        places = {at for term in terms - {YOU} for at in self.book.index.get(term, ())}
        return self.as_drawn(places, slots)

    def put_with(self, terms: Terms, slots: Mapping[str, str]) -> list[Entry]:
        """The entries whose sayings have two of these terms, or the only one."""
        counts = Counter(at for term in terms for at in self.book.put_with.get(term, ()))
        return self.as_drawn((at for at in counts if counts[at] >= min(len(terms), 2)), slots)

    def as_drawn(self, places: Iterable[int], slots: Mapping[str, str]) -> list[Entry]:
        entries = map(self.entry, sorted(places))
        return [each for each in entries if each.drawn.items() <= slots.items()]

    def telling(self, part: Assertion) -> Terms:
        return telling(part, self.light)

    def is_past(self, part: Assertion) -> bool:
        return is_past(part, self.words)

    def stated_together(self, terms: Terms) -> bool:
        """Whether one sentence of the facts, or of the patient's own, holds all these terms."""
        sentences = self.book.sheet
        for term in terms:
            sentences = [each for each in sentences if f" {term} " in each]
        return bool(sentences)

    def revives(self, claim: Claim, part: Assertion) -> bool:
        """Whether a part puts in the present something that is over."""
        if part.negated or part.terms.isdisjoint(self.terms_of(claim.ended)):
            return False
        is_present = not {*part.words, *part.terms}.isdisjoint(self.words.present)
        return is_present or not self.is_past(part)
