"""The response functions. Each meaning points to one, which decides what he does."""

from collections.abc import Callable

from msgspec.structs import replace

from parry.case.meanings import narrowest, within
from parry.case.schema import Texts
from parry.mind import bedside
from parry.mind.answers import ASIDES, answer, follow, is_news, join, tell, verdict_on
from parry.mind.flares import tell_flare
from parry.mind.state import State
from parry.records.reading import CLEAR, Reading

Response = Callable[[State, Reading], str]

GOING_ON = ("more", "clarify", "example", "then")  # follow-ups that any further line satisfies
BARE = 6  # words: a longer follow-up has its own subject in mind
ARITHMETIC = ("cognition.arithmetic",)
SERIAL = "cognition.arithmetic.serial"


def follow_up(state: State, reading: Reading) -> str:
    """Resolve "why?", "who?" or "go on" against his last reply."""
    assert reading.meaning
    aspect = reading.meaning.split(".")[1]
    going_on = aspect in GOING_ON
    before = state.before
    state.notes.lead = before.lead
    if going_on and state.count and state.subject and within(state.subject.meaning, ARITHMETIC):
        return bedside.count_down(state, replace(reading, meaning=SERIAL))
    is_bare = len(reading.words) <= BARE
    takes_hint = before.hinted and is_bare and aspect in (*GOING_ON, "who", "why")
    if (takes_hint or (before.telling and aspect in ("more", "then"))) and (
        line := tell_flare(state, before.lead)
    ):
        return line
    aside = state.aside if is_bare and aspect != "then" else None
    subjects = [subject for subject in (aside, state.subject) if subject]
    if not state.subject and (opening := state.script.answered_as(state.voice.opening_subject)):
        subjects.append(state.script.subject(opening, False))
    if going_on and state.subject and not state.aside:
        meaning = state.subject.meaning
        if meaning in state.told and is_news(state, meaning):
            return tell(state, meaning)  # he has come to trust them since he was asked
    kindred = state.script.grammar.kindred_follow_ups.get(aspect)
    for subject in subjects:
        wordings = subject.follow_ups.get(aspect) or subject.follow_ups.get(kindred or "", ())
        if reply := follow(state, wordings, again=not going_on):
            if subject is not state.aside and state.subject and state.subject is not subject:
                # A pointer has moved the subject on, but the old one's follow-ups still hold.
                follow_ups = {**subject.follow_ups, **state.subject.follow_ups}
                state.subject = state.subject._replace(follow_ups=follow_ups)
            return reply
    resolved = reading.resolved and state.script.answered_as(reading.resolved)
    if resolved and is_news(state, resolved):
        return respond_to(state, replace(reading, meaning=resolved, resolved=None))
    if going_on and (line := go_on(state)):
        return line
    return tell(state, reading.meaning)


def go_on(state: State) -> str:
    """Something more on the subject: its story, or whatever of it he has yet to say."""
    if line := tell_flare(state, state.before.lead):
        return line
    if state.subject:
        for aspect in ("more", "example", "then", "clarify", "feel", "opinion"):
            if line := follow(state, state.subject.follow_ups.get(aspect, ()), again=False):
                return line
    return ""


def hear_yes(state: State, reading: Reading) -> str:
    before = state.before
    if before.doubt:
        state.notes.confirmed = before.doubt.meaning
        state.notes.text = before.text
        return respond_to(state, before.doubt)
    return hear_answer(state, reading, before.asked.if_yes if before.asked else ())


def hear_no(state: State, reading: Reading) -> str:
    before = state.before
    if before.doubt:
        return state.say(state.voice.misheard)
    return hear_answer(state, reading, before.asked.if_no if before.asked else ())


def hear_answer(state: State, reading: Reading, expected: Texts) -> str:
    return follow(state, expected, again=False) or answer(state, reading)


def carry_on(state: State, reading: Reading) -> str:
    """A listener's "I see" lets him go on."""
    line = tell_flare(state, state.before.lead)
    if not line and state.subject and not state.aside:
        line = follow(state, state.subject.follow_ups.get("more", ()), again=False)
    return line or answer(state, reading)


def check_summary(state: State, reading: Reading) -> str:
    """He agrees with a summary, unless a part of it says what is not so."""
    for claim in reading.claims:
        meaning = claim.meaning and state.script.answered_as(claim.meaning)
        if meaning and claim.confidence >= CLEAR and not (claim.negated or within(meaning, ASIDES)):
            roots = state.script.knowledge.lexicon.roots(claim.words)
            if verdict_on(state, meaning, roots, usually=False) == "no":
                return join(state.say(state.voice.summary_wrong), tell(state, meaning))
    return answer(state, reading)


def say_again(state: State, reading: Reading) -> str:
    if not state.recent:
        return answer(state, reading)
    return join(state.say(state.voice.repeating), state.recent[-1])


def leave(state: State, reading: Reading) -> str:
    """Good wishes and "that's all on that" are heard as goodbyes too, and end nothing."""
    state.notes.ended = state.notes.farewell
    if not state.notes.farewell:
        state.notes.response = answer.__name__
    return answer(state, reading)


RESPONSES: dict[str, Response] = {
    function.__name__: function
    for function in (
        *(answer, follow_up, hear_yes, hear_no, carry_on, say_again, leave, check_summary),
        *(bedside.learn_items, bedside.recall_items, bedside.reverse_items),
        *(bedside.calculate, bedside.count_down, bedside.spell, bedside.reverse_calendar),
    )
}


def respond_to(state: State, reading: Reading) -> str:
    assert reading.meaning
    name = narrowest(reading.meaning, state.script.grammar.responses) or answer.__name__
    state.notes.response = name
    return RESPONSES[name](state, reading)
