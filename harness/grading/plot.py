"""The patient's trust and feelings over an interview, as the coordinates of a plot."""

from itertools import pairwise
from typing import NamedTuple

from harness.grading.hearing import Turns
from parry.case.mind import HELPFUL, TOP
from parry.records.transcript import Opening
from parry.records.turn import Turn

LEFT, RIGHT, HIGH, LOW = 46, 410, 14, 194
TRUST = "trust"
MOST_SHIFTS, MOST_TICKS = 8, 8
NOTICEABLE = 0.06  # of the whole scale

Levels = dict[str, float]


class Shift(NamedTuple):
    """A turn that moved the patient, with its largest change, as shares of the whole scale."""

    turn: int
    name: str
    before: float
    after: float


class Plot(NamedTuple):
    lines: dict[str, str]  # the points of each polyline
    grid: list[tuple[str, float]]
    ticks: list[tuple[int, float]]
    shifts: list[tuple[Shift, float, float]]  # each with its place on the plot


def levels_of(turn: Turn | Opening) -> Levels:
    emotions = {name: level / TOP for name, level in turn.emotions.items()}
    return {TRUST: turn.beliefs.get(HELPFUL, 0.0), **emotions}


def shifts_in(levels: list[Levels], turns: Turns) -> list[Shift]:
    """The largest changes that a move of the interviewer's made, in the order of their turns."""

    def size(shift: Shift) -> float:
        return abs(shift.after - shift.before)

    shifts = [
        max((Shift(number, name, old.get(name, 0), new[name]) for name in new), key=size)
        for number, (old, new) in enumerate(pairwise(levels), 1)
        if turns[number].moves
    ]
    largest = sorted(shifts, key=size, reverse=True)[:MOST_SHIFTS]
    return sorted(shift for shift in largest if size(shift) >= NOTICEABLE)


def plot_of(at_start: Opening, turns: Turns) -> Plot:
    levels = [levels_of(at_start), *map(levels_of, turns.values())]

    def x(number: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * number / len(turns), 1)

    def y(share: float) -> float:
        return round(LOW - (LOW - HIGH) * share, 1)

    return Plot(
        {
            name: " ".join(f"{x(n)},{y(each.get(name, 0))}" for n, each in enumerate(levels))
            for name in levels[0]
        },
        [(f"{share:.0%}", y(share)) for share in (0, 0.5, 1)],
        [(n, x(n)) for n in range(0, len(levels), 1 + len(turns) // MOST_TICKS)],
        [(shift, x(shift.turn), y(shift.after)) for shift in shifts_in(levels, turns)],
    )
