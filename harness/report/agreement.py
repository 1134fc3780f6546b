"""How far raters agree about the same pair: Krippendorff's alpha, and Shrout and Fleiss's ICCs."""

from dataclasses import dataclass, field

import numpy as np

from harness.report.intervals import ROUNDING
from harness.report.panel import Codes, Floats, Panel, means, renumber, sums

ALPHAS = ("alpha_interval", "alpha_ordinal", "alpha_nominal")
ONE_WAY = ("icc_1_1", "icc_1_k")
TWO_WAY = ("icc_2_1", "icc_2_k", "icc_3_1", "icc_3_k")


@dataclass(frozen=True)
class Agreement:
    """Each coefficient by name; for each that is None, `undefined` says why."""

    coefficients: dict[str, float | None]
    undefined: dict[str, str] = field(default_factory=dict)


def agreement(panel: Panel) -> Agreement:
    """All the coefficients that the design allows, over the pairs with two raters or more."""
    shared = np.bincount(panel.pair)[panel.pair] > 1
    pair, score = renumber(panel.pair[shared]), panel.score[shared]
    found: dict[str, float | None] = {}
    if not shared.any():
        why = "no pair has two raters"
    elif np.ptp(score) == 0:
        why = "every score of the pairs with two raters is the same"
    else:
        found |= zip(ALPHAS, _alphas(pair, score), strict=True)
        why = "only one pair has two raters"
        if pair.max() > 0:
            found |= zip(ONE_WAY, _one_way(pair, score), strict=True)
            why = "not every rater rated every pair"
            if len(panel.score) == len(panel.rater.names) * (panel.pair.max() + 1):
                found |= zip(TWO_WAY, _two_way(pair, panel.rater.codes, score), strict=True)
    coefficients = {name: found.get(name) for name in (*ALPHAS, *ONE_WAY, *TWO_WAY)}
    alike = "the pairs' means differ too little"
    missing = [name for name, value in coefficients.items() if value is None]
    return Agreement(coefficients, {name: alike if name in found else why for name in missing})


def _alphas(pair: Codes, score: Floats) -> tuple[float, float, float]:
    _, value, counts = np.unique(score, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(counts) - counts / 2)[value]  # ordinal distance is that between mid-ranks
    sizes, total = np.bincount(pair), len(score)
    keys, alike = np.unique(pair * len(counts) + value, return_counts=True)
    unlike = (sizes**2 - sums(keys // len(counts), alike.astype(float) ** 2)) / (sizes - 1)
    nominal = 1 - (total - 1) * unlike.sum() / (total**2 - (counts**2).sum())
    return _interval_alpha(pair, score), _interval_alpha(pair, ranks), float(nominal)


def _interval_alpha(pair: Codes, score: Floats) -> float:
    sizes = np.bincount(pair)
    observed = (_squares_within(pair, score) * sizes / (sizes - 1)).sum() / len(score)
    return float(1 - observed / score.var(ddof=1))


def _squares_within(pair: Codes, score: Floats) -> Floats:
    return sums(pair, (score - means(pair, score)[pair]) ** 2)


def _mean_square_between(codes: Codes, score: Floats) -> float:
    return float(np.bincount(codes) @ (means(codes, score) - score.mean()) ** 2 / codes.max())


def _one_way(pair: Codes, score: Floats) -> list[float | None]:
    sizes, total = np.bincount(pair), len(score)
    between = _mean_square_between(pair, score)
    within = _squares_within(pair, score).sum() / (total - len(sizes))
    k = (total - (sizes**2).sum() / total) / (len(sizes) - 1)  # raters a pair, if that varies
    return _ratios(between - within, between + (k - 1) * within, between)


def _two_way(pair: Codes, rater: Codes, score: Floats) -> list[float | None]:
    n, k = pair.max() + 1, rater.max() + 1
    between, judges = _mean_square_between(pair, score), _mean_square_between(rater, score)
    error = (_squares_within(pair, score).sum() - (k - 1) * judges) / ((n - 1) * (k - 1))
    single, bias = between + (k - 1) * error, (judges - error) / n
    return _ratios(between - error, single + k * bias, between + bias, single, between)


def _ratios(numerator: float, *denominators: float) -> list[float | None]:
    return [float(numerator / each) if each > ROUNDING**1.5 else None for each in denominators]
