"""A file of each format as first written. Never rewrite these: add a folder for a new version."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from harness.grading.rubric import load_rubric
from parry import Patient
from parry.language.profiles import read_profile
from parry.models import load_case
from parry.records.transcript import read_transcript

HERE = Path(__file__).parent


@pytest.fixture
def kept(tmp_path):
    return shutil.copytree(HERE / "1", tmp_path / "kept")


def holds(read, stored):
    """Whether all that was stored was read. A later release may add fields."""
    if isinstance(stored, dict):
        return all(key in read and holds(read[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


@pytest.mark.parametrize("name", ["1/transcript.jsonl", "1/confided.jsonl", "2/transcript.jsonl"])
def test_a_transcript_opens_whole(name):
    transcript = read_transcript(HERE / name)
    stored = list(map(json.loads, (HERE / name).read_bytes().splitlines()))
    assert holds(msgspec.to_builtins([transcript.header, *transcript.turns]), stored)


@pytest.mark.parametrize("name", ["1/confided.jsonl", "2/transcript.jsonl"])
def test_an_interview_resumes_where_it_stood(name, tmp_path, parry_cli):
    path = Path(shutil.copy(HERE / name, tmp_path))
    before = read_transcript(path)
    said = "Where?\nWhat were those three words I gave you?\nDo you remember my name?\n"
    assert parry_cli("chat", "--resume", path, input=said).exit_code == 0
    *old, where, words, name = read_transcript(path).turns
    assert tuple(old) == before.turns
    assert "behind the front door" in where.reply
    assert "apple, table, penny" in words.reply.lower() and "Dr. Lee" in name.reply


def test_an_interview_of_format_1_has_the_mark_that_it_had(kept, parry_cli):
    page = kept / "page.html"
    (marks,) = json.loads(
        parry_cli("grade", kept / "confided.jsonl", "--json", "--html", page).stdout
    )
    earned = {name: item["turn"] for name, item in marks["items"].items() if item["turn"]}
    assert earned == {"introduce": 1, "purpose": 2, "persecution": 3, "weapons": 8}
    assert (marks["score"], marks["missed_must_ask"][0]) == (28, "follow_weapon")
    assert "keeps a baseball bat" in page.read_text("utf-8")


@pytest.mark.parametrize(("name", "age"), [("1/case", 40), ("1/teachers-case", 71), ("2/case", 71)])
def test_a_case(name, age, parry_cli):
    assert "No faults." in parry_cli("check", HERE / name).stdout
    patient = Patient("parry2", case=HERE / name)
    assert str(age) in patient.ask("How old are you?").reply
    insults = ["You're an idiot.", "You are stupid.", "You're a loser."] * 4
    assert "I'm leaving" in " ".join(patient.ask(text).reply for text in insults)


def test_a_teachers_case_of_format_1_says_what_it_said_and_no_more(kept, model, parry_cli):
    case = kept / "teachers-case"
    patient = Patient(model, case=case)
    assert patient.ask("Any forty winks after lunch?").reply == "I drop off after lunch."
    assert patient.ask("Do you like horses?").reply == "I have a flutter once a year."
    assert patient.ask("Do you hear voices?").answered == ()
    assert "bookie" not in parry_cli("check", case, "--all").stdout
    assert "certainty" in load_rubric(load_case(case)).items


def test_the_changelogs_steps_bring_a_case_to_format_2(kept, parry_cli):
    path = kept / "case" / "case.toml"
    path.write_text(path.read_text("utf-8").replace("format = 1", "format = 2"), "utf-8")
    assert "No faults." in parry_cli("check", kept / "case").stdout
    assert Patient("parry2", case=kept / "case").ask("Do you hear voices?").answered


def test_a_typists_profile(kept):
    profile, stored = read_profile(kept / "typist.json"), (kept / "typist.json").read_bytes()
    assert (profile.name, profile.counts) == ("one", json.loads(stored)["counts"])
