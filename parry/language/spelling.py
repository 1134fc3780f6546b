"""Spelling by noisy channel: the word most likely meant, given the typing and its neighbours."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import OSA

from parry.language.phrases import Words
from parry.language.typist import Typist

LONGEST_WORD = 30
INTERVIEW_SHARE = 0.7  # of the chance of a word, the part that comes from the examples
CONTEXT_SHARE = 0.5
FIRST_LETTER_SLIP = -1.5  # log odds: slips are rarer there
# A word that is in no list is likelier to be meant than a correction with a lower score than this.
UNLISTED = -16.0
UNLISTED_PER_LETTER = -1.3


class Vocabulary(msgspec.Struct, frozen=True):
    """How often words are used, by interviewers and in English at large."""

    interview: dict[str, int]
    pairs: dict[str, int]
    english: dict[str, int]


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.interview, self.english = vocabulary.interview, vocabulary.english
        self.pairs = vocabulary.pairs
        self.interview_total = sum(self.interview.values()) or 1
        self.english_total = sum(self.english.values()) or 1

    @cached_property
    def by_length(self) -> dict[int, list[str]]:
        words: dict[int, list[str]] = {}
        for word in self.interview:
            if word.isalpha() and word.isascii():
                words.setdefault(len(word), []).append(word)
        return words

    @cached_property
    def by_start(self) -> dict[tuple[str, int], list[str]]:
        words: dict[tuple[str, int], list[str]] = {}
        for word in self.english:
            words.setdefault((word[0], len(word)), []).append(word)
        return words

    def is_word(self, word: str) -> bool:
        return word in self.interview or word in self.english

    def chance(self, word: str) -> float:
        return (
            INTERVIEW_SHARE * self.interview.get(word, 0) / self.interview_total
            + (1 - INTERVIEW_SHARE) * self.english.get(word, 0) / self.english_total
        )

    def chance_after(self, before: str, word: str) -> float:
        seen = self.pairs.get(f"{before} {word}", 0) / self.interview.get(before, 1)
        return CONTEXT_SHARE * seen + (1 - CONTEXT_SHARE) * self.chance(word)

    def fit(self, before: str, words: Words, after: str) -> float:
        """The log chance of some words between their neighbours."""
        chance = 1.0
        for word in words:
            chance *= self.chance_after(before, word)
            before = word
        if after in self.interview:
            chance *= self.chance_after(before, after) / self.chance(after)
        return math.log(chance)

    def candidates(self, typed: str) -> Iterator[Words]:
        """Words within two slips (one, if short), and the ways to part two run together."""
        slips = 1 if len(typed) < 5 else 2
        for length in range(len(typed) - slips, len(typed) + slips + 1):
            # Rare words are sought only by a right first letter: it is seldom the slip.
            rare = (self.by_start.get((start, length), ()) for start in dict.fromkeys(typed[:2]))
            for words in (self.by_length.get(length, ()), *rare):
                near = process.extract(
                    typed, words, scorer=OSA.distance, score_cutoff=slips, limit=8
                )
                yield from ((word,) for word, _, _ in near)
        for cut in range(1, len(typed)):
            left, right = typed[:cut], typed[cut:]
            if left in self.interview and right in self.interview:
                yield left, right

    def correct(self, typed: str, typist: Typist, before: str = "", after: str = "") -> Words:
        """What was meant by a word that is in no list. It may be the word itself."""
        scores: dict[Words, float] = {(typed,): UNLISTED + UNLISTED_PER_LETTER * len(typed)}
        if 1 < len(typed) <= LONGEST_WORD and typed.isascii() and typed.isalpha():
            for words in self.candidates(typed):
                if words not in scores:
                    channel = typist.log_likelihood(" ".join(words), typed)
                    channel += FIRST_LETTER_SLIP * (words[0][0] != typed[0])
                    scores[words] = channel + self.fit(before, words, after)
        return max(scores, key=scores.__getitem__)


def count_words(sentences: list[Words], english: Mapping[str, int]) -> Vocabulary:
    interview: dict[str, int] = {}
    pairs: dict[str, int] = {}
    for words in sentences:
        for before, word in zip(("", *words), words, strict=False):
            interview[word] = interview.get(word, 0) + 1
            if before:
                pairs[f"{before} {word}"] = pairs.get(f"{before} {word}", 0) + 1
    pairs = {pair: count for pair, count in pairs.items() if count > 1}  # half of them, and noise
    return Vocabulary(interview, pairs, dict(english))
