"""Blind live interviews: an interviewer meets each model in turn, and then chooses one."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from filelock import FileLock

from harness.generate.served import FLAWS, names_in
from harness.generate.systems import NoReply
from harness.sittings.bookings import book
from harness.sittings.conversation import Action, Exchange, Refusal, View, check_offered
from harness.sittings.sitting import Sitting
from harness.study.blinding import masked, name_pattern
from harness.study.design import add_interview, share_out
from harness.study.intake import Entry
from harness.study.live import Ward, Wordless
from harness.study.private import lock_path, note_failure
from harness.study.status import NO_REPLY
from parry.patient import Patient
from parry.records.transcript import read_transcript
from parry.records.turn import check_length

CHOOSE = "Which patient understood you better?"
END = Action("end", "End this interview", "You cannot come back to this patient. End it?")
SEND_AGAIN = "no reply came; please send that again"


def current(sittings: Iterable[Sitting]) -> Sitting | None:
    return next((sitting for sitting in sittings if not sitting.closed), None)


@dataclass(frozen=True)
class Interviewer:
    ward: Ward
    name: str

    @property
    def pause(self) -> float:
        return self.ward.pause

    @property
    def listener(self) -> Patient:
        return self.ward.listener

    def sittings(self) -> list[Sitting]:
        return self.ward.venue.sittings_of(self.name)

    @cached_property
    def lock(self) -> FileLock:
        return FileLock(lock_path(self.ward.study, self.name))

    @contextmanager
    def alone(self) -> Iterator[None]:
        """The same person may be at a terminal and in a browser, which are two processes."""
        with self.lock:
            if self.ward.venue.catch_up(self.name):
                raise Refusal("the interview has moved on in another window; look again")
            yield

    def names_to_mask(self, *sittings: Sitting) -> re.Pattern[str]:
        return name_pattern(self.ward.names.union(*(names_in(each.turns) for each in sittings)))

    def view(self) -> View:
        sittings = self.sittings()
        if sitting := current(sittings):
            place, names = sitting.booking.place, self.names_to_mask(sitting)
            return View(
                f"{place}.{len(sitting.turns)}",
                f"Patient {place} of {len(sittings)}",
                self.listener.case.person.setting,
                tuple(Exchange(turn.text, masked(turn.reply, names)) for turn in sitting.turns),
                listening=True,
                actions=(END,) if sitting.may_end else (),
            )
        [(choice,)] = self.ward.study.rows(
            "SELECT choice FROM interviewers WHERE name = ?", self.name
        )
        if choice is None:
            choices = [Action(str(at), f"Patient {at}") for at in range(1, len(sittings) + 1)]
            about = "They are numbered in the order in which you met them."
            return View("choose", CHOOSE, about, actions=(*choices, Action("0", "I cannot say")))
        return View("done", "Thank you", "Your interviews and your answer are saved.")

    def say(self, text: str) -> None:
        check_length(text)
        started = time.monotonic()
        with self.alone():
            if not (sitting := current(self.sittings())):
                raise Refusal("the interviews are over")
            try:
                sitting.say(text, self.ward.meet)
            except NoReply as error:
                note_failure(self.ward.study, sitting.booking.model, str(error))
                self.note(sitting, NO_REPLY)
                raise Refusal(SEND_AGAIN) from None
            except Wordless as error:
                self.note(sitting, f"a turn was {FLAWS[error.flaw]}, with no words")
                raise Refusal(SEND_AGAIN) from None
        if time.monotonic() - started > self.pause > 0:
            self.note(sitting, "a reply took longer than the pause")

    def note(self, sitting: Sitting, cause: str) -> None:
        """What went wrong is for the researcher alone, as it may tell the models apart."""
        with self.ward.study.writing() as db:
            incident = (self.name, sitting.booking.model, cause)
            db.execute("INSERT INTO incidents VALUES (?,?,?)", incident)

    def act(self, name: str) -> None:
        with self.alone():
            check_offered(name, self.view().actions)
            sittings = self.sittings()
            if not (sitting := current(sittings)):
                self.discard(sittings)  # in case a crash came just after handing them over
                with self.ward.study.writing() as db:
                    query = "UPDATE interviewers SET choice = ? WHERE name = ?"
                    db.execute(query, (int(name), self.name))
            elif sitting is sittings[-1]:
                self.hand_over(sittings)
                self.discard(sittings)
            else:
                sitting.end()

    def hand_over(self, sittings: Sequence[Sitting]) -> None:
        """End the last sitting, and in the same step give all of them to the raters."""
        study, names = self.ward.study, self.names_to_mask(*sittings)
        chance = Random(f"{study.settings.seed} {self.name}")
        with study.writing() as db:
            book(db, replace(sittings[-1].booking, ended=True))
            for each in sittings:
                entry = Entry(self.name, self.name, each.booking.model, read_transcript(each.path))
                add_interview(db, entry, names, chance)
            share_out(db, study.settings.per_interview, chance)
        self.ward.venue.catch_up(self.name)

    def discard(self, sittings: Iterable[Sitting]) -> None:
        for sitting in sittings:
            self.ward.recent.forget(sitting.booking.id)
            sitting.path.unlink(missing_ok=True)
