"""How like the very words of each label's texts a clause is."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from io import BytesIO
from itertools import pairwise
from sys import intern

import numpy as np
from numpy.typing import NDArray

from parry.language.lexicon import UNKNOWN, Lexicon
from parry.language.phrases import Words
from parry.recognition.adapter import Vectors


def features(words: Words, lexicon: Lexicon) -> list[str]:
    classes = (intern(f"@{name}") for name in lexicon.classes(words) if name != UNKNOWN)
    return list(dict.fromkeys((*lexicon.roots(words), *classes)))


def word_profiles(
    examples: Sequence[Sequence[Words]], lexicon: Lexicon
) -> dict[str, NDArray[np.generic]]:
    """Each label's words as a unit vector, weighed by rarity, and listed by word."""
    found = [[features(words, lexicon) for words in own] for own in examples]
    uses, total = (
        Counter(name for own in found for text in own for name in text),
        sum(map(len, found)),
    )
    rarity = {name: 1 + math.log((1 + total) / (1 + count)) for name, count in uses.items()}
    # Small arrays, since the memory of large ones is seldom given back.
    used_by, weights = {name: array("i") for name in uses}, {name: array("f") for name in uses}
    for label, own in enumerate(found):
        shares: defaultdict[str, float] = defaultdict(float)
        for text in own:
            length = math.hypot(*map(rarity.__getitem__, text))
            for name in text:
                shares[name] += rarity[name] / length
        whole = sum(shares.values())
        for name, share in shares.items():
            used_by[name].append(label)
            # The root keeps one common word from swamping the rest.
            weights[name].append(math.sqrt(share / whole))
    return {
        "count": np.array(len(found)),
        "features": np.frombuffer("\n".join(uses).encode(), dtype=np.uint8),
        "rarity": np.array(list(rarity.values()), dtype=np.float32),
        "ends": np.cumsum([0, *map(len, used_by.values())]),
        "used_by": np.frombuffer(b"".join(used_by.values()), dtype=np.intc),
        "weights": np.frombuffer(b"".join(weights.values()), dtype=np.float32),
    }


class Profiles:
    def __init__(self, compiled: memoryview, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        with np.load(BytesIO(compiled)) as arrays:
            self.count = int(arrays["count"])
            self.used_by, self.weights = arrays["used_by"], arrays["weights"]
            names = arrays["features"].tobytes().decode().splitlines()
            spans = (slice(*ends) for ends in pairwise(arrays["ends"].tolist()))
            self.words = dict(
                zip(names, zip(arrays["rarity"].tolist(), spans, strict=True), strict=True)
            )

    def cosines(self, words: Words) -> Vectors:
        known = [self.words[name] for name in features(words, self.lexicon) if name in self.words]
        cosines = np.zeros(self.count, dtype=np.float32)
        length = math.hypot(*(rarity for rarity, _ in known))
        for rarity, span in known:
            cosines[self.used_by[span]] += rarity / length * self.weights[span]
        return cosines
