"""Faults that users reported in similar products, and the ways of asking that he must follow."""

import pytest

from parry import Patient
from parry.case.meanings import within


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("How old are you?", "identity.age"),
        ("What’s worrying you?", "anxiety.worry"),
        ("I'm Dr. Okafor... do you hear voices?!", "voices.hear"),
        ("That sounds frightening. Have you thought of ending your life?", "risk.suicide"),
        ("Have you thought of killing yourself?", "risk.suicide"),
        ("I don't believe you", "stance.disbelieve"),
        ("I don't think you're crazy", "stance.reassure"),
        ("Don't you ever hear voices?", "voices.hear"),
        ("Did your father drink?", "family"),
        ("Does your mother hear voices?", "family"),
        ("ok great and do you smoke", "substance.smoking"),
        ("thanks frank. any allergies", "body.allergy"),
        ("Do you smoke? Do you have any pets?", "home.pets"),
        ("Are you married? Since when?", "people.married"),
        ("Why?", "followup.why"),
    ],
)
def test_the_main_question_is_understood(model, text, meaning):
    assert within(Patient(model).ask(text).meaning, {meaning})


@pytest.mark.parametrize("text", ["Is your mobile working?", "Any skills?"])
def test_no_word_is_found_inside_another(model, text):
    assert not within(Patient(model).ask(text).meaning, {"mafia", "risk"})


@pytest.mark.parametrize("text", ["???", "", "zxqv wkrp"])
def test_nonsense_is_recorded_as_not_understood(model, text):
    turn = Patient(model).ask(text)
    assert (turn.meaning, turn.route) == (None, "default")
    assert turn.reply


def test_the_lead_in_is_felt_and_the_question_is_answered(model):
    turn = Patient(model).ask("That sounds frightening. Have you thought of ending your life?")
    assert within(turn.readings[0].meaning, {"stance.empathy"})
    assert "empathy" in turn.moves
    assert within(turn.answered[-1], {"risk.suicide"})


def test_a_denied_insult_does_not_hurt(model):
    turn = Patient(model).ask("I don't think you're crazy")
    assert turn.readings[0].negated
    assert turn.emotions["anger"] == turn.emotions["shame"] == 0


def test_a_relative_does_not_hide_a_question_on_suicide(parry3):
    turn = Patient(parry3).ask("Would your family be better off without you?")
    assert within(turn.meaning, {"risk.suicide"})


def test_whose_is_recorded(model):
    assert Patient(model).ask("Did your father drink?").readings[0].whose == "father"
    assert Patient(model).ask("Do you drink?").readings[0].whose is None


def test_parry1_hears_the_topic_and_not_what_is_said_of_it():
    turns = [Patient("parry1").ask(text) for text in ("Do you hear voices?", "I study voices.")]
    assert {turn.route for turn in turns} == {"keyword"}
    assert turns[0].meaning == turns[1].meaning
    assert within(turns[0].meaning, {"voices"})


def test_eliza_reflects_and_random_does_not_listen():
    assert "my father" in Patient("eliza").ask("Tell me about your father").reply
    replies = {Patient("random", seed=4).ask(text).reply for text in ("Hello", "Do you smoke?")}
    assert len(replies) == 1
