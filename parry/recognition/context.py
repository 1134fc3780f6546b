"""What recognition is told of the talk so far."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, Protocol

from parry.language.forms import Clause
from parry.language.phrases import Words
from parry.language.words import plain_words
from parry.records.reading import Match

# How near a scene is: the one under discussion, and one that the last reply only mentioned.
IN_FOCUS, MENTIONED = 1.0, 0.6
LONGEST_LEAD = 20  # words
FADING = 0.5  # at each change of subject


class Context(NamedTuple):
    subject: str | None = None  # the meaning of the last answer
    refers: Mapping[str, str] = {}  # what its pronouns stand for
    reach: Mapping[str, float] = {}  # the scenes within reach, each with how near it is
    named: frozenset[str] = frozenset()  # the scenes that this turn itself mentions
    closed: frozenset[str] = frozenset()  # those that hang on a finding, and do not apply now
    follow_ups: frozenset[str] = frozenset()  # those that the last answer has words for
    said: frozenset[str] = frozenset()  # the root words of the last reply
    given: Collection[str] = ()  # the keys of the answers that have been given
    asked: Words = ()  # the last question, which a repair puts again
    after: tuple[str, ...] = ()  # the key of the last answer, and of any aside since
    cue: str = ""  # the subject and the last reply, for the encoder
    is_opening: bool = False  # nothing has been answered yet
    lead: Words = ()  # what this turn said on the way to the clause

    def alone(self) -> "Context":
        """For a clause that is no follow-up."""
        return Context(self.subject, self.refers)


def led_on(cue: str, lead: Words) -> str:
    """What led up to a clause colours it as the last reply does, and so cannot drown it."""
    return " ".join((cue, "|", *plain_words(lead)[-LONGEST_LEAD:])) if lead else cue


class Story(Protocol):
    """What recognition may ask of a case."""

    always: frozenset[str]  # the scenes that any turn may be about

    def scenes_named(self, words: Words) -> Iterable[str]:
        """The scenes that some words speak of."""

    def context_after(self, key: str, context: Context) -> Context:
        """How the talk will stand once an answer has been given."""


class Recogniser(Protocol):
    def recognise(self, clause: Clause, context: Context) -> Match:
        """What a clause means, given the talk so far."""
