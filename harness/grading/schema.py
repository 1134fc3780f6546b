"""What the files of a case's grading/ folder hold. docs/grading.md describes each key."""

from typing import Annotated, Literal

from msgspec import Meta, field

from parry.case.data import Chance, Data, Texts, Wordings
from parry.case.meanings import within

FORMAT = 1
WHOLE = "whole"  # the interview that is no station

Fraction = Annotated[float, Meta(ge=0, le=1)]
Rate = Annotated[float, Meta(ge=0.0001, lt=1)]
Percent = Annotated[float, Meta(ge=0, le=100)]
Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]


class Item(Data, frozen=True):
    phase: str
    title: str
    meanings: Wordings
    why: str
    ask: str
    unless: Texts = ()
    words: Texts = ()
    must: bool = False
    own: bool = False
    stated: bool = False
    first: bool = False
    last: bool = False
    only_if: str = ""
    after: str = ""

    def covers(self, meaning: str | None) -> bool:
        return within(meaning, self.meanings) and not within(meaning, self.unless)


class Checklist(Data, frozen=True):
    format: int
    version: str | int | float
    items: Annotated[dict[str, Item], Meta(min_length=1)]


class Procedure(Data, frozen=True):
    false_negative: Rate
    false_positive: Rate
    ways: Annotated[dict[str, Wordings], Meta(min_length=1)]
    stay: Rate
    skip: Rate
    scrambled: Chance
    anywhere: Texts = ()


class Points(Data, frozen=True):
    coverage: Percent
    procedure: Percent
    technique: Percent


class Credit(Data, frozen=True):
    sure: Fraction
    must_be_sure: Fraction
    runner_up: Fraction
    # Format 1 listed words here. The language now holds them, and these are not read.
    other_people: Texts = ()
    not_asking: Texts = ()


class TechniqueRules(Data, frozen=True):
    open_share: Chance
    open_part: Fraction
    not_questions: Texts
    empathy: Wordings
    empathy_within: Positive
    empathy_enough: Positive
    fault_cost: Fraction
    most_questions: Positive


class Conduct(Data, frozen=True):
    title: str
    mark: Literal["fault", "credit", "neutral"]
    meanings: Texts
    advice: str = ""


class Scoring(Data, frozen=True):
    points: Points
    must_weight: Positive
    credit: Credit
    technique: TechniqueRules
    moves: dict[str, Conduct] = field(default_factory=dict)


class Station(Data, frozen=True):
    minutes: Annotated[float, Meta(gt=0, le=600)]
    brief: str
    items: Wordings


class PassMark(Data, frozen=True):
    """A mark, and how it sorted the contrasting groups that it was tried on."""

    mark: Percent
    simulated: bool = False
    sound: Count = 0
    sound_not_passed: Count = 0
    unsound: Count = 0
    unsound_passed: Count = 0


class Particulars(Data, frozen=True):
    """grading/case.toml."""

    checklists: Texts = ()
    traits: Texts = ()
    cues: Texts = ()
    also: dict[str, Texts] = field(default_factory=dict)
    items: dict[str, Item] = field(default_factory=dict)
