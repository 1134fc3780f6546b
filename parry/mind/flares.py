"""Flare topics, which lead by hints toward the delusion, and the story told at the end of them."""

from parry.mind.answers import join, turn_to
from parry.mind.state import State
from parry.recognition.reading import Reading


def can_tell(state: State, name: str) -> bool:
    flare = state.case.flares.get(name)
    return flare is not None and (state.tells_secrets or not flare.secret)


def note_own_flares(state: State, reply: str) -> None:
    """He does not hint at what he has already spoken of."""
    state.flares_met.update(state.script.flares_in(reply))


def heaviest(state: State, readings: list[Reading]) -> str | None:
    """The heaviest flare that the turn mentions."""
    roots, words = state.script.knowledge.lexicon.roots, state.script.flare_words
    named = [name for reading in readings for _, _, name in words.find(roots(reading.words))]
    state.flares_met.update(named)
    return max(named, key=lambda name: state.case.flares[name].weight, default=None)


def hint(state: State, name: str) -> str:
    """Hint at the flare that this one leads to, unless he has been there or will not go."""
    target = state.case.flares[name].leads_to
    if not can_tell(state, target):
        return ""
    flare = state.case.flares[target]
    if target in state.flares_met or not flare.hints:
        return ""
    state.flares_met.add(target)
    state.notes.lead, state.notes.hinted = target, True
    return state.say(flare.hints)


def tell_flare(state: State, name: str | None) -> str:
    """His next line on a flare, or on the next one that has any left. After the last, a hint."""
    for _ in state.case.flares:
        if not name or not can_tell(state, name):
            break
        flare = state.case.flares[name]
        if lines := state.unsaid(state.sayable(flare.lines)):
            state.notes.lead = name
            state.flares_met.add(name)
            if flare.subject in state.case.answers:
                turn_to(state, flare.subject)
            return join(state.use(lines[0]), hint(state, name) if len(lines) == 1 else "")
        name = flare.leads_to
    return ""
