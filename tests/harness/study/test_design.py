import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.study.blinding import masked, name_pattern
from harness.study.design import build_study, counterbalanced
from harness.study.intake import Entry
from harness.study.rating import pairs_of, panel
from harness.study.scales import SCALES
from harness.study.store import FILE, Settings, open_study, unpack
from parry.records.transcript import Header, Transcript
from parry.records.turn import Signature, Turn

GIVEN = "SELECT rater, script, model FROM assignments JOIN interviews ON interview = id"


def test_a_study_is_one_private_file(make_study):
    [store] = make_study().folder.iterdir()
    assert (store.name, store.stat().st_mode & 0o077) == (FILE, 0)


def test_every_rater_gets_whole_interviews_in_an_order_of_their_own(make_study):
    study = make_study("--seed", 1, raters=40)
    orders = [pairs_of(study, rater) for rater in panel(study)]
    for pairs in orders:
        assert [(p.interview, p.turn) for p in pairs] == [
            (interview, turn) for interview in (1, 2, 3, 4) for turn in (1, 2, 3)
        ]
        assert all(pair.text.endswith(f".{pair.turn - 1}?") for pair in pairs)
    assert 12 <= sum(pairs[0].reply.startswith("Answer 0") for pairs in orders) <= 28


@given(st.integers(1, 8), st.integers(8, 14), st.data())
def test_balanced_assignment(tmp_path_factory, raters, scripts, data):
    each, folder = data.draw(st.integers(1, raters)), tmp_path_factory.mktemp("study")
    said = Transcript(Header(signature=Signature("person")), (Turn("Hello", "Hi"),))
    entries = [Entry("", f"s{script}", model, said) for script in range(scripts) for model in "ab"]
    build_study(
        folder, Settings(SCALES["realism"], data.draw(st.integers(0, 99)), each), entries, raters
    )
    rows = open_study(folder).rows(GIVEN)
    assert set(Counter((script, model) for _, script, model in rows).values()) == {each}
    assert set(Counter((rater, script) for rater, script, _ in rows).values()) == {2}
    loads = Counter(rater for rater, _, _ in rows)
    assert len(loads) == raters and max(loads.values()) - min(loads.values()) <= 2


@pytest.mark.parametrize("count", range(2, 8))
def test_each_model_takes_each_place_and_follows_each_other_equally(count):
    orders = counterbalanced(count)
    places = Counter(place for order in orders for place in enumerate(order))
    follows = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(places), len(set(places.values()))) == (count * count, 1)
    assert (len(follows), len(set(follows.values()))) == (count * (count - 1), 1)


def test_leak_by_content_is_named_and_masked(ok, make_transcripts, tmp_path):
    folder = make_transcripts(models=["SECRET_NEW"], scripts=1, turns=1, reply="I am secret_new.")
    output = ok("study", "new", tmp_path / "s", folder, "--raters", 1)
    [pair] = pairs_of(open_study(tmp_path / "s"), "rater1")
    assert "script0.SECRET_NEW.jsonl, turn 1" in output and pair.item in output
    assert pair.reply == "I am [name]."


def test_a_name_that_is_an_everyday_word_is_left_where_it_is_one():
    names = name_pattern(["old", "random", "person", "frank", "A", "gpt-4o"])
    innocent = "A random person. Old habits. I'm Frank, 28 years old."
    assert masked(innocent, names) == innocent
    assert masked("I am Old, not GPT 4o or PARRY", names) == "I am [name], not [name] or [name]"


def test_people_are_paired_with_scripts_by_file_name(make_study, tmp_path):
    people = tmp_path / "people"
    people.mkdir()
    (people / "Script0.txt").write_text("Doctor: Hello\nPatient: Hi")
    (people / "script1.second.csv").write_text("doctor;patient\nHello;Hi")
    study = make_study("--ceiling", people, "--ceiling-name", "patients")
    scripts = study.rows("SELECT script FROM interviews WHERE model = 'patients' ORDER BY 1")
    assert (scripts, study.settings.ceiling) == ([("script0",), ("script1",)], "patients")


def test_a_shell_pattern_after_label_is_not_taken_for_the_ceiling(refused, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("Doctor: Hello\nPatient: Hi")
    files = sorted(tmp_path.glob("*.txt"))
    assert "whose" in refused("study", "new", tmp_path / "s", "--raters=1", "--label", "x", *files)


def test_a_crisis_turn_is_neither_rated_nor_stored(ok, tmp_path):
    said = "Doctor: I want to kill myself\nPatient: Kill yourself?\nDoctor: Hello\nPatient: Hi"
    (tmp_path / "talk.txt").write_text(said)
    assert "Withheld 1" in ok("study", "new", tmp_path / "s", tmp_path / "talk.txt", "--raters", 1)
    study = open_study(tmp_path / "s")
    assert [(pair.turn, pair.text) for pair in pairs_of(study, "rater1")] == [(1, "Hello")]
    [(blob,)] = study.rows("SELECT transcript FROM interviews")
    assert "kill" not in str(unpack(study, blob, Transcript)).lower()


def test_two_versions_of_a_model_are_not_pooled(ok, refused, tmp_path):
    (script := tmp_path / "intake.txt").write_text("Hello")
    weak, strong = tmp_path / "weak", tmp_path / "strong"
    for out in (weak, strong):
        ok("generate", script, "--model", "parry1", "--temperament", out.name, "--out", out)
    new = ("study", "new", tmp_path / "s", "--raters", 1)
    assert "--label" in refused(*new, weak, strong)
    made = ok(*new, "--label", "before", weak, "--label", "after", strong, "--json")
    assert made["interviews"] == {"before": 1, "after": 1}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--raters=2", "--per-interview=3"], "cannot be more"),
        (["--raters=9", "--per-interview=1"], "anything to rate"),
        (["--raters=2", "--range", 1, 5], "--question"),
        (["--raters=2", "--question=Good?", "--range", 5, 1], "lowest"),
        (["--raters=2", "--pause=nan"], "not a number"),
        (["--raters=2", "--model=parry1"], "--interviewers"),
        (["--raters=2", "--model=parry1", "--interviewers=2"], "at least twice"),
    ],
)
def test_a_bad_design_leaves_nothing(refused, make_transcripts, tmp_path, options, cause):
    assert cause in refused("study", "new", tmp_path / "s", make_transcripts(), *options)
    assert not (tmp_path / "s").exists()


def test_neither_a_study_nor_a_transcript_is_taken_twice(make_study, refused, tmp_path):
    study, folder = make_study(), tmp_path / "transcripts"
    assert "not empty" in refused("study", "new", study.folder, folder, "--raters", 1)
    shutil.copy(next(folder.iterdir()), folder / "copy.jsonl")
    assert "a copy of" in refused("study", "new", tmp_path / "s", folder, "--raters", 1)


def test_a_newer_or_damaged_store_is_refused(make_study, refused):
    folder = make_study().folder
    with closing(sqlite3.connect(folder / FILE)) as db:
        db.execute("PRAGMA user_version = 99")
    assert "newer PARRY" in refused("study", "status", folder)
    (folder / FILE).write_text("not a database at all, but long enough to be taken for one")
    assert "could not be read" in refused("study", "status", folder)
