"""Where a student's attempt stands, and what the page shows of it."""

import time
from dataclasses import dataclass
from pathlib import Path

from harness.classroom.course import Course
from harness.classroom.store import Attempt
from harness.grading.corrections import key_of
from harness.sittings.conversation import Action, Exchange, Panel, View
from parry.errors import ParryError
from parry.mind.affect import TOP
from parry.records.trace import describe
from parry.records.transcript import Transcript, read_transcript
from parry.records.turn import Turn

DEBRIEF_PATH = "/debrief"
MAX_ATTEMPTS = 100

START = Action("start", "Start the clock", done="The clock has started.")
UNDO = Action("undo", "Undo", done="Your last turn was taken back.")
END = Action("end", "End", "End this interview? You cannot carry it on afterwards.")
HAND_IN = Action("end", "End and hand in", "You have one attempt. End it and hand it in?")
AGAIN = Action("again", "Try again", "Start afresh? This interview's debrief will be closed.")


@dataclass(frozen=True)
class Sitting:
    course: Course
    key: str
    attempt: Attempt
    path: Path
    transcript: Transcript | None  # until the first turn
    seconds_left: float | None  # at a station, once the clock has started

    @property
    def turns(self) -> tuple[Turn, ...]:
        return self.transcript.spoken if self.transcript else ()

    @property
    def spoken(self) -> int:
        return len(self.turns)

    @property
    def waiting(self) -> bool:
        return self.course.seconds is not None and self.seconds_left is None

    @property
    def closed(self) -> bool:
        return self.attempt.ended or self.seconds_left == 0

    @property
    def finished(self) -> bool:
        return self.closed or any(turn.ended for turn in self.turns)

    @property
    def listening(self) -> bool:
        return not (self.waiting or self.finished)

    @property
    def has_debrief(self) -> bool:
        held = self.course.roster and not (self.finished and self.course.store.released)
        return bool(self.spoken) and not held


def read_sitting(course: Course, key: str) -> Sitting:
    attempt = course.store.attempt_of(key)
    if attempt is None and key not in course.roster:
        raise ParryError(f"the record of student {key} is missing", course.store.students)
    attempt = attempt or Attempt(course.roster[key])
    path, left = course.store.transcript_path(key, attempt), None
    if course.seconds is not None and attempt.started is not None:
        left = max(0.0, attempt.started + course.seconds - time.time())
    transcript = read_transcript(path) if path.exists() else None
    return Sitting(course, key, attempt, path, transcript, left)


def actions_of(sitting: Sitting) -> tuple[Action, ...]:
    may_end = bool(sitting.spoken) and sitting.listening
    if sitting.course.roster:
        offered = {START: sitting.waiting, HAND_IN: may_end}
    else:
        offered = {
            START: sitting.waiting,
            UNDO: bool(sitting.turns) and not sitting.closed,
            END: may_end,
            AGAIN: sitting.finished and sitting.attempt.number < MAX_ATTEMPTS,
        }
    return tuple(action for action, allowed in offered.items() if allowed)


def panels_of(sitting: Sitting) -> tuple[Panel, ...]:
    if sitting.course.roster or not sitting.turns:
        return ()
    turn = sitting.turns[-1]
    trace = [": ".join(line.split(maxsplit=1)) for line in describe(turn)]
    state = [f"{name}: {level:.1f} of {TOP:g}" for name, level in turn.emotions.items()]
    state += [f"thinks you {name}: {chance:.0%}" for name, chance in turn.beliefs.items()]
    return Panel("Trace of your last turn", tuple(trace)), Panel("Patient's state", tuple(state))


def notice_of(sitting: Sitting) -> str:
    if not sitting.finished:
        said_goodbye = sitting.turns and sitting.turns[-1].says_goodbye
        return "If you have finished, press End. Until then you can go on." if said_goodbye else ""
    left = any(turn.ended for turn in sitting.turns)
    why = "The interview is over." if sitting.attempt.ended or left else "Time is up."
    if not sitting.spoken:
        return why
    if sitting.has_debrief:
        return f"{why} It is saved, and your debrief is ready."
    return f"{why} It is handed in. Open this link again once your teacher releases the debriefs."


def about(course: Course) -> str:
    rule = "You have one attempt. " if course.roster else ""
    terms = (
        f"The patient is simulated. {rule}Your teacher can read what you say. "
        "Keep this page's address, and keep it to yourself: it is your way back."
    )
    setting = course.rubric.case.case.person.setting
    return "\n\n".join(filter(None, (terms, setting.strip(), course.brief)))


def view_of(sitting: Sitting) -> View:
    course, attempt, transcript = sitting.course, sitting.attempt, sitting.transcript
    debrief = ("Debrief", f"..{DEBRIEF_PATH}/{course.token_of(sitting.key)}")
    return View(
        f"{attempt.number}.{sitting.listening:d}.{key_of(transcript) if transcript else ''}",
        f"{attempt.student}: interview" + f" {attempt.number}" * (attempt.number > 1),
        about(course),
        tuple(Exchange(turn.text, turn.reply) for turn in sitting.turns),
        sitting.listening,
        actions_of(sitting),
        debrief if sitting.has_debrief else None,
        notice_of(sitting),
        panels_of(sitting),
        sitting.seconds_left if sitting.listening else None,
    )
