"""Interview scores with each rater's leniency taken out, and the same without each rater.

The scores s and leniencies u minimise sum((M - s - u)^2) + RIDGE * sum(u^2) over the rated cells.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harness.report.panel import Codes, Floats, renumber, sums

RIDGE = 0.5
MAX_DENSE = 2000  # interviews; past this, inverting their matrix costs more than fitting afresh


@dataclass(frozen=True)
class Cells:
    """Each rater's mean for each interview that they rated."""

    rater: Codes
    interview: Codes
    mean: Floats

    def __getitem__(self, rows: Codes) -> "Cells":
        return Cells(self.rater[rows], self.interview[rows], self.mean[rows])


def fits(cells: Cells) -> Iterator[Floats]:
    """The scores from all raters, then without each in turn; NaN where no rater is left."""
    raters, counts = int(cells.rater.max()) + 1, np.bincount(cells.interview)
    # An interview with one rater is fitted exactly, so it says nothing about leniency.
    lone = cells[np.flatnonzero(counts[cells.interview] == 1)]
    shared = cells[np.flatnonzero(counts[cells.interview] > 1)]
    shared = Cells(shared.rater, renumber(shared.interview), shared.mean)
    is_shared = counts > 1
    solve = _by_update if is_shared.sum() <= MAX_DENSE else _by_iteration
    for absent, fitted in enumerate(solve(shared, raters), -1):
        scores = np.empty(len(counts))
        scores[is_shared] = fitted
        if len(lone.mean):
            leniency = leniencies(shared, shared.mean - fitted[shared.interview], raters)
            if absent >= 0:
                leniency[absent] = np.nan
            scores[lone.interview] = lone.mean - leniency[lone.rater]
        yield scores


def leniencies(cells: Cells, excess: Floats, raters: int = 0) -> Floats:
    """Each rater's mean excess over the interviews' scores, shrunk toward 0."""
    return sums(cells.rater, excess, raters) / (np.bincount(cells.rater, minlength=raters) + RIDGE)


def _totals(cells: Cells, values: Floats) -> Floats:
    """Each interview's total, less leniency. The fit makes this equal for means and scores."""
    return sums(cells.interview, values - leniencies(cells, values)[cells.rater])


def _by_update(cells: Cells, raters: int) -> Iterator[Floats]:
    """Invert the normal equations once; a rater's absence is then a small, exact correction."""
    if not len(cells.mean):
        yield from [cells.mean] * (raters + 1)
        return
    order = np.argsort(cells.rater, kind="stable")
    loads = np.bincount(cells.rater, minlength=raters)
    by_rater = [cells[rows] for rows in np.split(order, np.cumsum(loads)[:-1])]
    normal = np.diag(np.bincount(cells.interview).astype(float))
    for own in by_rater:
        normal[own.interview[:, None], own.interview] -= 1 / (len(own.mean) + RIDGE)
    inverse = np.linalg.inv(normal)
    scores = inverse @ _totals(cells, cells.mean)
    yield scores
    for own in by_rater:  # Woodbury's identity
        rows = inverse[own.interview]
        spare = np.eye(len(own.mean)) + 1 / RIDGE - rows[:, own.interview]
        yield scores - np.linalg.solve(spare, own.mean - scores[own.interview]) @ rows


def _by_iteration(cells: Cells, raters: int) -> Iterator[Floats]:
    """Solve by conjugate gradients, in memory that grows only with the cells."""
    scores = _refit(cells, np.zeros(cells.interview.max() + 1))
    yield scores
    for absent in range(raters):
        yield _refit(cells[np.flatnonzero(cells.rater != absent)], scores)


def _refit(cells: Cells, start: Floats) -> Floats:
    from scipy.sparse.linalg import LinearOperator, cg

    shape = len(start), len(start)
    normal = LinearOperator(shape, matvec=lambda s: _totals(cells, s[cells.interview]), dtype=float)
    return np.asarray(cg(normal, _totals(cells, cells.mean), start, rtol=1e-11)[0], float)
