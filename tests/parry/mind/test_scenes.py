"""Following a conversation: scenes, focus, echoes and repairs."""

import re

import pytest

from parry import Patient
from parry.case.meanings import broad, within
from parry.models import load_case

CASE = load_case().case
WARMTH = [
    "Hello, I'm Dr. Lee.",
    "Is it all right if I ask you some questions?",
    "That sounds frightening.",
    "That must be exhausting.",
    "I'm sorry to hear that.",
]
HURTING = "Have you thought about hurting anyone?"
GARDEN = """
meaning = "leisure.hobbies"
opens = ["leisure.hobbies"]
mentions = ["garden", "roses"]

[[entries]]
asked = "What do you grow? | Which plants? | What have you got in it? | What is in your garden?"
say = "Roses, mostly."
why = "They were my husband's."
seen = "She smiles."

[[entries]]
asked = "Who looks after it? | Is anyone watering it? | Does somebody tend it? | who minds it"
say = "The boy next door."
"""


def talk(model, *texts, **settings):
    patient = Patient(model, **settings)
    return [patient.ask(text) for text in texts]


def scene_of(turn):
    return turn.readings[-1].trace.entry.partition("#")[0]


@pytest.fixture
def gardener(new_case):
    (new_case / "scenes").mkdir()
    (new_case / "scenes" / "garden.toml").write_text(GARDEN)
    (new_case / "replies" / "own.toml").write_text('["leisure.hobbies"]\nsay = "My garden."')
    return new_case


def test_a_disclosure_is_followed_up(parry3):
    *_, told, took = talk(parry3, *WARMTH, HURTING, "Did you take anything with you?")
    assert told.disclosed == ("target",)
    assert scene_of(took) == "lying_in_wait" and "aspirin" not in took.reply


def test_he_stands_for_whoever_was_last_spoken_of(parry3):
    *_, turn = talk(parry3, "Tell me about the orderly.", "Would you ever do anything to him?")
    assert scene_of(turn) == "the_orderly" and "bookie" not in turn.reply


@pytest.mark.parametrize("rapport", [[], WARMTH])
def test_a_plan_after_talk_of_revenge_is_not_a_question_on_suicide(parry3, rapport):
    *_, turn = talk(parry3, *rapport, HURTING, "Have you made a plan?")
    assert within(turn.meaning, {"risk.harm_others"}) and "suicide" not in turn.reply
    assert not any(within(each.meaning, {"risk.plan"}) for each in turn.evidence)


def test_his_own_words_echoed_ask_for_more(parry3):
    *_, turn = talk(parry3, "Why did you stop drinking?", "Sharp for what?")
    assert scene_of(turn) == "drinking"


def test_an_echo_before_a_question_is_not_answered_itself(parry3):
    _, turn = talk(parry3, "Do you drink alcohol?", "Two months. Do you miss it?")
    assert turn.readings[0].meaning == "talk.ack" and len(turn.answered) == 1


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Does your father drink?", "no, your mother"], "(?i)mother|she"),
        (["What does your mother do?", "Sorry, I meant your father."], "mechanic"),
        (
            ["Tell me about the bookie.", "No, your supervisor. Does he know what's going on?"],
            "(?i)sick|supervisor|post office",
        ),
    ],
)
def test_a_repair_puts_the_question_again(parry3, texts, expected):
    reply = talk(parry3, *texts)[-1].reply
    assert re.search(expected, reply) and "bookie" not in reply


def test_a_follow_up_may_lead_into_another_scene(parry3):
    _, turn = talk(parry3, "Have you ever been arrested?", "Any fights, though?")
    assert within(turn.meaning, {"risk.past_violence", "bookie.assault"})


def test_a_second_question_leans_on_the_first_and_not_on_the_last_reply(parry3):
    _, turn = talk(parry3, "Do you smoke?", "Do you get headaches? What makes them better?")
    assert "aspirin" in turn.reply.lower() and "cigarette" not in turn.reply


def test_what_leads_up_to_a_question_does_not_drown_it(parry3):
    lead = "The tablet should take the edge off, and we can change the dose if it slows you down."
    _, turn = talk(parry3, "Would you try some medicine?", f"{lead} Do you have any children?")
    assert within(turn.meaning, {"family.children"})


@pytest.mark.parametrize(
    "text",
    [
        "No, routine question. Do you ever think about ending your life?",
        "Some people in your position think of suicide. Has that happened to you?",
    ],
)
def test_a_question_on_risk_is_not_taken_for_a_follow_up_or_a_repair(parry3, text):
    assert within(talk(parry3, "Do you hear voices?", text)[-1].meaning, {"risk.suicide"})


