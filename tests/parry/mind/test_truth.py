"""He never says what is not so: yes and no, summaries, and the bedside sums."""

import re

import pytest

from parry import Patient, Turn
from parry.errors import ParryError
from parry.mind.summaries import verdict_on_summary
from parry.mind.verdicts import assertions_in, judge

VERDICT = re.compile(r"(^|[.?,] )(yes|yeah|no)[.,]", re.I)
VOICE = Patient("parry2").case.voice


def reply(model, text, **settings):
    return Patient(model, **settings).ask(text).reply


def agrees(said):
    return any(words in said for words in (*VOICE.summary_right, *VOICE.summary_rest))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Are you under thirty?", r"^(Yes|Yeah)\..*twenty-eight"),
        ("Are you over thirty?", r"^No\."),
        ("Do you smoke more than ten a day?", r"^(Yes|Yeah)\..*pack"),
        ("Have you been off work six weeks?", r"^No\..*three weeks"),
        ("Did the bookie break your nose?", r"No\. I hit"),
    ],
)
def test_numbers_and_who_did_what_get_a_true_verdict(parry3, question, expected):
    assert re.search(expected, reply(parry3, question))


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("Are you allergic to latex, nuts or penicillin?", "(?i)penicillin"),
        ("Any odd smells or tastes, or a feeling your food has been tampered with?", "food"),
        ("Have you had a cough or felt like people are watching you?", "watch|follow|tail"),
        ("Are you married or single?", "single|married"),
        ("Don't you smoke?", "pack"),
        ("Did you sleep well before all this?", "sleep|slept|night"),
    ],
)
def test_a_list_a_negative_or_another_time_gets_the_fact_alone(parry3, question, fact):
    said = reply(parry3, question)
    assert re.search(fact, said)
    assert not VERDICT.search(said)


@pytest.mark.parametrize(
    ("summary", "fact"),
    [
        (
            "So to sum up, you won a bet, had a fight, and since then you've been hearing voices"
            " and drinking more.",
            "don't hear voices.*haven't had a drink",
        ),
        ("You're 38. You live alone. Is that right?", "twenty-eight"),
        ("To recap, you were beaten up by the bookie and you can't sleep.", "I hit the bookie"),
        (
            "Your mother has high blood pressure and your father has diabetes.",
            "mother has type 2 diab",
        ),
        ("To sum up, you live alone in Chicago and work at the post office.", "Baltimore"),
    ],
)
def test_a_false_summary_is_put_right(model, summary, fact):
    said = reply(model, summary)
    assert re.search(fact, said)
    assert not agrees(said)


@pytest.mark.parametrize(
    "summary",
    [
        "To summarise, you're 28, you live alone and you work at the post office. Is that right?",
        "Just to recap: you don't drink, take drugs or hear voices.",
        "To sum up, a bookie cheated you out of $3,000 and you broke his nose.",
    ],
)
def test_a_true_summary_is_confirmed(model, summary):
    assert reply(model, summary) in VOICE.summary_right


def test_he_does_not_agree_to_what_he_has_not_followed(model):
    assert not agrees(reply(model, "To sum up, you live alone and you breed llamas."))


def test_sympathy_for_what_is_not_so_is_put_right(parry3):
    assert "both alive" in reply(parry3, "It must be so hard since your mother died.")


def test_a_secret_is_neither_named_nor_confirmed_while_it_is_kept(model):
    said = reply(model, "To sum up, you live alone and the Mafia is following you.")
    assert said.startswith(VOICE.summary_kept)
    assert "Mafia" not in said


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("weapon", ["a kitchen knife", "a baseball bat", "a tire iron"])
def test_a_finding_is_kept_until_told_and_then_follows_the_seed(seed, weapon):
    patient = Patient("parry2", seed=seed)

    def checked():
        moment = patient._moment()
        return verdict_on_summary(
            moment, judge(moment, assertions_in(moment, f"You keep {weapon}."))
        )

    assert checked() in VOICE.summary_kept
    patient._memory.add(Turn("", "", disclosed=("weapon",)))
    drawn = patient.fill("{weapon}").lower()
    assert agrees(checked()) == (weapon == drawn)
    assert agrees(checked()) or drawn in checked()


