"""What we trained: low-rank changes to the encoder's weights, made in memory as it loads."""

import hashlib
from dataclasses import dataclass
from io import BytesIO
from mmap import ACCESS_COPY, mmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

LEVELS = 64  # the base keeps its weights within 7 bits, so that no processor overflows on them


@dataclass(frozen=True)
class Change:
    """`scale * down @ up` is added to the matrix that stands at these places in the base's file."""

    weights_at: int
    scales_at: int
    down: NDArray[np.int8]
    up: NDArray[np.int8]
    scale: float

    def make(self, model: mmap) -> None:
        rows, columns = len(self.down), self.up.shape[1]
        weights = np.frombuffer(model, np.int8, rows * columns, self.weights_at).reshape(rows, -1)
        scales = np.frombuffer(model, "<f4", columns, self.scales_at)
        changed = (self.scale * self.down.astype(np.float32)) @ self.up.astype(np.float32)
        changed += weights * scales
        scales[:] = np.abs(changed).max(axis=0) / LEVELS
        weights[:] = np.rint(changed / scales)


@dataclass(frozen=True)
class Adapter:
    base: str  # the SHA-256 of the file that it fits
    changes: list[Change]
    danger: Vectors  # the guard's weight for each dimension, and then its bias
    basis: NDArray[np.float16]  # the directions that a vector keeps: half, which tell nearly all

    def applied_to(self, model: Path) -> bytes:
        with model.open("rb") as file:  # unlike a copy on the heap, this is all given back
            tuned = mmap(file.fileno(), 0, access=ACCESS_COPY)
        if hashlib.sha256(tuned).hexdigest() != self.base:
            raise ValueError("this is not the file that the adapter was trained on")
        for change in self.changes:
            change.make(tuned)
        return bytes(tuned)


def packed(compress: bool = False, **arrays: NDArray[np.generic]) -> bytes:
    save = np.savez_compressed if compress else np.savez
    save(content := BytesIO(), allow_pickle=False, **arrays)
    return content.getvalue()


def encode_adapter(adapter: Adapter) -> bytes:
    arrays: dict[str, NDArray[np.generic]] = {
        "base": np.array(adapter.base),
        "places": np.array([(each.weights_at, each.scales_at) for each in adapter.changes]),
        "scales": np.array([each.scale for each in adapter.changes]),
        "danger": adapter.danger,
        "basis": adapter.basis,
    }
    for at, change in enumerate(adapter.changes):
        arrays |= {f"down{at}": change.down, f"up{at}": change.up}
    return packed(compress=True, **arrays)


def decode_adapter(content: bytes) -> Adapter:
    with np.load(BytesIO(content)) as arrays:
        scales = arrays["scales"].tolist()
        changes = [
            Change(weights_at, scales_at, arrays[f"down{at}"], arrays[f"up{at}"], scales[at])
            for at, (weights_at, scales_at) in enumerate(arrays["places"].tolist())
        ]
        return Adapter(str(arrays["base"]), changes, arrays["danger"], arrays["basis"])
