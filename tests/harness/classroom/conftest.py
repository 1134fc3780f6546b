import http.client
from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import urlencode, urljoin, urlsplit

import pytest

from harness.classroom.opening import open_course
from harness.web.address import LOCAL
from harness.web.classroom import class_app, student_path, teacher_path


@pytest.fixture
def serve_class(tmp_path, serve_app):
    """Serve a class. A second call is a restart: a new server on the same folder."""
    with ExitStack() as held:

        def start(*names, station=None, rules=None, address=LOCAL, **settings):
            held.close()
            folder, settings = tmp_path / "class", {"model": "parry2"} | settings
            course = held.enter_context(open_course(folder, list(names), station, settings))
            venue = replace(course.venue, rules=replace(course.venue.rules, **rules or {}))
            course = replace(course, venue=venue)
            base = serve_app(class_app(course, address))
            return SimpleNamespace(
                course=course,
                folder=folder,
                address=base,
                links={name: base + student_path(course, id) for id, name in course.roster.items()},
                teacher=base + teacher_path(course),
            )

        yield start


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
