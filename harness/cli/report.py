"""`parry report` and `parry power`."""

import io
import json
import math
from dataclasses import asdict
from pathlib import Path

import click

from harness.cli.options import PATH
from harness.report.load import scale_of, table_ratings, with_controls
from harness.report.ratings import Ratings
from harness.report.scores import Span
from parry.cli.commands.options import Command, json_option
from parry.errors import ParryError
from parry.records.files import refuse_existing, replace

SEVERAL = click.IntRange(2, 100_000)


def is_study(path: Path) -> bool:
    return path.is_dir() or path.suffix == ".sqlite"


def load_ratings(path: Path, span: Span | None, missing: tuple[str, ...]) -> Ratings:
    if not is_study(path):
        return table_ratings(path, span, missing)
    from harness.study.results import study_ratings
    from harness.study.store import open_study

    return study_ratings(open_study(path))


def table_options(command: Command) -> Command:
    scale = click.option(
        "--scale", "span", type=(float, float), metavar="MIN MAX", help="A table's scale."
    )
    missing = click.option(
        "--missing",
        metavar="CODE",
        multiple=True,
        help="A table's code for no answer, such as -99. May be repeated.",
    )
    return scale(missing(command))


@click.command()
@click.argument("source", metavar="STUDY_OR_TABLE", type=PATH)
@json_option
@click.option("--html", type=PATH, help="Also write the report as one page, with plots.")
@click.option("--plot", type=PATH, help="Also write the plot of means, as .png or .svg.")
@click.option("--force", is_flag=True, help="Replace the page or plot if it exists.")
@click.option("--against", type=PATH, help="Check shared models against another study or table.")
@click.option("--floor", metavar="MODEL", help="The floor control.  [default: random]")
@click.option("--novice", metavar="MODEL", help="The novice control.  [default: eliza]")
@click.option("--ceiling", metavar="MODEL", help="The ceiling control, such as real patients.")
@table_options
@click.option("--lower-is-better", is_flag=True, help="A table's low scores are the good ones.")
@click.option("--low", type=float, help="A reply with this mean, or a worse one, counts as poor.")
def report(
    source: Path,
    as_json: bool,
    html: Path | None,
    plot: Path | None,
    force: bool,
    against: Path | None,
    span: tuple[float, float] | None,
    missing: tuple[str, ...],
    lower_is_better: bool,
    low: float | None,
    **controls: str | None,
) -> None:
    """Compare models from their ratings.

    A table is CSV or xlsx, with the columns rater, interview, item, model and score.
    """
    from harness.report import output
    from harness.report.analysis import analyse

    _check_table_options(span, missing, source, against)
    _check_target(html, (".html", ".htm"), force)
    _check_target(plot, (".png", ".svg"), force)
    ratings = with_controls(load_ratings(source, span, missing), **controls)
    scale = scale_of(ratings, span, low, lower_is_better)
    known = None if scale.inferred else (scale.lowest, scale.highest)
    result = analyse(ratings, scale, load_ratings(against, known, missing) if against else None)
    if html:
        page = output.as_page(result, source.resolve().name)
        replace(html, page.encode(errors="replace"), private=False)
    if plot:
        from harness.report.plots import means_plot

        means_plot(result.findings[0], scale).savefig(drawn := io.BytesIO(), format=plot.suffix[1:])
        replace(plot, drawn.getvalue(), private=False)
    if as_json:
        click.echo(json.dumps(output.as_data(result), indent=2, allow_nan=False))
    else:
        output.print_report(result)
    for written in filter(None, (html, plot)):
        click.echo(f"Wrote {click.format_filename(written)}", err=True)


@click.command(context_settings={"show_default": True})
@click.argument("pilot", type=PATH, required=False)
@json_option
@click.option(
    "--difference",
    type=click.FloatRange(0, min_open=True),
    default=0.5,
    help="The smallest difference worth finding, in points of the scale.",
)
@click.option(
    "--power",
    "wanted",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.8,
    help="The chance of finding it.",
)
@click.option(
    "--raters", type=SEVERAL, multiple=True, default=(5, 10, 20, 40), help="May be repeated."
)
@click.option("--per-interview", type=click.IntRange(1), help="Raters an interview, if not all.")
@click.option("--interviews", type=SEVERAL, help="Give the power of this many a model instead.")
@click.option("--pairs", type=click.IntRange(1, 10_000), help="Pairs an interview, if not 30.")
@click.option("--models", nargs=2, metavar="A B", help="The two models of the pilot to plan for.")
@table_options
def power(
    pilot: Path | None,
    as_json: bool,
    difference: float,
    wanted: float,
    raters: tuple[int, ...],
    per_interview: int | None,
    interviews: int | None,
    pairs: int | None,
    models: tuple[str, str] | None,
    span: tuple[float, float] | None,
    missing: tuple[str, ...],
) -> None:
    """Say how many interviews and raters a difference needs.

    Plans from PILOT, a study or a table of ratings, or else from stated assumptions.
    """
    from harness.report.output import FORMAT_VERSION, print_sections
    from harness.report.planning import advice, design_table, spread_of
    from harness.report.power import PAIRS_AN_INTERVIEW, assumed_spread, plan

    _check_finite(difference, wanted)
    if pilot and pairs:
        raise ParryError("a pilot sets the length of an interview; leave out --pairs")
    if models and not pilot:
        raise ParryError("--models names two models of a pilot; give the pilot too")
    _check_table_options(span, missing, pilot)
    warnings: list[str] = []
    if pilot:
        ratings = load_ratings(pilot, span, missing)
        spread, warnings = spread_of(ratings, models), list(ratings.facts.cautions)
    else:
        spread = assumed_spread(pairs or PAIRS_AN_INTERVIEW)
    designs = plan(spread, difference, wanted, raters, per_interview, interviews)
    if as_json:
        asked = {"version": FORMAT_VERSION, "difference": difference, "wanted_power": wanted}
        found = {"designs": [asdict(design) for design in designs], "variances": asdict(spread)}
        click.echo(json.dumps(asked | found | {"warnings": warnings}, indent=2, allow_nan=False))
    else:
        lead = [advice(designs, difference), *(f"Warning: {each}" for each in warnings)]
        print_sections(lead, [design_table(designs, spread)])


def _check_table_options(
    span: tuple[float, float] | None, missing: tuple[str, ...], *sources: Path | None
) -> None:
    _check_finite(*span or ())
    if span and span[0] > span[1]:
        raise ParryError("--scale takes the lowest score, and then the highest")
    if (span or missing) and all(map(is_study, filter(None, sources))):
        raise ParryError("--scale and --missing are for tables; a study has its own scale")


def _check_target(path: Path | None, suffixes: tuple[str, ...], force: bool) -> None:
    if path and path.suffix.lower() not in suffixes:
        raise ParryError(f"the name must end in {' or '.join(suffixes)}", path)
    if path and not force:
        refuse_existing(path, remedy="add --force to replace it")


def _check_finite(*numbers: float) -> None:
    for number in numbers:
        if not math.isfinite(number):
            raise ParryError(f"{number} is not a usable number")
