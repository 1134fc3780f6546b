"""PARRY2's matcher: exact, then one element dropped, then one segment dropped, then the default."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import msgspec

from parry.case.language import Grammar
from parry.case.meanings import FOLLOW_UP, OTHER, asked_of, broad, narrowest, within
from parry.language.forms import Clause
from parry.language.lexicon import UNKNOWN, YOU, Lexicon, Segment
from parry.language.phrases import Words
from parry.language.words import plain_words
from parry.recognition.context import Context
from parry.records.reading import EXAMPLE, PATTERN, Match

NOT = "NOT "
CLEAR_MAJORITY = 0.5  # and a tie is none
FUZZY_DISCOUNT = 0.7
TRUSTED_EXAMPLES = 8


class Pointer(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Where a stored pattern points, and how well its examples agree on that."""

    meaning: str
    examples: int
    share: float
    unanimous: bool  # down to the refinement


class Tables(msgspec.Struct, frozen=True):
    literal: dict[str, str]  # each example word for word, which no collapse of patterns can lose
    simple: dict[str, Pointer]
    complex: dict[str, Pointer]
    conflicts: dict[str, dict[str, int]]


class Found(msgspec.Struct, frozen=True):
    pointer: Pointer
    pattern: str
    dropped: Words = ()


def drop_one(elements: Sequence[str]) -> Iterator[tuple[list[str], str]]:
    for at, element in enumerate(elements):
        yield [*elements[:at], *elements[at + 1 :]], element


def literal_key(clause: Clause) -> str:
    return " ".join(plain_words(clause.words))


def simple_key(segment: Sequence[str]) -> str:
    return " ".join(segment)


def complex_key(parts: Sequence[str]) -> str:
    return " | ".join(parts)


class Patterns:
    """The `parry2` recogniser."""

    def __init__(self, tables: Tables, lexicon: Lexicon, grammar: Grammar) -> None:
        self.tables, self.lexicon, self.opposites = tables, lexicon, grammar.opposites
        self.never_dropped = lexicon.relatives.union(grammar.never_dropped)
        self.fillers = frozenset((*grammar.remarks, FOLLOW_UP))

    def look_up(self, stored: Mapping[str, Pointer], pattern: str, negated: bool) -> Found | None:
        """NOT flips a meaning to its opposite, unless the pattern was stored with its NOT."""
        if negated and NOT + pattern in stored:
            return Found(stored[NOT + pattern], NOT + pattern)
        if pattern not in stored:
            return None
        pointer = stored[pattern]
        if negated and (opposite := narrowest(pointer.meaning, self.opposites)):
            pointer = msgspec.structs.replace(pointer, meaning=opposite)
        return Found(pointer, pattern)

    def match_simple(self, segment: Segment, negated: bool) -> Found | None:
        """Match a segment whole, or else with one element dropped."""
        stored = self.tables.simple
        if found := self.look_up(stored, simple_key(segment), negated):
            return found
        return best(
            Found(found.pointer, found.pattern, (dropped,))
            for shorter, dropped in drop_one(segment)
            if dropped not in self.never_dropped
            and (found := self.look_up(stored, simple_key(shorter), negated))
        )

    def parts(self, segments: Sequence[Segment]) -> list[str]:
        """Each segment as its meaning, if it has one by itself, or else as itself."""
        stored, keys = self.tables.simple, map(simple_key, segments)
        return [broad(stored[key].meaning) if key in stored else key for key in keys]

    def match_complex(self, segments: Sequence[Segment], negated: bool) -> Found | None:
        """Match the segments together, or with one dropped, or else the last full one."""
        stored, parts = self.tables.complex, self.parts(segments)
        if found := self.look_up(stored, complex_key(parts), negated):
            return found
        spared = (self.never_dropped.isdisjoint(segment) for segment in segments)
        if found := best(
            Found(found.pointer, found.pattern, (dropped,))
            for (shorter, dropped), droppable in zip(drop_one(parts), spared, strict=True)
            if droppable and (found := self.look_up(stored, complex_key(shorter), negated))
        ):
            return found
        for at in reversed(range(len(segments))):
            found = self.match_simple(segments[at], negated)
            if found and not within(found.pointer.meaning, self.fillers):
                others = (*parts[:at], *parts[at + 1 :])
                return Found(found.pointer, found.pattern, found.dropped + others)
            if not self.never_dropped.isdisjoint(segments[at]):
                break
        return None

    def match(self, segments: Sequence[Segment], negated: bool) -> Found | None:
        if len(segments) == 1:
            return self.match_simple(segments[0], negated)
        return self.match_complex(segments, negated) if segments else None

    def recognise_surely(self, clause: Clause) -> Match:
        """Only a trustworthy match: an example itself, or a whole pattern whose examples agree."""
        classes = tuple(self.lexicon.classes(clause.words))
        segments = tuple(self.lexicon.segments(classes))
        if meaning := self.tables.literal.get(literal_key(clause)):
            if meaning == OTHER:
                return Match(None, "default", 1.0, EXAMPLE, classes, segments)
            return Match(meaning, "exact", 1.0, EXAMPLE, classes, segments, (), literal_key(clause))
        if len(segments) == 1 and UNKNOWN not in classes:
            pattern = NOT * clause.negated + simple_key(segments[0])
            to = self.tables.simple.get(pattern)
            if to and to.unanimous and to.examples >= TRUSTED_EXAMPLES and to.meaning != OTHER:
                return Match(to.meaning, "exact", 1.0, PATTERN, classes, segments, (), pattern)
        return Match(None, "default", 0.0, "", classes, segments)

    def recognise(self, clause: Clause, context: Context) -> Match:
        sure = self.recognise_surely(clause)
        if sure.stage:
            return sure
        classes, segments = sure.classes, sure.segments
        found = self.match(segments, clause.negated)
        if not found and clause.about_relative:
            # The relative comes out, and the rest is matched as if it were asked of him.
            own = [YOU if name in self.lexicon.relatives else name for name in classes]
            found = self.match(self.lexicon.segments(own), clause.negated)
        unknown: Words = ()
        if UNKNOWN in classes:
            unknown = tuple(w for w in clause.words if self.lexicon.word_class(w) == UNKNOWN)
        if not found or found.pointer.meaning == OTHER:
            return Match(None, "default", 0.0, PATTERN, classes, segments, unknown)
        return Match(
            found.pointer.meaning,
            "fuzzy" if found.dropped else "exact",
            found.pointer.share * (FUZZY_DISCOUNT if found.dropped else 1),
            PATTERN,
            classes,
            segments,
            unknown + found.dropped,
            found.pattern,
        )


