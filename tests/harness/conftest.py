import http.client
import json
import os
import shlex
import shutil
import sys
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from harness.generate.systems import Sampling, parse_systems
from harness.study.store import open_study
from harness.web.server import address_of, listen, server_for
from harness.web.study import study_site
from parry.records.transcript import Header, Transcript, write_transcript
from parry.records.turn import Signature, Turn


@pytest.fixture
def ok(parry_cli):
    """Run a command that must succeed. With --json, its output comes back parsed."""

    def run(*args, input=None):
        result = parry_cli(*args, input=input)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in args else result.output

    return run


@pytest.fixture
def refused(parry_cli):
    def run(*args):
        result = parry_cli(*args)
        assert result.exit_code != 0, result.output
        return result.output

    return run


@pytest.fixture
def make_transcripts(tmp_path):
    """A folder of transcripts, in which only the number in each reply tells the models apart."""

    def make(models=("SECRET_OLD", "SECRET_NEW"), scripts=2, turns=3, reply=None):
        folder = tmp_path / "transcripts"
        folder.mkdir()
        for script in range(scripts):
            for number, model in enumerate(models):
                said = [
                    Turn(f"Question {script}.{turn}?", reply or f"Answer {number}.{script}.{turn}")
                    for turn in range(turns)
                ]
                header = Header(signature=Signature(model), script=f"script{script}")
                path = folder / f"script{script}.{model}.jsonl"
                write_transcript(path, Transcript(header, tuple(said)))
        return folder

    return make


@pytest.fixture
def make_study(tmp_path, ok, make_transcripts):
    def make(*options, raters=2, **shape):
        folder = tmp_path / "study"
        ok("study", "new", folder, make_transcripts(**shape), "--raters", raters, *options)
        return open_study(folder)

    return make


@pytest.fixture
def live_study(tmp_path, ok):
    def make(*models, interviewers=2, pause=0):
        models = models or ("SECRET_OLD=parry1", "SECRET_NEW=parry2")
        options = ["--interviewers", interviewers, "--raters", 2, "--pause", pause]
        ok("study", "new", tmp_path / "live", *options, *(f"--model={each}" for each in models))
        return open_study(tmp_path / "live")

    return make


@pytest.fixture
def bot(tmp_path):
    """The --model for a Python program."""

    def write(source, name="bot"):
        path = tmp_path / f"{name}.py"
        path.write_text(f"import os, sys, time\n{source}\n")
        return f"{name}=cmd:{shlex.join([sys.executable, str(path)])}"

    return write


@pytest.fixture
def endpoint(monkeypatch):
    """An OpenAI-compatible server on loopback.

    `answer` gives its content, or an error's status, or a dict with the `finish_reason` and the
    message's fields. `served` is added to each completion.
    """
    mock = SimpleNamespace(requests=[], headers=[], served={}, answer=lambda request: "Fine.")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            mock.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            mock.headers.append(self.headers)
            answer = mock.answer(mock.requests[-1])
            failed = isinstance(answer, int)
            message = dict(answer) if isinstance(answer, dict) else {"content": answer}
            choice = {"finish_reason": message.pop("finish_reason", "stop"), "message": message}
            body = {"choices": [choice], **mock.served}
            self.send_response(answer if failed else 200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            error = {"error": self.headers["Authorization"]}
            self.wfile.write(json.dumps(error if failed else body).encode())

        def log_message(self, *args):
            pass

    monkeypatch.setenv("PARRY_KEY_LLM", "sk-made-up")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        mock.model = f"llm=openai:tiny-7b@http://127.0.0.1:{server.server_port}/v1"
        yield mock
        server.shutdown()


@pytest.fixture
def serve_app():
    """Serve an app on loopback until the test ends, and give its address."""
    with ExitStack() as stack:

        def start(app):
            listener, server = stack.enter_context(listen("127.0.0.1", 0)), server_for(app)
            address = address_of(listener)
            thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
            thread.start()
            stack.callback(thread.join, 10)
            stack.callback(setattr, server, "should_exit", True)
            return address

        yield start


@pytest.fixture
def serve_study(serve_app):
    """Serve a study, and give each person's link."""
    with ExitStack() as stack:

        def start(study, *outside):
            app, paths = stack.enter_context(study_site(study, parse_systems(outside), Sampling()))
            address = serve_app(app)
            return {name: address + path for name, path in paths.items()}

        yield start


@pytest.fixture
def fetch():
    """GET, or POST if there is a body."""

    def request(url, body=None, headers=None):
        place = urlsplit(url)
        connection = http.client.HTTPConnection(place.netloc, timeout=30)
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request("GET" if body is None else "POST", place.path, sent, headers or {})
        with connection.getresponse() as response:
            text = response.read().decode()
        connection.close()
        value = json.loads(text) if "json" in response.getheader("Content-Type", "") else None
        return SimpleNamespace(
            status=response.status, headers=response.headers, text=text, json=value
        )

    return request


@pytest.fixture(scope="module")
def chromium():
    """The browser on the path. With None, Playwright uses its own."""
    names = ("chromium", "chromium-browser", "chrome", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=chromium)
        except Error as error:
            reason = f"no browser; run `playwright install chromium` ({error.message[:120]})"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A phone's screen. A script's error, or a request to another host, fails the test."""
    page, faults = browser.new_page(viewport={"width": 360, "height": 640}), []
    page.on("pageerror", faults.append)
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
    yield page
    page.close()
    assert not faults
