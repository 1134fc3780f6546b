"""What he adds unasked: a hint toward the next flare, or a question of his own."""

from parry.case.meanings import within
from parry.mind.flares import hint
from parry.mind.state import State

HINT_GAP, QUESTION_GAP = 2, 7  # turns since he last took the initiative
PAUSES = ("talk.ack", "talk.change_topic", "social.consent", "stance.reassure")
SHORT_REPLY = 110  # characters: he adds nothing to a longer one


def initiative(state: State, flare: str | None, reply: str) -> str:
    notes = state.notes
    if notes.lead or "?" in reply or not notes.answered:
        return ""
    if notes.response == "answer" and flare:
        notes.lead = flare
    if len(reply) > SHORT_REPLY or state.turns - state.last_initiative < HINT_GAP:
        return ""
    if notes.lead and (hinted := hint(state, notes.lead, reply)):
        state.last_initiative = state.turns
        return hinted
    if state.turns - state.last_initiative < QUESTION_GAP or notes.disclosed or notes.withheld:
        return ""
    last = notes.answered[-1]
    own = [state.case.answers[last]] if last in state.case.answers else []
    for question in [*own, *(state.voice.initiative if within(last, PAUSES) else ())]:
        if question.ask and question.ask not in state.used and state.sayable((question.ask,)):
            notes.asked, state.last_initiative = question, state.turns
            return state.use(question.ask)
    return ""
