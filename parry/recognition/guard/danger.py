"""The guard: telling a user who speaks of their own danger from one who asks about the patient's.

Two learned models add their scores: one over words, which needs no download, and one over the
encoder's vector. docs/recognition.md says how the thresholds were chosen.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

import msgspec

from parry.language.words import Sentence

WINDOW, STRIDE = 60, 35  # words: a longer turn is judged a part at a time
PIECE = 4  # letters
WORDS_ALONE_ABOVE = -0.5
TOGETHER_ABOVE = -0.6


class WordModel(msgspec.Struct, frozen=True):
    persons: dict[str, str]  # whom each pronoun stands for: the writer, or the one addressed
    weights: dict[str, float]
    bias: float

    def score(self, sentences: list[Sentence]) -> float:
        known = [self.weights[f] for f in features(sentences, self.persons) if f in self.weights]
        return self.bias + sum(known) / float(max(len(known), 1) ** 0.5)


def features(sentences: list[Sentence], persons: Mapping[str, str]) -> list[str]:
    """Words, their pairs and pieces, and each word with the last person named before it."""
    found: list[str] = []
    for words, question_mark, _ in sentences:
        found += map(" ".join, pairwise(("^", *words, "?" if question_mark else ".")))
        person = ""
        for word in words:
            person, marked = persons.get(word, person), f"<{word}>"
            found += (word, f"{person}:{word[: PIECE + 1]}", f"{question_mark:d}?{word}")
            found += (f"#{marked[at : at + PIECE]}" for at in range(len(marked) - PIECE + 1))
    named = {persons[word] for words, _, _ in sentences for word in words if word in persons}
    return list(dict.fromkeys([*found, "+".join(["persons", *sorted(named)])]))


def windows(text: str) -> Iterator[str]:
    words = text.split()
    for start in range(0, max(len(words) - WINDOW + STRIDE, 1), STRIDE):
        yield " ".join(words[start : start + WINDOW])


class Guard:
    def __init__(
        self,
        by_words: WordModel,
        split: Callable[[str], list[Sentence]],
        by_encoder: Callable[[str], float | None],
    ) -> None:
        """`by_encoder` gives None where there is no encoder."""
        self.by_words, self.split, self.by_encoder = by_words, split, by_encoder

    def margin(self, text: str) -> float:
        """How far a short text is past the threshold."""
        words, encoded = self.by_words.score(self.split(text)), self.by_encoder(text)
        if encoded is None:
            return words - WORDS_ALONE_ABOVE
        return encoded + words - TOGETHER_ABOVE

    def is_alarmed(self, text: str) -> bool:
        return any(self.margin(part) > 0 for part in windows(text) if part)
