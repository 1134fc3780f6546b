"""After the one download, nothing leaves the machine. strace sees native libraries too."""

import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

pytestmark = pytest.mark.usefixtures("parry3")

ADDRESS = re.compile(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"')
QUESTION = "Is there a feline or canine in your household?"


@pytest.fixture
def watched(tmp_path):
    """Run parry with a home of its own, and fail if it reaches out or writes anything there."""
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    home, log = tmp_path / "home", tmp_path / "calls"
    home.mkdir()
    kept = {k: v for k, v in os.environ.items() if not re.search("TELEMETRY|^XDG_|^CI$", k)}
    strace = ["strace", "-f", "--seccomp-bpf", "-A", "-o", log, "-e", "connect,sendto,sendmmsg"]

    @contextmanager
    def run(*arguments):
        with subprocess.Popen(
            [*strace, sys.executable, "-m", "parry", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=kept | {"HOME": str(home)},
            text=True,
            start_new_session=True,
        ) as child:
            try:
                yield child
            finally:
                if child.poll() is None:
                    os.killpg(child.pid, signal.SIGTERM)

    yield run
    calls = log.read_text()
    assert "exited" in calls or "killed" in calls
    assert ADDRESS.findall(calls) == []
    assert list(home.iterdir()) == []


def reply_at(link):
    place = urlsplit(link)
    connection = http.client.HTTPConnection(place.netloc, timeout=60)
    connection.request("GET", f"{place.path}/state")
    step = json.load(connection.getresponse())["step"]
    connection.request("POST", f"{place.path}/move", json.dumps({"step": step, "text": QUESTION}))
    (exchange,) = json.load(connection.getresponse())["exchanges"]
    connection.close()
    return exchange["reply"]


def test_a_chat(watched):
    with watched("chat") as chat:
        assert "Patient:" in chat.communicate(QUESTION)[0]


def test_a_class(watched, tmp_path):
    (tmp_path / "roster.csv").write_text("name\nAda\n")
    with watched("serve", "--port=0", "--json", "--roster", tmp_path / "roster.csv") as server:
        told = json.loads(server.stdout.readline())
        assert reply_at(told["students"]["Ada"])
    with watched("grade", told["folder"]) as grading:
        assert "Ada" in grading.communicate()[0]


def test_a_study(watched, tmp_path):
    script, runs, study = tmp_path / "script.txt", tmp_path / "runs", tmp_path / "study"
    script.write_text(QUESTION)
    for arguments in (
        ("generate", script, "--model=parry3", "--model=parry2", "--out", runs),
        (
            "study",
            "new",
            study,
            runs,
            "--raters=2",
            "--interviewers=1",
            "--model=parry3",
            "--model=parry1",
        ),
    ):
        with watched(*arguments) as command:
            command.communicate()
            assert command.returncode == 0
    with watched("study", "serve", study, "--port=0", "--json") as server:
        assert reply_at(json.loads(server.stdout.readline())["interviewer1"])
