"""The report's tables and notes, worded once for both the terminal and the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from harness.plurals import counted
from harness.report.analysis import Findings, Report, Summary
from harness.report.prose import caveat, frequency, methods, poor, span
from harness.report.ratings import MODEL, Scale

MODELS, COMPARISONS = "Models", "Comparisons"


@dataclass(frozen=True)
class Section:
    """A titled table, whose rows map headings to cells, and the notes under it."""

    title: str
    rows: Sequence[Mapping[str, str]]
    notes: Sequence[str]
    label: str = ""  # marks the work of model raters


def sections(found: Findings, report: Report) -> list[Section]:
    """All that there is to say about one kind of rater's findings."""
    parts = {
        MODELS: _models(found, report.scale),
        COMPARISONS: _comparisons(found),
        "Agreement": _agreement(found),
        "Raters and the floor control": _suspects(found),
        "The same model, other raters": _checks(found),
        "Methods": ([], [methods(found, report)]),
    }
    label = " (model raters)" if found.rated_by == MODEL else ""
    return [
        Section(title, _without_empty_columns(rows), list(filter(None, notes)), label)
        for title, (rows, notes) in parts.items()
        if rows or notes
    ]


Part = tuple[list[dict[str, str]], list[str]]


def _models(found: Findings, scale: Scale) -> Part:
    rows = [
        {
            "Model": f"{name} ({own.control})" if own.control else name,
            "Mean": f"{own.mean:.2f}",
            "95% interval": span(own.interval),
            "Ratings": f"{own.n:,}",
            "Floor to ceiling": "" if own.position is None else f"{own.position:z.0%}",
            "Words a reply": "" if own.reply_words is None else f"{own.reply_words:.1f}",
        }
        for name, own in found.models.items()
    ]
    notes = [_shares(name, own, scale) for name, own in found.models.items()]
    notes += _reasons({name: own.undefined for name, own in found.models.items()})
    if scale.inferred:
        ends = f"{scale.lowest:g} to {scale.highest:g}"
        notes.append(f"The scale, {ends}, was read off the scores; --scale states another.")
    return rows, [*notes, caveat(found)]


def _shares(name: str, own: Summary, scale: Scale) -> str:
    low = f"{frequency(own.low_pairs, own.pairs)} replies were rated {poor(scale)}"
    note = f"{name}: {low} ({own.low_pairs:,} of its {own.pairs:,})."
    if own.acceptable_share is not None:
        note += (
            f" {frequency(own.acceptable_share).capitalize()} ratings were acceptable or better."
        )
    return note


def _comparisons(found: Findings) -> Part:
    rows = [
        {
            "Comparison": f"{each.b} − {each.a}",
            "Difference": f"{each.difference:+z.2f}",
            "95% interval": span(each.interval),
            "p": _p(each.p),
            "Holm p": "" if each.p_holm is None else _p(each.p_holm),
            "Interviews": f"{each.interviews[0]} paired"
            if each.paired
            else f"{each.interviews[1]} and {each.interviews[0]}",
        }
        for each in found.comparisons
    ]
    if not rows:
        return [], []
    notes = [
        "Differences weigh interviews equally and take out each rater's leniency, so they need "
        "not equal the gaps between means. An interval that includes 0 does not show that two "
        "models are alike; parry power says how large a study must be."
    ]
    notes += _reasons({f"{each.b} − {each.a}": each.undefined for each in found.comparisons})
    partial = [each for each in found.comparisons if each.left_out]
    notes += [
        f"{each.b} − {each.a} leaves out {counted(len(each.left_out), 'interview')} that only one "
        f"of them has: {_some(each.left_out)}."
        for each in partial[:6]
    ]
    if partial[6:]:
        notes.append(f"So do {len(partial[6:])} more comparisons; --json lists every interview.")
    return rows, notes


def _agreement(found: Findings) -> Part:
    agreed = found.agreement
    rows = [
        {"Coefficient": _coefficient(name), "Value": f"{value:z.3f}"}
        for name, value in agreed.coefficients.items()
        if value is not None
    ]
    key = "1 is full agreement and 0 is chance. An ICC ending in k is for the mean of the raters."
    reasons = _reasons({_coefficient(name): why for name, why in agreed.undefined.items()}, 9)
    return rows, [key if rows else "", *reasons]


def _suspects(found: Findings) -> Part:
    if not any(own.control == "floor" for own in found.models.values()):
        return [], ["No floor control was rated, so raters are unchecked; --floor names one."]
    rows = [
        {
            "Rater": each.rater,
            "Floor control": f"{each.floor_mean:.2f}",
            "Other models": f"{each.others_mean:.2f}",
            "Floor ratings": str(each.floor_ratings),
        }
        for each in found.suspect_raters
    ]
    failed = f"{len(rows)} of {counted(len(found.raters), 'rater')} failed to mark the floor down."
    return rows, [f"{failed} Their ratings are still counted." if rows else failed]


def _checks(found: Findings) -> Part:
    rows = [
        {
            "Model": each.model,
            "Raters": f"{each.b} − {each.a}",
            "Means": f"{each.means[1]:.2f} − {each.means[0]:.2f}",
            "Difference": f"{each.difference:+z.2f}",
            "95% interval": span(each.interval),
        }
        for each in found.checks
    ]
    if not rows:
        return [], []
    key = "Means carry over from one set of raters to the other if the interval is close around 0."
    return rows, [
        key,
        *_reasons({each.model: each.undefined for each in found.checks if each.undefined}),
    ]


def _reasons(undefined: Mapping[str, str | None], most: int = 5) -> list[str]:
    """A note for each reason, naming what it leaves undefined."""
    names: dict[str, list[str]] = {}
    for name, why in undefined.items():
        if why:
            names.setdefault(why, []).append(name)
    return [f"Undefined, because {why}: {_some(each, most)}." for why, each in names.items()]


def _some(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def _coefficient(name: str) -> str:
    family, *form = name.split("_")
    return f"ICC({','.join(form)})" if family == "icc" else f"Krippendorff's {form[0]} alpha"


def _p(p: float | None) -> str:
    return "undefined" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def _without_empty_columns(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    filled = {heading for row in rows for heading, cell in row.items() if cell}
    return [{heading: cell for heading, cell in row.items() if heading in filled} for row in rows]
