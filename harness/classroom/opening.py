"""Opening a class's folder, which one server at a time may hold."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from harness.classroom.course import WHOLE_WARD, Course, id_for, new_booking, rules_for
from harness.classroom.store import Store, Terms, check_terms, enrol, store_in
from harness.classroom.upgrade import STAMP_FILE, create_store, remove_old_files
from harness.grading.rubric import load_rubric
from harness.grading.terms import case_argument
from harness.sittings.database import put_settings
from harness.sittings.links import secret_in
from harness.sittings.sitting import Venue
from parry.case.folder import shipped_cases
from parry.errors import ParryError
from parry.models import load_case
from parry.patient import Patient


@contextmanager
def holding(store: Store) -> Iterator[None]:
    """The lock is the system's, so a server that is killed lets go of it."""
    folder, is_class = store.folder, store.path.exists() or (store.private / STAMP_FILE).exists()
    if not is_class and any(path != store.private for path in folder.glob("[!.]*")):
        raise ParryError("this folder holds other files; give a new or empty one", folder)
    for each in (folder, store.private):
        each.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(store.private / "server.lock", timeout=0))
        except Timeout:
            cause = "another server has this class open; stop it, or give a new --out FOLDER"
            raise ParryError(cause, folder) from None
        yield


def set_terms(store: Store, terms: Terms, roster: Mapping[str, str]) -> None:
    """They may change until the first student has come."""
    old = store.read_settings(Terms)
    with store.writing() as db:
        if old.roster:
            db.execute("DELETE FROM students WHERE id NOT IN (SELECT interviewer FROM sittings)")
        if db.execute("SELECT 1 FROM students").fetchone():
            check_terms(old, terms, store.folder)
        put_settings(db, terms)
        enrol(db, roster)


@contextmanager
def open_course(
    folder: Path, names: list[str], station: str | None, settings: Mapping[str, Any]
) -> Iterator[Course]:
    """Every fault in the settings shows here, before a folder is made or a student comes."""
    is_ward = str(settings.get("case")).lower() == WHOLE_WARD
    if is_ward and names:
        raise ParryError("an assignment is with one patient; give that id as --case")
    cases = map(load_case, shipped_cases() if is_ward else [settings.get("case")])
    rubrics = {case.id: load_rubric(case, station) for case in cases}
    listener, *others = (
        Patient(**{**settings, "case": r.case, "seed": 0}) for r in rubrics.values()
    )
    for patient in (listener, *others):
        patient.ask("Hello, how have you been keepign?")  # the slip loads the speller too
    rubric = next(iter(rubrics.values()))
    terms = Terms(
        tuple(names), rubric.station, WHOLE_WARD if is_ward else case_argument(rubric.case)
    )
    store, roster = store_in(folder), {id_for(name): name for name in names}
    with holding(store):
        if not store.path.exists():
            model, seed = listener.signature.model, settings.get("seed")
            create_store(store, terms, partial(new_booking, model, seed))
        set_terms(store, terms, roster)
        remove_old_files(store)
        venue = Venue(store, folder, rules_for(rubric, bool(roster)))
        secret, known = secret_in(store.private), dict(store.rows("SELECT id, name FROM students"))
        yield Course(store, venue, rubrics, settings, secret, roster, known, listener)
