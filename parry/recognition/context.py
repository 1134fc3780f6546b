"""What recognition is told of the talk so far."""

from collections.abc import Container, Mapping
from typing import NamedTuple, Protocol

from parry.case.meanings import topic_of
from parry.language.forms import Clause
from parry.language.phrases import Words
from parry.records.reading import Match

# How near a scene is: the one under discussion, and one that the last reply only mentioned.
IN_FOCUS, MENTIONED = 1.0, 0.6


class Context(NamedTuple):
    subject: str | None = None  # the meaning of the last answer
    refers: Mapping[str, str] = {}  # what its pronouns stand for
    reach: Mapping[str, float] = {}  # the scenes within reach, each with how near it is
    named: frozenset[str] = frozenset()  # the scenes that this turn itself mentions
    closed: frozenset[str] = frozenset()  # those that hang on a finding, and do not apply now
    follow_ups: frozenset[str] = frozenset()  # those that the last answer has words for
    said: frozenset[str] = frozenset()  # the root words of the last reply
    spent: Container[str] = ()  # the entries that have been given
    asked: Words = ()  # the last question, which a repair puts again

    @property
    def topic(self) -> str | None:
        return self.subject and topic_of(self.subject)


class Recogniser(Protocol):
    def recognise(self, clause: Clause, context: Context) -> Match:
        """What a clause means, given the talk so far."""
