"""Is model b rated differently from model a? And is one model rated alike by two sets of raters?"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from harness.report import intervals
from harness.report.intervals import Interval, Term, Undefined, jackknife, need_two
from harness.report.leniency import Cells, fits
from harness.report.panel import Codes, Floats, Panel, means
from parry.cli.terminal import progress


@dataclass(frozen=True)
class Comparison:
    """b minus a. Where the interval and p are None, `undefined` says why."""

    a: str
    b: str
    difference: float
    paired: bool
    interviews: tuple[int, int]  # of a and of b
    raters: int
    left_out: list[str]  # interviews that only one of a paired two has
    interval: Interval | None = None
    p: float | None = None
    p_holm: float | None = None
    undefined: str | None = None


@dataclass(frozen=True)
class Check:
    """The paper's check of reliability: one model's mean from raters b, minus that from a."""

    model: str
    a: str
    b: str
    means: tuple[float, float]
    difference: float
    interval: Interval | None = None
    undefined: str | None = None


@dataclass(frozen=True)
class Contrast:
    """Two models' cells. The first `split` interviews are a's; if paired, b's follow in step."""

    cells: Cells
    split: int
    paired: bool
    left_out: list[str]


def compare_all(models: Mapping[str, Panel]) -> list[Comparison]:
    """Every two models, with Holm's adjustment if there are more than two."""
    twos = progress(list(combinations(models, 2)), "Comparing models")
    found = [compare(models, a, b) for a, b in twos]
    if len(models) <= 2:
        return found
    adjusted = iter(intervals.holm([each.p for each in found if each.p is not None]))
    return [each if each.p is None else replace(each, p_holm=next(adjusted)) for each in found]


def compare(models: Mapping[str, Panel], a: str, b: str) -> Comparison:
    """The difference between two models' interview scores, with its interval and p."""
    both = contrast(models[a], models[b])
    scores, differences = _fitted(both)
    result = Comparison(
        a,
        b,
        difference=_difference(both, scores),
        paired=both.paired,
        interviews=(both.split, len(scores) - both.split),
        raters=int(both.cells.rater.max()) + 1,
        left_out=both.left_out,
    )
    try:
        terms = _terms(both, scores, differences)
        interval = intervals.interval(result.difference, terms)
    except Undefined as why:
        return replace(result, undefined=str(why))
    return replace(result, interval=interval, p=intervals.p_value(result.difference, terms))


def contrast(a: Panel, b: Panel) -> Contrast:
    """Each rater's mean for each interview, keeping only common interviews if there are any."""
    in_a, in_b = set(a.interview.names), set(b.interview.names)
    common = in_a & in_b
    if common and in_a != in_b:
        a, b = (
            p[np.flatnonzero(np.array([n in common for n in p.interview.names])[p.interview.codes])]
            for p in (a, b)
        )
    split, raters = len(a.interview.names), sorted({*a.rater.names, *b.rater.names})
    rater = np.concatenate([_recode(p, raters) for p in (a, b)])
    interview = np.concatenate([a.interview.codes, b.interview.codes + split])
    keys, cell = np.unique(interview * len(raters) + rater, return_inverse=True)
    mean = means(cell, np.concatenate([a.score, b.score]))
    cells = Cells(keys % len(raters), keys // len(raters), mean)
    return Contrast(cells, split, bool(common), sorted(in_a ^ in_b) if common else [])


def variance_terms(both: Contrast) -> list[Term]:
    """The variance of the difference: the interviews' terms, then the raters' one."""
    return _terms(both, *_fitted(both))


def check(model: str, sides: Mapping[str, Panel], a: str, b: str) -> Check:
    """Compare plain means: here the raters' leniency is the very thing in question."""
    first, second = sides[a], sides[b]
    before, after = float(first.score.mean()), float(second.score.mean())
    result = Check(model, a, b, (before, after), after - before)
    try:
        without = [intervals.interview_means(side) for side in (first, second)]
        if first.interview.names == second.interview.names:
            without = [without[1] - without[0]]
        terms = [*map(jackknife, without), *map(intervals.rater_term, (first, second))]
        return replace(result, interval=intervals.interval(result.difference, terms))
    except Undefined as why:
        return replace(result, undefined=str(why))


def _recode(panel: Panel, raters: list[str]) -> Codes:
    codes = {name: code for code, name in enumerate(raters)}
    return np.array([codes[name] for name in panel.rater.names])[panel.rater.codes]


def _fitted(both: Contrast) -> tuple[Floats, Floats]:
    """The interview scores, and the difference without each rater in turn."""
    each = fits(both.cells)
    scores = next(each)
    return scores, np.array([_difference(both, without) for without in each])


def _samples(both: Contrast, scores: Floats) -> list[Floats]:
    """The independent values whose means add up to the difference."""
    a, b = scores[: both.split], scores[both.split :]
    return [sample[~np.isnan(sample)] for sample in ([b - a] if both.paired else [-a, b])]


def _difference(both: Contrast, scores: Floats) -> float:
    return float(sum(s.sum() / len(s) if len(s) else np.nan for s in _samples(both, scores)))


def _terms(both: Contrast, scores: Floats, differences: Floats) -> list[Term]:
    samples = _samples(both, scores)
    need_two(min(map(len, samples)), "interviews " + ("in common" if both.paired else "of a model"))
    need_two(len(differences), "raters")
    if np.isnan(differences).any():
        raise Undefined("without one of the raters, nothing is left to compare")
    a, b = (both.cells.mean[(both.cells.interview < both.split) == side] for side in (True, False))
    if max(np.ptp(a), np.ptp(b)) < intervals.ROUNDING:  # shrinkage alone would make some
        raise Undefined(intervals.NO_VARIANCE)
    terms = [Term(float(s.var(ddof=1)) / len(s), len(s) - 1) for s in samples]
    return [*terms, jackknife(differences)]
