"""What a student can do, which is done to their latest sitting."""

from dataclasses import dataclass

from harness.classroom.course import Course
from harness.classroom.view import AGAIN, START, UNDO, actions_of, view_of
from harness.sittings.conversation import View, check_offered
from harness.sittings.sitting import Sitting
from parry.patient import Patient


@dataclass(frozen=True)
class Student:
    course: Course
    id: str
    pause: float = 0.0

    @property
    def listener(self) -> Patient:
        return self.course.listener

    def sitting(self) -> Sitting:
        return self.course.latest_sitting(self.id)

    def view(self) -> View:
        return view_of(self.course, self.sitting())

    def say(self, text: str) -> None:
        self.sitting().say(text, self.course.meet)

    def act(self, name: str) -> None:
        course, sitting = self.course, self.sitting()
        check_offered(name, actions_of(course, sitting))
        if name == START.name:
            sitting.start()
        elif name == UNDO.name:
            sitting.undo(course.meet)
        elif name == AGAIN.name:
            sitting.end()
            place, patient = sitting.booking.place + 1, course.rubric_of(sitting.booking).case.id
            course.venue.book(course.new_booking(self.id, place, patient))
        else:
            sitting.end()
