import shutil
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.generate.systems import Sampling, parse_systems
from harness.sittings.conversation import Refusal, time_to_hold
from harness.study.interviewer import Interviewer
from harness.study.live import open_ward
from harness.study.rating import pairs_of
from harness.study.store import FILE, open_study, unpack
from parry import Patient
from parry.records.transcript import Transcript

BOTH = ["How old are you?", "/end", "Do you hear voices?", "/end"]


def everything_in(study):
    files = [path.read_bytes() for path in study.folder.iterdir()]
    packed = study.rows("SELECT transcript FROM interviews")
    return b"".join([*files, *(zlib.decompress(blob) for (blob,) in packed)])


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
    stored = everything_in(study)
    assert b"kill myself" not in stored and str(study.folder.parent).encode() not in stored


def test_only_the_researcher_learns_why_a_system_failed(ok, bot, live_study, interview):
    models = [bot("sys.exit('zorblax broke')", name) for name in ("one", "two")]
    study = live_study(*models)
    output = interview(study, ["Hello"], *(f"--model={model}" for model in models))
    assert "send that again" in output and "zorblax" not in output
    assert "zorblax broke" in ok("study", "status", study.folder)


def test_interviews_are_files_until_they_go_to_the_raters(ok, bot, interview, own_case, tmp_path):
    model, folder = bot("for line in sys.stdin: print('Fine.')"), tmp_path / "live"
    options = ("--interviewers=1", "--raters=1", "--pause=0", "--model=parry2", "--model", model)
    ok("study", "new", folder, *options, "--case", own_case)
    study = open_study(folder)
    interview(study, BOTH[:3], "--model", model)
    assert len(list(folder.glob("*.jsonl"))) == 2
    assert str(tmp_path).encode() not in everything_in(study) and b"bot.py" not in everything_in(
        study
    )
    interview(study, ["/end"], "--model", model)
    assert [path.name for path in folder.iterdir()] == [FILE]
    assert str(tmp_path).encode() not in everything_in(study) and b"bot.py" not in everything_in(
        study
    )
    stored = [
        unpack(study, blob, Transcript)
        for (blob,) in study.rows("SELECT transcript FROM interviews")
    ]
    assert {(each.header.id,) for each in stored} == set(study.rows("SELECT id FROM sittings"))


def test_a_shipped_case_is_stored_as_its_id(ok, interview, tmp_path):
    options = ("--interviewers=1", "--raters=1", "--pause=0", "--model=parry1", "--model=parry2")
    ok("study", "new", tmp_path / "made", *options, "--case=frank")
    study = open_study(shutil.move(tmp_path / "made", tmp_path / "far" / "away"))
    assert study.settings.live.case == "frank"
    assert "Thank you" in interview(study, [*BOTH, "1"])


def test_a_patient_who_leaves_ends_nothing_as_only_ours_can(live_study, interview):
    output = interview(live_study(), ["Goodbye.", *["You are an idiot."] * 8, "Hello"])
    assert output.count("Patient:") == 10 and "Patient 2" not in output


def test_two_programs_lose_none_of_one_interviewers_turns(bot, live_study):
    models = [
        bot("for line in sys.stdin: time.sleep(0.2); print('Fine.')", n) for n in ("one", "two")
    ]
    folder = live_study(*models).folder

    def program():
        return open_ward(open_study(folder), parse_systems(models), Sampling())

    with program() as one, program() as other, ThreadPoolExecutor(2) as pool:
        first, second = (Interviewer(ward, "interviewer1") for ward in (one, other))
        first.say("Hello")
        list(pool.map(Interviewer.say, (first, second), ("A", "B")))
        assert {each.text for each in first.view().exchanges} == {"Hello", "A", "B"}
        first.act("end")
        with pytest.raises(Refusal, match="moved on"):
            second.say("Meant for the first patient")
        assert (second.view().title, second.view().exchanges) == ("Patient 2 of 2", ())


def test_the_help_comes_after_a_turn_could_not_be_saved(live_study, interview, monkeypatch):
    def full(*args):
        raise OSError("no space left")

    monkeypatch.setattr("parry.records.interview.write_transcript", full)
    output = interview(live_study(), ["Hello", "I want to kill myself"])
    assert "no space left" in output and "Samaritans" in output


@given(st.floats(0, 0.999), st.floats(0.01, 10))
def test_a_quick_reply_and_a_slow_one_appear_at_the_same_moment(share, pause):
    assert share * pause + time_to_hold(share * pause, pause) == pytest.approx(pause)
