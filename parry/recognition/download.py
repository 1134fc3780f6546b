"""Finding the encoder's files, and fetching them once. Nothing else in a chat uses the network."""

import logging
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from parry.errors import ParryError
from parry.records import cache

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
HUB_PATIENCE = 5  # seconds

log = logging.getLogger(__name__)


class EncoderFiles(NamedTuple):
    model: Path
    tokenizer: Path


class NoEncoder(ParryError):
    """The encoder can be neither found nor fetched."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"parry3 needs its encoder, and {reason}. Connect to the internet once; or put "
            f"{TOKENIZER} and {MODEL} from huggingface.co/{REPOSITORY} in a folder, and name it "
            "with --encoder or PARRY_ENCODER; or use --model parry2, which needs no download."
        )
        self.reason = reason


def files_in(folder: Path) -> EncoderFiles | None:
    """The model and the tokenizer, laid out as on the hub or side by side."""
    for model in (folder / MODEL, folder / Path(MODEL).name):
        if model.is_file() and (folder / TOKENIZER).is_file():
            return EncoderFiles(model, folder / TOKENIZER)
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
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # the client reads this as it is imported
    from huggingface_hub import hf_hub_download

    if not hub_answers():
        raise NoEncoder("huggingface.co could not be reached")
    log.info("Fetching the encoder, 23 MB, from huggingface.co/%s.", REPOSITORY)
    try:
        for name in (MODEL, TOKENIZER):
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder, token=False)
    except Exception as error:  # the client raises its own errors, and its HTTP library's
        raise NoEncoder(f"the download failed ({error})") from None


def find_encoder(named: Path | None, fetch: bool = True) -> EncoderFiles:
    """The encoder's files. Only the first use, with no folder named, touches the network."""
    chosen = named or os.environ.get("PARRY_ENCODER")
    folder = Path(chosen) if chosen else cache.folder() / "encoder" / REVISION[:8]
    if fetch and not chosen and not files_in(folder):
        download(folder)
    if files := files_in(folder):
        return files
    raise NoEncoder(f"{folder} does not hold it")
