"""Finding the question: sentences are cut into lead-ins, statements and questions."""

from collections.abc import Iterator
from itertools import groupby

import msgspec

from parry.case.language import Grammar
from parry.language.forms import ANY, CLOSED, LONGEST_FRAGMENT, WHETHER, Clause, Forms
from parry.language.phrases import Phrases, Words
from parry.language.words import COMMA, Sentence

LONGEST_LIST, LONGEST_ITEM, SHORT_LIST = 22, 7, 10
SHORTEST_STATEMENT = 3
LONGEST_TAG = 3  # ", do you not?"
SHORTEST_RUN_ON = 7  # words that, with no question among them, are a statement of their own


class ClauseRules(Forms):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.lead_ins = Phrases.of({"": grammar.fillers + grammar.asides, **grammar.lead_ins})
        self.asides = Phrases.of(grammar.asides + grammar.closing_asides)
        self.riders = Phrases.of(grammar.riders)
        self.frames = frozenset(grammar.frames)
        self.embedding = frozenset(grammar.embedding)
        self.connectives = frozenset(grammar.connectives)
        self.conjunctions = frozenset(grammar.conjunctions)
        self.list_marks = self.conjunctions | {COMMA}
        self.addressees = frozenset(grammar.addressees)
        self.reported = self.negations.union(grammar.reporting)
        self.pronouns = frozenset(grammar.pronouns)
        self.anaphors = frozenset((*grammar.pronouns, *grammar.anaphors))
        self.farewells = Phrases.of(grammar.farewells)
        self.after_farewell = Phrases.of((COMMA, *grammar.after_farewell))

    def leans(self, clause: Clause) -> bool:
        """Whether it looks as if it depends on what came before."""
        return len(clause.words) <= LONGEST_FRAGMENT or not self.anaphors.isdisjoint(clause.words)

    def says_farewell(self, sentences: list[Sentence]) -> bool:
        """Whether the turn takes leave in so many words, and neither asks nor denies."""
        return not any(sentence.question_mark for sentence in sentences) and any(
            end == len(words) or self.after_farewell.at(words, end)
            for words, _, _ in sentences
            for start, end, _ in self.farewells.find(words)
            if self.reported.isdisjoint(self.items(("", *words[:start], ""))[-1])
        )

    def clauses(self, sentences: list[Sentence]) -> list[Clause]:
        found: list[Clause] = []
        # Where the writer punctuates, a fragment with no question mark asks nothing.
        uses_marks = any(sentence.question_mark for sentence in sentences)
        for words, question_mark, stopped in sentences:
            punctuated = uses_marks or (
                stopped and (len(sentences) > 1 or len(words) > LONGEST_FRAGMENT)
            )
            lead_ins, words = self.peel(self.without_aside(words))
            if not words and question_mark and len(lead_ins) == 1:
                lead_ins, words = [], lead_ins[0].words  # "Sorry?" asks something
            found += lead_ins
            if words and found and found[-1].question and self.riders.at(words, 0):
                found[-1] = self.clause((*found[-1].words, COMMA, *words), True)
            elif words:
                *earlier, last = (part for each in self.cut(words) for part in self.undenied(each))
                found += (self.clause(part, False) for part in earlier)
                found.append(self.clause(last, question_mark, punctuated))
        return found

    def items(self, words: Words) -> list[Words]:
        """The words between commas and conjunctions."""
        runs = groupby(words, self.list_marks.__contains__)
        return [tuple(run) for is_mark, run in runs if not is_mark]

    def coordinated(self, clause: Clause) -> list[Clause]:
        """ "Do you drink or smoke" as "do you drink" and "smoke", which may be two questions."""
        words = clause.words
        if len(words) > LONGEST_LIST or self.list_marks.isdisjoint(words):
            return []
        if "or" in words and clause.asks not in CLOSED:
            return []  # these are answers to choose from: "what do they want, money or revenge"
        parts = self.items(words)
        if not 1 < len(parts) <= 3 or any(len(part) > LONGEST_ITEM for part in parts[1:]):
            return []
        is_bound = any(len(part) == 1 or not self.pronouns.isdisjoint(part) for part in parts)
        if len(words) > SHORT_LIST and is_bound:
            return []  # "...problems with your friends or family" is one question
        items = [self.clause(part, True) for part in parts]
        # "How many beers and coffees" asks how many of each.
        return [msgspec.structs.replace(i, asks=clause.asks) if i.asks == ANY else i for i in items]

    def whole(self, clauses: list[Clause]) -> Clause:
        """Several clauses as one, without their lead-ins."""
        parts = [clause for clause in clauses if not clause.lead_in] or clauses
        if len(parts) == 1:
            return parts[0]
        words = tuple(word for part in parts for word in (COMMA, *part.words))[1:]
        last = parts[-1] if parts else Clause(())
        return msgspec.structs.replace(
            self.clause(words, False), asks=last.asks, question=last.question
        )

    def without_aside(self, words: Words) -> Words:
        for start, end, _ in self.asides.find(words):
            after_comma = words[start - 1] == COMMA
            if end == len(words) and start and (after_comma or words[start] in self.conjunctions):
                return words[: start - after_comma]
        return words

    def peel(self, words: Words) -> tuple[list[Clause], Words]:
        """The listed lead-ins at the start of a sentence, and the rest of it."""
        lead_ins: list[Clause] = []
        start = 0
        while found := self.lead_ins.at(words, start):
            end, meaning = found
            # "Good" leads in to "do you smoke", but not to "appetite?".
            if meaning and not self.starts_afresh(words, end, meaning):
                break
            if meaning:
                lead_ins.append(Clause(words[start:end], lead_in=meaning))
            start = end + (words[end : end + 1] == (COMMA,))
        return (lead_ins, words[start:]) if lead_ins or words[start:] else ([], words)

    def starts_afresh(self, words: Words, at: int, lead_in: str) -> bool:
        if at == len(words) or words[at] == COMMA:
            return True
        starts = (self.openers, self.lead_ins, self.politeness, self.statements)
        # Only a comma tells "sorry, I was rude" from "sorry I was rude".
        return any(phrases.at(words, at) for phrases in starts[: 3 if "sorry" in lead_in else 4])

    def cut(self, words: Words) -> Iterator[Words]:
        """Cut before each question that follows a complete statement or question."""
        start, inverted = 0, False
        for at, end, asks in self.openers.find(words):
            if at - start > 1 and self.is_boundary(words, start, at, end, asks, inverted):
                head = words[start:at]
                while head[-1] in self.connectives and len(head) > 1:
                    head = head[:-1]
                yield head
                start, inverted = at, False
            # A question is complete once it has its verb, or if it is one that needs none.
            inverted = inverted or asks == WHETHER or (at == start and asks == ANY)
            is_copula = words[end : end + 1] in (("is",), ("are",)) and not self.inverts(words, end)
            inverted = inverted or (at == start and is_copula)
        yield words[start:]

    def undenied(self, words: Words) -> list[Words]:
        """ "You are ill, nobody is after you" is two statements, and only the second denies."""
        for at, _, _ in self.denials.find(words):
            follows_comma = at > SHORTEST_STATEMENT and words[at - 1] == COMMA
            if follows_comma and words[at] in self.negations and self.statements.at(words, 0):
                return [words[: at - 1], words[at:]]
        return [words]

    def is_boundary(
        self, words: Words, start: int, at: int, end: int, asks: str, inverted: bool
    ) -> bool:
        before = words[at - 1]
        is_tag = asks == WHETHER and end >= len(words) - 1 and len(words) - at <= LONGEST_TAG
        if before in self.embedding or (is_tag and words[-1] in (words[end - 1], "not")):
            return False
        if "or" in words[at - 2 : at]:
            return False
        if inverted:
            joined = before in self.connectives and (asks != ANY or before != COMMA)
            return joined or words[at:end] in (("do", "you"), ("are", "you"))
        runs_on = at - start >= SHORTEST_RUN_ON and words[start] not in self.frames
        if not (runs_on or self.statements.at(words, start)) or self.politeness.at(words, start):
            return False
        if before in self.connectives and self.statements.at(words, start):
            return True
        # Otherwise it takes a verb before its subject: "... how DO YOU sleep".
        if any(label != ANY for _, _, label in self.openers.find(words[start:at])):
            return False
        if asks == WHETHER:
            return words[end - 1] in self.addressees
        return asks != ANY and any(self.inverts(words, place) for place in (end - 1, end, end + 1))

    def inverts(self, words: Words, at: int) -> bool:
        opener = self.openers.at(words, at)
        return opener is not None and opener[1] == WHETHER
