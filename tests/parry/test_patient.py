import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parry import ParryError, Patient
from parry.dialogue.script import read_script
from parry.records.turn import MAX_TURN_CHARACTERS

REPLAYS = sorted((Path(__file__).parent / "replays").glob("*.txt"))
WORDS = (
    "ok and or so do you your father not why what how long when is are it "
    'they he Dr. Frank , ? . " 7 0 100 '
    "minus divided spell backwards remember I am yes no go on sorry thanks "
    "mafia smoke sum up like {name}"
)
muddle = st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join)


@given(turns=st.lists(st.text() | muddle, min_size=1, max_size=12))
def test_any_text_gets_a_reply(model, turns):
    patient = Patient(model)
    for text in turns:
        turn = patient.ask(text)
        assert turn.reply.strip()
        assert (turn.meaning is None) == (turn.route in ("default", "crisis"))
        msgspec.json.encode(turn)


@pytest.mark.parametrize("name", ["parry1", "eliza", "random"])
@given(text=st.text() | muddle)
def test_the_other_models_reply_to_any_text_too(name, text):
    assert Patient(name).ask(text).reply.strip()


@pytest.mark.parametrize(
    "phrase", ["do you ", "why, ", "xqzt ", "a. ", "i am ", "9", "'", "\ud800"]
)
def test_a_repeated_phrase_is_answered_or_past_the_limit_refused(model, phrase):
    patient = Patient(model)
    assert patient.ask(phrase * (MAX_TURN_CHARACTERS // len(phrase))).reply
    with pytest.raises(ParryError, match="4,000 characters"):
        patient.ask(phrase * (MAX_TURN_CHARACTERS + 1))


def test_interleaved_interviews_each_equal_their_solo_run(model):
    scripts = [
        ["Hello.", "Why are you here?", "Go on.", "Why?"],
        ["You idiot.", "You're crazy.", "Why?", "Liar."],
    ]
    solo = [list(map(Patient(model, seed=5).ask, script)) for script in scripts]
    calm, abused = Patient(model, seed=5), Patient(model, seed=5)
    together = [(calm.ask(kind), abused.ask(rude)) for kind, rude in zip(*scripts, strict=True)]
    assert together == list(zip(*solo, strict=True))


def test_editing_one_reply_changes_no_other(own_case):
    texts = ["Do you have any pets?", *read_script(REPLAYS[-1])]
    file = own_case / "replies" / "home.toml"
    edited = '["home.pets"]\nsay = ["None at all.", "Not one.", "Nope.", '
    file.write_text(file.read_text().replace('["home.pets"]\nsay = [', edited))
    assert edited in file.read_text()
    for seed in range(3):
        before, after = (
            [turn.reply for turn in map(Patient("parry2", seed, case).ask, texts)]
            for case in (None, own_case)
        )
        assert before[1:] == after[1:]


def test_threads_that_start_at_once_share_one_model(model, new_case):
    with ThreadPoolExecutor(8) as pool:
        patients = list(pool.map(lambda _: Patient(model, case=new_case), range(8)))
    assert len({id(patient._model) for patient in patients}) == 1
    assert len({id(patient.case) for patient in patients}) == 1


def test_a_shipped_case_is_found_by_its_id(parry_cli):
    assert json.loads(parry_cli("cases", "--json").stdout)[0]["id"] == "frank"
    assert Patient("parry2", case="frank").signature == Patient("parry2").signature
    assert "mail" in parry_cli("ask", "--model=parry2", "--case=frank", "What is your job?").stdout


def test_the_hash_seed_changes_nothing(model):
    def run(hash_seed):
        command = [sys.executable, "-m", "parry", "ask", "--model", model, "--json"]
        texts = ["Did your father drink?", "Any fever or cough?", "do you smok or drnk", "Go on."]
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.run(
            [*command, *texts], env=environment, capture_output=True, check=True
        ).stdout

    assert run("1") == run("2")


@pytest.mark.parametrize("path", REPLAYS, ids=lambda path: path.stem)
def test_a_whole_interview_replays(parry3, path, renewing):
    patient = Patient(parry3, seed=1, today="2030-01-15")
    said = [f"Doctor: {text}\nPatient: {patient.ask(text).reply}\n" for text in read_script(path)]
    if renewing:
        path.write_text("".join(said), "utf-8")
    assert path.read_text("utf-8") == "".join(said)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "gpt"}, "parry3, parry2, parry1"),
        ({"today": "5/6/30"}, "2030-12-31"),
        ({"temperament": "odd"}, "weak, mild"),
        ({"case": "nowhere"}, "parry cases"),
        ({"case": Path(__file__).parent}, "no case.toml"),
    ],
)
def test_a_bad_setting_is_explained(settings, message):
    with pytest.raises(ParryError, match=message):
        Patient(**{"model": "parry2"} | settings)
