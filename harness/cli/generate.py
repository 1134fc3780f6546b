"""`parry generate`: a transcript for each script and model."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from harness.cli.options import FILE_OR_FOLDER, NEW_FOLDER, sampling_options
from harness.plurals import counted
from parry.cli.commands.options import guard_option, json_option, patient_options
from parry.cli.terminal import plain, progress
from parry.errors import ParryError


def say_withheld(turns: Mapping[str, Sequence[int]]) -> None:
    """Say which turns the guard kept back, by their numbers in each file, and not their words."""
    if count := sum(map(len, turns.values())):
        places = (f"{name}, turn {at}" for name, numbers in turns.items() for at in numbers)
        said = (
            f"Withheld {counted(count, 'turn')} that read as if the writer were in danger"
            f" ({'; '.join(places)}). Add --no-guard to use every turn."
        )
        click.echo(plain(said), err=True)


@click.command()
@click.argument("paths", metavar="SCRIPT...", type=FILE_OR_FOLDER, nargs=-1, required=True)
@click.option(
    "--model", "models", metavar="MODEL", multiple=True, required=True, help="Once for each model."
)
@click.option("--out", type=NEW_FOLDER, required=True, help="The folder for the transcripts.")
@click.option(
    "--samples", type=click.IntRange(1, 100), default=1, help="Runs of each, on successive seeds."
)
@click.option("--overwrite", is_flag=True, help="Replace transcripts that are there already.")
@guard_option
@sampling_options
@patient_options
@json_option
def generate(
    paths: tuple[Path, ...],
    models: tuple[str, ...],
    out: Path,
    samples: int,
    overwrite: bool,
    guard: bool,
    timeout: float,
    temperature: float | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Put each SCRIPT (a turn a line, or a folder of .txt files) to each MODEL.

    \b
    MODEL is parry3, parry2, parry1, eliza or random, or
      NAME=parry2            one of those, under another name
      NAME=cmd:COMMAND       a command that answers a line with a line
      NAME=openai:MODEL@URL  an endpoint, whose key is read from PARRY_KEY_<NAME>

    OPENAI_API_KEY is used for OpenAI's own host, and sent to no other.

    A rerun keeps what is finished, and carries on with the rest.
    """
    from harness.folders import files_in
    from harness.generate.runs import dated, perform_all, plan_runs, read_scripts, screen
    from harness.generate.served import flaws_in_words
    from harness.generate.systems import Sampling, parse_systems

    systems, scripts = parse_systems(models), read_scripts(files_in(paths, [".txt"]))
    withheld: dict[str, list[int]] = {}
    if guard:
        scripts, withheld = screen(scripts, systems, settings)
    runs = plan_runs(scripts, systems, out, samples, settings, Sampling(timeout, temperature))
    performed = perform_all(dated(runs, overwrite), overwrite)
    outcomes = list(progress(performed, "Interviewing", len(runs)))
    counts = Counter(outcome.status for outcome in outcomes)
    if as_json:
        click.echo(
            json.dumps([asdict(o) | {"withheld": withheld.get(o.script, [])} for o in outcomes])
        )
    else:
        kept = f"; {counts['kept']} already there" if counts["kept"] else ""
        click.echo(plain(f"Transcripts written to {out}: {counts['written']}{kept}."))
    say_withheld(withheld)
    for outcome in outcomes:
        flaws = flaws_in_words(outcome.served.flaws) if outcome.served else ""
        for remark in filter(None, (outcome.cause, flaws and f"{flaws}; marked in the transcript")):
            click.echo(plain(f"{outcome.model} on {outcome.script}: {remark}"), err=True)
    if counts["failed"]:
        raise ParryError(f"{counts['failed']} of {len(runs)} failed; run this again to carry on")
