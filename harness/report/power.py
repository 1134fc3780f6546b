"""How many interviews and raters the report's test needs to find a given difference."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, ndtr

from harness.report.compare import Contrast, contrast, variance_terms
from harness.report.intervals import Term, Undefined, margin
from harness.report.leniency import Cells, fits, leniencies
from harness.report.panel import Floats, Panel, renumber
from harness.report.ratings import MODEL
from parry.errors import ParryError

MAX_INTERVIEWS = 10_000
QUANTILES = (np.arange(100) + 0.5) / 100

# Assumed standard deviations on the 0-9 scale, before its ends squeeze them.
PAIR, NOISE, INTERVIEW, RATER_BY_INTERVIEW, RATER_BY_MODEL = 2.4, 2.0, 0.45, 0.6, 0.3
SQUEEZE = 0.8  # the share of such scores that fall inside the scale
PAIRS_AN_INTERVIEW = 30


@dataclass(frozen=True)
class Spread:
    """The variance of the difference between two models, by source."""

    interview: float
    rater: float
    residual: float  # of one rater on one interview
    source: str


@dataclass(frozen=True)
class Design:
    """A study's size and its chance of finding the difference; None if no size is enough."""

    raters: int
    raters_an_interview: int
    interviews: int | None  # of each model
    power: float | None


def assumed_spread(pairs: int = PAIRS_AN_INTERVIEW) -> Spread:
    """The spread in a paired study like the paper's, with this many pairs an interview."""
    both = 2 * SQUEEZE**2
    source = (
        f"Assumes a 0-9 scale, the same scripts for both models, {pairs} pairs an interview, and "
        f"standard deviations of {PAIR} (pair), {NOISE} (noise), {INTERVIEW} (interview), "
        f"{RATER_BY_INTERVIEW} (rater by interview) and {RATER_BY_MODEL} (rater by model), each "
        f"times {SQUEEZE} for the ends of the scale. A pilot study gives a better answer."
    )
    interview, residual = INTERVIEW**2 + PAIR**2 / pairs, RATER_BY_INTERVIEW**2 + NOISE**2 / pairs
    return Spread(both * interview, both * RATER_BY_MODEL**2, both * residual, source)


def pilot_spread(panel: Panel, a: str, b: str) -> Spread:
    """The spread in a pilot: the test's own variances, less the noise that each contains."""
    models = panel.split(panel.model)
    if not {a, b} <= models.keys():
        raise ParryError(f"people did not rate both {a} and {b}")
    both = contrast(models[a], models[b])
    try:
        *by_interview, by_rater = variance_terms(both)
    except Undefined as why:
        raise ParryError(f"the pilot cannot show how scores vary, because {why}") from None
    cells, raters = len(both.cells.mean) / 2, by_rater.degrees + 1
    sizes = [term.degrees + 1 for term in by_interview]
    residual = _residual(both)
    interview = sum(term.variance * size for term, size in zip(by_interview, sizes, strict=True))
    source = (
        f"From the pilot's {a} and {b}: {' and '.join(map(str, sizes))} "
        f"{'paired' if both.paired else 'unpaired'} interviews, and {raters} "
        f"{'model ' if panel.kind == MODEL else ''}raters. Assumes interviews as long as the "
        "pilot's. A pilot with few interviews gives only a rough guide."
    )
    return Spread(
        interview=max(interview - residual * float(np.mean(sizes)) / cells, 0),
        rater=max(by_rater.variance - residual / cells, 0) * raters,
        residual=residual,
        source=source,
    )


def power(spread: Spread, difference: float, interviews: int, raters: int, each: int) -> float:
    """The chance that the 95% interval excludes 0, with `each` raters an interview."""
    raters = min(raters, interviews * each)  # the rest would have nothing to rate
    noise = spread.residual / (interviews * each)
    by_interview = Term(spread.interview / interviews + noise, interviews - 1)
    by_rater = Term(spread.rater / raters + noise, raters - 1)
    margins = np.sqrt(_squared_margins(by_interview)[:, None] + _squared_margins(by_rater))
    error = (by_interview.variance + spread.rater / raters) ** 0.5
    return float(
        np.mean(ndtr((difference - margins) / error) + ndtr((-difference - margins) / error))
    )


def plan(
    spread: Spread,
    difference: float,
    wanted: float,
    raters: Sequence[int],
    each: int | None = None,
    interviews: int | None = None,
) -> list[Design]:
    """For each number of raters, the fewest interviews with the wanted power, unless given."""
    return [_design(spread, difference, wanted, r, min(each or r, r), interviews) for r in raters]


def _design(
    spread: Spread, difference: float, wanted: float, raters: int, each: int, given: int | None
) -> Design:
    def chance(interviews: int) -> float:
        return power(spread, difference, interviews, raters, each)

    interviews = given or bisect_left(range(MAX_INTERVIEWS + 1), wanted, lo=2, key=chance)
    if interviews > MAX_INTERVIEWS and not given:
        return Design(raters, each, None, None)
    return Design(raters, each, interviews, chance(interviews))


def _squared_margins(term: Term) -> Floats:
    """A term's part of the squared margin, over the values that its estimate may take."""
    return margin([term]) ** 2 * chdtri(term.degrees, QUANTILES) / term.degrees


def _residual(both: Contrast) -> float:
    """What neither interview nor rater explains, within each model; 0 if it cannot be told."""
    rater = renumber(both.cells.rater * 2 + (both.cells.interview < both.split))
    cells = Cells(rater, both.cells.interview, both.cells.mean)
    scores = next(fits(cells))
    excess = cells.mean - scores[cells.interview]
    left = excess - leniencies(cells, excess)[rater]
    degrees = len(left) - len(scores) - int(rater.max()) + 1
    return 2 * float(left @ left) / degrees if degrees > 0 else 0.0
