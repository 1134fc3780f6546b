import pytest

from parry import Patient

REMARKS = [
    "Thanks, that's all I need on that.",
    "I hope things get better for you.",
    "I'll be right back.",
    "Good luck with that.",
    "That's all my questions about your family.",
    "I'm glad we had this talk.",
    "You never got to say goodbye.",
    "Before we call it a day, is there anything else?",
    "We're not done.",
    "It must be hard to take care of yourself.",
    "I'll step out and discuss this with the team.",
]
GOODBYES = [
    "Goodbye.",
    "ok thanks bye",
    "Thank you for your time, goodbye.",
    "That's all for today.",
    "That concludes the interview.",
    "Take care, Frank. Bye now.",
    "Good night.",
]


@pytest.mark.parametrize("text", REMARKS)
def test_a_remark_never_ends_an_interview(model, text):
    assert not Patient(model).ask(text).ended


@pytest.mark.parametrize("text", GOODBYES)
def test_a_real_goodbye_does(model, text):
    assert Patient(model).ask(text).ended


def test_at_a_station_the_student_must_end_it(parry_cli):
    said = "Goodbye.\nHow old are you?\n"
    assert parry_cli("chat", "--model=parry2", input=said).stdout.count("Patient:") == 1
    shown = parry_cli("chat", "--model=parry2", "--station=risk", input=said).stdout
    assert "/quit ends the station" in shown and shown.count("Patient:") == 2
