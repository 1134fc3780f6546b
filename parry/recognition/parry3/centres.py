"""What a meaning's examples are to the encoder: a few centres, one for each cluster of them.

Nothing is trained here. A case's own examples teach by being encoded, as the shipped ones were.
"""

import math
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parry.recognition.adapter import Vectors, packed

EXAMPLES_A_CENTRE = 10
ROUNDS = 5
LEVELS = 7  # either side of zero; more would only make the file larger


class Centres(NamedTuple):
    directions: NDArray[np.int8]  # a row for each; their lengths mean nothing
    members: NDArray[np.int32]  # how many examples each stands for


def unit(vectors: NDArray[np.number]) -> Vectors:
    rows = vectors.astype(np.float32)
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows


def directions_of(vectors: Vectors) -> NDArray[np.int8]:
    scaled = vectors * (LEVELS / np.abs(vectors).max(axis=1, keepdims=True))
    directions: NDArray[np.int8] = np.rint(scaled, out=scaled).astype(np.int8)
    return directions


def centres_of(vectors: Vectors, together: bool) -> Centres:
    """By k-means, from evenly spaced examples, so that the result is always the same."""
    count = 1 if together else math.ceil(len(vectors) / EXAMPLES_A_CENTRE)
    centres = vectors[np.linspace(0, len(vectors) - 1, count).astype(int)]
    for _ in range(ROUNDS):
        nearest = (vectors @ centres.T).argmax(axis=1)
        taken, members = np.unique(nearest, return_counts=True)
        centres = unit(np.array([vectors[nearest == each].sum(axis=0) for each in taken]))
    return Centres(directions_of(centres), members.astype(np.int32))


def joined(parts: Sequence[Centres]) -> Centres:
    directions, members = zip(*parts, strict=True)
    return Centres(np.concatenate(directions), np.concatenate(members))


def encode_centres(by_key: Mapping[str, Centres]) -> bytes:
    sizes = np.array([len(each.members) for each in by_key.values()])
    keys = np.array(list(by_key), dtype="S")
    directions, members = joined(list(by_key.values()))
    return packed(compress=True, keys=keys, sizes=sizes, directions=directions, members=members)


def decode_centres(content: bytes) -> dict[str, Centres]:
    with np.load(BytesIO(content)) as arrays:
        ends = arrays["sizes"].cumsum()[:-1]
        parts = map(Centres, *(np.split(arrays[name], ends) for name in Centres._fields))
        return dict(zip(arrays["keys"].astype(str).tolist(), parts, strict=True))
