import http.client
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import urlencode, urljoin, urlsplit

import pytest

from harness.classroom.course import open_course
from harness.web.classroom import practice_app, student_path, teacher_path


@pytest.fixture
def serve_class(tmp_path, serve_app):
    """Serve a class. A second call is a restart: a new server on the same folder."""

    def start(*names, station=None, seconds=None, **settings):
        course = open_course(
            tmp_path / "class", list(names), station, {"model": "parry2"} | settings
        )
        course = replace(course, seconds=seconds or course.seconds)
        address = serve_app(practice_app(course))
        return SimpleNamespace(
            course=course,
            folder=course.store.folder,
            address=address,
            links={n: address + student_path(course, key) for key, n in course.roster.items()},
            teacher=address + teacher_path(course),
        )

    return start


@pytest.fixture
def submit():
    """Post a form, and give where it leads, or else the status."""

    def post(url, **fields):
        place = urlsplit(url)
        connection = http.client.HTTPConnection(place.netloc, timeout=30)
        connection.request("POST", place.path or "/", urlencode(fields))
        with connection.getresponse() as response:
            location = response.getheader("Location")
        connection.close()
        return urljoin(url, location) if location else response.status

    return post


@pytest.fixture
def move(fetch):
    def make(link, text="", action=""):
        step = fetch(f"{link}/state").json["step"]
        return fetch(f"{link}/move", {"step": step, "text": text, "action": action})

    return make
