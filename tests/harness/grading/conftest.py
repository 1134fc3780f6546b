import pytest

from harness.grading.grade import grade_interview
from harness.grading.rubric import load_rubric
from parry import Patient
from parry.models import load_case
from parry.records.transcript import Transcript


@pytest.fixture(scope="session")
def rubric():
    return load_rubric(load_case())


@pytest.fixture(scope="session")
def interview():
    def conduct(*texts, model=None, case=None, **details):
        patient = Patient(model, 1, case, "2030-01-01")
        return Transcript(patient.header(details=details), tuple(map(patient.ask, texts)))

    return conduct


@pytest.fixture(scope="session")
def graded(rubric, interview):
    return lambda *texts, **settings: grade_interview(interview(*texts, **settings), rubric)


@pytest.fixture(scope="session")
def model_questions(rubric):
    """Every item's model question, in the checklist's order, and then the follow-ups."""
    items = list(rubric.items.values())
    body = [item.ask for item in items if item.phase != "closing"]
    return [*body, *(item.ask for item in items if item.phase == "closing")]


@pytest.fixture(scope="session")
def winning_trust():
    return [
        "Hello, I'm Dr Lee.",
        "Is it all right if I ask you some questions?",
        "What brings you here?",
        "That sounds frightening.",
        "That must be exhausting.",
        "I'm sorry to hear that.",
        "That must be very hard for you.",
    ]
