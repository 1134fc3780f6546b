"""What a sentence asserts, part by part: who, what, how many, and whether it is denied."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from parry.case.language import ClaimWords
from parry.language import terms as t
from parry.language.amounts import Amount
from parry.language.phrases import Words
from parry.language.terms import Run, TermReader, Token, unframed
from parry.language.words import COMMA

OR = t.OR
SHORTEST_TAGGED = 6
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
    run: Run = ()

    @property
    def presumed(self) -> set[str]:
        """What it takes for granted: "your sister", "the voices"."""
        order = [token.term for token in self.run if token.term]
        return {term for before, term in pairwise(order) if before in (t.YOUR, t.THE)}


class AssertionReader:
    def __init__(self, words: ClaimWords, terms: TermReader) -> None:
        self.words, self.terms = words, terms
        self.people, self.acts = frozenset(words.people), frozenset(words.acts)
        self.talk, self.topics = terms.of(words.talk), terms.of(words.topics)

    def read(self, sentences: list[Words], refers: Mapping[str, str]) -> list[Assertion]:
        """The parts of some sentences. `refers` says whom each pronoun stands for at first."""
        words = tuple(word for sentence in sentences for word in (*sentence, t.STOP))
        runs = list(runs_of(self.resolved(words[-MOST_WORDS:], refers), self.words.lacking))
        parts: list[Assertion] = []
        subject, opens = t.YOU, False
        for at, (after, whole) in enumerate(runs):
            is_last = 0 < at == len(runs) - 1 and after in (COMMA, t.STOP)
            is_first = after == t.STOP and len(runs) > 1 and all(e.term != t.YOU for e in whole)
            run, framed = unframed(whole, self.talk, is_first or is_last)
            part = self.part(run, subject, t.STOP if opens else after)
            is_own = any(each.term in (t.FRAME, t.INTERVIEWER) for each in whole)
            part.framed = framed and (is_last or is_own)  # "Right, ..." only leads in
            is_heading = framed or any(each.term == t.TOPIC for each in run)
            is_plain = not (part.amounts or part.negated or any(e.term == t.YOU for e in run))
            if is_heading and is_plain and part.terms - {t.YOU} <= self.topics:
                part.terms = set()
            parts.append(part)
            subject, opens = part.subject, part.after == t.STOP and not part.terms
        is_long = len(words) > SHORTEST_TAGGED  # "Sleeping all right?" has no tag
        if is_long and parts and parts[-1].terms and runs[-1][1][-1].term == t.YES:
            parts.append(Assertion(framed=True))
        spread_negation(parts)
        for before, part in pairwise(parts):  # "you gave up the beer and the cigarettes"
            if part.after == t.AND and len(part.terms) == 1 and t.THE in part.words[:1]:
                part.terms |= before.terms.intersection(self.words.carried)
        return self.without_bare_subjects(parts)

    def resolved(self, words: Words, refers: Mapping[str, str]) -> Iterator[Token]:
        """The tokens, with each pronoun as the last person that it can stand for."""
        pronouns = self.words.pronouns
        stands_for = {
            pronoun: token.term
            for pronoun, who in refers.items()
            for token in self.terms.tokens(tuple(who.lower().split()))
            if token.term in pronouns.get(pronoun, ())
        }
        for token in self.terms.tokens(words):
            if token.term in self.people:
                if token.said[0] in self.words.pointing:
                    token = token._replace(term=stands_for.get(token.term, token.term))
                if token.term != t.SOMEBODY or token.said[-1] not in self.words.indefinite:
                    stands_for |= {
                        p: token.term for p, who in pronouns.items() if token.term in who
                    }
            yield token

    def part(self, run: Run, earlier: str, after: str) -> Assertion:
        amounts = [token.amount for token in run if token.amount]
        order = [token.term for token in run]
        if t.THAN in order:  # "closer to your mother than your father" is about the first
            beaten = order[order.index(t.THAN) :]
            order = [
                term for term in order if term not in self.people.intersection(beaten) - {t.YOU}
            ]
        terms = {*order, *(each.measure for each in amounts)} - t.GLUE - {t.NUMBER}
        subject = self.subject_of([token for token in run if token.term])
        terms |= {subject} & {t.YOU}
        if amounts and terms <= {subject}:
            terms.add(t.NUMBER)
        words = tuple(word for token in run for word in token.said)
        negated = order.count(t.NOT) % 2 == 1
        return Assertion(
            words, terms, amounts, subject or earlier, bool(subject), negated, False, after, run
        )

    def subject_of(self, run: list[Token]) -> str:
        """Who does it: the one before an act, unless it is done to them, or else the first."""
        order = [token.term for token in run]
        subject = nearest = before = ""
        begun = False
        for at, (term, said, _) in enumerate(run):
            following = order[at + 1] if at + 1 < len(order) else ""
            if term in self.acts and before not in (t.YOUR, t.THE):
                rest = (each for each in order[at:] if each not in (t.YOUR, t.THE))
                agents = [who for by, who in pairwise(rest) if by == t.BY and who in self.people]
                is_inverted = order[0] == t.BE  # "was he hurt?"
                is_passive = (before in (t.BE, t.SAY) or is_inverted) and not said[0].endswith(
                    self.words.active
                )
                return agents[0] if agents else t.SOMEBODY if is_passive else nearest or subject
            is_lacking = order[at - 1 : at] == [t.NOT] and said[0] != run[at - 1].said[0]
            is_object = said[0] in self.words.objects or before in (t.WITH, t.BY)
            if term in self.people and not is_object and (term == t.YOU or not is_lacking):
                if not (begun or subject) or before == t.SAY or following == t.BE:
                    subject = term
                nearest = term
            elif (
                term == t.YOUR
                and following not in self.people
                and not (begun or subject or is_object)
            ):
                subject = t.YOU
            begun = begun or (term not in t.GLUE and term != t.NUMBER)
            is_article = term in (t.YOUR, t.THE) and following in self.people
            before = before if term in (t.NOT, t.EVER) or is_article else term
        return subject

    def without_bare_subjects(self, parts: list[Assertion]) -> list[Assertion]:
        """In "it was your father who drank", the first part only says whom the next is about."""
        for part, following in pairwise(parts):
            is_bare = len(part.terms) == 1 and part.terms <= self.people
            if is_bare and following.after in (COMMA, t.WHO) and not following.names_subject:
                if part.negated and following.after == COMMA:
                    continue  # "no girlfriend, no children"
                following.subject, following.names_subject = part.terms.pop(), True
                following.negated ^= part.negated
                following.after, part.negated = part.after, False
        for part, following in pairwise(parts):
            if following.after == t.WHO and not following.names_subject:
                people = [each.term for each in part.run if each.term in self.people - {t.YOU}]
                following.subject = people[-1] if people else part.subject
            elif not following.names_subject:
                following.subject = part.subject or following.subject
        return parts


def runs_of(tokens: Iterator[Token], lacking: Words) -> Iterator[tuple[str, Run]]:
    """Each stretch between commas and conjunctions, with the one that it follows."""
    run: list[Token] = []
    after = t.STOP
    for token in tokens:
        order = [each.term for each in run if each.term]
        is_with = token.term == t.WITH and order[-1:] == [t.NUMBER]  # "sixty with diabetes"
        is_next = token.term == t.NOT and t.NOT in order[:-1]  # "no pets no children"
        if token.said[0] in lacking and token.term == t.NOT and run and run[-1].term:
            is_next = is_next or (len(set(order) - t.GLUE) > 1 and t.YOU not in order)
        if token.term in t.BREAKS or is_with or is_next:
            if order:
                yield after, tuple(run)
            if order or after != t.STOP:
                after = token.term if token.term in t.BREAKS else t.AND
            run = [token] if is_next else []
        else:
            run.append(token)


def spread_negation(parts: list[Assertion]) -> None:
    """ "You do not drink, smoke or bet" denies all three."""
    for at, part in enumerate(parts):
        if part.negated or part.after != OR:
            continue
        start = at - 1
        while start > 0 and parts[start].after in (COMMA, OR) and not parts[start].negated:
            if parts[start].names_subject:
                break
            start -= 1
        if start >= 0 and parts[start].negated:
            for item in parts[start : at + 1]:
                item.negated = True
