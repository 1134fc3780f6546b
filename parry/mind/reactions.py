"""How feelings show: in what the patient does, in a word before an answer, or to the eye."""

from msgspec.structs import replace

from parry.case.meanings import within
from parry.case.mind import Reaction
from parry.mind.moment import Moment


def reaction(moment: Moment, does: str, meaning: str | None = None) -> Reaction | None:
    """The first of a kind that the patient's feelings call for, and a fresh one if any is."""
    called_for = [
        each
        for each in moment.case.mind.reactions.values()
        if each.does == does and (not each.meanings or within(meaning, each.meanings))
        if moment.opens((each.when,))
    ]
    fresh = (each for each in called_for if moment.wording.unsaid(each.say))
    return next(fresh, called_for[0] if called_for else None)


def preface(moment: Moment, meaning: str) -> str:
    """A feeling may show before an answer: each wording once, and not at every question."""
    showing, turn = reaction(moment, "preface", meaning), moment.memory.turns + 1
    if showing and turn - moment.course.last_preface >= showing.every:
        for wording in moment.wording.unsaid(showing.say)[:1]:
            moment.course = replace(moment.course, last_preface=turn)
            return moment.wording.filled(wording, gist=moment.gist(meaning))
    return ""


def shown(moment: Moment) -> str:
    """A feeling may be seen, too."""
    main, turn = moment.heard.main, moment.memory.turns + 1
    showing = reaction(moment, "show", main.meaning if main else None)
    if not showing or turn - moment.course.last_shown < showing.every:
        return ""
    moment.course = replace(moment.course, last_shown=turn)
    return moment.say(showing.say)
