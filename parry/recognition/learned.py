"""The two learned models, in the form that is cached, and prediction with plain numpy."""

from functools import lru_cache
from itertools import pairwise

import msgspec
import numpy as np
from numpy.typing import NDArray

from parry.case.meanings import broad
from parry.language.lexicon import REMEMBERED_WORDS, Lexicon
from parry.language.phrases import Words
from parry.recognition.adapter import Vectors

GRAM = 4
UNSEEN_WEIGHT = 80.0  # squared, as for a rare feature: a word never seen makes him less sure

Rows = NDArray[np.intp]


class Matrix(msgspec.Struct, frozen=True):
    """Weights as 16-bit whole numbers of a unit, which halves the memory of a chat."""

    columns: int
    unit: float
    data: bytes

    @classmethod
    def of(cls, values: NDArray[np.floating]) -> "Matrix":
        unit = float(np.abs(values).max()) / np.iinfo(np.int16).max or 1.0
        return cls(values.shape[1], unit, np.rint(values / unit).astype("<i2").tobytes())

    def units(self) -> NDArray[np.int16]:
        return np.frombuffer(self.data, dtype="<i2").reshape(-1, self.columns)

    def array(self) -> Vectors:
        return self.units() * np.float32(self.unit)


class Refiner(msgspec.Struct, frozen=True):
    """Tells one meaning's refinements apart, by the features seen in its own examples."""

    features: bytes  # their rows in the word model, ascending
    weights: Matrix  # a row for each, and a last row of biases


class Trained(msgspec.Struct, frozen=True):
    labels: list[str]  # sorted by meaning, so that the refinements of each lie together
    features: list[str]
    # A row for each feature and a last one of biases; a column for each meaning, and a last one
    # with the feature's squared weight, so that one sum gives both the scores and the length.
    words: Matrix
    refiners: dict[str, Refiner]
    sentences: Matrix  # a row for each of the encoder's dimensions and one of biases


def word_features(root: str) -> list[str]:
    """A word and its pieces, which carry over to words that were never seen."""
    marked = f"<{root}>"
    return [root, *(f"#{marked[at : at + GRAM]}" for at in range(len(marked) - GRAM + 1))]


def phrase_features(roots: Words, classes: list[str] | Words, asks: str) -> list[str]:
    """Word order, as pairs of neighbours; the dictionary's classes; and the question's form."""
    return [*map(" ".join, pairwise(("^", *roots, "$"))), *map("@".__add__, classes), f"?{asks}"]


def softmax(scores: Vectors) -> Vectors:
    chances: Vectors = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances /= chances.sum(axis=-1, keepdims=True)
    return chances


class Learned:
    def __init__(self, trained: Trained, lexicon: Lexicon) -> None:
        self.labels, self.lexicon = trained.labels, lexicon
        self.rows = {feature: row for row, feature in enumerate(trained.features)}
        self.words, self.unit = trained.words.units(), np.float32(trained.words.unit)
        self.biases, self.sentences = self.words[-1, :-1] * self.unit, trained.sentences.array()
        self.refiners = {
            meaning: (
                np.frombuffer(refiner.features, dtype="<i4"),
                refiner.weights.units(),
                refiner.weights.unit,
            )
            for meaning, refiner in trained.refiners.items()
        }
        parents = [broad(label) for label in self.labels]
        self.meanings = list(dict.fromkeys(parents))
        self.starts = np.array([parents.index(meaning) for meaning in self.meanings])
        self.spans = [slice(*ends) for ends in pairwise([*self.starts.tolist(), len(parents)])]
        self.word_rows = lru_cache(REMEMBERED_WORDS)(self.find_word_rows)

    def find_word_rows(self, root: str) -> list[int]:
        return [self.rows[feature] for feature in word_features(root) if feature in self.rows]

    def by_words(self, words: Words, classes: Words, asks: str) -> tuple[Vectors, Rows, float]:
        """The cheap model's score for each meaning, with the features found and their length."""
        roots, rows = self.lexicon.roots(words), self.rows
        found = {
            rows[feature] for feature in phrase_features(roots, classes, asks) if feature in rows
        }
        found.update(*map(self.word_rows, roots))
        indices = np.array(sorted(found), dtype=np.intp)
        total = self.words.take(indices, axis=0).sum(axis=0, dtype=np.float32) * self.unit
        unseen = sum(root not in rows for root in roots)
        length = (float(total[-1]) + UNSEEN_WEIGHT * unseen) ** 0.5 or 1.0
        return total[:-1] / length + self.biases, indices, length

    def refinements_by_words(self, meaning: int, indices: Rows, length: float) -> Vectors:
        """The cheap model's score for each label within a meaning."""
        if self.meanings[meaning] not in self.refiners:
            return np.zeros(1, dtype=np.float32)
        features, weights, unit = self.refiners[self.meanings[meaning]]
        places = features.searchsorted(indices)
        places = places[features.take(places, mode="clip") == indices]
        scores: Vectors = (weights.take(places, axis=0).sum(axis=0) / length + weights[-1]) * unit
        return scores

    def by_sentence(self, vector: Vectors) -> tuple[Vectors, Vectors]:
        """The encoder's log chance for each meaning, and its score for each label."""
        scores: Vectors = vector @ self.sentences[:-1] + self.sentences[-1]
        return np.log(np.add.reduceat(softmax(scores), self.starts) + 1e-20), scores
