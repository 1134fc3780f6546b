"""He answers the question that was asked."""

import re

import pytest

from parry import Patient


def talk(model, *turns, **settings):
    patient = Patient(model, today="2031-05-06", **settings)
    return [patient.ask(text) for text in turns]


def last_reply(model, *turns):
    return talk(model, *turns)[-1].reply


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["Is your father alive?"], r"^(Yes|Yeah)\."),
        (["Is your father alive?", "What did he do for a living?"], "mechanic|fixed trucks"),
        (["What does your father do?", "And your mother?"], "cafeteria"),
        (["Tell me about your mother.", "Does she know?"], "know|told"),
        (["Do you smoke?", "Since when?"], "eighteen|18"),
        (["Do you sleep well?"], r"^No\."),
        (["Do you have trouble sleeping?"], r"^(Yes|Yeah)\."),
        (["Any back pain?"], "(?i)back pain"),
        (["Have you ever used heroin?"], "(?i)heroin"),
        (["You're a teacher?"], "(No|never|not).*(clerk|mail)"),
        (["You're a plumber, aren't you?"], "(No|never|not).*(clerk|mail)"),
        (["How old are your children?"], "(?i)(no|any|n't have) (kids|children)"),
        (["How old are you and where do you live?"], "(?i)(28|twenty-eight).*Baltimore"),
        (["Do you smoke or drink?"], "(?i)(pack|smoke).*(beer|drink)"),
        (["I'm Dr. Okafor.", "Do you smoke?", "Do you remember my name?"], r"Dr\. Okafor"),
        (["hi my name is sam"], "Sam"),
        (["What is the date today?"], "May 6"),
        (["What is your date of birth?"], "2003"),
        (
            [
                "Remember these three words: lemon, key and river.",
                "Do you smoke?",
                "What were the three words?",
            ],
            "(?i)lemon, key, river",
        ),
        (["Count back from 100 in sevens."], "93, 86, 79, 72, 65"),
        (["Count back from 100 in sevens.", "Keep going."], "58, 51"),
        (["What is twenty-one plus 13?"], "34"),
        (["Spell the word table backwards."], "E, L, B, A, T"),
        (["Say these numbers backwards: 4 9 2"], "2, 9, 4"),
        (["Say the months of the year backwards."], "December, November"),
        (["How are an apple and an orange alike?"], "(?i)fruit"),
        (
            ["So to sum up, you are married, and you work at the post office."],
            "(?i)single|never.*married",
        ),
    ],
)
def test_the_reply_fits(parry3, turns, expected):
    assert re.search(expected, last_reply(parry3, *turns))


@pytest.mark.parametrize("follow_up", ["Why?", "Who?", "Go on.", "When was that?"])
def test_a_follow_up_is_resolved_against_his_last_reply(model, follow_up):
    after_fight = talk(model, "What happened with the bookie?", follow_up)[-1]
    after_school = talk(model, "Do you have a girlfriend?", follow_up)[-1]
    assert after_fight.meaning.startswith(("followup.", "bookie."))
    assert after_school.meaning.startswith(("followup.", "people."))
    assert after_fight.reply != after_school.reply


def test_he_does_not_repeat_himself_and_says_that_he_has_answered(model):
    turns = talk(model, *["What is your job?"] * 25)
    assert len({turn.reply for turn in turns}) == 25
    reminders = Patient(model).case.voice.told_already
    assert not any(reminder in turns[0].reply for reminder in reminders)
    assert any(reminder in turns[1].reply for reminder in reminders)


def test_he_says_it_again_when_asked(model):
    first, again = talk(model, "Where do you work?", "Could you repeat that?")
    assert again.reply.endswith(first.reply)


@pytest.mark.parametrize(("answer", "key"), [("Yes.", "if_yes"), ("No.", "if_no")])
def test_yes_and_no_land_on_his_own_question(model, answer, key):
    patient = Patient(model)
    question = patient.case.voice.initiative[0]
    assert any(question.ask in patient.ask("Okay.").reply for _ in range(10))
    assert patient.ask(answer).reply in getattr(question, key)


def test_a_sum_that_has_no_answer_is_not_attempted(parry3):
    assert last_reply(parry3, "What is 5 divided by 0?") in Patient().case.voice.no_task
