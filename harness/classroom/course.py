"""What the students of one class have in common, and the links that keep them apart."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from secrets import randbelow, token_hex
from typing import Any

from harness.classroom.roster import MAX_STUDENTS
from harness.classroom.store import Store, enrol, file_name
from harness.grading.rubric import Rubric
from harness.grading.terms import brief_of
from harness.sittings.bookings import Booking
from harness.sittings.conversation import Refusal
from harness.sittings.links import token_for
from harness.sittings.sitting import Rules, Sitting, Venue
from parry.cli.commands.options import SEEDS
from parry.patient import Patient
from parry.records.transcript import SUFFIX, Header

ID_CHARACTERS = 12
WHOLE_WARD = "all"  # as --case: each student chooses among the shipped patients
TEACHER = "teacher"


@dataclass(frozen=True)
class Course:
    store: Store
    venue: Venue
    rubrics: Mapping[str, Rubric]  # of each patient on offer, by id
    settings: Mapping[str, Any]  # the arguments of each `Patient`, but for the case
    secret: bytes
    roster: Mapping[str, str]  # names by id; empty for free practice
    names: dict[str, str]  # of every student, by id; only this server can add one
    listener: Patient  # whose guard hears every turn first

    @property
    def has_choice(self) -> bool:
        return len(self.rubrics) > 1

    def rubric_of(self, booking: Booking) -> Rubric:
        """Where there is a choice of patients, the name of the transcript says which it is."""
        chosen = Path(booking.file).with_suffix("").suffix.removeprefix(".")
        return self.rubrics.get(chosen) or next(iter(self.rubrics.values()))

    def token_of(self, student: str) -> str:
        """A link holds its student's id, signed, so that no table of links is kept."""
        return student + token_for(self.secret, student)

    def student_in(self, token: str) -> str | None:
        student = token[:ID_CHARACTERS]
        signed = token.isascii() and hmac.compare_digest(token, self.token_of(student))
        return student if signed and student in (self.roster or self.names) else None

    @property
    def teacher_token(self) -> str:
        return token_for(self.secret, TEACHER)

    def join(self, name: str, patient: str = "") -> str:
        """Take in a student for free practice, and give their id."""
        student = token_hex(ID_CHARACTERS // 2)
        with self.store.writing() as db:
            if db.execute("SELECT count(*) FROM students").fetchone()[0] >= MAX_STUDENTS:
                raise Refusal(f"this class has its {MAX_STUDENTS:,} links; tell your teacher")
            enrol(db, {student: name})
        self.names[student] = name
        if self.has_choice:
            self.venue.book(self.new_booking(student, 1, patient))
        return student

    def new_booking(self, student: str, place: int, patient: str = "") -> Booking:
        model, seed = self.listener.signature.model, self.settings.get("seed")
        booking = new_booking(model, seed, student, self.names[student], place)
        chosen = f"{booking.file.removesuffix(SUFFIX)}.{patient}{SUFFIX}"
        return replace(booking, file=chosen) if self.has_choice else booking

    def latest_sitting(self, student: str) -> Sitting:
        """A first one is stored only when the student begins it."""
        sittings = self.venue.sittings_of(student)
        return sittings[-1] if sittings else Sitting(self.venue, self.new_booking(student, 1))

    def meet(self, sitting: Sitting) -> tuple[Patient, Header]:
        booking, saved = sitting.booking, sitting.transcript
        rubric = self.rubric_of(booking)
        shared: dict[str, Any] = {"case": rubric.case, "encoder": self.settings.get("encoder")}
        shared["model"] = booking.model
        if saved:
            return Patient.resuming(saved, **shared), saved.header
        patient = Patient(**{**self.settings, **shared, "seed": booking.seed})
        station = {"station": rubric.station} if rubric.station else {}
        details = {"student": self.names[booking.interviewer], **station}
        return patient, patient.header(id=booking.id, details=details)


def id_for(name: str) -> str:
    """That of a student on a roster."""
    return sha256(name.casefold().encode()).hexdigest()[:ID_CHARACTERS]


def new_booking(model: str, seed: int | None, student: str, name: str, place: int) -> Booking:
    seed = randbelow(SEEDS) if seed is None else seed
    return Booking(student, place, model, seed, file_name(student, name, place))


def rules_for(rubric: Rubric, is_assignment: bool) -> Rules:
    _, minutes = brief_of(rubric)
    return Rules(
        seconds=60 * minutes or None,
        undo=not is_assignment,
        goodbye_ends=not (is_assignment or rubric.station),
        walk_out_ends=True,
    )
