"""What any case can declare: variants, staged findings, and a manner of speech and thought."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parry import ParryError, Patient
from parry.case.slots import fill

KIND = (
    "Hello, I'm Dr Lee.",
    "That sounds very hard.",
    "I'm so sorry to hear that.",
    "That must be exhausting.",
)
ANSWERS = """
["substance.alcohol"]
say = "A glass with dinner."
confide = "{heavy: Two bottles a day.}{light: Half a bottle.} There."
finding = "drink"

["body.sleep"]
say = "Badly. I wake at four."
more = "Then I pace."

["home.pets"]
say = "A cat."
"""
FINDINGS = """
[drink]
about = "Drinks {heavy: heavily}{light: a little}."
after = ["drink"]
variants = [{ drink = "heavy" }, { drink = "light" }]
"""


@pytest.fixture
def patient(new_case):
    (new_case / "replies" / "more.toml").write_text(ANSWERS)
    (new_case / "findings.toml").write_text(FINDINGS)

    def with_mind(mind="", seed=0, model="parry2"):
        (new_case / "mind.toml").write_text(f'base = "reserved"\n{mind}')
        return Patient(model, seed, new_case, "2030-06-15")

    return with_mind


def replies(patient, *turns):
    return [patient.ask(text).reply for text in turns]


def test_the_truth_takes_both_trust_and_a_second_asking(patient):
    cold, warm = patient(), patient()
    assert [cold.ask("Do you drink alcohol?").disclosed for _ in range(3)] == [()] * 3
    replies(warm, *KIND)
    assert [warm.ask("Do you drink alcohol?").disclosed for _ in range(2)] == [(), ("drink",)]


def test_the_seed_draws_one_variant_for_the_replies_and_the_debrief(patient):
    told = set()
    for seed in range(8):
        each = patient(seed=seed)
        reply = replies(each, *KIND, "Do you drink alcohol?", "Do you drink alcohol?")[-1]
        told.add((reply, each.opening.findings["drink"]))
    assert told == {
        ("Two bottles a day. There.", "Drinks heavily."),
        ("Half a bottle. There.", "Drinks a little."),
    }


@pytest.mark.parametrize(
    ("wording", "cause"),
    [("{hevy: Lots.} Yes.", "did you mean 'heavy'"), ("{heavy: Lots.}", "nothing of a wording")],
)
def test_a_faulty_variant_is_named(patient, new_case, wording, cause):
    (new_case / "replies" / "bad.toml").write_text(f'["work.job"]\nsay = "{wording}"')
    with pytest.raises(ParryError, match=rf"bad.toml:\d.*{cause}"):
        patient()


@given(st.text())
def test_what_fills_a_brace_is_never_read_as_a_variant(name):
    assert fill("I see, {who}", {"who": name + "{a: b}", "x": "a"}) == f"I see, {name}{{a: b}}"


def test_slow_speech_pauses_and_pressured_speech_runs_on(patient):
    assert "..." in patient("manner.pauses = 1").ask("How do you sleep?").reply
    assert patient("manner.runs_on = 1").ask("How do you sleep?").reply.endswith("Then I pace.")
    assert patient().ask("How do you sleep?").reply == "Badly. I wake at four."


def test_wandering_keeps_the_subject_and_never_buries_a_hint(patient):
    mind = 'reactions.off = { does = "wander", when = {}, every = 1, say = ["Fine day."] }'
    assert replies(patient(mind), "Do you drink alcohol?", "How do you sleep?", "Go on.") == [
        "A glass with dinner.",
        "Badly. I wake at four. Fine day.",
        "Then I pace.",
    ]


def test_a_forgetful_patient_answers_as_if_for_the_first_time(patient):
    turns = (
        "Do you have any pets?",
        "How old are you?",
        "How do you sleep?",
        "Do you have any pets?",
    )
    assert replies(patient("manner.remembers = 2"), *turns)[-1] == "A cat."
    assert replies(patient(), *turns)[-1] != "A cat."


@pytest.mark.parametrize("kept", [0, 1, 3])
def test_words_are_repeated_at_once_and_only_some_are_recalled(patient, parry3, kept):
    turns = ("Remember these 3 words: lemon, key, river.", "What were the three words I gave you?")
    said = replies(patient(f"manner.recalls = {kept}", model=parry3), *turns)
    assert [sum(w in each.lower() for w in ("lemon", "key", "river")) for each in said] == [3, kept]


def test_slips_are_real_errors_and_the_date_can_be_out(patient):
    turns = ("Count down from 100 by sevens.", "Spell world backwards.", "What year is it?")
    right = ("93, 86, 79, 72, 65", "D, L, R, O, W", "2030")
    for mind, is_right in (("", True), ("manner = { slips = 1, days_behind = 400 }", False)):
        said = replies(patient(mind), *turns)
        assert [each in reply for each, reply in zip(right, said, strict=True)] == [is_right] * 3


def test_an_ordinary_rule_takes_exceptions(patient, new_case):
    (new_case / "named.toml").write_text('[symptoms.known]\ndizziness = "Every morning."')
    said = replies(patient(), "Any dizziness?", "Any cough?")
    assert said[0] == "Every morning."
    assert "cough" in said[1]


def test_an_answer_as_usual_leaves_its_ordinary_neighbours(patient, new_case):
    own = new_case / "replies" / "voices.toml"
    for as_usual, answered in (("true", ("voices.commands",)), ("false", ())):
        own.write_text(f'["voices.hear"]\nsay = "Only the cat."\nas_usual = {as_usual}')
        assert patient().ask("Do the voices tell you to do things?").answered == answered
