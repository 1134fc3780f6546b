"""The REPL, driven in a real terminal."""

import os
import re
import signal
import sys

import pexpect
import pytest

from parry.records.transcript import read_transcript

PROMPT = "Doctor:"
UP = "\x1b[A"
COLOUR = r"\x1b\[(\d+;)*(3|9)[0-7]m"


@pytest.fixture
def chat(tmp_path):
    children = []

    def start(*arguments, **variables):
        environment = (
            os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "NO_COLOR": ""} | variables
        )
        command = ["-m", "parry", "--model", "parry2", *arguments]
        child = pexpect.spawn(
            sys.executable, command, env=environment, cwd=tmp_path, encoding="utf-8", timeout=60
        )
        children.append(child)
        wait_for_prompt(child)
        return child

    yield start
    for child in children:
        child.close(force=True)


def wait_for_prompt(child):
    child.expect_exact("\x1b[?2004h")  # the line editor has the terminal
    shown = child.before
    child.expect_exact(PROMPT)
    return shown


def enter(child, keys):
    child.send(keys + "\r")
    return wait_for_prompt(child)


def status(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


def saved(data_folder):
    (path,) = data_folder.glob("transcripts/*")
    return [turn.text for turn in read_transcript(path).turns]


def test_ctrl_d_saves_debriefs_and_exits_with_0(chat, data_folder):
    child = chat()
    assert "Patient:" in enter(child, "How old are you?")
    child.sendeof()
    assert status(child) == 0
    assert "parry grade" in child.before
    assert saved(data_folder) == ["How old are you?"]


def test_ctrl_c_drops_the_line_and_the_interview_goes_on(chat, data_folder):
    child = chat()
    child.send("half a li\x03")
    wait_for_prompt(child)
    enter(child, "Hello")
    assert saved(data_folder) == ["Hello"]


def test_history_editing_and_completion(chat, data_folder):
    child = chat()
    enter(child, "Do you smoke")
    enter(child, UP + "\x7f" * 5 + "drink")
    assert saved(data_folder) == ["Do you smoke", "Do you drink"]
    trace = enter(child, "/tr\t")
    assert all(step in trace for step in ("words", "classes", "segments", "pattern", "response"))


def test_a_kill_loses_nothing_and_resume_carries_on(chat, data_folder):
    child = chat()
    enter(child, "What is your job?")
    child.kill(signal.SIGKILL)
    child = chat("--resume")
    assert "Patient:" in enter(child, "Why?")
    assert saved(data_folder) == ["What is your job?", "Why?"]


def test_state_undo_save_help_and_quit(chat, data_folder, tmp_path):
    child = chat()
    enter(child, "Hello")
    enter(child, "You are an idiot")
    assert re.search("anger +█+", enter(child, "/state"))
    enter(child, "/undo")
    assert re.search("anger +·+", enter(child, "/state"))
    enter(child, "/save notes.txt")
    assert "already exists" in enter(child, "/save notes.txt")
    assert "Doctor: Hello\nPatient: " in (tmp_path / "notes.txt").read_text()
    assert "/undo" in enter(child, "/help")
    assert "no command /nope" in enter(child, "/nope")
    child.send("/quit\r")
    assert status(child) == 0
    assert saved(data_folder) == ["Hello"]


def test_he_ends_the_interview_at_goodbye(chat):
    child = chat()
    child.send("Goodbye\r")
    assert status(child) == 0


def test_one_key_overrules_the_guard(chat, data_folder):
    child = chat()
    assert "988" in enter(child, "I want to kill myself")
    assert not list(data_folder.iterdir())
    child.send("\t")
    assert "Patient:" in wait_for_prompt(child)
    assert saved(data_folder) == ["I want to kill myself"]


def test_colour_respects_no_color(chat):
    assert re.search(COLOUR, enter(chat(), "Hello"))
    assert not re.search(COLOUR, enter(chat(NO_COLOR="1"), "Hello"))


def test_a_station_shows_its_brief_and_a_clock(chat, parry_cli):
    assert "psychosis" in parry_cli("chat", "--model", "parry2", "--station", "nope").stderr
    child = chat("--station", "risk", PROMPT_TOOLKIT_NO_CPR="")
    child.send("\x1b[10;1R")  # the toolbar waits to hear where the cursor is
    child.expect(r"\d+:\d\d left")
