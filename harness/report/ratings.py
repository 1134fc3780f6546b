"""The report's one input: ratings, and what is known of the study that gathered them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

PERSON, MODEL = "person", "model"


@dataclass(frozen=True)
class Scale:
    """What the scores mean. A reply is poor if its mean is `low`, or on the bad side of it."""

    lowest: float
    highest: float
    low: float
    name: str = ""
    question: str = ""
    higher_is_better: bool = True
    acceptable: float | None = None  # Mycin's score is the share of ratings this good or better
    inferred: bool = False  # the range was read off the scores

    @property
    def sign(self) -> int:
        """Multiplying scores by this makes larger mean better."""
        return 1 if self.higher_is_better else -1


@dataclass(frozen=True)
class Facts:
    """What a study knows and a bare table does not. Absent controls are ignored."""

    scale: Scale | None = None
    floor: str | None = "random"
    novice: str | None = "eliza"
    ceiling: str | None = None
    signatures: Mapping[str, str] = field(default_factory=dict)  # by model
    assignment: str = ""  # whole sentences for the methods: who saw what, and how blind they were
    cautions: Sequence[str] = ()  # sentences on what was left out, or may mislead
    served: Mapping[str, object] = field(default_factory=dict)  # by model: flaws and versions
    missing: Mapping[str, int] = field(default_factory=dict)  # scores left out, by their code


@dataclass(frozen=True)
class Ratings:
    """Parallel columns, a row for each rater's one score of a pair; blanks are left out.

    A pair is a model, an interview and an item. The same `interview` (a script, or an
    interviewer) under two models makes their comparison paired.
    """

    rater: Sequence[str]
    interview: Sequence[str]
    item: Sequence[str]
    model: Sequence[str]
    score: Sequence[float]
    rater_kind: Sequence[str] | None = None  # PERSON or MODEL; without it, all are people
    rater_group: Sequence[str] | None = None  # "" for no group
    reply_words: Sequence[float | None] | None = None
    facts: Facts = field(default_factory=Facts)


def scale_between(lowest: float, highest: float, higher_is_better: bool = True) -> Scale:
    """A scale on which poor begins at the middle, or where the paper put it if the scale is 0-9."""
    papers = 5 if higher_is_better else 4
    low = papers if (lowest, highest) == (0, 9) else (lowest + highest) / 2
    return Scale(lowest, highest, low, higher_is_better=higher_is_better)
