"""A teacher's corrections. They are kept apart from the transcripts, which students hand in."""

from collections.abc import Iterable
from dataclasses import replace
from secrets import token_hex

import msgspec

from harness.grading.marks import Mark


class Place(msgspec.Struct, frozen=True):
    """Where a file lay when it was corrected."""

    path: str  # from the record's folder, so that the two can be copied together
    inode: int  # with the time, this outlasts a move, and no copy has both
    modified: int
    turns: int


class Correction(msgspec.Struct, frozen=True):
    interview: str  # its id, or for a file without one, the key of its turns
    file: str
    item: str
    earned: bool
    reason: str
    date: str
    # Format 1 has none of these.
    made: float = 0  # by the clock, as a class and a record may each hold some
    id: str = msgspec.field(default_factory=lambda: token_hex(8))
    place: Place | None = None  # only for a file without an id


def corrected(marks: list[Mark], corrections: Iterable[Correction]) -> list[Mark]:
    """An interview's marks, given its own corrections. The last for an item holds."""
    latest = {each.item: each for each in sorted(corrections, key=lambda each: each.made)}

    def overrule(mark: Mark, correction: Correction) -> Mark:
        reason = f"{correction.reason} ({correction.date})"
        if correction.earned:
            return replace(mark, status="earned", doubt="", correction=reason)
        return Mark(mark.name, mark.item, "missed", correction=reason)

    return [overrule(mark, latest[mark.name]) if mark.name in latest else mark for mark in marks]
