"""From ratings to findings: every number in the report."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from harness.names import refuse_look_alikes
from harness.report import controls, intervals
from harness.report.agreement import Agreement, agreement
from harness.report.compare import Check, Comparison, check, compare_all
from harness.report.controls import SuspectRater
from harness.report.intervals import ROUNDING, Interval, Undefined
from harness.report.panel import Panel, means, panels
from harness.report.ratings import Facts, Ratings, Scale
from parry.errors import ParryError

TELLING_LENGTH = 2  # replies this many times longer can give a model away
MAX_GROUPS = 20  # every two are checked


@dataclass(frozen=True)
class Summary:
    """One model's scores. Where the interval is None, `undefined` says why."""

    mean: float
    n: int
    interval: Interval | None
    undefined: str | None
    interviews: int
    pairs: int
    low_pairs: int
    acceptable_share: float | None
    reply_words: float | None
    control: str | None
    position: float | None  # 0 at the floor control, 1 at the ceiling


@dataclass(frozen=True)
class Findings:
    """What one kind of rater found. The models are in order, best first."""

    rated_by: str
    raters: list[str]
    models: dict[str, Summary]
    comparisons: list[Comparison]
    agreement: Agreement
    suspect_raters: list[SuspectRater]
    checks: list[Check]
    warnings: list[str]


@dataclass(frozen=True)
class Report:
    """People's findings, then model raters', leaving out a kind that gave no scores."""

    scale: Scale
    facts: Facts
    findings: list[Findings]


def analyse(ratings: Ratings, scale: Scale, against: Ratings | None = None) -> Report:
    """Analyse each kind of rater apart, and check it against the same kind in another study."""
    ours, theirs, facts = panels(ratings), {}, ratings.facts
    if against is not None:
        theirs = {panel.kind: panel for panel in panels(against)}
        refuse_look_alikes("model", [*sorted(set(ratings.model)), *sorted(set(against.model))])
        _check_comparable(ours, theirs, scale, against)
        others = (f"In the other study, {caution}" for caution in against.facts.cautions)
        facts = replace(facts, cautions=[*facts.cautions, *others])
    found = [_findings(panel, scale, facts, theirs.get(panel.kind)) for panel in ours]
    return Report(scale, facts, found)


def _findings(panel: Panel, scale: Scale, facts: Facts, other: Panel | None) -> Findings:
    models = panel.split(panel.model)
    roles = controls.roles(facts, panel.model.names)
    average = {name: float(own.score.mean()) for name, own in models.items()}
    summaries = {
        name: _summary(models[name], scale, roles, controls.position(name, average, roles, scale))
        for name in sorted(models, key=lambda name: -scale.sign * average[name])
    }
    comparisons = compare_all(models)
    suspects = controls.suspect_raters(panel, roles["floor"], scale) if "floor" in roles else []
    of_task = controls.task_warnings(average, comparisons, roles, scale)
    warnings = [*facts.cautions, *of_task, *_lengths(summaries)]
    checks = list(_checks(models, other.split(other.model) if other else {}))
    raters, agreed = panel.rater.names, agreement(panel)
    return Findings(panel.kind, raters, summaries, comparisons, agreed, suspects, checks, warnings)


def _summary(own: Panel, scale: Scale, roles: Mapping[str, str], position: float | None) -> Summary:
    mean, interval, undefined = float(own.score.mean()), None, None
    try:
        terms = [intervals.jackknife(intervals.interview_means(own)), intervals.rater_term(own)]
        interval = intervals.interval(mean, terms)
        if not scale.inferred:
            interval = max(interval[0], scale.lowest), min(interval[1], scale.highest)
    except Undefined as why:
        undefined = str(why)
    pairs, words = means(own.pair, own.score), means(own.pair, own.words)
    acceptable = None
    if scale.acceptable is not None:
        acceptable = float(np.mean(scale.sign * (own.score - scale.acceptable) >= 0))
    return Summary(
        mean=mean,
        n=len(own.score),
        interval=interval,
        undefined=undefined,
        interviews=len(own.interview.names),
        pairs=len(pairs),
        low_pairs=int(np.sum(scale.sign * (pairs - scale.low) <= ROUNDING)),
        acceptable_share=acceptable,
        reply_words=None if np.isnan(words).all() else float(np.nanmean(words)),
        control=next((role for role, model in roles.items() if [model] == own.model.names), None),
        position=position,
    )


def _lengths(summaries: Mapping[str, Summary]) -> Iterator[str]:
    lengths = sorted((own.reply_words, name) for name, own in summaries.items() if own.reply_words)
    if lengths and lengths[-1][0] >= TELLING_LENGTH * lengths[0][0]:
        (few, terse), (many, wordy) = lengths[0], lengths[-1]
        yield (
            f"Length may have given a model away: replies by {wordy} average {many:.0f} words, "
            f"and those by {terse} {few:.0f}."
        )


def _checks(models: Mapping[str, Panel], others: Mapping[str, Panel]) -> Iterator[Check]:
    for name, own in models.items():
        if len(own.group.names) > MAX_GROUPS:
            raise ParryError(f"there are too many groups of raters; the limit is {MAX_GROUPS}")
        if len(named := list(filter(None, own.group.names))) > 1:
            groups = own.split(own.group)
            yield from (check(name, groups, a, b) for a, b in combinations(named, 2))
        if name in others:
            studies = {"the other study": others[name], "this study": own}
            yield check(name, studies, *studies)


def _check_comparable(
    ours: list[Panel], theirs: Mapping[str, Panel], scale: Scale, against: Ratings
) -> None:
    same_kind = [(panel, theirs[panel.kind]) for panel in ours if panel.kind in theirs]
    if not any(set(a.model.names) & set(b.model.names) for a, b in same_kind):
        raise ParryError("the two studies share no model that the same kind of rater scored")
    if scale.inferred:
        return
    other = against.facts.scale or scale
    spans = {(each.lowest, each.highest, each.sign) for each in (scale, other)}
    fits = scale.lowest <= min(against.score) and max(against.score) <= scale.highest
    if len(spans) > 1 or len({scale.name, other.name} - {""}) > 1 or not fits:
        raise ParryError("the two studies use different scales, so their means cannot be compared")
