"""Reading users' text files, and writing files so that a crash leaves the old one whole."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import click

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


def as_read(text: str) -> str:
    """Text as a person reads it: no colour codes or NUL padding, and one form of each accent."""
    return unicodedata.normalize("NFC", click.unstyle(text).replace("\0", "").replace("\xa0", " "))


def refuse_existing(*paths: Path, remedy: str = "move it or choose another name") -> None:
    for path in paths:
        if path.exists():
            raise ParryError(f"already exists; {remedy}", path)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Name this file in any failure. The system's error names none, or else a draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def replace(path: Path, content: bytes, private: bool = True) -> None:
    """Write a file whole or not at all. A private one is readable only by its owner."""
    draft, mode = path.parent / f".parry-{os.urandom(8).hex()}", 0o600 if private else 0o666
    try:
        with naming(path):
            with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
