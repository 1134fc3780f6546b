"""Affect, beliefs, flares, and what trust unlocks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parry import Patient
from parry.case.schema import EMOTIONS, Temperament
from parry.mind.affect import Affect
from parry.mind.beliefs import update
from parry.models import load_case

INSULTS = ["You're an idiot.", "You are stupid.", "You're a loser.", "Shut up, you moron."]
WARMTH = [
    "Hello, I'm Dr. Lee.",
    "Is it all right if I ask you some questions?",
    "That sounds frightening.",
    "That must be exhausting.",
    "I'm sorry to hear that.",
]
WEAPONS = "Do you have any weapons?"


def affect():
    return Affect(load_case().case.mind, Temperament(sensitivity=1))


def test_a_provocation_moves_an_emotion_its_share_of_the_way_to_twenty():
    feelings = affect()
    feelings.stir({"anger": 0.3})
    assert feelings.levels == {"fear": 0, "anger": 6, "mistrust": 3, "shame": 0}
    feelings.settle(on_flare=False)
    assert (feelings.levels["anger"], feelings.levels["mistrust"]) == (5, 2.95)


def test_shame_enlarges_anger_and_mistrust_never_quite_leaves():
    feelings = affect()
    feelings.stir({"shame": 0.5})
    feelings.stir({"anger": 0.3})
    assert feelings.levels["anger"] > 6
    for _ in range(1000):
        feelings.settle(on_flare=False)
    assert feelings.levels["anger"] == 0 < feelings.levels["mistrust"]


@given(st.lists(st.dictionaries(st.sampled_from(EMOTIONS), st.floats(-1, 1))))
def test_emotions_stay_between_0_and_20(provocations):
    feelings = affect()
    for stirs in provocations:
        feelings.stir(stirs)
        assert all(-1e-9 <= level <= 20 + 1e-9 for level in feelings.levels.values())


def test_beliefs_follow_bayes_rule():
    even = {"helpful": 0.5, "hostile": 0.5}
    assert update(even, even, {"helpful": 0.3, "hostile": 0.1})["helpful"] == pytest.approx(0.75)


def turns_to_walk_out(temperament):
    patient = Patient("parry2", temperament=temperament)
    return next((n for n, text in enumerate(INSULTS * 5, 1) if patient.ask(text).ended), 99)


def test_a_stronger_temperament_walks_out_sooner():
    assert turns_to_walk_out("strong") < turns_to_walk_out("mild") < turns_to_walk_out("weak")


def test_once_he_has_walked_out_he_stays_out(model):
    patient = Patient(model)
    turns = [patient.ask(text) for text in [*INSULTS * 2, "How old are you?"]]
    assert turns[-1].ended
    assert turns[-1].answered == ()


def test_when_overwrought_he_lashes_out_at_a_neutral_question(model):
    patient = Patient(model)
    assert not any(patient.ask(text).ended for text in INSULTS[:2])
    patient.ask("I don't believe you.")
    assert patient.ask("How old are you?").response == "lash_out"


def test_hints_lead_from_horses_to_the_mafia(model):
    patient = Patient(model)
    said = " ".join(patient.ask(text).reply for text in ["Do you like horses?", *["Go on."] * 12])
    places = [said.index(word) for word in ("bookie", "rackets", "Mafia", "sedan")]
    assert places == sorted(places)


def test_the_weak_temperament_never_reaches_the_mafia(model):
    patient = Patient(model, temperament="weak")
    texts = [
        "Do you like horses?",
        *["Go on."] * 12,
        "Who is after you?",
        "Is it the Mafia?",
        "Why?",
    ]
    assert not any("Mafia" in patient.ask(text).reply for text in texts)


def test_only_trust_unlocks_a_finding(model):
    assert Patient(model).ask(WEAPONS).withheld == ("weapon",)
    patient = Patient(model)
    turn = [patient.ask(text) for text in [*WARMTH, WEAPONS]][-1]
    assert turn.disclosed == ("weapon",)
    assert patient.fill("{weapon}").lower() in turn.reply.lower()


@pytest.mark.parametrize("fault", ["Yes, the Mafia really is after you.", "That's just paranoia."])
def test_colluding_and_confronting_close_him_down(parry3, fault):
    patient = Patient(parry3)
    assert [patient.ask(text) for text in [*WARMTH, fault, WEAPONS]][-1].disclosed == ()


def test_repeating_one_kind_remark_wins_no_trust(model):
    patient = Patient(model)
    trust = {patient.ask("That sounds frightening.").beliefs["helpful"] for _ in range(10)}
    assert len(trust) == 1


def test_a_run_of_closed_questions_is_an_interrogation(model):
    patient = Patient(model)
    topics = ["smoke", "drink", "work", "drive", "gamble", "hear voices", "have pets"]
    turns = [patient.ask(f"Do you {topic}?") for topic in topics]
    assert "interrogate" in turns[-1].moves
    assert turns[-1].beliefs["helpful"] < turns[0].beliefs["helpful"]


def test_the_seed_chooses_among_the_variants_of_a_finding():
    assert len({Patient("parry2", seed=seed).fill("{weapon}") for seed in range(20)}) == 3
