"""A file of each format as first written. Never rewrite these: add a folder for a new version."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from parry import Patient
from parry.language.profiles import read_profile
from parry.records.transcript import read_transcript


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


def test_a_case(kept, parry_cli):
    assert "No faults." in parry_cli("check", kept / "case").stdout
    assert "40" in Patient("parry2", case=kept / "case").ask("How old are you?").reply


def test_a_typists_profile(kept):
    profile, stored = read_profile(kept / "typist.json"), (kept / "typist.json").read_bytes()
    assert (profile.name, profile.counts) == ("one", json.loads(stored)["counts"])
