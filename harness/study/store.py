"""A study's store: one SQLite file, which is all that a finished study's folder holds."""

import os
import zlib
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from harness.sittings.bookings import SITTINGS
from harness.sittings.database import Database, Db, Schema
from harness.study.scales import Scale
from parry.errors import ParryError
from parry.records.files import MAX_FILE_BYTES

FORMAT = 2
FILE = "study.sqlite"

Value = TypeVar("Value")

TABLES = """
CREATE TABLE interviews (
    id INTEGER PRIMARY KEY, script TEXT NOT NULL, model TEXT NOT NULL, transcript BLOB NOT NULL);
-- All that a rater sees. `turn` counts from 1 in the transcript.
CREATE TABLE pairs (
    item TEXT PRIMARY KEY, interview INTEGER NOT NULL REFERENCES interviews, turn INTEGER NOT NULL,
    text TEXT NOT NULL, reply TEXT NOT NULL, UNIQUE (interview, turn));
-- `model` names the language model that rated, and is null for a person. A rater with `details`
-- is at an endpoint, and outside the panel among whom the interviews are shared.
CREATE TABLE raters (name TEXT PRIMARY KEY COLLATE NOCASE, model TEXT, details TEXT);
CREATE TABLE assignments (
    rater TEXT REFERENCES raters, interview INTEGER REFERENCES interviews, place REAL NOT NULL,
    PRIMARY KEY (rater, interview)) WITHOUT ROWID;
CREATE TABLE ratings (
    rater TEXT REFERENCES raters, item TEXT REFERENCES pairs, score INTEGER NOT NULL,
    PRIMARY KEY (rater, item)) WITHOUT ROWID;
-- Live interviews. `choice` is the place of the patient who understood better, or 0 for neither.
CREATE TABLE interviewers (name TEXT PRIMARY KEY, seed INTEGER NOT NULL, choice INTEGER);
CREATE TABLE incidents (interviewer TEXT NOT NULL, model TEXT NOT NULL, cause TEXT NOT NULL);
"""
SCHEMA = Schema("study", b"PRRY", FORMAT, TABLES + SITTINGS)


class Live(msgspec.Struct, frozen=True):
    """How live interviews are held. An outside system is known by name only, as None."""

    models: dict[str, str | None]
    pause: float
    case: str | None = None  # a shipped id, or a path, which starts with `..`
    today: str | None = None
    temperament: str | None = None
    encoder: str | None = None


class Settings(msgspec.Struct, frozen=True):
    scale: Scale
    seed: int
    per_interview: int | None = None  # None when every rater rates every interview
    ceiling: str | None = None
    live: Live | None = None
    id: str | None = None  # no secret; it tells this study from one made in the same way


@dataclass(frozen=True)
class Study(Database):
    settings: Settings

    @property
    def folder(self) -> Path:
        return self.path.parent

    def beside(self, path: str | None) -> Path | None:
        """Where a stored path leads. Paths are stored relative to the study."""
        return Path(os.path.normpath(self.folder.resolve() / path)) if path else None


def relative(path: Path | str | None, folder: Path) -> str | None:
    if not path:
        return None
    return Path(os.path.relpath(Path(path).resolve(), folder.resolve())).as_posix()


def pack(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value))


def unpack(study: Study, blob: bytes, kind: type[Value]) -> Value:
    try:
        return msgspec.json.decode(zlib.decompressobj().decompress(blob, MAX_FILE_BYTES), type=kind)
    except (zlib.error, msgspec.DecodeError) as error:
        raise ParryError(f"a transcript is damaged: {error}", study.path) from None


def check_vacant(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise ParryError("the folder is not empty; a new study needs one of its own", folder)


def new_study(folder: Path, settings: Settings) -> AbstractContextManager[Db]:
    check_vacant(folder)
    folder.mkdir(parents=True, exist_ok=True)
    return Database(folder / FILE, SCHEMA).creating(settings)


def open_study(path: Path) -> Study:
    """A study of any format, which opening never changes."""
    file = path if path.name == FILE else path / FILE
    if not file.is_file():
        raise ParryError(f"not a study: it has no {FILE} (`parry study new` makes one)", path)
    return Study(file, SCHEMA, Database(file, SCHEMA).read_settings(Settings))
