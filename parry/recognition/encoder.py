"""The sentence encoder: MiniLM from the hub, with our own adapter applied to it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parry.language.words import straighten
from parry.recognition.adapter import Adapter, Vectors
from parry.recognition.download import EncoderFiles, NoEncoder

MOST_TOKENS = 96
BATCH = 32


class Tokens(NamedTuple):
    cue: list[int]  # these colour the text's own tokens, and are no part of its vector
    own: list[int]

    @property
    def length(self) -> int:
        return len(self.cue) + len(self.own)


class Encoder:
    def __init__(self, files: EncoderFiles, adapter: Adapter | None, threads: int = 1) -> None:
        """Without an adapter it is the encoder as it came."""
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to Microsoft as it is imported
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()  # for Windows, and if it was imported before
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_cpu_mem_arena = False  # it would keep the memory of the longest turn
        options.log_severity_level = 4  # failures are raised, and need not be logged as well
        try:
            model = adapter.applied_to(files.model) if adapter else files.model.read_bytes()
            self.session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            self.session._model_bytes = model = b""  # it would hold on to a second copy
            self.tokenizer = Tokenizer.from_file(files.tokenizer).compile()
        except Exception:  # onnxruntime's errors have no narrower base
            cause = f"its files in {files.tokenizer.parent} are damaged; delete them"
            raise NoEncoder(cause) from None
        self.truncation = Truncation(MOST_TOKENS, direction="left")  # the question comes last
        self.adapter = adapter
        self.basis = adapter.basis.astype(np.float32) if adapter else None

    def danger(self, text: str) -> float:
        """The log odds that the writer of a text is in danger."""
        assert self.adapter
        weights = self.adapter.danger
        return float(self.run([self.tokens(straighten(text))])[0] @ weights[:-1] + weights[-1])

    def tokens(self, text: str, cue: str = "") -> Tokens:
        ids = self.tokenizer.encode(text, padding=None, truncation=self.truncation).ids
        return Tokens(self.tokens(cue).own, ids[1:]) if cue else Tokens([], ids)

    def run(self, texts: Sequence[Tokens]) -> Vectors:
        """Unit vectors for texts of one length, which need no padding."""
        ids = np.array([each.cue + each.own for each in texts], dtype=np.int64)
        starts = np.array([[len(each.cue)] for each in texts])
        is_own = np.arange(ids.shape[1]) >= starts
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": (is_own & (starts > 0)).astype(np.int64),
        }
        pooled: Vectors = (self.session.run(None, inputs)[0] * is_own[..., None]).sum(axis=1)
        pooled /= np.linalg.norm(pooled, axis=1, keepdims=True)
        return pooled

    def reduced(self, vectors: Vectors) -> Vectors:
        """Shorter vectors halve the trained files, and the time to compare with them."""
        kept: Vectors = vectors if self.basis is None else np.einsum("ij,jk", vectors, self.basis)
        kept /= np.linalg.norm(kept, axis=1, keepdims=True)
        return kept

    def embed(self, text: str, cue: str = "") -> Vectors:
        """What a text means. It is read after the cue, if there is one."""
        vector: Vectors = self.reduced(self.run([self.tokens(text, cue)]))[0]
        return vector

    def embed_all(self, texts: Sequence[Tokens]) -> Vectors:
        by_length: dict[int, list[int]] = {}
        for at, each in enumerate(texts):
            by_length.setdefault(each.length, []).append(at)
        batches = [
            rows[at : at + BATCH]
            for rows in by_length.values()
            for at in range(0, len(rows), BATCH)
        ]
        vectors = np.concatenate(
            [self.reduced(self.run([texts[row] for row in rows])) for rows in batches]
        )
        return vectors[np.argsort(np.concatenate(batches))]
