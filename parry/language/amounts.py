"""Numbers as they are said: "three or four hours", "under thirty", "a couple of months"."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from parry.case.language import ClaimWords
from parry.language.phrases import Phrases, Words

LONGEST_NUMBER = 9  # digits
JUST = 1e-6  # "under thirty" leaves thirty out
FEW = 8  # above this, a bare "one" is not taken for a rival count
MULTIPLIERS = (100, 1000)


class Amount(NamedTuple):
    least: float
    most: float
    measure: str = ""  # what its unit measures, if it has one
    slack: float = 0.0  # the share by which it may be out: eight weeks are two months

    @property
    def is_one(self) -> bool:
        return self[:3] == (1, 1, "")

    def is_like(self, fact: "Amount") -> bool:
        """Whether they measure one thing. "Twenty a day" leaves its unit out."""
        if self.measure:
            return self.measure == fact.measure
        return not fact.slack and not (self.is_one and fact.least > FEW)

    def agrees(self, fact: "Amount") -> bool | None:
        """Whether this is true of a fact, or None if it is true of only a part of its range."""
        slack = self.slack if self.least > 0 and self.most < math.inf else 0
        least, most = self.least * (1 - slack), self.most * (1 + slack)
        if least <= fact.least and fact.most <= most:
            return True
        if fact.least <= self.least and self.most <= fact.most:
            return True
        return False if most < fact.least or least > fact.most else None


def figures_spelled(text: str, words: ClaimWords) -> str:
    """The text with "$3,000" and "3-4" in a form that survives being split into words."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    text = re.sub(r"(?<=\d)[-–](?=\d)", f" {words.ranging[0]} ", text)
    text = re.sub(r"(?<=\d)[:.]00\b|(?<=\d)(?=[ap]\.?m\b)|(?<=\d):(?=\d)", " ", text)
    text = re.sub(r"(?<=\d) ?/ ?(?=10\b)", f" {words.out_of} ", text)
    text = re.sub(r"\b(\d+)k\b", r"\g<1>000", text)
    return re.sub(r"\$(\d+)", rf"\1 {words.currency}", text)


class AmountReader:
    def __init__(self, words: ClaimWords, numbers: Mapping[str, int]) -> None:
        self.words, self.numbers = words, {**numbers, **words.numbers}
        self.vague = Phrases.of({phrase: [phrase] for phrase in words.vague})
        self.bounds = Phrases.of(words.bounds)
        self.units = Phrases.of({phrase: [phrase] for phrase in words.units})

    def number(self, words: Words, at: int) -> tuple[int, float] | None:
        """The end and value of the number that starts here."""
        value, end = 0.0, at
        for word in words[at:]:
            is_figure = word.isdecimal() and len(word) <= LONGEST_NUMBER
            if (number := int(word) if is_figure else self.numbers.get(word)) is None:
                break
            if end > at and number in MULTIPLIERS:
                value *= number
            elif end == at or (not is_figure and value % 10 == 0 and number < min(value, 10)):
                value += number
            else:
                break
            end += 1
        return (end, value) if end > at else None

    def span(self, words: Words, at: int) -> tuple[int, float, float] | None:
        """The end of the count that starts here, and the least and most that it can be."""
        if vague := self.vague.at(words, at):
            end, (least, most) = vague[0], self.words.vague[vague[1]]
            size = self.numbers.get(words[end], 1) if end < len(words) else 1
            return (
                (end + 1, least * size, most * size) if size in MULTIPLIERS else (end, least, most)
            )
        if first := self.number(words, at):
            end, least = first
            ranges = end < len(words) and words[end] in self.words.ranging
            second = self.number(words, end + 1) if ranges else None
            end, most = second if second and second[1] > least else first
            return end, least, most
        if words[at] in self.words.one and (unit := self.units.at(words, at + 1)):
            # "For a week" counts, and "a pack a week" does not.
            around = {*words[max(at - 1, 0) : at], *words[unit[0] : unit[0] + 1]}
            is_rate = self.words.units[unit[1]].rate and around.isdisjoint(self.words.lasting)
            return None if is_rate else (at + 1, 1, 1)
        return (at, *self.words.some) if words[at] in self.words.uncounted else None

    def unit_before(self, words: Words, at: int, end: int) -> tuple[int, str] | None:
        """ "Tense for five months and low for two" leaves the second unit out."""
        is_last = end == len(words) or not words[end].isalpha()
        if is_last and self.words.lasting[0] in words[max(at - 3, 0) : at]:
            for _, _, unit in reversed(self.units.find(words[:at])):
                if self.words.units[unit].rate:
                    return end, unit
        return None

    def at(self, words: Words, at: int) -> tuple[int, Amount] | None:
        """The end of the amount that starts here, with its comparison and its unit."""
        start, bound = self.bounds.at(words, at) or (at, "")
        if start == len(words) or not (span := self.span(words, start)):
            return None
        end, least, most = span
        least, most = {
            "under": (0, least - JUST),
            "at_most": (0, most),
            "over": (most + JUST, math.inf),
            "at_least": (least, math.inf),
        }.get(bound, (least, most))
        if not (found := self.units.at(words, end) or self.unit_before(words, at, end)):
            # "A dark one" counts nothing.
            is_pronoun = most == 1 and at > 1 and words[at - 2] in self.words.articles
            return None if is_pronoun else (end, Amount(least, most))
        unit = self.words.units[found[1]]
        return found[0], Amount(least * unit.size, most * unit.size, unit.of, unit.slack)
