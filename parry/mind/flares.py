"""Flare topics, which lead by hints toward the delusion, and the story told at the end of them."""

from parry.case.meanings import narrowest
from parry.mind.answers import join, turn_to
from parry.mind.state import State
from parry.records.reading import Reading


def can_tell(state: State, name: str) -> bool:
    flare = state.case.flares.get(name)
    return flare is not None and (state.tells_secrets or not flare.secret)


def heaviest(state: State, readings: list[Reading]) -> str | None:
    """The heaviest flare that the turn raises."""
    script, raised = state.script, []
    for reading in readings:
        if not reading.meaning:
            roots = script.knowledge.lexicon.roots(reading.words)
            raised += [name for _, _, name in script.flare_words.find(roots)]
        elif name := narrowest(reading.meaning, script.flare_meanings):
            raised.append(name)
    return max(raised, key=lambda name: state.case.flares[name].weight, default=None)


def hint(state: State, name: str, reply: str = "") -> str:
    """Hint at the flare that this one leads to, unless he has been that far or will not go."""
    flares, target = state.case.flares, state.case.flares[name].leads_to
    if not can_tell(state, target) or not flares[target].hints:
        return ""
    spoken_of = state.script.flares_in(" ".join((*state.recent, reply)))
    state.furthest = max([state.furthest, *(flares[each].weight for each in spoken_of)])
    if state.furthest >= flares[target].weight:
        return ""
    state.furthest = flares[target].weight
    state.notes.lead, state.notes.hinted = target, True
    return state.say(flares[target].hints)


def tell_flare(state: State, name: str | None) -> str:
    """His next line on a flare, or on the next one that has any left. After the last, a hint."""
    for _ in state.case.flares:
        if not name or not can_tell(state, name):
            break
        flare = state.case.flares[name]
        if lines := state.unsaid(state.sayable(flare.lines)):
            state.notes.lead, state.notes.telling = name, True
            state.furthest = max(state.furthest, flare.weight)
            if flare.subject in state.case.answers:
                turn_to(state, flare.subject)
            return join(state.use(lines[0]), hint(state, name) if len(lines) == 1 else "")
        name = flare.leads_to
    return ""
