"""Reading users' text files, and writing files so that a crash leaves the old one whole."""

import os
import tempfile
from pathlib import Path

from parry.errors import ParryError

MAX_FILE_BYTES = 50_000_000


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with path.open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise ParryError(f"the file is larger than the limit of {limit // 10**6} MB", path)
    return content


def decode(content: bytes, path: Path | str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ParryError("the text is not UTF-8; save it as UTF-8", path, line) from None


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def replace(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, readable only by its owner."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