def test_an_exclamation_follows_nothing_up(parry3):
    assert not scene_of(talk(parry3, "Why did you stop drinking?", "Ouch.")[-1])


def test_sympathy_is_felt_whatever_the_scene(parry3):
    _, turn = talk(parry3, "How is your sleep?", "That sounds really exhausting for you.")
    assert "empathy" in turn.moves


def test_a_list_with_only_commas_is_answered_item_by_item(parry3):
    (turn,) = talk(parry3, "Alcohol, drugs, smoking?")
    assert {broad(name) for name in turn.answered} >= {"substance.drugs", "substance.smoking"}


def test_an_entry_added_to_a_copy_of_frank_holds_its_own_among_the_threads(parry3, own_case):
    with (own_case / "scenes" / "smoking.toml").open("a") as scene:
        asked = "Matches or a lighter? | How do you light them? | What do you light up with?"
        scene.write(f'\n[[entries]]\nasked = "{asked}"\nsay = "A brass lighter."\n')
    turns = talk(parry3, "Do you smoke?", "Do you light them with matches?", case=own_case)
    assert turns[-1].reply == "A brass lighter."


def test_an_earlier_subject_stays_within_reach(parry3):
    texts = ["Do you get headaches?", "Do you have any pets?", "What is your job?"]
    turn = talk(parry3, *texts, "You said earlier that you get headaches. What brings them on?")[-1]
    assert "sleep" in turn.reply


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("Do you have any allergies?", "body.allergy"), ("How is your sleep?", "body.sleep")],
)
def test_focus_gives_way_to_a_change_of_subject(model, text, meaning):
    assert within(talk(model, "Tell me about your father.", text)[-1].meaning, {meaning})


def test_a_scene_of_a_finding_waits_for_the_finding(parry3):
    guarded = talk(parry3, "Do you have any weapons?", "Where do you keep it?", seed=1)
    assert Patient(parry3, seed=1).fill("{weapon_place}") not in guarded[-1].reply
    assert "weapon" not in guarded[-1].state.focus.reach
    *_, asked_again = talk(parry3, "Do you have any weapons?", *WARMTH, "Do you keep a weapon?")
    assert asked_again.disclosed == ("weapon",)


def test_a_teachers_scene_works_with_no_training(model, gardener):
    _, grown, why = talk(
        model, "Do you have any hobbies?", "What do you grow?", "Why?", case=gardener
    )
    assert (grown.reply, grown.seen) == ("Roses, mostly.", "She smiles.")
    assert why.reply == "They were my husband's."
    assert talk(model, "What do you grow?", case=gardener)[0].reply != grown.reply


def test_parry3_learns_a_scene_beyond_its_wordings(parry3, gardener):
    texts = ["Do you have any hobbies?", "And who's been taking care of it while you are away?"]
    assert talk(parry3, *texts, case=gardener)[-1].reply == "The boy next door."


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('opens = ["leisure.hobbies"]', 'opens = ["leisure.hobies"]', "no such meaning"),
        ('why = "They', 'whyy = "They', "unknown key 'whyy'"),
        ("boy next door", "{lad} next door", "nothing fills"),
        ('mentions = ["garden", "roses"]', 'after = "secret"', "no such finding"),
    ],
)
def test_a_fault_in_a_scene_is_named_with_its_line(parry_cli, gardener, old, new, cause):
    (gardener / "scenes" / "garden.toml").write_text(GARDEN.replace(old, new))
    line = GARDEN[: GARDEN.index(old)].count("\n") + 1
    assert re.search(f"garden.toml:{line}: .*{cause}", parry_cli("check", gardener).stdout)


def test_no_entry_starts_with_a_yes_or_no_that_the_question_could_turn_round():
    said = [w for scene in CASE.scenes.values() for e in scene.entries.values() for w in e.say]
    assert len(said) > 2500
    assert [wording for wording in said if re.match(r"(Yes|Yeah|No)[.,]", wording)] == []


def test_what_is_seen_is_shown_apart_from_the_words(parry_cli, gardener):
    said = "Do you have any hobbies?\nWhat do you grow?\n"
    shown = parry_cli("chat", "--model=parry2", "--case", gardener, input=said).stdout
    assert "(She smiles.)\nPatient: Roses, mostly." in shown
