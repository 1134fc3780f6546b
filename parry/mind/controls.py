"""The two control models, which understand nothing."""

from parry.case.slots import SLOT
from parry.language.phrases import Phrases
from parry.language.words import COMMA
from parry.mind.moment import Moment

LONGEST_ECHO = 25  # words


def random_reply(moment: Moment) -> str:
    """The floor: one of the patient's replies, whatever was asked."""
    wording, answers = moment.wording, list(moment.case.answers.values())
    chosen = answers[int(wording.draw(moment.memory.turns) * len(answers))].say if answers else ()
    fillable = (w for w in chosen if all(slot in wording.slots for slot in SLOT.findall(w)))
    return moment.say(tuple(fillable) or moment.voice.not_understood)


def eliza_reply(moment: Moment) -> str:
    """The novice: the question, turned around."""
    if not moment.heard.clauses:
        return moment.say(moment.voice.not_understood)
    reflections = moment.repertoire.grammar.reflections.items()
    turned = Phrases((tuple(phrase.split()), to) for phrase, to in reflections)
    echo = turned.rewrite(moment.heard.clauses[-1].words[:LONGEST_ECHO])
    return moment.say(moment.voice.reflect, echo=" ".join(word for word in echo if word != COMMA))


CONTROLS = {"random": random_reply, "eliza": eliza_reply}
