"""Intervals that count interviews and raters, not ratings, as the independent units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from harness.report.panel import Column, Floats, Panel, sums

ALPHA = 0.05
ROUNDING = 1e-9  # anything smaller is floating-point noise
NO_VARIANCE = "there is no variance between interviews or between raters"

Interval = tuple[float, float]


class Undefined(Exception):
    """The data cannot give this statistic. The message says why."""


@dataclass(frozen=True)
class Term:
    """One source of variance in an estimate."""

    variance: float
    degrees: int


def margin(terms: Sequence[Term], alpha: float = ALPHA) -> float:
    """Banerjee's margin: each variance is weighted by the t of its own degrees of freedom."""
    return math.sqrt(sum(t.variance * stdtrit(t.degrees, alpha / 2) ** 2 for t in terms))


def interval(estimate: float, terms: Sequence[Term]) -> Interval:
    """The 95% interval."""
    width = margin(terms)
    if width < ROUNDING:
        raise Undefined(NO_VARIANCE)
    return estimate - width, estimate + width


def p_value(estimate: float, terms: Sequence[Term]) -> float:
    """The level at which the margin equals the estimate, by bisection on its logarithm."""
    below, above = -30.0, 0.0
    for _ in range(40):
        middle = (below + above) / 2
        if margin(terms, 10**middle) > abs(estimate):
            below = middle
        else:
            above = middle
    return float(10**above)


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(ps)
    stepped = np.maximum.accumulate(np.array(ps)[order] * np.arange(len(ps), 0, -1))
    return [min(float(p), 1.0) for p in stepped[np.argsort(order)]]


def jackknife(estimates: Floats) -> Term:
    """The variance shown by estimates that each leave one unit out."""
    degrees = len(estimates) - 1
    return Term(float(degrees * estimates.var()), degrees)


def need_two(count: int, units: str) -> None:
    """One unit shows no variance."""
    if count < 2:
        raise Undefined(f"there are fewer than two {units}")


def interview_means(panel: Panel) -> Floats:
    """The mean score without each interview in turn."""
    return _means_without(panel.interview, panel.score, "interviews")


def rater_term(panel: Panel) -> Term:
    """How much the mean score depends on who rated."""
    return jackknife(_means_without(panel.rater, panel.score, "raters"))


def _means_without(column: Column, scores: Floats, units: str) -> Floats:
    need_two(len(column.names), units)
    totals = float(scores.sum()) - sums(column.codes, scores)
    return totals / (len(scores) - np.bincount(column.codes))
