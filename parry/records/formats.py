"""Every stored format carries a version, and a newer one is refused before it is read."""

from pathlib import Path
from typing import TypeVar

import msgspec

from parry.errors import ParryError
from parry.records.files import read_text

Value = TypeVar("Value")

UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Stamp(msgspec.Struct):
    format: int


def refuse_newer(found: object, known: int, path: Path, line: int | None = None) -> None:
    if isinstance(found, int) and found > known:
        raise ParryError(f"format {found} is from a newer PARRY; upgrade to open it", path, line)


def read_json(path: Path, kind: type[Value], known: int, what: str) -> Value:
    """A JSON file with a `format`. `what` completes "this is not ..."."""
    text = read_text(path)
    try:
        refuse_newer(msgspec.json.decode(text, type=Stamp).format, known, path)
        return msgspec.json.decode(text, type=kind)
    except UNREADABLE as error:
        raise ParryError(f"this is not {what}, or is damaged: {error}", path) from None
