"""Repairs: "no, your mother" puts the last question again, about somebody else."""

from collections.abc import Sequence

from parry.case.language import Grammar
from parry.language.clauses import ClauseRules
from parry.language.forms import ANY, Clause
from parry.language.phrases import Phrases, Words
from parry.language.words import plain_words

LONGEST_REPAIR = 5  # words


class Repairs:
    def __init__(self, grammar: Grammar, rules: ClauseRules) -> None:
        self.rules, self.pronouns = rules, grammar.pronouns
        self.determiners = frozenset(grammar.signs.determiners)
        self.markers = Phrases.of(grammar.repairs)

    def mended(self, words: Words, clauses: Sequence[Clause], asked: Words) -> Sequence[Clause]:
        """The clauses as they are, unless the turn is a repair. `words` are its first sentence."""
        start = 0
        while marker := self.markers.at(words, start):
            start = marker[0]
        meant = self.rules.items(words[start:])
        if not (start and len(meant) == 1 and asked) or len(meant[0]) > LONGEST_REPAIR:
            return clauses
        if self.rules.opening(meant[0])[1] or self.rules.statements.at(meant[0], 0):
            return clauses  # "no, why?" and "no, I do not" repair nothing
        names = meant[0][0] in self.determiners or self.rules.relatives.find(meant[0])
        if len(plain_words(words[:start])) == 1 and not names:
            return clauses  # nor does "no, routine question"
        questions = [clause for clause in clauses if clause.asks not in ("", ANY)]
        again = questions[-1].words if questions else asked
        return [self.rules.clause(self.about(again, meant[0]), True)]

    def about(self, question: Words, meant: Words) -> Words:
        """The question with what was meant in place of its relative, or else of its pronoun."""
        spans = [(start, end) for start, end, _ in self.rules.relatives.find(question)]
        spans += [(at, at + 1) for at, word in enumerate(question) if word in self.pronouns]
        start, end = spans[0] if spans else (len(question), len(question))
        return (*question[:start], *meant, *question[end:])
