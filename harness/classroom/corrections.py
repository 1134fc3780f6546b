"""Corrections in their usual places: a class's own store, and the user's data folder."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import astuple

from harness.classroom.store import Store, store_in
from harness.grading.corrections import Correction
from harness.grading.ranking import Find
from harness.grading.record import add_to_record, default_record, read_record
from harness.sittings.database import Db
from parry.records.transcript import Transcript


def class_of(file: Path) -> Store | None:
    store = store_in(file.parent)
    if not store.path.exists():
        return None
    store.check_format()
    return store


def put_corrections(db: Db, corrections: Iterable[Correction]) -> None:
    """Those of a file that only lies in the class's folder are left out."""
    query = """INSERT OR IGNORE INTO corrections
               SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8 FROM sittings WHERE id = ?1"""
    db.executemany(query, (astuple(each)[:-1] for each in corrections))  # they need no `place`


def keep_corrections(file: Path, new: Sequence[Correction]) -> None:
    """A class takes its own wherever it goes. The data folder's serve for any copy of the file."""
    store = class_of(file)
    add_to_record(default_record(), new)
    if store:
        with store.writing() as db:
            put_corrections(db, new)


def find_corrections() -> Find:
    record = read_record(default_record())

    def find(file: Path, transcript: Transcript) -> list[Correction]:
        query = "SELECT * FROM corrections WHERE interview = ? ORDER BY rowid"
        store = class_of(file)
        rows = store.rows(query, transcript.header.id) if store else []
        return [*record.of(file, transcript), *(Correction(*row) for row in rows)]

    return find