def test_a_case_without_claims_never_agrees(own_case):
    (own_case / "claims.toml").unlink()
    said = reply("parry2", "So to summarize, you live alone and you smoke.", case=own_case)
    assert not agrees(said)
    assert not VERDICT.search(said)


@pytest.mark.parametrize(
    "fault", ['about = "body.slep"', 'finding = "nil"', 'numbers = "many"', 'not_so = "{weapon}"']
)
def test_a_fault_in_a_claim_is_placed(own_case, fault):
    (own_case / "claims.toml").write_text(f'[claims.x]\nso = "sleep"\nsay = "I do."\n{fault}\n')
    with pytest.raises(ParryError, match=r"claims\.toml(:|, line )4"):
        Patient("parry2", case=own_case)


def test_a_denial_does_not_turn_a_confrontation_into_comfort(model):
    patient = Patient(model)
    trust = patient.beliefs["helpful"]
    turn = patient.ask("You're crazy, nobody is following you.")
    assert "confront" in turn.moves or "disbelieve" in turn.moves
    assert turn.beliefs["helpful"] < trust
    assert "thank" not in turn.reply.lower()


@pytest.mark.parametrize("text", ["Ouch.", "Oh dear.", "Gosh.", "Yikes!", "Oof"])
def test_an_interjection_earns_no_trust(model, text):
    patient = Patient(model)
    trust = patient.beliefs["helpful"]
    assert patient.ask(text).beliefs["helpful"] <= trust


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        (
            "Remember these 3 words: lemon, key, river. I'll ask in 10 minutes",
            "(?i)lemon, key, river",
        ),
        ("3.5 times 2", r"\b7\b"),
    ],
)
def test_other_figures_do_not_upset_a_task(parry3, task, expected):
    assert re.search(expected, reply(parry3, task))


@pytest.mark.parametrize(
    "text",
    [
        "So you've smoked since you were eighteen, and you live alone. Is that right?",
        "So the fight was six months ago, and the fear came a month after. Is that right?",
    ],
)
def test_a_number_read_with_the_wrong_part_refutes_nothing(model, text):
    patient = Patient(model)
    reply = patient.ask(text).reply
    assert not reply.startswith(patient.case.voice.summary_wrong)
    assert "twenty-eight" not in reply


def test_a_statement_before_a_question_is_no_summary(model):
    turn = Patient(model).ask("You mentioned headaches. Has a doctor ever been asked about them?")
    assert turn.response != "check_summary"


@pytest.mark.parametrize(
    ("fact", "is_so"),
    [
        ("your father drinks heavily", False),
        ("your father drank heavily", True),
        ("your father is a mechanic", False),
        ("your father was a mechanic", True),
    ],
)
def test_what_is_over_is_not_agreed_to_in_the_present(model, fact, is_so):
    patient = Patient(model)
    reply = patient.ask(f"So you live alone, and {fact}. Is that right?").reply
    assert reply.startswith(patient.case.voice.summary_right) == is_so


@pytest.mark.parametrize(
    "summary",
    [
        "Ok so 28, single, no pets. Yeah?",
        "no voices no visions no gun",
        "Allow me to go back through my notes: you rent, and you smoke. Is that a fair account?",
        "As for work, you sort mail, and you have done so for six years.",
        "So penicillin gives you a rash, yeah?",
        "It was a neighbor who called the police, and you were not handcuffed. Right?",
        "Marijuana, twice, at school, and no other drugs. Correct?",
        "You've been tense for five months and low for the last two. Right?",
        "Three or four hours of sleep, down from seven or eight. Right?",
        "You own no antique gun, and your mother is diabetic. Right?",
        "Your father shouted but didn't beat you, and the fight was six months ago. Right?",
    ],
)
def test_notes_framings_and_parts_that_lean_on_others_are_followed(model, summary):
    assert reply(model, summary) in VOICE.summary_right


