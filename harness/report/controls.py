"""What the floor, novice and ceiling controls say about the task and the raters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from harness.report.compare import Comparison
from harness.report.panel import Panel, sums
from harness.report.ratings import Facts, Scale

TOO_EASY = 2 / 3  # of the way up the scale, for a control that understands nothing
TOO_HARD = 1 / 2  # of the way up, for the ceiling


@dataclass(frozen=True)
class SuspectRater:
    """A rater who scored the floor control no worse than everything else."""

    rater: str
    floor_mean: float
    others_mean: float
    floor_ratings: int


def roles(facts: Facts, models: Sequence[str]) -> dict[str, str]:
    """The model in each control's role, for those that were rated."""
    named = {"floor": facts.floor, "novice": facts.novice, "ceiling": facts.ceiling}
    return {role: model for role, model in named.items() if model is not None and model in models}


def position(
    model: str, means: Mapping[str, float], controls: Mapping[str, str], scale: Scale
) -> float | None:
    """The share of the way from floor to ceiling, if both were rated and in that order."""
    if not {"floor", "ceiling"} <= controls.keys():
        return None
    floor, ceiling = means[controls["floor"]], means[controls["ceiling"]]
    is_ordered = scale.sign * (ceiling - floor) > 0
    return (means[model] - floor) / (ceiling - floor) + 0.0 if is_ordered else None


def task_warnings(
    means: Mapping[str, float],
    comparisons: Sequence[Comparison],
    controls: Mapping[str, str],
    scale: Scale,
) -> Iterator[str]:
    """Signs that the task is too easy or too hard to separate anything."""
    span = scale.highest - scale.lowest
    worst = scale.lowest if scale.higher_is_better else scale.highest
    for role, model in controls.items():
        height = abs(means[model] - worst) / span if span else 0.5
        scored = f"the {role} control, {model}, scored {means[model]:.2f}."
        if role != "ceiling" and height >= TOO_EASY:
            yield f"The task may be too easy to separate the models: even {scored}"
        if role == "ceiling" and height < TOO_HARD:
            yield f"The task may be too hard to separate the models: even {scored}"
    floor = controls.get("floor")
    gains = [
        [scale.sign * end * (1 if each.a == floor else -1) for end in each.interval]
        for each in comparisons
        if floor in (each.a, each.b) and each.interval
    ]
    if gains and not any(min(gain) > 0 for gain in gains):
        yield (
            f"Nothing was rated clearly better than the floor control, {floor}: the task is too "
            "easy or too hard, or the study too small, to separate anything."
        )


def suspect_raters(panel: Panel, floor: str, scale: Scale) -> list[SuspectRater]:
    """Of the raters who saw both the floor control and others, those who did not mark it down."""
    side = panel.rater.codes * 2 + (panel.model.codes != panel.model.names.index(floor))
    size = 2 * len(panel.rater.names)
    counts = np.bincount(side, minlength=size).reshape(-1, 2)
    average = sums(side, panel.score, size).reshape(-1, 2) / np.maximum(counts, 1)
    failed = counts.all(axis=1) & (scale.sign * (average[:, 0] - average[:, 1]) >= 0)
    return [
        SuspectRater(
            panel.rater.names[r], average.item(r, 0), average.item(r, 1), counts.item(r, 0)
        )
        for r in np.flatnonzero(failed)
    ]
