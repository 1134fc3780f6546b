"""The form of one clause: what it asks, whether it is negated, and whom it is about."""

import msgspec

from parry.case.language import Grammar
from parry.language.phrases import Phrases, Words
from parry.language.words import COMMA

WHETHER = "whether"
ANY = "any"  # a question with its verb left out: "any allergies?"
WHAT = "what"
CLOSED = (WHETHER, ANY)
LONGEST_FRAGMENT = 5


class Clause(msgspec.Struct, frozen=True):
    words: Words
    asks: str = ""  # whether, what, who, how_long and so on; nothing, for a statement
    question: bool = False
    negated: bool = False
    relative: str | None = None  # the family meaning of the one relative named
    about_relative: bool = False  # a relative, and not the patient, is the subject
    lead_in: str | None = None  # the meaning of a listed lead-in


class Forms:
    def __init__(self, grammar: Grammar) -> None:
        self.openers = Phrases.of(grammar.openers)
        self.politeness = Phrases.of(grammar.politeness)
        self.statements = Phrases.of(grammar.statements)
        self.relatives = Phrases.of(grammar.relatives)
        self.opinions = Phrases.of(grammar.opinions)
        self.about_him = Phrases.of(grammar.about_him)
        self.denials = Phrases.of(grammar.denials)
        self.idle_negations = Phrases.of(grammar.idle_negations)
        self.family = grammar.roles.family[0]
        self.negations = frozenset(grammar.negations)
        self.aspects = frozenset(grammar.openers) - {*CLOSED}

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
            relative = named[0][2] if len({label for _, _, label in named}) == 1 else self.family
            at = next((at for at, _, _ in named if at >= start), None)
            comes_first = at is not None and "you" not in self.opinions.rewrite(words[start:at])
            about_relative = comes_first and not self.about_him.find(words)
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
