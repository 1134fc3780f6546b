"""`parry study`: make a blind study, hold its interviews, and collect its ratings."""

import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import click

from harness.cli.options import (
    FILE_OR_FOLDER,
    NEW_FILE,
    NEW_FOLDER,
    sampling_options,
    server_options,
)
from harness.cli.study_new import new
from parry.cli.commands.options import json_option
from parry.cli.terminal import plain
from parry.errors import ParryError

study_argument = click.argument("folder", metavar="DIR", type=FILE_OR_FOLDER)
outside_option = click.option(
    "--model", "models", metavar="MODEL", multiple=True, help="Each outside system, as for `new`."
)


@click.group(commands=[new])
def study() -> None:
    """Run a blind study: make it, have it rated, and then read it with `parry report`."""


@study.command()
@study_argument
@click.option("--interviewer", required=True, help="Your name or number in the study.")
@outside_option
@sampling_options
def interview(
    folder: Path, interviewer: str, models: list[str], timeout: float, temperature: float | None
) -> None:
    """Interview each model blind, in the terminal."""
    from harness.cli.study_terminal import interview_in_terminal
    from harness.generate.systems import Sampling, parse_systems
    from harness.study.interviewer import Interviewer
    from harness.study.live import open_ward
    from harness.study.rating import interviewers, named
    from harness.study.store import open_study

    opened = open_study(folder)
    with open_ward(opened, parse_systems(models), Sampling(timeout, temperature)) as ward:
        name = named(interviewer, interviewers(opened), "interviewer")
        interview_in_terminal(Interviewer(ward, name))


@study.command()
@study_argument
@click.option("--rater", help="Your name or number in the study.")
@click.option("--model", metavar="NAME=openai:MODEL@URL", help="Add a language model as a rater.")
@sampling_options
def rate(
    folder: Path, rater: str | None, model: str | None, timeout: float, temperature: float | None
) -> None:
    """Rate in the terminal, or have a language model rate."""
    from harness.cli.study_terminal import rate_in_terminal
    from harness.generate.systems import Endpoint, Sampling, parse_system
    from harness.study.judge import rate_by_model
    from harness.study.rating import named, panel
    from harness.study.store import open_study

    opened = open_study(folder)
    if rater and not model:
        raters = panel(opened)
        if raters[name := named(rater, list(raters), "rater")]:
            raise ParryError(f"{name} is a language model, whose scores must stay its own")
        rate_in_terminal(opened, name)
    elif model and not rater and isinstance(judge := parse_system(model), Endpoint):
        scored, blank = rate_by_model(opened, judge, Sampling(timeout, temperature))
        click.echo(plain(f"Pairs rated by {judge.name}, a language model: {scored}."))
        if blank:
            kinds = ", ".join(f"{count} {why}" for why, count in blank.items())
            cause = f"answers that were not a score: {blank.total()} ({kinds})"
            raise ParryError(f"{cause}; run this again to retry")
    else:
        raise ParryError("give either --rater NUMBER or --model NAME=openai:MODEL@URL")


@study.command()
@study_argument
@server_options
@click.option("--new-links", is_flag=True, help="Withdraw every link given out so far.")
@outside_option
@sampling_options
@json_option
def serve(
    folder: Path,
    host: str,
    port: int,
    url: str | None,
    new_links: bool,
    models: list[str],
    timeout: float,
    temperature: float | None,
    as_json: bool,
) -> None:
    """Give each rater and interviewer a private link."""
    from harness.generate.systems import Sampling, parse_systems
    from harness.study.private import private_folder, secret_of
    from harness.study.store import open_study
    from harness.web.server import address_of, listen, reached_at, run
    from harness.web.study import study_site

    opened, systems = open_study(folder), parse_systems(models)
    with listen(host, port) as listener, ExitStack() as stack:
        if new_links:
            secret_of(opened, renew=True)
        sampling, address = Sampling(timeout, temperature), reached_at(listener, url)
        app, paths = stack.enter_context(study_site(opened, systems, sampling, address))
        links = {name: (url or address_of(listener)) + path for name, path in paths.items()}
        lines = (plain(f"{name}  {link}") for name, link in links.items())
        click.echo(json.dumps(links) if as_json else "\n".join(lines))
        click.echo("Send each person their own link only; --new-links withdraws them.", err=True)
        click.echo(plain(f"The secret behind them is in {private_folder(opened)}"), err=True)
        run(app, listener, proxied=bool(url))


@study.command()
@study_argument
@click.option("--out", type=NEW_FOLDER, required=True, help="The folder for the sheets.")
@click.option("--format", "suffix", type=click.Choice(["csv", "xlsx"]), default="csv")
@json_option
def export(folder: Path, out: Path, suffix: str, as_json: bool) -> None:
    """Write a sheet for each rater to fill in."""
    from harness.study.sheets import export_sheets
    from harness.study.store import open_study

    paths = export_sheets(open_study(folder), out, suffix)
    done = f"Sheets written to {out}: {len(paths)}. `parry study import` takes them back."
    click.echo(json.dumps(list(map(str, paths))) if as_json else plain(done))


@study.command("import")
@study_argument
@click.argument("paths", metavar="SHEET...", type=FILE_OR_FOLDER, nargs=-1, required=True)
@click.option("--model-rater", metavar="NAME", help="The language model that filled these in.")
@click.option("--replace", is_flag=True, help="Let a sheet change a score that is already stored.")
@json_option
def import_(
    folder: Path, paths: list[Path], model_rater: str | None, replace: bool, as_json: bool
) -> None:
    """Take in filled sheets, or folders of them."""
    from harness.folders import files_in
    from harness.study.sheets import import_sheets
    from harness.study.store import open_study
    from parry.records.tables import TABLES

    if model_rater is not None and not model_rater.strip():
        raise ParryError("--model-rater needs the name of the model")
    counts = asdict(
        import_sheets(open_study(folder), files_in(paths, TABLES), model_rater, replace)
    )
    listed = ", ".join(f"{count} {kind}" for kind, count in counts.items())
    click.echo(json.dumps(counts) if as_json else f"Scores: {listed}.")


@study.command()
@study_argument
@json_option
def status(folder: Path, as_json: bool) -> None:
    """Show everyone's progress. It names the models."""
    from harness.study.status import status_lines, status_of
    from harness.study.store import open_study

    found = status_of(open_study(folder))
    click.echo(json.dumps(asdict(found)) if as_json else plain("\n".join(status_lines(found))))


@study.command()
@study_argument
@click.option("--out", type=NEW_FILE, required=True)
def ratings(folder: Path, out: Path) -> None:
    """Write every rating, with its model, to a CSV or xlsx."""
    from harness.study.results import RATINGS_HEADER, rating_rows
    from harness.study.store import open_study
    from parry.records.tables import write_table

    rows = rating_rows(open_study(folder))
    write_table(out, RATINGS_HEADER, rows)
    click.echo(plain(f"Ratings written to {out}: {len(rows)}."))
