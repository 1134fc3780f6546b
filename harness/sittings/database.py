"""The SQLite file of a class or a study: its transactions, and its version."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import msgspec

from parry.errors import ParryError
from parry.records.formats import refuse_newer

SECONDS_TO_WAIT = 5.0  # for another program's write

Db = sqlite3.Connection
Value = TypeVar("Value")


@dataclass(frozen=True)
class Schema:
    noun: str  # what the file holds, for messages
    application: bytes  # four letters, which mark the file as one of these
    format: int
    tables: str


@dataclass(frozen=True)
class Database:
    path: Path
    schema: Schema
    # Threads queue here, as SQLite's own way to wait is to sleep and try again.
    lock: Lock = field(default_factory=Lock, compare=False, kw_only=True)

    @contextmanager
    def transaction(self, write: bool) -> Iterator[Db]:
        """All or nothing, and on the disk when it ends. Its journal leaves no file behind."""
        # A reader too opens for writing where it may, to roll back what a crash left half done.
        address = f"{self.path.absolute().as_uri()}?mode=rw"
        try:
            with (
                self.lock,
                closing(
                    sqlite3.connect(address, SECONDS_TO_WAIT, isolation_level=None, uri=True)
                ) as db,
            ):
                if write:
                    db.execute("PRAGMA synchronous = EXTRA")
                    db.execute("PRAGMA foreign_keys = ON")
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
                db.execute("COMMIT" if write else "ROLLBACK")
        except sqlite3.Error as error:
            cause = f"the {self.schema.noun} could not be {'written' if write else 'read'}: {error}"
            raise ParryError(cause, self.path) from None

    def reading(self) -> AbstractContextManager[Db]:
        return self.transaction(write=False)

    def writing(self) -> AbstractContextManager[Db]:
        return self.transaction(write=True)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.reading() as db:
            return db.execute(query, values).fetchall()

    @contextmanager
    def creating(self, settings: msgspec.Struct) -> Iterator[Db]:
        """The file appears whole if the block ends well, and only its owner can read it."""
        draft = self.path.with_name(f".{self.path.name}.new")
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        try:
            with Database(draft, self.schema).writing() as db:
                db.execute(f"PRAGMA application_id = {int.from_bytes(self.schema.application)}")
                db.execute(f"PRAGMA user_version = {self.schema.format}")
                make_tables(db, f"CREATE TABLE settings (json TEXT NOT NULL); {self.schema.tables}")
                put_settings(db, settings)
                yield db
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)

    def check_format(self) -> None:
        with self.reading() as db:
            (application,) = db.execute("PRAGMA application_id").fetchone()
            if application != int.from_bytes(self.schema.application):
                raise ParryError(f"this is not a {self.schema.noun} that PARRY made", self.path)
            refuse_newer(format_of(db), self.schema.format, self.path)

    def read_settings(self, kind: type[Value]) -> Value:
        self.check_format()
        [(stored,)] = self.rows("SELECT max(json) FROM settings")
        try:
            return msgspec.json.decode(stored or "", type=kind)
        except msgspec.DecodeError as error:
            cause = f"the {self.schema.noun}'s settings are damaged: {error}"
            raise ParryError(cause, self.path) from None


def format_of(db: Db) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def make_tables(db: Db, tables: str) -> None:
    for statement in tables.split(";"):  # `executescript` would end the transaction
        db.execute(statement)


def put_settings(db: Db, settings: msgspec.Struct) -> None:
    db.execute("DELETE FROM settings")
    db.execute("INSERT INTO settings VALUES (?)", [msgspec.json.encode(settings).decode()])
