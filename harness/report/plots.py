"""Dots with 95% intervals: the models' means, and the differences between them."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.report.analysis import Findings
from harness.report.intervals import Interval
from harness.report.ratings import MODEL, Scale
from parry.cli.terminal import plain

MODEL_COLOUR, CONTROL_COLOUR = "#1f5fa8", "#6b7280"
MAX_DIFFERENCES = 10  # past this, only the comparisons with the best model are drawn

Dot = tuple[str, float, Interval | None, str]  # label, estimate, interval, colour


def means_plot(found: Findings, scale: Scale) -> Figure:
    """Each model's mean on the whole scale, best first, with the controls in grey."""
    dots: list[Dot] = [
        (f"{name} ({own.control})", own.mean, own.interval, CONTROL_COLOUR)
        if own.control
        else (name, own.mean, own.interval, MODEL_COLOUR)
        for name, own in found.models.items()
    ]
    direction = "higher" if scale.higher_is_better else "lower"
    figure, axes = _dot_plot(dots, f"Mean {scale.name or 'score'} ({direction} is better)", found)
    room = (scale.highest - scale.lowest) / 40 or 1
    axes.set_xlim(scale.lowest - room, scale.highest + room)
    return figure


def differences_plot(found: Findings) -> Figure:
    """Each difference beside the line of no difference."""
    shown, label = found.comparisons, "Difference"
    if len(shown) > MAX_DIFFERENCES:
        best = next(name for name, own in found.models.items() if not own.control)
        shown = [each for each in shown if best in (each.a, each.b)]
        label = "Differences with the best model"
    dots = [(f"{c.b} − {c.a}", c.difference, c.interval, MODEL_COLOUR) for c in shown]
    figure, axes = _dot_plot(dots, label, found)
    axes.axvline(0, color=CONTROL_COLOUR, linestyle="--", linewidth=1)
    return figure


def _dot_plot(dots: Sequence[Dot], label: str, found: Findings) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(5.4, 0.9 + 0.36 * len(dots)), dpi=200, layout="constrained")
    axes = figure.subplots()
    for row, (_, estimate, interval, colour) in enumerate(dots):
        if interval:
            axes.plot(interval, (row, row), color=colour, linewidth=2)
        axes.plot(estimate, row, "o", color=colour)
    names = [textwrap.fill(plain(dot[0]), 26, max_lines=2, placeholder="…") for dot in dots]
    axes.set_yticks(range(len(dots)), names, parse_math=False)
    axes.set_ylim(len(dots) - 0.4, -0.6)
    by = ", from model raters" if found.rated_by == MODEL else ""
    axes.set_xlabel(f"{plain(label)}\nwith 95% intervals{by}", parse_math=False)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="#e5e7eb")
    return figure, axes
