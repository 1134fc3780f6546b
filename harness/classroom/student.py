"""What a student can do. The disk is the only record, so a restart loses nothing."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from harness.classroom.course import Course
from harness.classroom.sitting import AGAIN, END, START, Sitting, actions_of, read_sitting, view_of
from harness.classroom.store import Attempt
from harness.sittings.conversation import Refusal, View
from parry.patient import Patient
from parry.records.interview import Interview

MAX_TURNS = 500
MAX_TRANSCRIPT_BYTES = 2_000_000


@contextmanager
def interview_of(sitting: Sitting) -> Iterator[Interview[Patient]]:
    """Lend out the patient. After a failure he is not kept, and so is replayed from the disk."""
    course, key, attempt = sitting.course, sitting.key, sitting.attempt
    interview = course.recent.take(key)
    if (
        not interview
        or interview.path != sitting.path
        or interview.size != interview.size_on_disk()
    ):
        interview = course.interview(attempt.student, sitting.path, sitting.transcript)
    yield interview
    to_grade, blank = course.store.places(key, attempt)
    place = to_grade if interview.transcript.spoken else blank
    if place != interview.path:
        interview.path = interview.path.replace(place)
    course.recent.keep(key, interview)


@dataclass(frozen=True)
class Student:
    course: Course
    key: str
    pause: float = 0.0

    @property
    def listener(self) -> Patient:
        return self.course.listener

    def sitting(self) -> Sitting:
        return read_sitting(self.course, self.key)

    def save(self, attempt: Attempt) -> None:
        self.course.store.save(self.key, attempt)

    def view(self) -> View:
        return view_of(self.sitting())

    def say(self, text: str) -> None:
        sitting = self.sitting()
        if not sitting.listening:
            raise Refusal("the interview is not open")
        if self.course.roster and sitting.attempt.started is None:
            self.save(replace(sitting.attempt, started=time.time()))
        with interview_of(sitting) as interview:
            full = len(interview.turns) >= MAX_TURNS or interview.size > MAX_TRANSCRIPT_BYTES
            if not full:
                interview.ask(text)
        if full:
            raise Refusal("this interview is as long as one can be; please end it")

    def act(self, name: str) -> None:
        sitting = self.sitting()
        attempt = sitting.attempt
        if name not in [action.name for action in actions_of(sitting)]:
            raise Refusal("that cannot be done now")
        if name == START.name:
            self.save(replace(attempt, started=time.time()))
        elif name == END.name:
            self.save(replace(attempt, ended=True))
        elif name == AGAIN.name:
            self.save(Attempt(attempt.student, attempt.number + 1))
        else:
            with interview_of(sitting) as interview:
                interview.undo()
