"""What the students of one class have in common, and the links that keep them apart."""

import hmac
import threading
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from secrets import randbelow
from typing import Any

from harness.classroom.store import Store, Terms, open_store
from harness.grading.rubric import Rubric, load_rubric
from harness.grading.terms import brief_of
from harness.sittings.links import secret_in, token_for
from parry.cli.commands.chat import SEEDS
from parry.models import load_case
from parry.patient import Patient
from parry.records.interview import Interview
from parry.records.transcript import Header, Transcript

KEY_CHARACTERS = 12
TEACHER = "teacher"
PATIENTS_KEPT = 400
TRANSCRIPT_BYTES_KEPT = 20_000_000


class Recent:
    """The interviews last spoken in. Any other is replayed from its transcript when it is next."""

    def __init__(self) -> None:
        self.interviews: OrderedDict[str, Interview[Patient]] = OrderedDict()
        self.lock = threading.Lock()

    def take(self, key: str) -> Interview[Patient] | None:
        with self.lock:
            return self.interviews.pop(key, None)

    def keep(self, key: str, interview: Interview[Patient]) -> None:
        with self.lock:
            self.interviews[key] = interview
            size = sum(each.size for each in self.interviews.values())
            while len(self.interviews) > PATIENTS_KEPT or size > TRANSCRIPT_BYTES_KEPT:
                size -= self.interviews.popitem(last=False)[1].size


@dataclass(frozen=True)
class Course:
    store: Store
    terms: Terms
    rubric: Rubric
    settings: Mapping[str, Any]  # the arguments of each `Patient`
    secret: bytes
    roster: Mapping[str, str]  # names by key; empty for free practice
    listener: Patient  # whose guard hears every turn first
    brief: str = ""
    seconds: float | None = None  # the length of a station
    recent: Recent = field(default_factory=Recent)

    def token_of(self, key: str) -> str:
        """A link holds its key, signed, so that no table of links is kept in memory."""
        return key + token_for(self.secret, key)

    def key_in(self, token: str) -> str | None:
        key = token[:KEY_CHARACTERS]
        signed = token.isascii() and hmac.compare_digest(token, self.token_of(key))
        return key if signed and (not self.roster or key in self.roster) else None

    @property
    def teacher_token(self) -> str:
        return token_for(self.secret, TEACHER)

    def interview(self, student: str, path: Path, saved: Transcript | None) -> Interview[Patient]:
        graded = bool(self.roster or self.terms.station)
        if saved:
            shared: dict[str, Any] = {k: self.settings.get(k) for k in ("case", "encoder")}
            return Interview(Patient(**saved.settings | shared), path, saved, graded)
        settings = dict(self.settings)
        if settings.get("seed") is None:
            settings["seed"] = randbelow(SEEDS)
        patient = Patient(**settings)
        station = {"station": self.terms.station} if self.terms.station else {}
        details = {"student": student, **station}
        header = Header(signature=patient.signature, case_path=self.terms.case, details=details)
        return Interview(patient, path, Transcript(header, ()), graded)


def key_for(name: str) -> str:
    return sha256(name.casefold().encode()).hexdigest()[:KEY_CHARACTERS]


def open_course(
    folder: Path, names: list[str], station: str | None, settings: Mapping[str, Any]
) -> Course:
    """Every fault in the settings shows here, before a folder is made or a student comes."""
    case_path = load_case(settings.get("case")).path
    rubric = load_rubric(load_case(case_path), station)
    settings = {**settings, "case": rubric.case}
    patient = Patient(**{**settings, "seed": 0})
    patient.ask("Hello, how have you been keepign?")  # the slip loads the speller too
    brief, seconds = "", None
    if rubric.station:
        brief, minutes = brief_of(rubric)
        seconds = 60 * minutes
    terms = Terms(tuple(names), rubric.station, case_path)
    store, roster = open_store(folder, terms), {key_for(name): name for name in names}
    return Course(
        store, terms, rubric, settings, secret_in(store.private), roster, patient, brief, seconds
    )