def best(matches: Iterable[Found]) -> Found | None:
    """Of several drops that match, the one with most examples behind it."""
    return max(matches, key=lambda found: found.pointer.examples, default=None)


def elect(votes: Counter[str]) -> Pointer | None:
    """The meaning with a clear majority, and within it the refinement that has one."""
    by_meaning: Counter[str] = Counter()
    for name, count in votes.items():
        by_meaning[broad(name)] += count
    total = votes.total()
    for tally in (votes, by_meaning):
        winner, count = tally.most_common(1)[0]
        if count / total > CLEAR_MAJORITY:
            return Pointer(winner, count, count / total, len(votes) == 1)
    return None


def compile_literal(examples: list[tuple[Clause, str]]) -> dict[str, str]:
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for clause, meaning in examples:
        votes[literal_key(clause)][meaning] += 1
    return {text: winner.meaning for text, tally in votes.items() if (winner := elect(tally))}


def compile_tables(
    examples: list[tuple[Clause, str]], lexicon: Lexicon, grammar: Grammar
) -> Tables:
    """Store each example's pattern. No order of files or examples changes the result."""
    tables = Tables(compile_literal(examples), {}, {}, {})
    matcher, parents = Patterns(tables, lexicon, grammar), grammar.roles.parents
    segmented = [(lexicon.segments(lexicon.classes(c.words)), c, name) for c, name in examples]
    # Simple patterns come first, because complex ones are made of their meanings.
    for stored, is_complex in ((tables.simple, False), (tables.complex, True)):
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for segments, clause, meaning in segmented:
            if segments and (len(segments) > 1) == is_complex:
                key = (
                    complex_key(matcher.parts(segments)) if is_complex else simple_key(segments[0])
                )
                if clause.relative in parents and broad(meaning) in parents:
                    meaning = asked_of(parents[0], meaning)  # the pattern does not say which
                votes[NOT * clause.negated + key][meaning] += 1
        for pattern, tally in votes.items():
            if pointer := elect(tally):
                stored[pattern] = pointer
            if len({broad(name) for name in tally}) > 1:
                tables.conflicts[pattern] = dict(tally.most_common())
    return tables
