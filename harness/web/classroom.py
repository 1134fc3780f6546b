"""The pages of a class: joining, the interview, its debrief, and the teacher's list."""

import hmac
from functools import partial
from itertools import count
from secrets import token_hex
from typing import NamedTuple
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from harness.classroom.course import KEY_CHARACTERS, Course
from harness.classroom.roster import MAX_NAME_CHARACTERS, MAX_STUDENTS, tidy_name
from harness.classroom.sitting import DEBRIEF_PATH, read_sitting
from harness.classroom.store import Attempt
from harness.classroom.student import Student
from harness.grading.corrections import default_record, read_corrections
from harness.grading.page import debrief_html
from harness.pages import render
from harness.plurals import counted
from harness.web import chat
from harness.web.address import LOCAL, Address
from harness.web.server import holder_of, web_app
from parry.errors import ParryError, explain

TEACHER_PATH = "/class"


class Row(NamedTuple):
    name: str
    finished: bool
    progress: str


def student_path(course: Course, key: str) -> str:
    return f"{chat.PATH}/{course.token_of(key)}"


def teacher_path(course: Course) -> str:
    return f"{TEACHER_PATH}/{course.teacher_token}"


def find_student(course: Course, token: str) -> Student | None:
    key = course.key_in(token)
    return Student(course, key) if key else None


async def form_field(request: Request, name: str) -> str:
    return dict(parse_qsl((await request.body()).decode(errors="replace"))).get(name, "")


def debrief_page(course: Course, request: Request) -> Response:
    sitting = holder_of(request, partial(find_student, course)).sitting()
    back = f"..{student_path(course, sitting.key)}"
    if not (sitting.has_debrief and sitting.transcript):
        values = {"title": "No debrief yet", "held": bool(course.roster), "back": back}
        return HTMLResponse(render("no_debrief.html", **values), 403)
    corrections = read_corrections(default_record())
    return HTMLResponse(debrief_html(sitting.transcript, course.rubric, corrections, back))


def join_route(course: Course, address: Address) -> Route:
    joined = count(sum(1 for _ in course.store.students.iterdir()))

    def page(typed: str = "", error: str = "", status: int = 200) -> Response:
        values = {"typed": typed, "error": error, "limit": MAX_NAME_CHARACTERS}
        return HTMLResponse(render("join.html", title="Practise an interview", **values), status)

    async def join(request: Request) -> Response:
        if request.method != "POST":
            return page()
        typed, key = await form_field(request, "name"), token_hex(KEY_CHARACTERS // 2)
        try:
            name = tidy_name(typed)
        except ParryError as error:
            return page(typed, str(error), 400)
        if next(joined) >= MAX_STUDENTS:
            return page(typed, f"this class has its {MAX_STUDENTS:,} links; tell your teacher", 403)
        await run_in_threadpool(course.store.save, key, Attempt(name))
        # From https://host/parry, with no last slash, "." would be the host's root.
        return RedirectResponse((address.prefix or ".") + student_path(course, key), 303)

    return Route("/", join, methods=["GET", "POST"])


def row_of(course: Course, key: str) -> Row:
    try:
        sitting = read_sitting(course, key)
    except (ParryError, OSError) as error:  # one damaged file must not hide the class
        return Row(course.roster[key], False, explain(error))
    begun = sitting.attempt.started is not None
    progress = counted(sitting.spoken, "turn") if begun else "not started"
    return Row(course.roster[key], sitting.finished, progress)


def class_page(course: Course) -> Response:
    rows = [row_of(course, key) for key in course.roster]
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


def practice_app(course: Course, address: Address = LOCAL) -> ASGIApp:
    return web_app(
        [
            *chat.chat_routes(partial(find_student, course)),
            Route(DEBRIEF_PATH + "/{token}", partial(debrief_page, course)),
            teacher_route(course) if course.roster else join_route(course, address),
        ],
        address,
    )
