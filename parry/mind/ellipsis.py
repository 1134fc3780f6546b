"""Weighing the parts of a summary together, since each leaves out what its neighbours have said."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from parry.case.meanings import topic_of
from parry.case.schema import Claim
from parry.language import terms as t
from parry.language.assertions import Assertion
from parry.language.words import COMMA
from parry.mind.claim_book import AFFIRMED, Entry
from parry.mind.claims import Checker
from parry.mind.sayings import reconsidered
from parry.mind.truth import Judged, Match, Truth, matches, weigh

ANYONE = frozenset((t.YOU, t.SOMEBODY))
MOST_JOINED = 4
NEAR_ENOUGH = 3.0  # about one telling term in common


def asserts(part: Assertion, light: frozenset[str]) -> bool:
    is_denial = part.negated and part.after == t.AND  # "..., but you don't"
    return bool(part.amounts or part.terms - ANYONE - light or (part.terms and is_denial))


@dataclass
class Weigher:
    checker: Checker
    slots: Mapping[str, str]
    is_question: bool = False  # and so not in the terse notes of a summary

    def weigh_all(self, parts: list[Assertion]) -> list[Judged]:
        parts = [part for part in parts if asserts(part, self.checker.light)]
        if not self.is_question:
            parts = [piece for part in parts for piece in self.pieces(part)]
        judged = list(map(self.alone, parts))
        settled = self.join_up(judged)
        for at, each in enumerate(judged):
            beside = [other for other in reversed(judged[:at]) if other.found][:2]
            ahead = [other for other in judged[at + 1 : at + 2] if other.found]
            beside = ahead + beside if each.part.after == t.STOP and not beside else beside + ahead
            if at not in settled:
                judged[at] = each = self.in_context(each, beside)
            if each.truth is Truth.UNSURE and not each.doubted:
                judged[at] = each._replace(claims=self.nearest(each, beside))
        return judged

    def weigh(self, part: Assertion) -> Judged:
        judged = weigh(self.checker, part, matches(self.checker, part, self.slots))
        return reconsidered(self.checker, judged, self.slots)

    def alone(self, part: Assertion) -> Judged:
        """A part with no subject has that of the last, unless it starts afresh."""
        judged, words = self.weigh(part), self.checker.words
        is_settled = (judged.whole or judged.doubted) and part.words[0] != t.THE
        if is_settled or part.names_subject or part.subject == t.YOU:
            return judged
        order = [token.term for token in part.run if token.term]
        is_note = part.after == COMMA and (part.negated or part.subject not in words.individuals)
        is_fresh = part.after == t.STOP or part.words[0] in words.fresh or t.BE in order[1:]
        own = self.weigh(replace(part, subject=t.YOU)) if is_note or is_fresh else judged
        return own if judged.truth is not Truth.SO and (own.whole or not judged.found) else judged

    def pieces(self, part: Assertion) -> list[Assertion]:
        """Notes run on without commas. One that cannot be followed may be two that can."""
        reader, run = self.checker.reader, part.run
        if self.alone(part).truth is Truth.SO or not part.terms.isdisjoint(reader.acts):
            return [part]
        for at in range(1, len(run)):
            is_with = run[at].term == t.WITH
            abuts = run[at - 1].term not in t.GLUE and run[at].term not in t.GLUE - {t.NOT}
            if not is_with and (
                not abuts or part.names_subject or run[at].said == run[at - 1].said
            ):
                continue
            first = reader.part(run[:at], part.subject, part.after)
            second = reader.part(run[at:], first.subject, t.AND)
            halves = [self.weigh(first), self.weigh(second)]
            are_full = is_with or all(len(e.terms) > 1 or e.negated for e in (first, second))
            are_so = all(each.truth is Truth.SO for each in halves)
            if are_full and are_so and second.terms.isdisjoint(reader.people):
                return [first, second]
        return [part]

    def join_up(self, judged: list[Judged]) -> set[int]:
        """ "Marijuana, twice, at school" is one statement. Returns the places of such parts."""
        settled: set[int] = set()
        for start in range(len(judged)):
            for end in range(min(start + MOST_JOINED, len(judged)), start + 1, -1):
                parts = [each.part for each in judged[start:end]]
                named = [part for part in parts if part.names_subject]
                if start in settled or len(named) > 1 or any(part.negated for part in parts):
                    continue
                if any(part.after != COMMA for part in parts[1:]):
                    continue
                whole = replace(
                    (named or parts)[0],
                    words=tuple(word for part in parts for word in part.words),
                    terms={term for part in parts for term in part.terms} - {t.NUMBER},
                    amounts=[amount for part in parts for amount in part.amounts],
                )
                is_age = any(t.NUMBER in part.terms for part in named)
                if not is_age and (joined := self.weigh(whole)).truth is Truth.SO:
                    judged[start:end] = [joined._replace(part=part) for part in parts]
                    settled.update(range(start, end))
        return settled

    def in_context(self, judged: Judged, beside: list[Judged]) -> Judged:
        """What a part says of its neighbour's subject, where it has none of its own."""
        part = judged.part
        is_vague = all(each.claim.vague for each in judged.found) and not part.names_subject
        is_lone = all(len(each.terms) < 2 for each in judged.found) and not part.names_subject
        # "The fight, at the track" does not just say that he went to the track.
        leans = part.after == COMMA and is_lone and part.words[0] in self.checker.words.leaning
        is_item = part.after == t.OR and judged.truth is Truth.NOT_SO  # "not your mother or work"
        is_item = is_item or (judged.by_number and not part.names_subject and part.after == COMMA)
        if not beside or (judged.whole and not (is_vague or leans or is_item)):
            return judged
        if judged.truth is Truth.SO and t.NUMBER in part.terms and not leans:
            return judged
        for near in beside[: 1 if part.amounts else None]:
            readings = [each._replace(part=part) for each in self.completed(part, near)]
            for each in readings:
                if each.truth is Truth.SO and not (judged.doubted and part.names_subject):
                    return each
            for each in readings:
                if (each.truth is Truth.NOT_SO or each.doubted) and not judged.doubted:
                    return each._replace(truth=Truth.UNSURE, whole=False, doubted=True)
        if leans and judged.truth is Truth.SO:
            return Judged(part, Truth.UNSURE, beside[0].claims)
        return judged

    def completed(self, part: Assertion, near: Judged) -> Iterator[Judged]:
        """A part as more about its neighbour's claim, and then with that claim's terms put in."""
        checker = self.checker
        own = part.terms - ANYONE - {t.NUMBER, *(each.measure for each in part.amounts)}
        is_fragment = not part.negated and (not part.names_subject or bool(part.amounts))
        is_same = part.subject in (near.part.subject, *near.found[0].entry.vocabulary)
        adds = is_fragment and is_same and own.isdisjoint(checker.reader.acts)
        if own and own <= checker.reader.people and part.after == t.AND:
            return
        if adds and (not near.part.negated or part.after == COMMA or not own - checker.light):
            found = [Match(each.claim, each.entry, AFFIRMED) for each in near.found]
            bare = replace(part, terms=part.terms - {t.NUMBER}, words=part.words + near.part.words)
            if (added := weigh(checker, bare, found)).whole:
                yield added._replace(found=near.found)
        keys = near.part.terms - checker.qualifiers - ANYONE - {near.part.subject, t.NUMBER}
        keys -= {each.measure for each in near.part.amounts if each.slack}
        for lent in (keys, *({key} for key in sorted(keys) if len(keys) > 1)):
            filled = self.alone(replace(part, terms=part.terms - {t.NUMBER} | lent))
            used = [each.terms for each in filled.found if not each.terms.isdisjoint(lent)]
            telling = own - checker.light - {t.EVER, part.subject}
            is_used = any(telling <= each if part.negated else telling & each for each in used)
            if used and not filled.left and (is_used or not telling):
                yield filled

    def nearest(self, judged: Judged, beside: list[Judged]) -> tuple[Claim, ...]:
        """The claim that a part is about. One town for another points to where he lives."""
        checker, part = self.checker, judged.part
        terms = part.terms - ANYONE - checker.light - {t.NUMBER}
        word_class, book = checker.lexicon.word_class, checker.book
        rarity = {e: math.log1p(len(book.entries) / len(book.index.get(e, " "))) for e in terms}
        near = [each.found[0].entry for each in beside[:1]]
        is_fragment = not part.names_subject or not terms & book.index.keys()
        points_back = not part.names_subject and part.words[0] in checker.words.anaphors
        pull = 2 * NEAR_ENOUGH if points_back else NEAR_ENOUGH if is_fragment else 1
        topics = {topic_of(each.claims[0].about) for each in beside if each.claims[0].about}

        def nearness(entry: Entry) -> float:
            subjects = {who for each in entry.patterns for who in each.subjects or [t.YOU]}
            shares = [each.terms & terms for each in checker.sayings(entry.name)]
            put = set[str]().union(*shares)
            shared = sum(
                rarity[term] * (0.7 * (term in entry.keys) + 0.5 * (term in entry.said))
                or 0.3 * rarity[term] * (term in entry.vocabulary or term in put)
                for term in terms
            )
            kinds = set(map(word_class, terms - entry.keys)) & set(map(word_class, entry.keys))
            is_held = any(each.entry is entry for each in judged.found)
            counts = any(a.is_like(fact) for a in part.amounts for fact in entry.amounts)
            score = shared + 2 * bool(kinds - {""}) + 2 * is_held + counts
            score += 2 * any(len(each) > 1 for each in shares)
            score += pull * (entry in near) + (topic_of(checker.claims[entry.name].about) in topics)
            fits = part.subject in subjects | entry.said or not part.names_subject
            is_kept = bool(checker.claims[entry.name].finding) and not is_held
            return 0 if is_kept else score * (1 if fits else 0.6)

        touched = [
            *checker.touching(terms, self.slots),
            *checker.put_with(frozenset(terms), self.slots),
        ]
        best = max([*touched, *near], key=nearness, default=None)
        if best and nearness(best) >= NEAR_ENOUGH:
            return (checker.claims[best.name], *judged.claims)
        return judged.claims
