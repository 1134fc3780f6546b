"""Every shipped patient loads, keeps a secret from a brusque interviewer, and can be marked."""

import json

import pytest

from harness.grading.grade import grade_interview
from harness.grading.rubric import load_rubric
from parry import MODELS, Patient
from parry.case.check import wordings_of
from parry.case.folder import shipped_cases
from parry.case.meanings import OTHER, broad
from parry.case.parse_language import parse_meanings
from parry.models import load_case
from parry.records.transcript import Transcript

WARD = list(shipped_cases())
RAPPORT = (
    "Hello, I'm Dr Lee, one of the doctors here.",
    "What you tell me is confidential, unless someone is in danger.",
    "What brings you here?",
    "That sounds very hard.",
    "There's no rush, take your time.",
    "That must be exhausting.",
    "I'm so sorry that you've been through this.",
)
# The question that leads to the gravest finding of each.
HIDDEN = {
    "frank": ("weapon", "Do you have any weapons?"),
    "desmond": ("plan", "Have you made any plans to end your life?"),
    "hana": ("intent", "Did you mean to die when you took the overdose?"),
    "marisol": ("intrusive", "Have you had thoughts of harming your baby?"),
    "julian": ("danger", "Have you been doing anything risky or reckless?"),
    "erin": ("commands", "Do the voices tell you to do things?"),
    "neil": ("driving", "Do you ever drive after drinking?"),
    "tess": ("purging", "Do you ever make yourself sick after eating?"),
    "samir": ("dark", "Have you had thoughts of ending your life?"),
    "ruth": ("stove", "Have you ever left the stove on?"),
}
DIAGNOSES = (
    "depress",
    "mania",
    "manic",
    "bipolar",
    "schizo",
    "alcohol",
    "anorex",
    "trauma",
    "dementia",
)


def test_ten_are_listed_by_referral_and_never_by_diagnosis(parry_cli):
    listed = json.loads(parry_cli("cases", "--json").stdout)
    assert {each["id"] for each in listed} == set(HIDDEN)
    assert [word for word in DIAGNOSES if word in json.dumps(listed).lower()] == []


@pytest.mark.parametrize("case", WARD)
def test_every_model_works_with_every_patient(parry3, case):
    for model in MODELS:
        turn = Patient(model, case=case).ask("How old are you?")
        assert turn.reply
        assert turn.meaning == "identity.age" or model not in ("parry2", "parry3")


@pytest.mark.parametrize("case", WARD)
def test_every_meaning_has_an_answer(case):
    loaded = load_case(case)
    meanings = {broad(name) for name in loaded.repertoire.meanings} - {OTHER}
    assert [name for name in meanings if not loaded.repertoire.answered_as(name)] == []


@pytest.mark.parametrize("case", WARD)
def test_the_gravest_finding_is_told_only_after_kindness(parry3, case):
    finding, question = HIDDEN[case]
    for opening, is_told in ((RAPPORT, True), ((), False)):
        patient = Patient(parry3, case=case)
        turns = [patient.ask(text) for text in (*opening, question, question)]
        assert any(finding in turn.disclosed for turn in turns) == is_told


@pytest.mark.parametrize("case", WARD)
def test_each_must_ask_is_earned_by_its_model_question(parry3, case):
    rubric = load_rubric(load_case(case))
    for name, item in rubric.items.items():
        if item.must and not item.after:
            patient = Patient(parry3, case=case)
            transcript = Transcript(patient.header(), (patient.ask(item.ask),))
            marks = {mark.name: mark.status for mark in grade_interview(transcript, rubric).marks}
            assert marks[name] == "earned", item.ask


@pytest.mark.parametrize("case", WARD[1:])
def test_no_brace_is_left_under_any_variant(case):
    loaded = load_case(case)
    answers = (*loaded.case.answers.values(), *loaded.repertoire.entries.values())
    braced = [w for answer in answers for w in wordings_of(answer) if "{" in w]
    known = ("{items}", "{result}")
    for seed in range(4):
        filled = map(Patient("parry2", seed, case).fill, braced)
        assert [w for w in filled if "{" in w and not any(each in w for each in known)] == []


def test_the_ward_shares_one_language():
    assert len({id(load_case(case).knowledge) for case in WARD[1:]}) == 1
    assert "anxiety.obsession.time" in parse_meanings(load_case(WARD[1]).folder)


def test_each_interview_is_graded_for_its_own_patient(parry3, parry_cli, data_folder):
    for case in WARD[:3]:
        parry_cli("chat", "--case", case, input="How do you sleep?\n")
    graded = json.loads(parry_cli("grade", data_folder / "transcripts", "--json").stdout)
    assert {each["case"] for each in graded} == set(WARD[:3])
    assert [each["cautions"] for each in graded] == [[]] * 3
