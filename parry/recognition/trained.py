"""Loading what is shipped in patterns/language/trained/. Each is loaded once, and shared."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from parry.case.folder import LANGUAGE, SHIPPED
from parry.recognition.download import EncoderFiles, NoEncoder, find_encoder
from parry.recognition.guard.danger import Guard, WordModel
from parry.recognition.knowledge import Knowledge

if TYPE_CHECKING:
    from parry.recognition.encoder import Encoder

TRAINED = SHIPPED / LANGUAGE / "trained"
ADAPTER, DANGER_WORDS = TRAINED / "adapter.npz", TRAINED / "danger_words.json"


@cache
def start_encoder(files: EncoderFiles) -> "Future[Encoder]":
    """It loads behind the prompt, while the first turn is being typed."""
    from parry.recognition.adapter import decode_adapter
    from parry.recognition.encoder import Encoder

    return ThreadPoolExecutor(1).submit(
        lambda: Encoder(files, decode_adapter(ADAPTER.read_bytes()))
    )


@cache
def danger_words() -> WordModel:
    return msgspec.json.decode(DANGER_WORDS.read_bytes(), type=WordModel)


def load_guard(knowledge: Knowledge, encoder_folder: Path | None) -> Guard:
    """It uses the encoder if that is here and sound. It never downloads, and never fails."""
    encoder = None
    with suppress(NoEncoder, OSError):
        encoder = start_encoder(find_encoder(encoder_folder, fetch=False))

    def by_encoder(text: str) -> float | None:
        return encoder.result().danger(text) if encoder and not encoder.exception() else None

    return Guard(
        danger_words(),
        lambda text: knowledge.splitter.split(text, (), knowledge.typist)[0],
        by_encoder,
    )
