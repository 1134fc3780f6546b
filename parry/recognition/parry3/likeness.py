"""How like each meaning's examples a clause is: in its sense, and in its very words."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from parry.language.lexicon import Lexicon
from parry.language.phrases import Words
from parry.recognition.adapter import Vectors, packed
from parry.recognition.parry3.centres import Centres, joined, unit
from parry.recognition.parry3.profiles import Profiles, word_profiles

# These turn cosines into calibrated log odds. docs/recognition.md says how they were chosen.
SHARPNESS, SENSE_WEIGHT, WORDS_WEIGHT = 27.0, 0.85, 8.0
FEWEST = 20  # examples: a meaning with fewer is newly written, and no rarer for that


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
        self.in_words = Profiles(compiled, lexicon).cosines
        with np.load(BytesIO(compiled)) as arrays:
            self.labels: list[str] = arrays["labels"].tolist()
            self.directions, self.starts = arrays["directions"], arrays["starts"]
            self.sizes = sizes_of(arrays["members"], self.starts)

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

    def scores(self, words: Words, vector: Vectors) -> Vectors:
        """The log odds of each label."""
        return SENSE_WEIGHT * self.in_sense(vector) + WORDS_WEIGHT * self.in_words(words)
