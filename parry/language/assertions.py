"""What a sentence asserts, part by part: who, what, how many, and whether it is denied."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from parry.case.language import ClaimWords
from parry.language.amounts import Amount, AmountReader
from parry.language.lexicon import Lexicon
from parry.language.phrases import Phrases, Words, spell_out
from parry.language.words import COMMA

# The terms that the engine knows. language/claims.toml says which words stand for each.
YOU, SOMEBODY, NOT, AND, OR, BE, BY, WITH = "you", "they", "not", "and", "or", "be", "by", "with"
INTERVIEWER = "i"
FRAME = "frame"  # "to sum up", "is that right"
SAY = "say"  # a new subject may follow it: "you think your father drinks"
NUMBER = "#"  # a part that holds a number and nothing else: "you are 40"
GLUE = frozenset((NOT, BE, BY, WITH, SAY, FRAME))
MOST_WORDS = 300  # of a longer turn, the end is read


@dataclass
class Assertion:
    words: Words = ()
    terms: set[str] = field(default_factory=set)
    amounts: list[Amount] = field(default_factory=list)
    subject: str = ""
    names_subject: bool = False  # or else it has that of the part before
    negated: bool = False
    framed: bool = False
    after: str = ""  # the comma or conjunction that it follows


class AssertionReader:
    def __init__(self, words: ClaimWords, numbers: Mapping[str, int], lexicon: Lexicon) -> None:
        self.words, self.lexicon = words, lexicon
        self.amounts = AmountReader(words, numbers)
        self.people, self.acts = frozenset(words.people), frozenset(words.acts)
        listed = {"": words.idle, **{name: name for name in words.same if name.isalpha()}}
        self.same = Phrases(
            (lexicon.roots(phrase), terms)
            for table in (listed, words.same)
            for terms, phrases in table.items()
            for each in phrases.split(COMMA)
            for phrase in spell_out(each)
        )

    def terms_of(self, word: str) -> list[str]:
        root = self.lexicon.root(word)
        return self.same.labels.get((root,), root).split()

    def tokens(self, words: Words) -> Iterator[tuple[str | Amount, Words]]:
        """Each term or amount, with the words that it stands for."""
        roots, at = self.lexicon.roots(words), 0
        while at < len(words):
            end, terms = self.same.at(roots, at) or (at + 1, roots[at])
            if (amount := self.amounts.at(words, at)) and amount[0] >= end:
                end = amount[0]
                yield amount[1], words[at:end]
            else:
                yield from ((term, words[at:end]) for term in terms.split())
            at = end

    def read(self, sentences: list[Words], refers: Mapping[str, str]) -> list[Assertion]:
        """The parts of some sentences. `refers` says whom each pronoun stands for at first."""
        stands_for = {
            pronoun: term
            for pronoun, who in refers.items()
            for term, _ in self.tokens(tuple(who.lower().split()))
            if isinstance(term, str) and term in self.words.pronouns.get(pronoun, ())
        }
        words = tuple(word for sentence in sentences for word in (*sentence, "."))
        parts: list[Assertion] = []
        run: list[tuple[str | Amount, Words]] = []
        after = "."
        for token, said in self.tokens(words[-MOST_WORDS:]):
            if token == WITH and run and isinstance(run[-1][0], Amount):
                token = AND  # "he is sixty with diabetes"
            if token in (AND, OR, COMMA, "."):
                if run:
                    parts.append(self.part(run, parts[-1].subject if parts else YOU, after))
                after, run = after if after == "." and not run else str(token), []
                continue
            if isinstance(token, str):
                token = stands_for.get(token, token)
                stands_for |= {p: token for p, who in self.words.pronouns.items() if token in who}
            run.append((token, said))
        spread_negation(parts)
        return self.without_bare_subjects(parts)

    def part(self, run: list[tuple[str | Amount, Words]], earlier: str, after: str) -> Assertion:
        amounts = [token for token, _ in run if isinstance(token, Amount)]
        order = [token if isinstance(token, str) else NUMBER for token, _ in run]
        terms = {*order, *(each.measure for each in amounts)} - GLUE - {NUMBER, ""}
        subject = self.subject_of(order, [said[0] for _, said in run])
        if amounts and terms <= {subject}:
            terms.add(NUMBER)
        words = tuple(word for _, said in run for word in said)
        negated = order.count(NOT) % 2 == 1
        return Assertion(
            words, terms, amounts, subject or earlier, bool(subject), negated, FRAME in order, after
        )

    def subject_of(self, order: list[str], said: list[str]) -> str:
        """Who does it: the one before an act, unless it is done to them, or else the first."""
        subject = nearest = before = ""
        begun = False
        for at, term in enumerate(order):
            if term in self.acts:
                if before in (BE, SAY) and not said[at].endswith(self.words.ongoing):
                    pairs = pairwise(order[at:])
                    agents = (who for by, who in pairs if by == BY and who in self.people)
                    return next(agents, SOMEBODY)
                return nearest
            is_lacking = order[at - 1 : at] == [NOT] and term not in (YOU, SOMEBODY)  # "no partner"
            if term in self.people and before not in (WITH, BY) and not is_lacking:
                starts_afresh = before == SAY or order[at + 1 : at + 2] == [BE]
                # "You" after the verb is its object, as in "and tapping your phone".
                if starts_afresh or not (subject or (term == YOU and begun)):
                    subject = term
                nearest = term
            begun = begun or term not in GLUE
            before = before if term == NOT else term
        return subject

    def without_bare_subjects(self, parts: list[Assertion]) -> list[Assertion]:
        """In "your father, who drinks", the first part only says whom the next is about."""
        for part, following in pairwise(parts):
            leads_on = following.after == COMMA and not following.names_subject
            if part.terms <= self.people and leads_on:
                following.names_subject, part.terms = part.names_subject, set()
        return parts


def spread_negation(parts: list[Assertion]) -> None:
    """ "You do not drink, smoke or bet" denies all three."""
    for at, part in enumerate(parts):
        if part.after != OR or part.negated:
            continue
        start = at - 1
        while start > 0 and parts[start].after in (COMMA, OR) and not parts[start].negated:
            if parts[start].names_subject:
                break
            start -= 1
        if start >= 0 and parts[start].negated:
            for item in parts[start : at + 1]:
                item.negated = True