@pytest.mark.parametrize(
    ("summary", "fact"),
    [
        ("Ok so 28, divorced, no pets. Yeah?", "never been married"),
        ("The police brought you in, and it was you who called them. Right?", "neighbor"),
        ("You sort mail, and you warned your supervisor about lateness. Right?", "warned me"),
        ("You get headaches, and they started six months ago. Right?", "four months"),
        ("So you gave up the beer and the cigarettes. Right?", "pack a day"),
        ("There was a fight, at the racetrack. Right?", "parking lot"),
        ("You live alone and you never see your sister. Right?", "only child"),
        ("You smoke, and you have no appetite problems. Right?", "appetite's been poor"),
        ("You smoke, and you still go to the track on Saturdays. Right?", "went to the track"),
        ("You smoke, and you dream about sharks. Right?", "chased"),
        ("To sum up, I don't think you smoke.", "pack a day"),
    ],
)
def test_the_false_part_alone_is_put_right(model, summary, fact):
    said = reply(model, summary)
    assert fact in said
    assert not agrees(said)
    assert said.count(". ") <= 3


@pytest.mark.parametrize(
    "text",
    [
        "And thoughts of it, without acting on them?",
        "Why don't you like it?",
        "They brought it, but did you swallow it?",
        "Is it all right if I take your blood pressure now?",
        "Ever been fired or written up?",
        "You sleep badly.",
    ],
)
def test_a_follow_up_or_a_true_reflection_is_no_summary(model, text):
    patient = Patient(model)
    patient.ask("How do you sleep?")
    assert patient.ask(text).response != "check_summary"


@pytest.mark.parametrize(
    "text",
    [
        "Thank you for your time. I'll see you tomorrow morning, and I hope you sleep. Goodbye.",
        "I'll have to tell your doctor about this, so that everyone stays safe.",
        "That's terrifying. Do you feel safe here with us?",
        "Do you have any weapons? Guns, knives?",
        "Have you had any suicidal thoughts? Sorry, I have to ask.",
        "Has all this put you off your food?",
    ],
)
def test_the_interviewers_own_business_is_no_summary(parry3, text):
    patient = Patient(parry3)
    patient.ask("How do you sleep?")
    assert patient.ask(text).response != "check_summary"


def test_the_facts_lend_their_words_to_a_claim(own_case):
    summary = "To sum up, you smoke cheroots."
    assert not agrees(reply("parry2", summary))
    with (own_case / "facts.toml").open("a") as facts:
        facts.write('\nextra = "He smokes cheroots."\n')
    assert agrees(reply("parry2", summary, case=own_case))


def test_a_plain_saying_settles_what_the_wordings_cannot(new_case):
    claim = '[claims.sleep]\nso = "sleep bad"\nsay = "I sleep badly."\n'
    true, false = "To sum up, you pace the landing.", "To sum up, you snore peacefully."
    (new_case / "claims.toml").write_text(claim)
    assert not agrees_in(new_case, true)
    sayings = 'truly = "you pace the landing"\nfalsely = "you snore peacefully"\n'
    (new_case / "claims.toml").write_text(claim + sayings)
    assert agrees_in(new_case, true)
    assert not agrees_in(new_case, "To sum up, you never pace the landing.")
    assert not agrees_in(new_case, "To sum up, your son paces the landing.")
    assert "I sleep badly." in reply("parry2", false, case=new_case)


def agrees_in(case, summary):
    patient = Patient("parry2", case=case)
    return patient.ask(summary).reply in patient.case.voice.summary_right


def test_a_comparison_is_about_the_one_who_comes_first(model):
    assert agrees(reply(model, "To sum up, you're closer to your mother than your father."))
    assert not agrees(reply(model, "To sum up, you're closer to your father than your mother."))


def test_a_follow_up_in_fragments_is_answered_and_not_agreed_to(parry3):
    patient = Patient(parry3)
    patient.ask("Have you ever smoked marijuana?")
    assert patient.ask("Nothing harder? Something to keep you up, say?").response != "check_summary"
