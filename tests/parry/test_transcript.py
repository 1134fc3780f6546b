import errno
import os
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parry import ParryError, Patient
from parry.records.interview import Interview
from parry.records.transcript import Header, Transcript, as_text, read_transcript


def start(path):
    patient = Patient("parry2", seed=2)
    return Interview(patient, path, Transcript(Header(signature=patient.signature), ()))


@pytest.fixture
def interview(tmp_path):
    started = start(tmp_path / "interview.jsonl")
    started.ask("Hello, I'm Dr Łucja.")
    started.ask("What happened with the bookie?")
    return started


def test_each_turn_is_saved_whole_and_privately(interview):
    assert read_transcript(interview.path) == interview.transcript
    assert stat.S_IMODE(interview.path.stat().st_mode) == 0o600
    text = as_text(interview.transcript)
    assert "Doctor: Hello, I'm Dr Łucja.\nPatient: " in text
    assert all(part in text for part in ("model:parry2", "version:", "case:", "seed:2", "date:"))


@given(text=st.text())
def test_any_turn_round_trips(tmp_path_factory, text):
    started = start(tmp_path_factory.mktemp("any") / "a.jsonl")
    started.ask(text)
    assert read_transcript(started.path) == started.transcript


def test_undo_takes_back_what_a_turn_did_to_him(interview):
    expected = interview.ask("Why?")
    interview.undo()
    interview.ask("You idiot.")
    interview.undo()
    assert interview.ask("Why?") == expected
    assert len(read_transcript(interview.path).turns) == 3


def test_a_half_written_turn_is_left_out_and_the_interview_resumes(interview):
    with interview.path.open("ab") as file:
        file.write(b'{"text":"Wh')
    resumed = Interview(Patient("parry2", seed=2), interview.path, read_transcript(interview.path))
    assert resumed.ask("Why?") == interview.patient.ask("Why?")
    assert len(read_transcript(interview.path).turns) == 3


def test_a_full_disk_loses_nothing(interview, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    saved, calm = interview.path.read_bytes(), interview.patient.emotions
    monkeypatch.setattr(os, "fsync", full)
    for action in (lambda: interview.ask("You idiot."), interview.undo):
        with pytest.raises(OSError, match="No space"):
            action()
    assert (interview.path.read_bytes(), interview.patient.emotions) == (saved, calm)
    assert list(interview.path.parent.iterdir()) == [interview.path]


def test_two_programs_cannot_mix_their_turns_in_one_transcript(interview):
    second = Interview(Patient("parry2", seed=2), interview.path, read_transcript(interview.path))
    interview.ask("Why?")
    with pytest.raises(ParryError, match="another program"):
        second.ask("Who?")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"format":2', b'"format":3', "newer PARRY"),
        (b'"reply"', b'"repl', ":2: this turn is damaged"),
        (b"parry-transcript", b"notes", ":1: this is not"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(interview, old, new, message):
    interview.path.write_bytes(interview.path.read_bytes().replace(old, new, 1))
    with pytest.raises(ParryError, match=message):
        read_transcript(interview.path)
