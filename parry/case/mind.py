"""What mind.toml declares: feelings, what moves them, and what they do. See docs/cases.md."""

from typing import Annotated, Literal

from msgspec import Meta

from parry.case.data import Chance, Data, Texts, Wordings

TOP = 20.0
HELPFUL = "helpful"  # the belief that is shown as trust

Level = Annotated[float, Meta(ge=0, le=TOP)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Share = Annotated[float, Meta(ge=-1, le=1)]
Count = Annotated[int, Meta(ge=0)]


class Feeling(Data, frozen=True):
    start: Level = 0.0
    rest: Level | None = None  # how low it can fall, if that is below its start
    fades: Level = 0.0  # in each turn
    fades_on_flare: Level | None = None
    enlarges: Texts = ()  # the feelings that rise further while this one is high
    follows: Fraction = 0.0  # its share of every rise in any feeling
    scars: Fraction = 0.0  # the share of every such rise that never fades


class Temperament(Data, frozen=True):
    sensitivity: Annotated[float, Meta(ge=0)]
    start: dict[str, Level] = {}
    tells_secrets: bool = True


class Move(Data, frozen=True):
    """Something that an interviewer does: how it feels, and what it is evidence of."""

    meanings: Texts = ()
    when_raised: bool = False  # felt on being turned to, and not at each question on the topic
    open_question: bool = False
    closed_questions: Count = 0  # made by this many in a row, and by each after
    stirs: dict[str, Share] = {}
    likelihood: dict[str, Chance] = {}


class Condition(Data, frozen=True):
    """It holds when all that it lists is so."""

    at_most: dict[str, Level] = {}
    above: dict[str, Level] = {}
    any_above: dict[str, Level] = {}
    believes: dict[str, Chance] = {}
    after_hints: Count = 0


Gate = tuple[Condition, ...]  # it opens when any one holds


class Reaction(Data, frozen=True):
    does: Literal["leave", "refuse", "preface", "wander", "show"]
    when: Condition
    say: Wordings
    meanings: Texts = ()  # the questions that call for it; any, if none is listed
    every: Count = 4  # turns, at least, between two of one kind


class Manner(Data, frozen=True):
    """How the patient talks and thinks, whatever is felt."""

    pauses: Fraction = 0.0  # the share of replies that hold one
    runs_on: Fraction = 0.0  # the share of answers to which more is added unasked
    remembers: Annotated[int, Meta(ge=1)] | None = None  # for so many turns
    recalls: Count | None = None  # so many of the words that were to be remembered
    slips: Fraction = 0.0  # the chance of an error at each step of a bedside task
    days_behind: Annotated[int, Meta(ge=0, le=36_500)] = 0  # in the date, as the patient has it


class Mind(Data, frozen=True):
    feelings: dict[str, Feeling]
    beliefs: dict[str, Chance]
    temperaments: dict[str, Temperament]
    moves: dict[str, Move]
    calm: Gate = (Condition(),)
    confides: Gate = (Condition(),)
    tells_secrets: Gate = (Condition(),)
    reactions: dict[str, Reaction] = {}
    manner: Manner = Manner()
