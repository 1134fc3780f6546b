"""The report's sentences: the verdict, and a methods paragraph that a paper can quote."""

from harness.plurals import counted
from harness.report.analysis import Findings, Report
from harness.report.compare import Comparison
from harness.report.intervals import ALPHA, Interval
from harness.report.ratings import MODEL, Scale
from parry.version import __version__

REIMPLEMENTED = ("parry1", "parry2")


def span(interval: Interval | None) -> str:
    """An interval in words."""
    return f"{interval[0]:z.2f} to {interval[1]:z.2f}" if interval else "undefined"


def poor(scale: Scale) -> str:
    """The scores that count as poor, such as "5 or less"."""
    return f"{scale.low:g} or {'less' if scale.higher_is_better else 'more'}"


def frequency(part: float, whole: int = 1) -> str:
    """A share as a natural frequency, never rounded to none or all unless it is."""
    hundredths = round(100 * part / whole)
    if hundredths == 0 and part > 0:
        return "fewer than 1 of 100"
    return "over 99 of 100" if hundredths == 100 and part < whole else f"{hundredths} of 100"


def headline(found: Findings) -> Comparison | None:
    """The comparison of the best two models, taking a control only if there are not two others."""
    best = sorted(found.models, key=lambda name: found.models[name].control is not None)[:2]
    return next((each for each in found.comparisons if {each.a, each.b} == set(best)), None)


def verdict(found: Findings, scale: Scale) -> str:
    """The answer in one sentence. An interval that spans 0 is never called no difference."""
    lead = "By model raters, not people: " if found.rated_by == MODEL else ""
    main = headline(found)
    if main is None:
        ((name, only),) = found.models.items()
        return f"{lead}Only {name} was rated (mean {only.mean:.2f}), so nothing is compared."
    if len(found.models) > 2:
        has_controls = any(own.control for own in found.models.values())
        are_models = not any(found.models[name].control for name in (main.a, main.b))
        best = "Of the best two" + (", controls aside" if has_controls else "")
        lead += f"{best}, " if are_models else ""
    sign = 1 if main.difference * scale.sign >= 0 else -1
    better, worse = (main.b, main.a) if sign > 0 else (main.a, main.b)
    gap = f"{lead}{better} was rated {abs(main.difference):.2f} points better than {worse}"
    if round(main.difference, 2) == 0:
        gap = f"{lead}{better} and {worse} were rated within 0.01 points of each other"
    if main.interval is None or main.p is None:
        return f"{gap}, but that cannot be tested, because {main.undefined}."
    least, most = sorted(end * sign * scale.sign for end in main.interval)
    gap += f" (95% interval {span((least, most))})"
    if (main.p_holm or main.p) < ALPHA:
        return f"{gap}, which is more than chance would explain."
    if main.p < ALPHA:
        return f"{gap}, but among so many comparisons that could be chance."
    return f"{gap}, so this study cannot tell which is better."


def caveat(found: Findings) -> str:
    """That our versions of PARRY are not the originals, if they appear."""
    ours = [name for name in REIMPLEMENTED if name in map(str.casefold, found.models)]
    if len(ours) == 1:
        return f"{ours[0]} is a reimplementation, not Colby's program."
    return f"{' and '.join(ours)} are reimplementations, not Colby's programs." if ours else ""


def methods(found: Findings, report: Report) -> str:
    """What was done, claiming nothing that the ratings and the study's facts do not show."""
    scale, models = report.scale, found.models
    raters = counted(len(found.raters), "rater")
    if found.rated_by == MODEL:
        raters = f"{counted(len(found.raters), 'language model')} ({', '.join(found.raters)})"
    ratings = counted(sum(own.n for own in models.values()), "rating")
    pairs = counted(sum(own.pairs for own in models.values()), "input-output pair")
    interviews = counted(sum(own.interviews for own in models.values()), "interview")
    names = [f"{n}, the {own.control} control" if own.control else n for n, own in models.items()]
    direction = "higher" if scale.higher_is_better else "lower"
    scored = " ".join(filter(None, ["The", scale.name, "scale ran"]))
    alpha = found.agreement.coefficients["alpha_interval"]
    signatures = [f"{n}: {s}" for n, s in report.facts.signatures.items() if n in models]
    missing = [f"{count} of {code}" for code, count in report.facts.missing.items()]
    sentences = [
        f"{raters} gave {ratings} to {pairs} from {interviews} with "
        f"{counted(len(models), 'model')} ({'; '.join(names)}).",
        "These ratings are model-labelled." if found.rated_by == MODEL else "",
        "Ratings by people and by models were analysed apart." if len(report.findings) > 1 else "",
        f"Raters were asked “{scale.question}”" if scale.question else "",
        f"{'Scores were taken to run' if scale.inferred else scored} from {scale.lowest:g} to "
        f"{scale.highest:g}, {direction} being better.",
        f"Scores coded as missing were left out ({', '.join(missing)})." if missing else "",
        report.facts.assignment,
        "Intervals for means combine jackknife variances over interviews and over raters.",
        _test(found) if found.comparisons else "",
        f"Krippendorff's interval alpha was {alpha:z.2f}."
        if alpha is not None
        else f"Agreement was undefined, because {found.agreement.undefined['alpha_interval']}.",
        caveat(found),
        f"Signatures: {'; '.join(signatures)}." if signatures else "",
        f"The analysis was made with parry-patient {__version__}.",
    ]
    return " ".join(filter(None, sentences))


def _test(found: Findings) -> str:
    paired = {each.paired for each in found.comparisons}
    pairing = "paired by interview" if True in paired else "unpaired"
    return (
        "Models were compared on interview scores, fitted by least squares to each rater's mean "
        "for each interview with a ridge penalty of 0.5 on rater leniency. "
        f"Comparisons were {pairing}{' where possible' if len(paired) > 1 else ''}. "
        "Two-sided p values and 95% intervals combine the variance between interviews with a "
        "leave-one-rater-out jackknife variance, by Banerjee's method."
        + (" Holm's method adjusted p, but not the intervals." if len(found.models) > 2 else "")
    )
