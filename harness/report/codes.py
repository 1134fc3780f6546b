"""Survey tools write "no answer" as a number, such as -99, which must never count as a score."""

import re
from collections.abc import Mapping

Counts = Mapping[float, int]  # how often each score was given

CODE = re.compile(r"([5-9])\1+|9+[0-9]|9+\.9+")  # 77, 888, 98, 997, 99.9
MOST_CODES = 5  # more distinct values than this are part of the scale
FAR = 3  # times the largest of the other scores
ENOUGH = 20  # ratings, for a gap between scores to mean anything


def is_code(score: float) -> bool:
    return bool(CODE.fullmatch(f"{abs(score):.15g}"))


def stand_apart(outer: list[float], rest: list[float], counts: Counts) -> bool:
    """Whether the largest scores, or the most negative, are off the scale that the rest are on."""
    nearest, reach = min(map(abs, outer)), max(map(abs, rest))
    others = sum(counts[score] for score in rest)
    given = sum(counts[score] for score in outer)
    percentage = min(outer) > 0 and nearest <= 100
    rare = len(rest) >= 3 and given * 4 < others
    if all(map(is_code, outer)):
        return nearest > (FAR if percentage else 1.5) * reach
    if set(outer) <= {-7, -8, -9}:
        return nearest > reach + 1
    if 9 in outer and set(outer) <= {7, 8, 9} and all(score.is_integer() for score in rest):
        unused = nearest - reach - 1
        telling = unused >= 2 or (unused == 1 and given >= 3 and 0 not in rest)
        return rare and telling and others >= ENOUGH
    return rare and nearest > FAR * reach and (reach <= 10 or not percentage)


def stray_negatives(scores: list[float]) -> list[float]:
    """A scale that runs below 0 starts near it, and runs about as far down as up."""
    below, top = [score for score in scores if score < 0], scores[-1]
    if not below or top <= 0 or len(below) > MOST_CODES:
        return []
    if not all(score.is_integer() for score in below):
        return []
    step = min(score for score in scores if score > 0)
    mirrored = all(-score in scores for score in below) and -below[-1] <= 2 * step
    two_sided = -below[0] >= top * 2 / 3 and (below[-1] >= -3 or mirrored)
    return [] if two_sided else below


def evident_codes(counts: Counts) -> list[float]:
    """The scores that cannot be on one scale with the others."""
    scores = sorted(counts)
    for size in range(min(MOST_CODES, len(scores) - 1), 0, -1):
        by_size = sorted(scores, key=abs)
        outer, rest = by_size[-size:], by_size[:-size]
        if any(rest) and stand_apart(outer, rest, counts):
            return sorted(outer + evident_codes({score: counts[score] for score in rest}))
    if negatives := stray_negatives(scores):
        return negatives + evident_codes({s: counts[s] for s in scores if s >= 0})
    return []


def possible_code(counts: Counts) -> float | None:
    """A top score that could be a code, as a gap parts it from the others."""
    *rest, top = sorted(counts)
    if not rest or sum(counts.values()) < ENOUGH:
        return None
    digit = top in (8, 9) and (rest[-1] < top - 1 or not {6, 7} & set(rest))
    return top if digit or (is_code(top) and rest[-1] < top * 2 / 3) else None
