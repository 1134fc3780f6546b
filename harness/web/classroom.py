"""The pages of a class: joining, the interview, its debrief, and the teacher's list."""

import hmac
from functools import partial
from typing import NamedTuple
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from harness.classroom.corrections import find_corrections
from harness.classroom.course import Course
from harness.classroom.roster import MAX_NAME_CHARACTERS, tidy_name
from harness.classroom.student import Student
from harness.classroom.view import DEBRIEF_PATH, has_debrief
from harness.grading.page import debrief_html
from harness.pages import render
from harness.plurals import counted
from harness.sittings.conversation import Refusal
from harness.web import chat
from harness.web.address import LOCAL, Address
from harness.web.server import holder_of, web_app
from parry.errors import ParryError, explain

TEACHER_PATH = "/class"


class Row(NamedTuple):
    name: str
    finished: bool
    progress: str


def student_path(course: Course, student: str) -> str:
    return f"{chat.PATH}/{course.token_of(student)}"


def teacher_path(course: Course) -> str:
    return f"{TEACHER_PATH}/{course.teacher_token}"


def find_student(course: Course, token: str) -> Student | None:
    student = course.student_in(token)
    return Student(course, student) if student else None


async def form_field(request: Request, name: str) -> str:
    return dict(parse_qsl((await request.body()).decode(errors="replace"))).get(name, "")


def debrief_page(course: Course, request: Request) -> Response:
    sitting = holder_of(request, partial(find_student, course)).sitting()
    back = f"..{student_path(course, sitting.booking.interviewer)}"
    if not (has_debrief(course, sitting) and sitting.transcript):
        values = {"title": "No debrief yet", "held": bool(course.roster), "back": back}
        return HTMLResponse(render("no_debrief.html", **values), 403)
    corrections = find_corrections()(sitting.path, sitting.transcript)
    rubric = course.rubric_of(sitting.booking)
    return HTMLResponse(debrief_html(sitting.transcript, rubric, corrections, back))


def join_route(course: Course, address: Address) -> Route:
    people = [each.case.case.person for each in course.rubrics.values() if course.has_choice]

    def page(typed: str = "", chosen: str = "", error: str = "", status: int = 200) -> Response:
        values = {"typed": typed, "chosen": chosen, "error": error, "limit": MAX_NAME_CHARACTERS}
        html = render("join.html", title="Practise an interview", people=people, **values)
        return HTMLResponse(html, status)

    async def join(request: Request) -> Response:
        if request.method != "POST":
            return page()
        typed, chosen = [await form_field(request, name) for name in ("name", "patient")]
        if course.has_choice and chosen not in course.rubrics:
            return page(typed, "", "choose a patient", 400)
        try:
            name = tidy_name(typed)
        except ParryError as error:
            return page(typed, chosen, str(error), 400)
        try:
            student = await run_in_threadpool(course.join, name, chosen)
        except Refusal as error:
            return page(typed, chosen, str(error), 403)
        # From https://host/parry, with no last slash, "." would be the host's root.
        return RedirectResponse((address.prefix or ".") + student_path(course, student), 303)

    return Route("/", join, methods=["GET", "POST"])


def row_of(course: Course, student: str) -> Row:
    try:
        sitting = course.latest_sitting(student)
        progress = counted(len(sitting.turns), "turn") if sitting.booking.started else "not started"
        return Row(course.roster[student], sitting.finished, progress)
    except (ParryError, OSError) as error:  # one damaged file must not hide the class
        return Row(course.roster[student], False, explain(error))


def class_page(course: Course) -> Response:
    rows = [row_of(course, student) for student in course.roster]
    values = {"title": "Your class", "rows": rows, "released": course.store.released}
    return HTMLResponse(render("class.html", **values))


def teacher_route(course: Course) -> Route:
    def find(token: str) -> Course | None:
        is_teacher = token.isascii() and hmac.compare_digest(token, course.teacher_token)
        return course if is_teacher else None

    async def teacher(request: Request) -> Response:
        holder_of(request, find)
        if request.method != "POST":
            return await run_in_threadpool(class_page, course)
        released = await form_field(request, "debriefs") == "release"
        await run_in_threadpool(course.store.release, released)
        return RedirectResponse(course.teacher_token, 303)

    return Route(TEACHER_PATH + "/{token}", teacher, methods=["GET", "POST"])


def class_app(course: Course, address: Address = LOCAL) -> ASGIApp:
    return web_app(
        [
            *chat.chat_routes(partial(find_student, course)),
            Route(DEBRIEF_PATH + "/{token}", partial(debrief_page, course)),
            teacher_route(course) if course.roster else join_route(course, address),
        ],
        address,
    )
