"""What a student is shown of their sitting, and is offered."""

from harness.classroom.course import Course
from harness.grading.record import key_of
from harness.grading.rubric import Rubric
from harness.grading.terms import brief_of
from harness.sittings.conversation import Action, Exchange, Panel, View
from harness.sittings.sitting import Sitting
from parry.case.mind import TOP
from parry.records.trace import describe

DEBRIEF_PATH = "/debrief"
MAX_ATTEMPTS = 100

START = Action("start", "Start the clock", done="The clock has started.")
UNDO = Action("undo", "Undo", done="Your last turn was taken back.")
END = Action("end", "End", "End this interview? You cannot carry it on afterwards.")
HAND_IN = Action("end", "End and hand in", "You have one attempt. End it and hand it in?")
AGAIN = Action("again", "Try again", "Start afresh? This interview's debrief will be closed.")


def has_debrief(course: Course, sitting: Sitting) -> bool:
    held = course.roster and not (sitting.finished and course.store.released)
    return bool(sitting.turns) and not held


def actions_of(course: Course, sitting: Sitting) -> tuple[Action, ...]:
    offered = {
        START: sitting.waiting,
        UNDO: sitting.may_undo,
        HAND_IN if course.roster else END: sitting.may_end,
        AGAIN: not course.roster and sitting.finished and sitting.booking.place < MAX_ATTEMPTS,
    }
    return tuple(action for action, allowed in offered.items() if allowed)


def panels_of(course: Course, sitting: Sitting) -> tuple[Panel, ...]:
    if course.roster or not sitting.turns:
        return ()
    turn = sitting.turns[-1]
    trace = [": ".join(line.split(maxsplit=1)) for line in describe(turn)]
    state = [f"{name}: {level:.1f} of {TOP:g}" for name, level in turn.emotions.items()]
    state += [f"thinks you {name}: {chance:.0%}" for name, chance in turn.beliefs.items()]
    return Panel("Trace of your last turn", tuple(trace)), Panel("Patient's state", tuple(state))


def notice_of(course: Course, sitting: Sitting) -> str:
    if not sitting.finished:
        said_goodbye = sitting.turns and sitting.turns[-1].says_goodbye
        return "If you have finished, press End. Until then you can go on." if said_goodbye else ""
    why = (
        "The interview is over." if sitting.booking.ended or sitting.patient_left else "Time is up."
    )
    if not sitting.turns:
        return why
    if has_debrief(course, sitting):
        return f"{why} It is saved, and your debrief is ready."
    return f"{why} It is handed in. Open this link again once your teacher releases the debriefs."


def about(course: Course, rubric: Rubric) -> str:
    rule = "You have one attempt. " if course.roster else ""
    terms = (
        f"The patient is simulated. {rule}Your teacher can read what you say. "
        "Keep this page's address, and keep it to yourself: it is your way back."
    )
    setting, (brief, _) = rubric.case.case.person.setting, brief_of(rubric)
    return "\n\n".join(filter(None, (terms, setting.strip(), brief)))


def view_of(course: Course, sitting: Sitting) -> View:
    student, place = sitting.booking.interviewer, sitting.booking.place
    debrief = ("Debrief", f"..{DEBRIEF_PATH}/{course.token_of(student)}")
    return View(
        f"{place}.{sitting.listening:d}.{key_of(sitting.turns)}",
        f"{course.names[student]}: interview" + f" {place}" * (place > 1),
        about(course, course.rubric_of(sitting.booking)),
        tuple(Exchange(turn.text, turn.reply, turn.seen) for turn in sitting.turns),
        sitting.listening,
        actions_of(course, sitting),
        debrief if has_debrief(course, sitting) else None,
        notice_of(course, sitting),
        panels_of(course, sitting),
        sitting.seconds_left if sitting.listening else None,
    )
