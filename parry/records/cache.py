"""Compiled knowledge, kept in the user's cache folder. Any of it can be deleted at any time."""

import gc
import hashlib
import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from parry.records.files import replace

CHECKSUM_BYTES = 4


def folder() -> Path:
    return Path(os.environ.get("PARRY_CACHE") or user_cache_path("parry"))


def fingerprint(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(b"%d:" % len(part))
        digest.update(part)
    return digest.hexdigest()[:16]


@cache
def compiler_fingerprint() -> bytes:
    """Stands for the code that compiles, so that no upgrade reads another's cache."""
    package = Path(__file__).parent.parent
    parts = ("case", "language", "recognition")
    sources = (path for part in parts for path in sorted((package / part).rglob("*.py")))
    return fingerprint(path.read_bytes() for path in sources).encode()


def cache_key(content_hash: str) -> str:
    return fingerprint([compiler_fingerprint(), content_hash.encode()])


def checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(CHECKSUM_BYTES)


def cached(kind: str, key: str, build: Callable[[], bytes], keep: int = 4) -> memoryview:
    """What `build` returns, from the cache if it is there and undamaged."""
    path = folder() / kind / key
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        if stored[:CHECKSUM_BYTES] == checksum(stored[CHECKSUM_BYTES:]):
            with suppress(OSError):
                path.touch()  # the least recently used are the ones cleared
            return stored[CHECKSUM_BYTES:]
    content = build()
    gc.collect()  # or what is loaded next would pin the pages of what building left behind
    with suppress(OSError):  # a full or read-only cache costs time, and nothing else
        path.parent.mkdir(parents=True, exist_ok=True)
        replace(path, checksum(content) + content)
        for old in sorted(path.parent.iterdir(), key=lambda file: -file.stat().st_mtime)[keep:]:
            old.unlink()
    return memoryview(content)
