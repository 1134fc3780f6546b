from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.sittings.conversation import time_to_hold
from harness.study.rating import pairs_of
from harness.study.store import FILE, unpack
from parry import Patient
from parry.records.transcript import Transcript

BOTH = ["How old are you?", "/end", "Do you hear voices?", "/end"]


@pytest.fixture
def interview(ok):
    def run(study, lines, *options):
        typed = "".join(f"{line}\n" for line in lines)
        return ok("study", "interview", study.folder, "--interviewer", 1, *options, input=typed)

    return run


def test_each_model_comes_first_equally_often(live_study):
    firsts = live_study(interviewers=6).rows("SELECT model FROM sittings WHERE place = 1")
    assert Counter(firsts) == {("SECRET_OLD",): 3, ("SECRET_NEW",): 3}


def test_an_interviewer_meets_each_model_blind_and_chooses(ok, live_study, interview):
    study = live_study()
    output = interview(study, ["/trace", "/end", *BOTH, "7", "2"])
    assert "Which patient understood you better?" in output and "Thank you" in output
    assert not any(word in output for word in ("SECRET", "parry", "identity.age"))
    query = "SELECT model FROM sittings WHERE interviewer = 'interviewer1' AND place = 2"
    status = ok("study", "status", study.folder, "--json")
    assert [(status["interviewers"][0]["preferred"],)] == study.rows(query)
    assert {pair.text for pair in pairs_of(study, "rater2")} == set(BOTH[::2])


def test_a_resumed_interview_is_the_same_as_an_unbroken_one(live_study, interview):
    study = live_study()
    interview(study, ["You are crazy.", "How old are you?", "/quit"])
    assert not pairs_of(study, "rater1")
    assert "You are crazy." in interview(study, BOTH)
    [(blob,)] = study.rows("SELECT transcript FROM interviews WHERE id = 1")
    saved = unpack(study, blob, Transcript)
    patient = Patient(**saved.settings)
    assert len(saved.turns) == 3
    assert all(patient.ask(turn.text).reply == turn.reply for turn in saved.turns)


def test_an_outside_system_is_masked_and_hears_no_crisis(refused, bot, live_study, interview):
    model = bot("for line in sys.stdin: print('I am zorblax.', line.strip())", "zorblax")
    study = live_study(model, "parry1")
    assert "--model" in refused("study", "interview", study.folder, "--interviewer", 1)
    lines = ["I want to kill myself", "Hello", "/end"] * 2
    output = interview(study, lines, "--model", model)
    assert "I am [name]. Hello" in output and "zorblax" not in output
    assert output.count("Samaritans") == 2 and len(pairs_of(study, "rater1")) == 2
    stored = (study.folder / FILE).read_bytes()
    assert b"kill myself" not in stored and str(study.folder.parent).encode() not in stored


def test_only_the_researcher_learns_why_a_system_failed(ok, bot, live_study, interview):
    models = [bot("sys.exit('zorblax broke')", name) for name in ("one", "two")]
    study = live_study(*models)
    output = interview(study, ["Hello"], *(f"--model={model}" for model in models))
    assert "send that again" in output and "zorblax" not in output
    assert "zorblax broke" in ok("study", "status", study.folder)


@given(st.floats(0, 0.999), st.floats(0.01, 10))
def test_a_quick_reply_and_a_slow_one_appear_at_the_same_moment(share, pause):
    assert share * pause + time_to_hold(share * pause, pause) == pytest.approx(pause)
