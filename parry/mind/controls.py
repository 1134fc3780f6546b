"""The two control models, which understand nothing."""

from parry.case.schema import Texts
from parry.language.forms import Clause
from parry.language.phrases import Phrases
from parry.language.words import COMMA
from parry.mind.state import SLOT, State

LONGEST_ECHO = 25  # words


def random_reply(state: State, clauses: list[Clause]) -> str:
    """The floor: one of his replies, whatever was asked."""
    answers = list(state.case.answers.values())
    wordings: Texts = state.voice.not_understood
    if answers:
        chosen = state.chance.choice(answers).say
        fillable = (w for w in chosen if all(slot in state.slots for slot in SLOT.findall(w)))
        wordings = tuple(fillable) or wordings
    return state.say(wordings)


def eliza_reply(state: State, clauses: list[Clause]) -> str:
    """The novice: the question, turned around."""
    if not clauses:
        return state.say(state.voice.not_understood)
    reflections = state.script.grammar.reflections.items()
    turned = Phrases((tuple(phrase.split()), to) for phrase, to in reflections)
    echo = turned.rewrite(clauses[-1].words[:LONGEST_ECHO])
    return state.say(state.voice.reflect, echo=" ".join(word for word in echo if word != COMMA))
