"""A reading: what one part of a turn was taken to mean, and how."""

from typing import Literal

import msgspec

Route = Literal["exact", "fuzzy", "inferred", "keyword", "default", "crisis"]
# Stages that recognise a listed lead-in, an example word for word, and a stored pattern.
LEAD_IN, EXAMPLE, PATTERN = "lead-in", "example", "pattern"
CONTEXT = "context"  # and one that reads a clause together with the last reply
# Degrees of confidence.
DOUBTFUL, CLEAR, CERTAIN = 0.55, 0.75, 0.97


class Match(msgspec.Struct, frozen=True, omit_defaults=True):
    """A recogniser's verdict on a clause, with the trace of how it got there."""

    meaning: str | None = None
    route: Route = "default"
    confidence: float = 0.0
    stage: str = ""
    classes: tuple[str, ...] = ()
    segments: tuple[tuple[str, ...], ...] = ()
    dropped: tuple[str, ...] = ()
    pattern: str = ""
    entry: str = ""  # of a scene, if that was what matched
    # When it is unsure, `meaning` is None and the first of these is the best guess.
    runners_up: tuple[tuple[str, float], ...] = ()


class Reading(msgspec.Struct, frozen=True):
    words: tuple[str, ...]
    meaning: str | None
    whose: str | None  # "father", "mother", "family" and so on; None when it is about the patient
    negated: bool
    confidence: float
    asks: str  # whether, any, what, who, when and so on; empty for a statement
    question: bool
    trace: Match
    resolved: str | None = None  # for a follow-up, its meaning with the pronouns filled in
    claims: tuple["Reading", ...] = ()  # no longer filled, but older transcripts hold it
