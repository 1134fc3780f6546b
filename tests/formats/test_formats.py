"""A file of each format as first written. Never rewrite these: add a folder for a new version."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from harness.classroom.course import key_for, open_course
from harness.classroom.sitting import read_sitting
from harness.grading.corrections import read_corrections
from harness.study.live import read_sittings
from harness.study.results import study_ratings
from harness.study.store import open_study, unpack
from parry import Patient
from parry.language.profiles import read_profile
from parry.records.transcript import Transcript, read_transcript


@pytest.fixture
def kept(tmp_path):
    return shutil.copytree(Path(__file__).parent / "1", tmp_path / "kept")


def holds(read, stored):
    """Whether all that was stored was read. A later release may add fields."""
    if isinstance(stored, dict):
        return all(key in read and holds(read[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


def test_a_transcript(kept):
    transcript = read_transcript(kept / "transcript.jsonl")
    stored = list(map(json.loads, (kept / "transcript.jsonl").read_bytes().splitlines()))
    assert holds(msgspec.to_builtins([transcript.header, *transcript.turns]), stored)
    assert transcript.turns[0].meaning == "identity.age"


def test_a_study(kept):
    study = open_study(kept / "study")
    assert sorted(study_ratings(study).score) == [0, 9]
    blobs = study.rows("SELECT transcript FROM interviews")
    assert [len(unpack(study, blob, Transcript).turns) for (blob,) in blobs] == [2, 2]
    with study.reading() as db:
        begun, waiting = read_sittings(db, "interviewer1")
    assert (begun.turns[0].text, waiting.turns) == ("Hello", ())


def test_a_case(kept, parry_cli):
    assert "No faults." in parry_cli("check", kept / "case").stdout
    assert "40" in Patient("parry2", case=kept / "case").ask("How old are you?").reply


def test_a_typists_profile(kept):
    profile, stored = read_profile(kept / "typist.json"), (kept / "typist.json").read_bytes()
    assert (profile.name, profile.counts) == ("one", json.loads(stored)["counts"])


def test_corrections_still_find_their_interview(kept, parry_cli):
    record = kept / "corrections.json"
    assert [each.reason for each in read_corrections(record)] == ["Asked aloud"]
    graded = parry_cli("grade", kept / "transcript.jsonl", "--corrections", record, "--json")
    assert json.loads(graded.stdout)[0]["items"]["weapons"]["status"] == "earned"


def test_a_class(kept):
    names = ["Student A", "Student B"]
    course = open_course(kept / "class", names, "risk", {"model": "parry2"})
    done, absent = (read_sitting(course, key_for(name)) for name in names)
    assert (done.turns[0].text, done.finished, done.has_debrief) == ("Do you smoke?", True, True)
    assert absent.waiting
