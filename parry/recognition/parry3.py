"""Putting `parry3` together: its encoder, and its models from the cache or from training."""

import subprocess
import sys
from pathlib import Path

import msgspec

from parry.case.folder import Folder
from parry.errors import ParryError
from parry.recognition.cascade import Cascade
from parry.recognition.download import find_encoder
from parry.recognition.knowledge import Knowledge
from parry.recognition.learned import Learned, Trained
from parry.recognition.parry2.patterns import Patterns
from parry.recognition.trained import ADAPTER, start_encoder
from parry.records.cache import cache_key, cached, fingerprint


def load_cascade(
    folder: Folder, knowledge: Knowledge, patterns: Patterns, encoder_folder: Path | None
) -> tuple[Cascade, str]:
    """The recogniser, and the hash of its encoder."""
    files = find_encoder(encoder_folder)
    encoder = start_encoder(files)
    encoder_hash = fingerprint(file.read_bytes() for file in (*files, ADAPTER))

    def build() -> bytes:
        # -P keeps a stray numpy.py or parry/ in the user's folder from being imported.
        command = [sys.executable, "-P", "-m", "parry.recognition.training"]
        paths = (str(path.resolve()) for path in (folder.path, *files))
        done = subprocess.run(
            [*command, *paths, encoder_hash], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
        )
        if done.returncode or not done.stdout:
            encoder.result()  # if it is damaged, this says so
            raise ParryError("training parry3 failed; --model parry2 needs no training")
        return done.stdout

    key = cache_key(folder.language_hash + encoder_hash)
    trained = msgspec.msgpack.decode(cached("parry3", key, build), type=Trained)
    learned = Learned(trained, knowledge.lexicon)
    return Cascade(knowledge, patterns, learned, encoder), encoder_hash
