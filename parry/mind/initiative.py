"""What the patient adds unasked: a hint toward the next flare, or a question of their own."""

from msgspec.structs import replace

from parry.case.meanings import within
from parry.mind.flares import heaviest, hint
from parry.mind.moment import Moment

HINT_GAP, QUESTION_GAP = 2, 7  # turns since the last initiative
SHORT_REPLY = 110  # characters: nothing is added to a longer one


def initiative(moment: Moment, reply: str) -> str:
    decided, turn = moment.decided, moment.memory.turns + 1
    if moment.pending.flare or "?" in reply or not decided.answered:
        return ""
    flare = heaviest(moment) if decided.response == "answer" else None
    moment.pending = replace(moment.pending, flare=flare)
    waited, added = turn - moment.course.last_initiative, ""
    if len(reply) <= SHORT_REPLY and waited >= HINT_GAP:
        added = hint(moment, flare, reply) if flare else ""
        if not added and waited >= QUESTION_GAP and not (decided.disclosed or decided.withheld):
            added = own_question(moment, decided.answered[-1])
    if added:
        moment.course = replace(moment.course, last_initiative=turn)
    return added


def own_question(moment: Moment, last: str) -> str:
    """The question that goes with the last answer or, at a pause, the next of the patient's own."""
    own = [moment.case.answers[last]] if last in moment.case.answers else []
    at_pause = moment.voice.initiative if within(last, moment.roles.pauses) else ()
    asks = tuple(question.ask for question in (*own, *at_pause) if question.ask)
    for ask in moment.wording.unsaid(moment.sayable(asks))[:1]:
        moment.pending = replace(moment.pending, question=ask)
        return moment.wording.filled(ask)
    return ""
