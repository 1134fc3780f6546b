"""How like each meaning's examples a clause is: in its sense, and in its very words."""

import math
from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property
from io import BytesIO
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from parry.language.lexicon import UNKNOWN, Lexicon
from parry.language.phrases import Words
from parry.recognition.adapter import Vectors, packed
from parry.recognition.parry3.centres import Centres, joined, unit

# These turn cosines into calibrated log odds. docs/recognition.md says how they were chosen.
SHARPNESS, SENSE_WEIGHT, WORDS_WEIGHT = 27.0, 0.85, 8.0
FEWEST = 20  # examples: a meaning with fewer is newly written, and no rarer for that


def features(words: Words, lexicon: Lexicon) -> list[str]:
    classes = (f"@{name}" for name in lexicon.classes(words) if name != UNKNOWN)
    return list(dict.fromkeys((*lexicon.roots(words), *classes)))


def word_profiles(
    examples: Sequence[Sequence[Words]], lexicon: Lexicon
) -> dict[str, NDArray[np.generic]]:
    """Each meaning's words as a unit vector, weighed by rarity, and listed by word."""
    numbers: dict[str, int] = {}
    used, texts = array("i"), array("i")  # each use of a feature, and the example that it is in
    for at, words in enumerate(words for own in examples for words in own):
        own = [numbers.setdefault(name, len(numbers)) for name in features(words, lexicon)]
        used.extend(own)
        texts.extend([at] * len(own))
    sizes = list(map(len, examples))
    rarity = 1 + np.log((1 + sum(sizes)) / (1 + np.bincount(used)))
    shares = rarity[used] / np.sqrt(np.bincount(texts, rarity[used] ** 2))[texts]
    labels = np.repeat(np.arange(len(sizes)), sizes)[texts]
    pairs, places = np.unique(np.array(used, np.int64) * len(sizes) + labels, return_inverse=True)
    feature, label = np.divmod(pairs, len(sizes))
    # The root keeps one common word from swamping the rest.
    weights = np.sqrt(np.bincount(places, shares) / np.bincount(labels, shares)[label])
    return {
        "features": np.frombuffer("\n".join(numbers).encode(), dtype=np.uint8),
        "rarity": rarity.astype(np.float32),
        "ends": np.searchsorted(feature, np.arange(len(numbers) + 1)),
        "used_by": label.astype(np.int32),
        "weights": weights.astype(np.float32),
    }


def compile_likeness(
    examples: Mapping[str, Sequence[Words]],
    centres: Mapping[str, Sequence[Centres]],
    lexicon: Lexicon,
) -> bytes:
    labels = sorted(centres)
    own = [joined(centres[label]) for label in labels]
    return packed(
        False,
        labels=np.array(labels),
        starts=np.cumsum([0, *(len(each.members) for each in own[:-1])]),
        **joined(own)._asdict(),
        **word_profiles([examples[label] for label in labels], lexicon),
    )


def sizes_of(members: NDArray[np.int32], starts: NDArray[np.intp]) -> Vectors:
    """How many examples each centre counts for."""
    boost = np.maximum(FEWEST / np.add.reduceat(members, starts), 1)
    counts = np.diff(starts, append=len(members))
    sizes: Vectors = (members * np.repeat(boost, counts)).astype(np.float32)
    return sizes


class Likeness:
    def __init__(self, compiled: memoryview, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        with np.load(BytesIO(compiled)) as arrays:
            self.labels: list[str] = arrays["labels"].tolist()
            self.directions, self.starts = arrays["directions"], arrays["starts"]
            self.sizes = sizes_of(arrays["members"], self.starts)
            self.used_by, self.weights = arrays["used_by"], arrays["weights"]
            names = arrays["features"].tobytes().decode().split("\n")
            spans = (slice(*ends) for ends in pairwise(arrays["ends"].tolist()))
            self.words = dict(
                zip(names, zip(arrays["rarity"].tolist(), spans, strict=True), strict=True)
            )

    @cached_property
    def centres(self) -> Vectors:
        return unit(self.directions)

    def middles(self) -> Vectors:
        """One unit vector for each label."""
        return unit(np.add.reduceat(unit(self.directions) * self.sizes[:, None], self.starts))

    def in_sense(self, vector: Vectors) -> Vectors:
        # Not `@`, whose pool of threads makes a turn four times slower on a busy machine.
        near = self.sizes * np.exp(SHARPNESS * np.einsum("ij,j->i", self.centres, vector))
        scores: Vectors = np.log(np.add.reduceat(near, self.starts))
        return scores

    def in_words(self, words: Words) -> Vectors:
        known = [self.words[name] for name in features(words, self.lexicon) if name in self.words]
        cosines = np.zeros(len(self.labels), dtype=np.float32)
        length = math.hypot(*(rarity for rarity, _ in known))
        for rarity, span in known:
            cosines[self.used_by[span]] += rarity / length * self.weights[span]
        return cosines

    def scores(self, words: Words, vector: Vectors) -> Vectors:
        """The log odds of each label."""
        return SENSE_WEIGHT * self.in_sense(vector) + WORDS_WEIGHT * self.in_words(words)
