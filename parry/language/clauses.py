"""Finding the question: sentences are cut into lead-ins, statements and questions."""

from collections.abc import Iterator
from itertools import groupby

import msgspec

from parry.case.schema import Grammar
from parry.language.phrases import Phrases, Words
from parry.language.words import COMMA, Sentence

WHETHER = "whether"
ANY = "any"  # a question with its verb left out: "any allergies?"
WHAT = "what"
CLOSED = (WHETHER, ANY)
FAMILY = "family.about"
LONGEST_FRAGMENT = 5
LONGEST_LIST = 12
LONGEST_TAG = 3  # ", do you not?"


class Clause(msgspec.Struct, frozen=True):
    words: Words
    asks: str = ""  # whether, what, who, how_long and so on; nothing, for a statement
    question: bool = False
    negated: bool = False
    relative: str | None = None  # the family meaning of the one relative named
    about_relative: bool = False  # a relative, and not he, is the subject
    lead_in: str | None = None  # the meaning of a listed lead-in


class ClauseRules:
    def __init__(self, grammar: Grammar) -> None:
        self.lead_ins = Phrases.of({"": grammar.fillers, **grammar.lead_ins})
        self.openers = Phrases.of(grammar.openers)
        self.politeness = Phrases.of(grammar.politeness)
        self.statements = Phrases.of(grammar.statements)
        self.riders = Phrases.of(grammar.riders)
        self.relatives = Phrases.of(grammar.relatives)
        self.opinions = Phrases.of(grammar.opinions)
        self.denials = Phrases.of(grammar.denials)
        self.idle_negations = Phrases.of(grammar.idle_negations)
        self.negations = frozenset(grammar.negations)
        self.embedding = frozenset(grammar.embedding)
        self.connectives = frozenset(grammar.connectives)
        self.conjunctions = frozenset(grammar.conjunctions)
        self.list_marks = self.conjunctions | {COMMA}
        self.addressees = frozenset(grammar.addressees)
        self.aspects = frozenset(grammar.openers) - {*CLOSED}

    def clauses(self, sentences: list[Sentence]) -> list[Clause]:
        found: list[Clause] = []
        # Where the writer uses question marks, a fragment without one asks nothing.
        punctuated = any(sentence.question_mark for sentence in sentences)
        for words, question_mark in sentences:
            lead_ins, words = self.peel(words)
            if not words and question_mark and len(lead_ins) == 1:
                lead_ins, words = [], lead_ins[0].words  # "Sorry?" asks something
            found += lead_ins
            if words and found and found[-1].question and self.riders.at(words, 0):
                found[-1] = self.clause((*found[-1].words, COMMA, *words), True)
            elif words:
                *earlier, last = self.cut(words)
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
        if len(words) > LONGEST_LIST or self.conjunctions.isdisjoint(words):
            return []
        parts = self.items(words)
        if not 1 < len(parts) <= 3 or any(len(part) > LONGEST_FRAGMENT for part in parts[1:]):
            return []
        return [self.clause(part, True) for part in parts]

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
            inverted = inverted or (at == start and words[end : end + 1] in (("is",), ("are",)))
        yield words[start:]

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
        if not self.statements.at(words, start) or self.politeness.at(words, start):
            return False
        if before in self.connectives:
            return True
        # With nothing to mark the cut, it takes a verb before its subject: "... how DO YOU sleep".
        if any(label != ANY for _, _, label in self.openers.find(words[start:at])):
            return False
        if asks == WHETHER:
            return words[end - 1] in self.addressees
        return asks != ANY and any(self.inverts(words, place) for place in (end - 1, end, end + 1))

    def inverts(self, words: Words, at: int) -> bool:
        opener = self.openers.at(words, at)
        return opener is not None and opener[1] == WHETHER

    def clause(self, words: Words, question_mark: bool, punctuated: bool = False) -> Clause:
        start, asks = self.opening(words)
        if punctuated > question_mark and self.statements.at(words, 0):
            asks = ""  # "I'd like to ask about sleep." only announces the question
        stated = not asks and (punctuated > question_mark or bool(self.statements.at(words, 0)))
        if not asks and (question_mark or (not stated and len(words) <= LONGEST_FRAGMENT)):
            asks = WHETHER if stated else ANY
        negated = not self.negations.isdisjoint(words) and not self.negations.isdisjoint(
            self.idle_negations.rewrite(words)
        )
        relative, about_relative = None, False
        if named := self.relatives.find(words):
            relative = named[0][2] if len({label for _, _, label in named}) == 1 else FAMILY
            at = next((at for at, _, _ in named if at >= start), None)
            about_relative = at is not None and "you" not in self.opinions.rewrite(words[start:at])
        return Clause(words, asks, bool(asks) or not stated, negated, relative, about_relative)

    def opening(self, words: Words) -> tuple[int, str]:
        """Where the question proper starts, and what it asks."""
        if polite := self.politeness.at(words, 0):
            for at in range(polite[0], min(polite[0] + 4, len(words))):
                if opener := self.openers.at(words, at):
                    return at, opener[1]
                if words[at] in self.aspects:
                    return at, words[at]
                if words[at] in ("if", WHETHER):
                    return at, WHETHER
            return polite[0], WHAT
        if opener := self.openers.at(words, 0):
            return 0, opener[1]
        if not self.statements.at(words, 0):
            for at, _, asks in self.openers.find(words):
                if asks != ANY or words[at - 1] == COMMA:
                    return at, asks
        return 0, ""

    def affirmative(self, clause: Clause) -> Clause | None:
        """What a statement denies, if it is a plain denial."""
        if clause.negated and COMMA not in clause.words and self.denials.at(clause.words, 0):
            return self.clause(tuple(w for w in clause.words if w not in self.negations), False)
        return None
