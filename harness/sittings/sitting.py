"""A sitting: one interviewer's meeting with one patient, in practice, an assignment or a study.

It is a booking and a transcript. The disk is the only record, so a restart loses nothing.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harness.sittings.bookings import Booking, book, bookings_of
from harness.sittings.conversation import Refusal
from harness.sittings.database import Database
from harness.sittings.recent import Recent, close
from parry.records.interview import Interview, Interviewee
from parry.records.transcript import Header, Transcript, read_transcript
from parry.records.turn import Turn

# Gives a sitting's patient, and the header that a new transcript of theirs starts with.
Meet = Callable[["Sitting"], tuple[Interviewee, Header]]


@dataclass(frozen=True)
class Rules:
    seconds: float | None = None  # on a clock, which the interviewer starts
    undo: bool = False
    goodbye_ends: bool = False
    walk_out_ends: bool = False
    max_turns: int = 500
    max_bytes: int = 2_000_000


@dataclass(frozen=True)
class Venue:
    """Where sittings are kept, and the rules that they are held under."""

    database: Database
    folder: Path
    rules: Rules
    recent: Recent = field(default_factory=Recent)
    # By interviewer, as last read, so that no turn waits for the store while another writes.
    booked: dict[str, list[Booking]] = field(default_factory=dict)

    def sittings_of(self, interviewer: str) -> list["Sitting"]:
        if interviewer not in self.booked:
            self.catch_up(interviewer)
        return [Sitting(self, booking) for booking in self.booked[interviewer]]

    def catch_up(self, interviewer: str) -> bool:
        """Read their bookings again, and say whether any had changed."""
        with self.database.reading() as db:
            now = bookings_of(db, interviewer)
            before, self.booked[interviewer] = self.booked.get(interviewer, now), now
        return now != before

    def book(self, booking: Booking) -> None:
        with self.database.writing() as db:
            book(db, booking)
            now = bookings_of(db, booking.interviewer)
        self.booked[booking.interviewer] = now


@dataclass(frozen=True)
class Sitting:
    """As it stood when it was read. Read it again after any change."""

    venue: Venue
    booking: Booking

    @property
    def path(self) -> Path:
        return self.booking.path_in(self.venue.folder)

    @cached_property
    def transcript(self) -> Transcript | None:
        """There is one only while something has been said."""
        return read_transcript(self.path) if self.path.exists() else None

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        return self.transcript.spoken if self.transcript else ()

    @cached_property
    def seconds_left(self) -> float | None:
        seconds, started = self.venue.rules.seconds, self.booking.started
        return max(0.0, started + seconds - time.time()) if seconds and started else None

    @property
    def waiting(self) -> bool:
        return bool(self.venue.rules.seconds) and not self.booking.started

    @property
    def closed(self) -> bool:
        return self.booking.ended or self.seconds_left == 0

    @property
    def patient_left(self) -> bool:
        return self.venue.rules.walk_out_ends and any(turn.ended for turn in self.turns)

    @property
    def finished(self) -> bool:
        return self.closed or self.patient_left

    @property
    def listening(self) -> bool:
        return not (self.waiting or self.finished)

    @property
    def may_undo(self) -> bool:
        return self.venue.rules.undo and bool(self.turns) and not self.closed

    @property
    def may_end(self) -> bool:
        return bool(self.turns) and self.listening

    def start(self) -> None:
        self.venue.book(replace(self.booking, started=time.time()))

    def end(self) -> None:
        self.venue.book(replace(self.booking, ended=True))
        self.venue.recent.forget(self.booking.id)

    def say(self, text: str, meet: Meet) -> None:
        """The caller asks the guard first."""
        rules, size = self.venue.rules, self.path.stat().st_size if self.transcript else 0
        if not self.listening:
            raise Refusal("the interview is not open")
        if len(self.turns) >= rules.max_turns or size > rules.max_bytes:
            raise Refusal("this interview is as long as one can be; please end it")
        if not self.booking.started:
            self.start()
        with self.interview(meet) as interview:
            interview.ask(text)

    def undo(self, meet: Meet) -> None:
        if len(self.turns) > 1:
            with self.interview(meet) as interview:
                interview.undo()
        else:  # an empty transcript would be graded
            self.path.unlink()
            self.venue.recent.forget(self.booking.id)

    @contextmanager
    def interview(self, meet: Meet) -> Iterator[Interview[Any]]:
        """After a failure the patient is not kept, and so remembers nothing that was not saved."""
        interview = self.venue.recent.take(self.booking.id)
        if not interview:
            patient, header = meet(self)
            transcript = self.transcript or Transcript(header, ())
            interview = Interview(patient, self.path, transcript, not self.venue.rules.goodbye_ends)
        try:
            yield interview
        except BaseException:
            close(interview)
            raise
        self.venue.recent.keep(self.booking.id, interview)
