"""A class of format 1, which kept its terms and attempts in JSON files, becomes one of format 2.

Those files are the record until the store appears, whole. A run that is cut short is done again.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import structs

from harness.classroom.corrections import put_corrections
from harness.classroom.store import FORMAT, Store, Terms, check_terms, enrol
from harness.grading.corrections import Correction
from harness.grading.record import Record, add_to_record, default_record, read_record
from harness.sittings.bookings import Booking, book
from parry.errors import ParryError
from parry.records import files
from parry.records.formats import read_json
from parry.records.transcript import SUFFIX, Transcript, read_transcript

# It stays, and says the format, or a release that reads only format 1 would begin the class anew.
STAMP_FILE = "class.json"

Kind = TypeVar("Kind")
NewBooking = Callable[[str, str, int], Booking]  # from a student's id and name, and a place


class LatestAttempt(msgspec.Struct, frozen=True):
    student: str
    number: int = 1
    started: float | None = None
    ended: bool = False


def read_old(path: Path, kind: type[Kind]) -> Kind:
    return read_json(path, kind, FORMAT, "a file of a class")


def write_stamp(store: Store, **terms: Any) -> None:
    files.replace(store.private / STAMP_FILE, msgspec.json.encode({"format": FORMAT, **terms}))


def saved_as(store: Store, file: str) -> Transcript | None:
    """One with nothing to grade lay in `private`. A damaged one must not stop the class."""
    for folder in (store.folder, store.private):
        with suppress(FileNotFoundError, ParryError):
            return read_transcript(folder / file)
    return None


def give_id(path: Path, id: str) -> None:
    """Every turn stays as it was written."""
    first, _, turns = files.read_bytes(path).partition(b"\n")
    header = msgspec.json.decode(files.decode(first, path)) | {"id": id}
    files.replace(path, msgspec.json.encode(header) + b"\n" + turns)


def adopt(store: Store, booking: Booking, record: Record) -> tuple[Booking, list[Correction]]:
    """The booking as its transcript shows it, and the corrections that were made to that."""
    if not (saved := saved_as(store, booking.file)):
        return booking, []
    made, path = saved.header.signature, booking.path_in(store.folder)
    booking = replace(
        booking, model=made.model, seed=made.seed or 0, id=saved.header.id or booking.id
    )
    if not path.exists():
        return booking, []
    found = record.of(path, saved)
    give_id(path, booking.id)
    return booking, [structs.replace(each, interview=booking.id, place=None) for each in found]


def create_store(store: Store, terms: Terms, new_booking: NewBooking) -> None:
    """With all that the folder holds in format 1, which for a new class is nothing."""
    paths = sorted((store.private / "students").glob("[!.]*.json"))
    students = {path.stem: read_old(path, LatestAttempt) for path in paths}
    record, corrections = Record(default_record(), ()), []
    if students:
        check_terms(read_old(store.private / STAMP_FILE, Terms), terms, store.folder)
        record = read_record(record.path)
    write_stamp(store, **structs.asdict(terms))
    with store.creating(terms) as db:
        db.execute("UPDATE debriefs SET released = ?", [(store.private / "released").exists()])
        enrol(db, {student: latest.student for student, latest in students.items()})
        for student, latest in students.items():
            for place in range(1, latest.number + 1):
                booking, own = adopt(store, new_booking(student, latest.student, place), record)
                ended = latest.ended or place < latest.number
                started = latest.started if place == latest.number else None
                book(db, replace(booking, started=started, ended=ended))
                corrections += own
        put_corrections(db, corrections)
        if corrections:
            add_to_record(record.path, corrections)


def remove_old_files(store: Store) -> None:
    write_stamp(store)
    shutil.rmtree(store.private / "students", ignore_errors=True)
    for path in (store.private / "released", *store.private.glob(f"*{SUFFIX}")):
        path.unlink(missing_ok=True)
