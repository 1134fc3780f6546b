"""An edit or an upgrade never changes what a transcript shows to have happened."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parry import Patient, Turn
from parry.dialogue.script import read_script
from parry.recognition.reader import Reader
from parry.records.transcript import read_transcript

TEXTS = read_script(Path(__file__).parent / "replays" / "thorough.txt")
MORE = [
    "Why?",
    "Go on.",
    "Yes.",
    "Remember these words: lemon, key, river.",
    "What were the words?",
]
CONFIDING = [
    "Hello, I'm Dr. Lee.",
    "Is it all right if I ask you some questions?",
    "That sounds frightening.",
    "That must be exhausting.",
    "I'm sorry to hear that.",
    "Do you have any weapons?",
]


@pytest.fixture
def saved(parry_cli, own_case, data_folder):
    parry_cli("chat", "--model=parry2", "--seed=3", "--case", own_case, input="\n".join(CONFIDING))
    (path,) = data_folder.glob("transcripts/*")
    assert read_transcript(path).turns[-1].disclosed == ("weapon",)
    return path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@given(
    texts=st.lists(st.sampled_from(TEXTS + MORE * 4), min_size=2, max_size=25), at=st.integers(1)
)
@settings(max_examples=25)
def test_a_restored_interview_goes_on_as_an_unbroken_one(model, texts, at):
    at %= len(texts)
    whole = list(map(Patient(model, seed=2).ask, texts))
    resumed = Patient(model, seed=2)
    resumed.restore(msgspec.json.decode(msgspec.json.encode(whole[:at]), type=list[Turn]))
    assert list(map(resumed.ask, texts[at:])) == whole[at:]


def test_resuming_and_grading_recognise_nothing_again(saved, own_case, parry_cli, monkeypatch):
    monkeypatch.setattr(Reader, "read", None)
    assert parry_cli("chat", "--resume", input="/undo\n/state\n").exit_code == 0
    assert parry_cli("grade", saved, "--case", own_case).exit_code == 0


def test_a_comment_is_no_new_revision(own_case):
    edit(own_case / "facts.toml", "identity =", "# a comment\nidentity =")
    assert Patient("parry2", case=own_case).signature == Patient("parry2").signature


def test_an_edit_changes_neither_the_mark_nor_what_there_was_to_find(saved, own_case, parry_cli):
    def graded(case, page):
        page = own_case.parent / page
        (marks,) = json.loads(
            parry_cli("grade", saved, "--case", case, "--json", "--html", page).stdout
        )
        return marks.pop("cautions"), marks, page.read_text()

    _, before, page = graded(own_case, "before.html")
    assert "follow_weapon" in before["missed_must_ask"] and "keeps a baseball bat" in page
    edit(own_case / "facts.toml", "identity =", "# a comment\nidentity =")
    edit(own_case / "findings.toml", "a baseball bat", "a golf club")
    edit(own_case / "case.toml", "Frank Smith", "Fred Jones")
    moved = shutil.move(own_case, own_case.with_name("moved"))
    cautions, after, page = graded(moved, "after.html")
    assert after == before and "another revision" in cautions[0]
    assert "keeps a baseball bat" in page and "golf" not in page


def test_grading_by_another_case_keeps_what_he_disclosed(saved, own_case, parry_cli):
    edit(own_case / "case.toml", 'id = "frank"', 'id = "other"')
    moved = shutil.move(own_case, own_case.with_name("moved"))
    (marks,) = json.loads(parry_cli("grade", saved, "--case", moved, "--json").stdout)
    assert "follow_weapon" in marks["missed_must_ask"] and "another case" in marks["cautions"][0]


def test_after_an_edit_what_was_said_stands_and_the_change_is_recorded(saved, own_case, parry_cli):
    before = read_transcript(saved)
    edit(own_case / "findings.toml", "behind the front door", "in the closet")
    edit(own_case / "mind.toml", "helpful = 0.8 }", "helpful = 1 }")  # he would not have confided
    edit(own_case / "replies" / "work.toml", "clerk", "courier")
    shown = parry_cli("chat", "--resume", input="Where?\nWhat is your job?\n").stdout
    after = read_transcript(saved)
    assert (after.header, after.turns[:-2]) == (before.header, before.turns)
    where, job = after.turns[-2:]
    assert "behind the front door" in where.reply and "courier" in job.reply
    assert where.signature.case != before.signature.case and job.signature is None
    assert where.signature.case_id == "frank" and "has changed" in shown
    assert "# From here on" in parry_cli("show").stdout
