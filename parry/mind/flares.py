"""Flare topics, which lead by hints toward a secret, and the story told at the end of them."""

from msgspec.structs import replace

from parry.case.meanings import narrowest
from parry.mind.answers import turn_to
from parry.mind.moment import Moment
from parry.mind.wording import join


def is_kept(moment: Moment, name: str) -> bool:
    return moment.case.flares[name].secret and not moment.tells_secrets


def heaviest(moment: Moment) -> str | None:
    """The heaviest flare that the turn raises."""
    repertoire, raised = moment.repertoire, []
    for reading in moment.heard.readings:
        if not reading.meaning:
            roots = repertoire.knowledge.lexicon.roots(reading.words)
            raised += [name for _, _, name in repertoire.flare_words.find(roots)]
        elif name := narrowest(reading.meaning, repertoire.flare_meanings):
            raised.append(name)
    return max(raised, key=lambda name: moment.case.flares[name].weight, default=None)


def hint(moment: Moment, name: str, reply: str = "") -> str:
    """Hint at the flare that this one leads to, unless the talk has been that far."""
    flares, target = moment.case.flares, moment.case.flares[name].leads_to
    if not (target and flares[target].hints):
        return ""
    if flares[target].secret and not (moment.calm and moment.affect.temperament.tells_secrets):
        return ""
    spoken_of = moment.repertoire.flares_in(" ".join((*moment.memory.recent, reply)))
    furthest = max([moment.course.furthest, *(flares[each].weight for each in spoken_of)])
    moment.course = replace(moment.course, furthest=max(furthest, flares[target].weight))
    if furthest >= flares[target].weight:
        return ""
    moment.pending = replace(moment.pending, flare=target, hinted=True)
    return moment.say(flares[target].hints)


def way_on(moment: Moment, name: str | None) -> list[str]:
    """A flare and those that it leads to. A kept secret gives place to those on its way."""
    way: list[str] = []
    while name in moment.case.flares:
        flare = moment.case.flares[name]
        if is_kept(moment, name):
            return [*way, *flare.by_way_of]
        way.append(name)
        name = flare.leads_to
    return way


def tell_flare(moment: Moment, start: str | None) -> str:
    """The next line on a flare, or on the next one that has any left. After the last, a hint."""
    for name in way_on(moment, start):
        flare = moment.case.flares[name]
        if lines := moment.wording.unsaid(moment.sayable(flare.lines)):
            moment.pending = replace(moment.pending, flare=name, telling=True)
            furthest = max(moment.course.furthest, flare.weight)
            moment.course = replace(moment.course, furthest=furthest)
            if flare.subject in moment.case.answers:
                turn_to(moment, flare.subject)
            line = moment.wording.filled(lines[0])
            return join(line, hint(moment, name) if len(lines) == 1 else "")
    return ""


def note_secret(moment: Moment, reply: str) -> None:
    """Count a reply that goes round a secret as a hint, and remember one that names it."""
    if moment.course.secret_told:
        return
    if moment.repertoire.secret.search(reply):
        moment.course = replace(moment.course, secret_told=True)
    elif moment.pending.hinted or moment.pending.telling or goes_round_secret(moment):
        moment.course = replace(moment.course, hints=moment.course.hints + 1)


def goes_round_secret(moment: Moment) -> bool:
    answers = moment.case.answers
    given = (answers[name].say for name in moment.decided.answered if name in answers)
    return any(moment.sayable(say) != say for say in given)
