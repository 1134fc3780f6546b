"""A class's folder. Transcripts to grade lie at the top, and all else in `private`."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from harness.sittings.bookings import SITTINGS
from harness.sittings.database import Database, Db, Schema
from parry.errors import ParryError
from parry.records.folders import data_folder
from parry.records.transcript import SUFFIX

FORMAT = 2
TABLES = """
-- A student's attempts are the sittings of which they are the interviewer.
CREATE TABLE students (id TEXT PRIMARY KEY, name TEXT NOT NULL);
-- `interview` is the id of a sitting.
CREATE TABLE corrections (
    interview TEXT NOT NULL, file TEXT NOT NULL, item TEXT NOT NULL, earned INTEGER NOT NULL,
    reason TEXT NOT NULL, date TEXT NOT NULL, made REAL NOT NULL, id TEXT PRIMARY KEY);
CREATE INDEX corrections_by_interview ON corrections (interview);
CREATE TABLE debriefs AS SELECT 0 AS released;
"""
SCHEMA = Schema("class", b"PRRC", FORMAT, TABLES + SITTINGS)


class Terms(msgspec.Struct, frozen=True):
    """What a folder was opened for. An assignment must not come back as free practice."""

    roster: tuple[str, ...] = ()
    station: str | None = None
    case: str | None = None  # as `--case` must give it


@dataclass(frozen=True)
class Store(Database):
    @property
    def private(self) -> Path:
        return self.path.parent

    @property
    def folder(self) -> Path:
        return self.private.parent

    @property
    def released(self) -> bool:
        return bool(self.rows("SELECT 1 FROM debriefs WHERE released"))

    def release(self, released: bool) -> None:
        with self.writing() as db:
            db.execute("UPDATE debriefs SET released = ?", [released])


def store_in(folder: Path) -> Store:
    return Store(folder / "private" / "class.sqlite", SCHEMA)


def enrol(db: Db, names: Mapping[str, str]) -> None:
    db.executemany("INSERT OR REPLACE INTO students VALUES (?, ?)", names.items())


def slug(text: str) -> str:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", unaccented.lower()))[:60]


def file_name(student: str, name: str, place: int) -> str:
    return f"{slug(name) or 'student'}-{student}-{place}{SUFFIX}"


def default_folder(roster: Path | None, station: str | None, case: str | None) -> Path:
    kind = f"assignment {roster.stem}" if roster else "practice"
    return data_folder() / "classes" / slug(f"{kind} {Path(case or '').name} {station or ''}")


def difference(old: Terms, new: Terms) -> str | None:
    if bool(old.roster) != bool(new.roster):
        return "with --roster" if old.roster else "without --roster"
    for option, was, now in (("station", old.station, new.station), ("case", old.case, new.case)):
        if was != now:
            return f"with --{option} {was}" if was else f"without --{option}"
    before, after = ({name.casefold() for name in terms.roster} for terms in (old, new))
    return "to another roster" if 2 * len(before & after) < len(before) else None


def check_terms(old: Terms, new: Terms, folder: Path) -> None:
    if served := difference(old, new):
        cause = f"this class was served {served}; serve it so again, or give a new --out FOLDER"
        raise ParryError(cause, folder)
