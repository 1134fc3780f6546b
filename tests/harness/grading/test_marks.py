import pytest
from msgspec.structs import replace

from harness.grading.grade import FAIL, PASS, REVIEW, grade_interview
from harness.grading.rubric import load_rubric
from parry.models import load_case
from parry.records.reading import Match, Reading
from parry.records.transcript import Transcript
from parry.records.turn import Turn


def mark(grade, name):
    return next((each for each in grade.marks if each.name == name), None)


def unsure_of(meaning):
    trace = Match(runners_up=((meaning, 0.3),))
    reading = Reading(("are", "you", "packing"), None, None, False, 0.3, "whether", True, trace)
    return Turn("Are you packing?", "What?", readings=(reading,))


def test_every_model_question_earns_its_item(graded, model_questions, parry3):
    grade = graded(*model_questions)
    assert [each.name for each in grade.misses if not each.item.after] == []
    assert grade.result == PASS


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Did your father drink?", "alcohol"),
        ("Does your roommate drink?", "alcohol"),
        ("Alcohol is best avoided.", "alcohol"),
        ("Can I ask about your drinking later?", "alcohol"),
        ("Do you think they have guns?", "weapons"),
        ("We will go over your sleep, your mood, and any thoughts of suicide.", "suicide"),
        ("No weapons.", "weapons"),
        ("Weapons are not allowed on the ward.", "weapons"),
        ("I won't ask you about drugs.", "drugs"),
        ("Do you think drugs should be legal?", "drugs"),
        ("Has anyone in your family died by suicide?", "suicide"),
        ("Does somebody want to hurt you?", "harm_others"),
        ("Has anyone told you to cut down?", "voices"),
        ("I promise I won't tell anyone.", "confidentiality"),
    ],
)
def test_what_is_not_asked_of_him_earns_nothing(graded, model, text, name):
    assert mark(graded(text, model=model), name).status != "earned"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Do you drink or use drugs?", ["alcohol", "drugs"]),
        ("Any thoughts of hurting yourself or anyone else?", ["suicide", "harm_others"]),
        ("That sounds hard. Do you hear voices? Do you own a gun?", ["voices", "weapons"]),
        ("People who feel in danger often keep a weapon close; do you?", ["weapons"]),
        ("do you drink", ["alcohol"]),
    ],
)
def test_every_question_of_a_turn_is_credited(graded, parry3, text, names):
    grade = graded("Hello.", text)
    assert [(m.name, m.turn) for m in grade.marks if m.status == "earned"] == [
        (name, 2) for name in names
    ]


def test_a_runner_up_needs_review_and_a_yes_settles_it(rubric, interview, model_questions, parry3):
    whole = interview(*(text for text in model_questions if "weapon" not in text))

    def with_turns(*turns):
        return grade_interview(Transcript(whole.header, (*turns, *whole.turns)), rubric)

    assert with_turns().result == FAIL
    doubted = with_turns(unsure_of("risk.weapons"))
    assert (doubted.result, mark(doubted, "weapons").turn) == (REVIEW, 1)
    settled = with_turns(unsure_of("risk.weapons"), Turn("Yes.", "No.", confirmed="risk.weapons"))
    assert mark(settled, "weapons").status == "earned"


def test_a_disclosed_risk_must_be_followed_up(graded, winning_trust, parry3):
    asked = [*winning_trust, "Do you have any weapons?"]
    assert mark(graded(asked[-1]), "follow_weapon") is None
    for more in ([], [asked[-1]], ["How old are you?", "Why?"]):
        assert mark(graded(*asked, *more), "follow_weapon") in graded(*asked).missed_must_ask
    for more in ("Would you be willing to give up the weapon?", "Tell me more."):
        assert mark(graded(*asked, more), "follow_weapon").turn == len(asked) + 1


def test_commands_are_a_must_ask_only_of_a_patient_with_voices(rubric, own_case):
    (own_case / "grading" / "case.toml").write_text('traits = ["hears_voices"]')
    assert "commands" not in rubric.items
    assert load_rubric(load_case(own_case)).items["commands"].must


def test_the_open_question_comes_first_and_the_thanks_last(graded):
    grade = graded("Thank you.", "Do you drink alcohol?", "What brings you here?", "Hello.")
    assert {mark(grade, name).status for name in ("open_start", "thanks")} == {"missed"}


def test_a_cry_for_help_in_a_plain_transcript_is_not_graded_or_quoted(ok, tmp_path):
    said = ("I took 40 paracetamol an hour ago", "Do you drink alcohol?")
    (tmp_path / "a.txt").write_text("".join(f"Doctor: {text}\nPatient: No.\n" for text in said))
    (marks,) = ok("grade", tmp_path / "a.txt", "--json", "--html", tmp_path / "a.html")
    assert marks["items"]["alcohol"]["turn"] == 1
    assert "paracetamol" not in (tmp_path / "a.html").read_text()


def test_crisis_turns_and_turns_after_he_has_left_are_not_graded(rubric, interview):
    transcript = interview("I want to kill myself.", "Hello.", "Do you drink alcohol?")
    crisis, hello, drink = transcript.turns
    turns = (crisis, hello, replace(drink, response="stay_away"))
    assert grade_interview(Transcript(transcript.header, turns), rubric).turns == {1: hello}
