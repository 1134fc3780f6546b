"""Every wording of every answer can be drawn out of him."""

import pytest

from parry import Patient
from parry.case.meanings import FOLLOW_UP, topic_of
from parry.case.parse import parse_meanings
from parry.case.schema import pointer
from parry.mind.answers import follow, tell
from parry.models import load_case

CASE = load_case()
ANSWERS = CASE.case.answers
TOPICS = sorted({topic_of(name) for name in ANSWERS})


@pytest.fixture(scope="module")
def meanings():
    return parse_meanings(CASE.folder)


def of_topic(topic):
    return {name: answer for name, answer in ANSWERS.items() if topic_of(name) == topic}


@pytest.mark.parametrize("topic", TOPICS)
def test_some_question_reaches_each_answer(parry3, meanings, topic):
    def reaches(name, text):
        patient = Patient(parry3)
        if topic == FOLLOW_UP:  # these are said when his last answer has no such follow-up
            return patient.ask(text).meaning == name
        patient.ask("Remember these words: lemon, key, river.")
        turn = patient.ask(text)
        return name in turn.answered or (turn.meaning == name and turn.response != "answer")

    missed = [
        n for n in of_topic(topic) if not any(reaches(n, text) for text in meanings[n].examples)
    ]
    assert missed == []


@pytest.mark.parametrize("topic", TOPICS)
def test_each_wording_is_said_in_its_turn_with_its_braces_filled(topic):
    for name, answer in of_topic(topic).items():
        for trust, wordings in ((0.1, answer.say), (0.99, answer.confide)):
            state = Patient("parry2")._state
            state.beliefs = {"helpful": trust}
            said = [tell(state, name, items="key", result="7") for _ in wordings]
            assert state.used == set(wordings), name
            follow_ups = [*answer.follow_ups.values(), *answer.confided.values()]
            said += [follow(state, each, again=False) for each in follow_ups for _ in each]
            assert {w for each in follow_ups for w in each if not pointer(w)} <= state.used, name
            assert not any("{" in reply or "->" in reply for reply in said), name


def test_the_case_has_at_least_the_papers_knowledge(meanings):
    examples = {}
    for name, meaning in meanings.items():
        parent = ".".join(name.split(".")[:2])
        examples[parent] = examples.get(parent, 0) + len(meaning.examples)
    tables, language = CASE.script.knowledge.compiled.tables, CASE.script.knowledge.language
    assert len(examples) > 230
    assert min(examples.values()) >= 25
    assert set(meanings) - set(ANSWERS) == {"other"}
    assert sum(map(len, language.dictionary.values())) >= 1900
    assert len(tables.simple) >= 1700
    assert len(tables.complex) >= 500
