"""A study's store: one SQLite file, which is all that its folder holds at rest."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import msgspec

from harness.study.scales import Scale
from parry.errors import ParryError
from parry.records.files import MAX_FILE_BYTES
from parry.records.formats import refuse_newer

FORMAT = 1
FILE = "study.sqlite"
APPLICATION = int.from_bytes(b"PRRY")
SECONDS_TO_WAIT = 5.0  # for another program's write

Db = sqlite3.Connection
Value = TypeVar("Value")

SCHEMA = """
CREATE TABLE settings (json TEXT NOT NULL);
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
CREATE TABLE sittings (
    interviewer TEXT REFERENCES interviewers, place INTEGER, model TEXT NOT NULL, header TEXT,
    ended INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (interviewer, place));
CREATE TABLE live_turns (
    interviewer TEXT, place INTEGER, number INTEGER, turn TEXT NOT NULL,
    PRIMARY KEY (interviewer, place, number), FOREIGN KEY (interviewer, place) REFERENCES sittings);
CREATE TABLE incidents (interviewer TEXT NOT NULL, model TEXT NOT NULL, cause TEXT NOT NULL);
"""


class Live(msgspec.Struct, frozen=True):
    """How live interviews are held. An outside system is known by name only, as None."""

    models: dict[str, str | None]
    pause: float
    case: str | None = None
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


@contextmanager
def transaction(folder: Path, write: bool) -> Iterator[Db]:
    """All or nothing, and on the disk when it ends. A rollback journal leaves no file behind."""
    # A reader too opens for writing where it may, to roll back what a crash left half done.
    address = f"{(folder / FILE).resolve().as_uri()}?mode=rw"
    try:
        with closing(
            sqlite3.connect(address, SECONDS_TO_WAIT, isolation_level=None, uri=True)
        ) as db:
            if write:
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("PRAGMA foreign_keys = ON")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT" if write else "ROLLBACK")
    except sqlite3.Error as error:
        cause = f"the study could not be {'written' if write else 'read'}: {error}"
        raise ParryError(cause, folder / FILE) from None


@dataclass(frozen=True)
class Study:
    folder: Path
    settings: Settings
    # Threads queue here, as SQLite's own way to wait is to sleep and try again.
    lock: Lock = field(default_factory=Lock, compare=False)

    @contextmanager
    def reading(self) -> Iterator[Db]:
        with self.lock, transaction(self.folder, write=False) as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Db]:
        with self.lock, transaction(self.folder, write=True) as db:
            yield db

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.reading() as db:
            return db.execute(query, values).fetchall()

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
        raise ParryError(f"a transcript is damaged: {error}", study.folder / FILE) from None


def check_vacant(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise ParryError("the folder is not empty; a new study needs one of its own", folder)


@contextmanager
def new_study(folder: Path, settings: Settings) -> Iterator[Db]:
    """The study exists only if the block ends well. It holds the key, so it is private."""
    check_vacant(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FILE).touch(0o600, exist_ok=False)
    try:
        with transaction(folder, write=True) as db:
            for statement in SCHEMA.split(";"):
                db.execute(statement)
            db.execute(f"PRAGMA application_id = {APPLICATION}")
            db.execute(f"PRAGMA user_version = {FORMAT}")
            db.execute("INSERT INTO settings VALUES (?)", [msgspec.json.encode(settings).decode()])
            yield db
    except BaseException:
        (folder / FILE).unlink()
        raise


def open_study(path: Path) -> Study:
    folder = path.parent if path.name == FILE else path
    if not (folder / FILE).is_file():
        raise ParryError(f"not a study: it has no {FILE} (`parry study new` makes one)", path)
    with transaction(folder, write=False) as db:
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
            raise ParryError("this is not a study that PARRY made", folder / FILE)
        refuse_newer(db.execute("PRAGMA user_version").fetchone()[0], FORMAT, folder)
        stored = db.execute("SELECT max(json) FROM settings").fetchone()[0]
    try:
        return Study(folder, msgspec.json.decode(stored or "", type=Settings))
    except msgspec.DecodeError as error:
        raise ParryError(f"the study's settings are damaged: {error}", folder / FILE) from None
