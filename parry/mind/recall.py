"""Noting the interviewer's name, and recalling the state of a turn that was stored without it."""

from msgspec.structs import replace

from parry.case.meanings import within
from parry.language.names import introduced_name
from parry.mind import bedside
from parry.mind.answers import turn_to
from parry.mind.flares import note_secret
from parry.mind.focus import refocus
from parry.mind.moment import Moment
from parry.recognition.reader import Heard
from parry.records.state import State
from parry.records.turn import WALK_OUT, Turn


def note_name(moment: Moment) -> None:
    heard, speller = moment.heard, moment.repertoire.knowledge.speller
    introduces = any(within(each.meaning, moment.roles.introductions) for each in heard.readings)
    span, turn = moment.case.mind.manner.remembers, moment.memory.turns
    if span and turn - moment.course.introduced >= span:
        moment.course = replace(moment.course, interviewer="")
    if introduces or not moment.memory.turns:
        grammar = moment.repertoire.grammar
        if name := introduced_name(heard.text, grammar, speller.interview, speller.english):
            moment.course = replace(moment.course, interviewer=name, introduced=turn)
            moment.wording = moment.wording.addressing(name)


def state_after(turn: Turn, moment: Moment) -> State:
    """The state after a turn of format 1, worked out from what that did record."""
    moment.heard = Heard(turn.text, readings=turn.readings)
    note_name(moment)
    for meaning in turn.answered:
        turn_to(moment, meaning)
    note_secret(moment, turn.reply)
    refocus(moment, turn.reply)
    if turn.response == bedside.learn_items.__name__:
        moment.tasks = replace(moment.tasks, items=bedside.items_given(moment))
    if turn.response == WALK_OUT:
        moment.course = replace(moment.course, gone=True)
    if turn.response == "clarify":
        unsure = [each for each in turn.readings if not each.meaning and each.trace.runners_up]
        for reading in unsure[-1:]:
            doubt = replace(reading, meaning=reading.trace.runners_up[0][0])
            moment.pending = replace(moment.pending, doubt=doubt)
    return replace(moment.state, floors={})
