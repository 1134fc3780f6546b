"""The MiniLM sentence encoder: finding it, fetching it once, and running it."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from parry import cache
from parry.errors import ParryError
from parry.terminal import announce

Vectors = NDArray[np.float32]

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
HUB_PATIENCE = 5  # seconds
MOST_TOKENS = 64
BATCH = 64

# Both libraries report home unless told not to, and read these when they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


class NoEncoder(ParryError):
    """The encoder can be neither found nor fetched."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"parry3 needs its encoder, and {reason}. Connect to the internet once; or put "
            f"{TOKENIZER} and {MODEL} from huggingface.co/{REPOSITORY} in a folder, and name it "
            "with --encoder or PARRY_ENCODER; or use --model parry2, which needs no download."
        )
        self.reason = reason


def files_in(folder: Path) -> tuple[Path, Path] | None:
    """The model and the tokenizer, laid out as on the hub or side by side."""
    for model in (folder / MODEL, folder / Path(MODEL).name):
        if model.is_file() and (folder / TOKENIZER).is_file():
            return model, folder / TOKENIZER
    return None


def hub_answers() -> bool:
    """Whether the hub has the encoder. Its client alone would wait and retry for much longer."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    answered = threading.Event()

    def ask() -> None:
        url = hf_hub_url(REPOSITORY, TOKENIZER, revision=REVISION)
        with suppress(Exception):  # whatever went wrong, the answer is no
            get_hf_file_metadata(url, token=False, timeout=HUB_PATIENCE)
            answered.set()

    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(HUB_PATIENCE)
    return answered.is_set()


def download(folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    if not hub_answers():
        raise NoEncoder("huggingface.co could not be reached")
    announce(f"Fetching the encoder, 23 MB, from huggingface.co/{REPOSITORY}.")
    try:
        for name in (MODEL, TOKENIZER):
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder, token=False)
    except Exception as error:  # the client raises its own errors, and its HTTP library's
        raise NoEncoder(f"the download failed ({error})") from None


def find_encoder(named: Path | None) -> tuple[Path, Path]:
    """The encoder's files. Only the first use, with no folder named, touches the network."""
    if named := named or (Path(folder) if (folder := os.environ.get("PARRY_ENCODER")) else None):
        if files := files_in(named):
            return files
        raise NoEncoder(f"{named} does not hold it")
    own = cache.folder() / "encoder" / REVISION[:8]
    if not files_in(own):
        download(own)
    files = files_in(own)
    assert files
    return files


class Encoder:
    def __init__(self, model: Path, tokenizer: Path, threads: int = 1) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()  # for Windows, and if it was imported before us
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_cpu_mem_arena = False  # it would keep the memory of the longest turn
        options.log_severity_level = 4  # failures are raised, and need not be logged as well
        try:
            self.session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            self.tokenizer = Tokenizer.from_file(tokenizer).compile()
        except Exception:  # onnxruntime's errors have no narrower base
            raise NoEncoder(f"its files in {tokenizer.parent} are damaged; delete them") from None
        self.truncation = Truncation(MOST_TOKENS, direction="left")  # the question comes last

    def tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, padding=None, truncation=self.truncation).ids

    def run(self, tokens: Sequence[list[int]]) -> Vectors:
        """Unit vectors for texts of one length, which need no padding."""
        ids = np.array(tokens, dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        pooled: Vectors = self.session.run(None, inputs)[0].mean(axis=1)
        pooled /= np.linalg.norm(pooled, axis=1, keepdims=True)
        return pooled

    def embed(self, text: str) -> Vectors:
        vector: Vectors = self.run([self.tokens(text)])[0]
        return vector

    def embed_all(self, texts: Sequence[str]) -> Vectors:
        tokens = [self.tokens(text) for text in texts]
        by_length: dict[int, list[int]] = {}
        for at, ids in enumerate(tokens):
            by_length.setdefault(len(ids), []).append(at)
        batches = [
            rows[at : at + BATCH]
            for rows in by_length.values()
            for at in range(0, len(rows), BATCH)
        ]
        vectors = np.concatenate([self.run([tokens[row] for row in rows]) for rows in batches])
        return vectors[np.argsort(np.concatenate(batches))]
