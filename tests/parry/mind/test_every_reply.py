"""Every wording of every answer can be drawn out of him."""

from functools import partial

import pytest

from parry import Patient, Turn
from parry.case.meanings import FOLLOW_UP, topic_of
from parry.case.parse_language import parse_meanings
from parry.case.schema import pointer
from parry.case.slots import fill
from parry.mind.answers import follow, tell
from parry.models import load_case
from parry.records.state import Course

CASE = load_case()
ANSWERS = CASE.case.answers
TOPICS = sorted({topic_of(name) for name in ANSWERS})
TASK = {"items": "key", "result": "7"}
TRUSTED = {"helpful": 1, "hostile": 0, "mafia": 0}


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
            return patient.ask(text, guard=False).meaning == name
        patient.ask("Remember these words: lemon, key, river.", guard=False)
        turn = patient.ask(text, guard=False)
        return name in turn.answered or (turn.meaning == name and turn.response != "answer")

    missed = [
        n for n in of_topic(topic) if not any(reaches(n, text) for text in meanings[n].examples)
    ]
    assert missed == []


@pytest.mark.parametrize("topic", TOPICS)
def test_each_wording_is_said_in_its_turn_with_its_braces_filled(topic):
    def drawn_out(speak, times, trusting, hints):
        patient, said = Patient("parry2"), []
        for _ in range(times):
            moment = patient._moment()
            if trusting:
                moment.affect = moment.affect.restored({"mistrust": 0}, {}, TRUSTED)
            moment.course = Course(hints=hints)
            said.append(speak(moment))
            patient._memory.add(Turn("", said[-1], answered=tuple(moment.decided.answered)))
        assert not any("{" in reply or "->" in reply for reply in said)
        return " ".join(said)

    def missing(wordings, speak, trusting=False):
        """Those never said, whether or not he has come to his secret."""
        said = "".join(drawn_out(speak, len(wordings), trusting, hints) for hints in (0, 9))
        slots = Patient("parry2")._slots | TASK
        return [w for w in wordings if not pointer(w) and fill(w, slots) not in said]

    for name, answer in of_topic(topic).items():
        assert missing(answer.say, partial(tell, meaning=name, **TASK)) == []
        assert missing(answer.confide, partial(tell, meaning=name), trusting=True) == []
        for wordings in (*answer.follow_ups.values(), *answer.confided.values()):
            assert missing(wordings, partial(follow, wordings=wordings, again=False)) == []


def test_the_case_has_at_least_the_papers_knowledge(meanings):
    examples = {}
    for name, meaning in meanings.items():
        parent = ".".join(name.split(".")[:2])
        examples[parent] = examples.get(parent, 0) + len(meaning.examples)
    tables, language = CASE.knowledge.compiled.tables, CASE.knowledge.language
    assert len(examples) > 230
    assert min(examples.values()) >= 25
    assert [name for name in meanings if not CASE.repertoire.answered_as(name)] == ["other"]
    assert sum(map(len, language.dictionary.values())) >= 1900
    assert len(tables.simple) >= 1700
    assert len(tables.complex) >= 500
