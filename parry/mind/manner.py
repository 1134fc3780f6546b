"""A manner of speech that a case declares: slow, pressured or wandering."""

from msgspec.structs import replace

from parry.case.meanings import within
from parry.mind.answers import follow
from parry.mind.focus import more_of_scene
from parry.mind.memory import SENTENCE_END
from parry.mind.moment import Moment
from parry.mind.reactions import reaction

LONGEST_ADDED_TO = 220  # characters


def happens(moment: Moment, what: str, chance: float) -> bool:
    return bool(chance) and moment.wording.draw(what, moment.memory.turns) < chance


def halting(moment: Moment, reply: str) -> str:
    """The reply with perhaps a pause before one of its sentences."""
    if not happens(moment, "pause", moment.case.mind.manner.pauses):
        return reply
    sentences = SENTENCE_END.split(reply)
    sentences.insert(int(moment.wording.draw(reply) * len(sentences)), moment.voice.pause)
    return " ".join(sentences)


def is_free(moment: Moment) -> bool:
    """Whether more may be added. Nothing may bury a disclosure, or the hint of one."""
    decided = moment.decided
    is_task = any(within(meaning, moment.roles.tasks) for meaning in decided.answered)
    return bool(decided.answered) and not (decided.disclosed or decided.withheld or is_task)


def run_on(moment: Moment, reply: str) -> str:
    """More on the subject than was asked for."""
    subject, chance = moment.focus.subject, moment.case.mind.manner.runs_on
    if not (subject and happens(moment, "run on", chance) and is_free(moment)):
        return ""
    if len(reply) > LONGEST_ADDED_TO:
        return ""
    more = moment.leads(subject).follow_ups.get("more", ())
    return follow(moment, more, again=False) or more_of_scene(moment)


def wander(moment: Moment, meaning: str) -> str:
    """Something beside the question, which leaves the subject as it was."""
    wandering, turn = reaction(moment, "wander", meaning), moment.memory.turns + 1
    if not (wandering and is_free(moment)) or turn - moment.course.last_wandered < wandering.every:
        return ""
    if not moment.wording.unsaid(wandering.say):
        return ""
    moment.course = replace(moment.course, last_wandered=turn)
    moment.pending = replace(moment.pending, tangent=moment.say(wandering.say))
    return moment.pending.tangent
