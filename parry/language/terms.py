"""Words as the terms of a claim, and the talk around a summary that asserts nothing."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from parry.case.language import ClaimWords
from parry.language.amounts import Amount, AmountReader
from parry.language.lexicon import Lexicon
from parry.language.phrases import Words, spell_out
from parry.language.words import COMMA

# The terms that the engine knows. language/claims.toml says which words stand for each.
YOU, SOMEBODY, NOT, AND, OR, BE, BY, WITH = "you", "they", "not", "and", "or", "be", "by", "with"
INTERVIEWER, YOUR, THE, WHO, EVER, STOP = "i", "your", "the", "who", "ever", "."
THAN = "than"
FRAME = "frame"  # "to sum up", "is that right"
TOPIC = "topic"  # "as for", "on the ... side"
YES = "yes"  # at the end, it asks for agreement
SAY = "say"  # a new subject may follow it: "you think your father drinks"
NUMBER = "#"  # a part that holds a number and nothing else: "you are 40"
GLUE = frozenset(("", NOT, BE, BY, WITH, SAY, FRAME, TOPIC, YES, YOUR, THE))
BREAKS = frozenset((AND, OR, WHO, COMMA, STOP))
GOES_ON = "+"  # in the table, it marks the start of a longer phrase
AS_TYPED = "="  # and this an inflected one


class Token(NamedTuple):
    term: str  # nothing, for an idle word
    said: Words
    amount: Amount | None = None


Run = tuple[Token, ...]  # the tokens between two breaks


def term_table(words: ClaimWords, lexicon: Lexicon) -> dict[str, str]:
    """The terms of each listed phrase, by its roots. It is flat, so that it loads quickly."""
    table: dict[str, str] = {}
    plain = set()
    listed = {"": words.idle, **{name: name for name in words.same if name.isalpha()}}
    for terms, phrases in (*listed.items(), *words.same.items()):
        for phrase in (spelled for each in phrases.split(COMMA) for spelled in spell_out(each)):
            roots = lexicon.roots(phrase)
            table |= {" ".join(roots[:end]) + GOES_ON: "" for end in range(1, len(roots))}
            key = " ".join(roots)
            if phrase == roots:
                plain.add(key)
            if phrase == roots or key not in plain:
                table[key] = terms
            if phrase != roots:  # "troubled" is not "trouble"
                table[AS_TYPED + " ".join(phrase)] = terms
    return table


class TermReader:
    def __init__(self, table: Mapping[str, str], amounts: AmountReader, lexicon: Lexicon) -> None:
        self.table, self.amounts, self.lexicon = table, amounts, lexicon

    def of(self, words: str) -> frozenset[str]:
        """The terms of some single words."""
        found = (
            self.phrase_at((w,), (self.lexicon.root(w),), 0) for w in re.split(r"[|\s]", words) if w
        )
        return frozenset(term for _, terms in found for term in terms.split()) - GLUE

    def phrase_at(self, words: Words, roots: Words, start: int) -> tuple[int, str]:
        """The end and the terms of the longest phrase that starts here."""
        found = start + 1, roots[start]
        for end in range(start + 1, len(roots) + 1):
            phrase = " ".join(roots[start:end])
            terms = self.table.get(AS_TYPED + " ".join(words[start:end]), self.table.get(phrase))
            found = found if terms is None else (end, terms)
            if phrase + GOES_ON not in self.table:
                break
        return found

    def tokens(self, words: Words) -> Iterator[Token]:
        roots, at = self.lexicon.roots(words), 0
        while at < len(words):
            end, terms = self.phrase_at(words, roots, at)
            if (amount := self.amounts.at(words, at)) and amount[0] >= end:
                end = amount[0]
                yield Token(NUMBER, words[at:end], amount[1])
            else:
                yield from (Token(term, words[at:end]) for term in terms.split() or [""])
            at = end


def unframed(run: Run, talk: frozenset[str], is_edge: bool) -> tuple[Run, bool]:
    """A run less the interviewer's talk of checking, and whether that asks for agreement.

    No list holds every framing, so any stretch of such words in the first person is one.
    """
    order = [token.term for token in run]
    is_own = not {INTERVIEWER, FRAME}.isdisjoint((*order, *(token.said[0] for token in run)))
    chat = talk | GLUE | {INTERVIEWER}
    if chat.issuperset(term for term in order if term != YOU):
        is_tag = is_edge and (NOT in order or not (talk | {YES}).isdisjoint(order))
        is_talk = not talk.isdisjoint(order) or not {INTERVIEWER, FRAME}.isdisjoint(order)
        return ((), True) if (is_own and is_talk) or is_tag else (run, False)
    start = next(at for at, term in enumerate(order) if term not in chat or term in (YOUR, NOT))
    start = order.index(THE) if THE in order[:start] and order[start] != NOT else start
    # "I don't think you smoke" denies it.
    if {INTERVIEWER, FRAME}.isdisjoint(order[:start]) or run[start].said == (NOT,):
        return run, FRAME in order
    return run[start:], FRAME in order or not talk.isdisjoint(order[:start])
