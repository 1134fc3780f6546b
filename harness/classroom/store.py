"""A class's folder. Transcripts to grade lie at the top, and all else in `private`."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from parry.errors import ParryError
from parry.records.files import replace
from parry.records.folders import data_folder
from parry.records.formats import read_json
from parry.records.transcript import SUFFIX

FORMAT = 1
TERMS_FILE = "class.json"


class Stored(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT


class Terms(Stored, frozen=True):
    """What a folder was opened for. An assignment must not come back as free practice."""

    roster: tuple[str, ...] = ()
    station: str | None = None
    case: str | None = None


class Attempt(Stored, frozen=True):
    """A student's latest attempt. Its turns are in its transcript."""

    student: str
    number: int = 1
    started: float | None = None  # by the wall clock, which a restart does not stop
    ended: bool = False


Kind = TypeVar("Kind", bound=Stored)


def read_stored(path: Path, kind: type[Kind]) -> Kind:
    return read_json(path, kind, FORMAT, "a file of a class")


def write_stored(path: Path, value: Stored) -> None:
    replace(path, msgspec.json.encode(value))


def slug(text: str) -> str:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", unaccented.lower()))[:60]


def default_folder(roster: Path | None, station: str | None, case: Path | None) -> Path:
    kind = f"assignment {roster.stem}" if roster else "practice"
    name = slug(f"{kind} {Path(case).resolve().name if case else ''} {station or ''}")
    return data_folder() / "classes" / name


@dataclass(frozen=True)
class Store:
    folder: Path

    @property
    def private(self) -> Path:
        return self.folder / "private"

    @property
    def students(self) -> Path:
        return self.private / "students"

    @property
    def released(self) -> bool:
        return (self.private / "released").exists()

    def release(self, released: bool) -> None:
        if released:
            replace(self.private / "released", b"")
        else:
            (self.private / "released").unlink(missing_ok=True)

    def attempt_of(self, key: str) -> Attempt | None:
        path = self.students / f"{key}.json"
        return read_stored(path, Attempt) if path.exists() else None

    def save(self, key: str, attempt: Attempt) -> None:
        write_stored(self.students / f"{key}.json", attempt)

    def places(self, key: str, attempt: Attempt) -> tuple[Path, Path]:
        """Where a transcript lies if it has something to grade, and where until then."""
        name = f"{slug(attempt.student) or 'student'}-{key}-{attempt.number}{SUFFIX}"
        return self.folder / name, self.private / name

    def transcript_path(self, key: str, attempt: Attempt) -> Path:
        to_grade, blank = self.places(key, attempt)
        return to_grade if to_grade.exists() else blank


def difference(old: Terms, new: Terms) -> str | None:
    if bool(old.roster) != bool(new.roster):
        return "with --roster" if old.roster else "without --roster"
    for option, was, now in (("station", old.station, new.station), ("case", old.case, new.case)):
        if was != now:
            return f"with --{option} {was}" if was else f"without --{option}"
    before, after = ({name.casefold() for name in terms.roster} for terms in (old, new))
    return "to another roster" if 2 * len(before & after) < len(before) else None


def open_store(folder: Path, terms: Terms) -> Store:
    store = Store(folder)
    path = store.private / TERMS_FILE
    if path.exists():
        used = store.students.is_dir() and any(store.students.iterdir())
        if (served := difference(read_stored(path, Terms), terms)) and used:
            cause = f"this class was served {served}; serve it so again, or give a new --out FOLDER"
            raise ParryError(cause, folder)
    elif folder.exists() and any(p != store.private for p in folder.glob("[!.]*")):
        raise ParryError("this folder holds other files; give a new or empty one", folder)
    for each in (folder, store.private, store.students):
        each.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_stored(path, terms)
    return store
