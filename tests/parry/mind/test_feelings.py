"""Affect, beliefs, flares, and what trust unlocks."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parry import Patient
from parry.case.mind import Move, Temperament
from parry.mind.affect import Affect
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


MIND = load_case().case.mind


def affect():
    return Affect.at_start(MIND, Temperament(sensitivity=1, start={"mistrust": 0}))


def test_a_provocation_moves_a_feeling_its_share_of_the_way_to_twenty():
    feelings = affect().moved(Move(stirs={"anger": 0.3})).rounded()
    assert feelings.levels == {"fear": 0, "anger": 6, "mistrust": 1.8, "shame": 0}
    levels = feelings.faded(on_flare=False).levels
    assert (levels["anger"], levels["mistrust"]) == (5, 1.75)


def test_shame_enlarges_anger_and_mistrust_never_quite_leaves():
    feelings = affect().moved(Move(stirs={"shame": 0.5})).moved(Move(stirs={"anger": 0.3}))
    assert feelings.levels["anger"] > 6
    for _ in range(1000):
        feelings = feelings.faded(on_flare=False)
    assert feelings.levels["anger"] == 0 < feelings.levels["mistrust"]


@given(st.lists(st.dictionaries(st.sampled_from(list(MIND.feelings)), st.floats(-1, 1))))
def test_feelings_stay_between_0_and_20(provocations):
    feelings = affect()
    for stirs in provocations:
        feelings = feelings.moved(Move(stirs=stirs))
        assert all(-1e-9 <= level <= 20 + 1e-9 for level in feelings.levels.values())


def test_beliefs_follow_bayes_rule():
    beliefs = affect().believed({"helpful": 0.3, "hostile": 0.1, "mafia": 0.1})
    assert beliefs["helpful"] == pytest.approx(0.45 * 0.3 / (0.45 * 0.3 + 0.55 * 0.1))


def test_he_starts_wary_and_stays_so_through_ordinary_questions(model):
    patient = Patient(model)
    topics = ["name", "age", "job", "address", "mood", "sleep", "appetite", "diet"]
    turns = [patient.ask(f"Tell me your {topic}.") for topic in topics * 2]
    assert min(turn.emotions["mistrust"] for turn in turns) > 9


@pytest.mark.parametrize("opening", [[], WARMTH])
@pytest.mark.parametrize("seed", range(3))
def test_he_hints_before_he_names_the_mafia(model, opening, seed):
    patient = Patient(model, seed)
    texts = [*opening, "Is it the Mafia?", "Who is after you?", *["Go on."] * 7]
    replies = [patient.ask(text).reply for text in texts][len(opening) :]
    named = [at for at, reply in enumerate(replies) if re.search("Mafia|mob", reply)]
    assert named[0] == 1 if opening else named[0] >= 3
    assert not re.search(r"\b(Yes|Yeah)\.", replies[0])


def test_mistrust_alone_can_keep_his_secret_and_his_findings(own_case):
    mind = own_case / "mind.toml"
    mind.write_text(mind.read_text().replace("start = 12, rest = 2", "start = 15"))
    patient = Patient("parry2", case=own_case)
    turns = [patient.ask(text) for text in [*WARMTH, *["Who is after you?"] * 6, WEAPONS]]
    assert turns[-1].beliefs["helpful"] > 0.8 and turns[-1].withheld == ("weapon",)
    assert not any("Mafia" in turn.reply for turn in turns)
    assert "who else gets to hear" in " ".join(turn.reply for turn in turns)


def test_a_case_declares_feelings_of_its_own(new_case):
    (new_case / "mind.toml").write_text(
        """
        beliefs = { helpful = 1 }
        feelings.grief = { start = 8, rest = 0 }
        temperaments.mild = { sensitivity = 1 }
        moves.loss = { meanings = ["family"], stirs = { grief = 0.5 } }
        moves.comfort = { meanings = ["stance.empathy"], stirs = { grief = -0.5 } }
        reactions.weeps = { does = "refuse", when = { above = { grief = 12 } }, say = ["I can't."] }
        """
    )
    patient = Patient("parry2", case=new_case)
    texts = ["Is your father alive?", "That sounds frightening.", "How old are you?"]
    weeping, _, calmer = map(patient.ask, texts)
    assert (weeping.reply, weeping.emotions) == ("I can't.", {"grief": 14})
    assert "71" in calmer.reply and calmer.emotions == {"grief": 7}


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
