"""`parry study new`: from transcripts, or plans for live interviews, to a blind study."""

import json
import secrets
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness.cli.generate import say_withheld
from harness.cli.options import FILE_OR_FOLDER, NEW_FOLDER, NumberRange
from parry.cli.commands.options import guard_option, json_option, setting_options
from parry.cli.terminal import plain
from parry.errors import ParryError

if TYPE_CHECKING:
    from harness.study.store import Live

SCALES = ("comprehension", "noncomprehension", "mycin", "realism")
PEOPLE = click.IntRange(1, 10_000)
DIGIT = click.IntRange(0, 9)
PAUSE, OUTSIDE_PAUSE = 0.15, 5.0


def plan_live(
    folder: Path, models: tuple[str, ...], pause: float | None, settings: dict[str, Any]
) -> "Live":
    from harness.generate.speakers import Speaker
    from harness.generate.systems import Ours, Sampling, parse_systems
    from harness.study.store import Live, relative
    from parry.models import load_case

    systems = parse_systems(models)
    if len(systems) < 2:
        raise ParryError("live interviews compare models; give --model at least twice")
    for system in systems:
        Speaker(system, settings, Sampling())  # a bad setting is refused now, not mid-study
    ours = {system.name: system.model if isinstance(system, Ours) else None for system in systems}
    if pause is None:
        pause = PAUSE if all(ours.values()) else OUTSIDE_PAUSE
    case = load_case(settings["case"])
    places = {
        "case": relative(case.path, folder) or case.id,
        "encoder": relative(settings["encoder"], folder),
    }
    return Live(ours, pause, **(settings | places))


@click.command()
@click.argument("folder", metavar="DIR", type=NEW_FOLDER)
@click.argument("paths", metavar="[TRANSCRIPT]...", type=FILE_OR_FOLDER, nargs=-1)
@click.option("--raters", type=PEOPLE, required=True, help="How many will rate.")
@click.option("--per-interview", type=PEOPLE, help="Raters for each interview.  [default: all]")
@click.option("--ceiling", type=FILE_OR_FOLDER, multiple=True, help="Transcripts of people.")
@click.option("--ceiling-name", metavar="NAME", help="What to call them.  [default: person]")
@click.option(
    "--label",
    type=(str, FILE_OR_FOLDER),
    multiple=True,
    metavar="NAME PATH",
    help="Add a transcript, or a folder of them, as the model NAME.",
)
@click.option(
    "--scale", type=click.Choice(SCALES, case_sensitive=False), help="[default: comprehension]"
)
@click.option("--question", help="The question, for a scale of your own.")
@click.option("--range", "span", type=(DIGIT, DIGIT), metavar="LOW HIGH", help="[default: 0 9]")
@click.option("--ends", type=(str, str), metavar="LOW HIGH", help="Words for its two ends.")
@click.option("--lower-is-better", is_flag=True, help="On your scale, low scores are good.")
@click.option("--interviewers", type=click.IntRange(1, 1000), help="How many will interview live.")
@click.option("--model", "models", metavar="MODEL", multiple=True, help="One that they will meet.")
@click.option(
    "--pause",
    type=NumberRange(0, 120),
    help=f"Seconds before a live reply.  [default: {PAUSE}; {OUTSIDE_PAUSE:g} if any is outside]",
)
@setting_options
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), help="[default: a secret one]")
@guard_option
@json_option
def new(
    folder: Path,
    paths: tuple[Path, ...],
    raters: int,
    per_interview: int | None,
    ceiling: tuple[Path, ...],
    ceiling_name: str | None,
    label: tuple[tuple[str, Path], ...],
    scale: str | None,
    question: str | None,
    span: tuple[int, int] | None,
    ends: tuple[str, str] | None,
    lower_is_better: bool,
    interviewers: int | None,
    models: tuple[str, ...],
    pause: float | None,
    seed: int | None,
    guard: bool,
    as_json: bool,
    **setting: Any,
) -> None:
    """Make a blind study in DIR, from transcripts or folders of them.

    A transcript of people (Doctor: / Patient: text, or a table) goes with the script that has its
    file's name. With --interviewers and --model, the study also holds live interviews.
    """
    from harness.generate.served import cautions, served_by_model
    from harness.generate.systems import check_name
    from harness.study.blinding import MASK
    from harness.study.design import build_study
    from harness.study.intake import read_entries
    from harness.study.private import new_id
    from harness.study.scales import choose_scale
    from harness.study.store import Settings, check_vacant
    from parry.dialogue import PERSON

    check_vacant(folder)
    if not interviewers and (models or pause is not None or any(setting.values())):
        raise ParryError("that option is for live interviews, which need --interviewers")
    live = plan_live(folder, models, pause, setting) if interviewers else None
    people = check_name(ceiling_name or PERSON)
    # After `--label NAME *.txt`, the shell's other files must not pass for the ceiling.
    unlabelled = None if label else people
    entries = read_entries(
        paths, [*label, *((people, path) for path in ceiling)], unlabelled, guard
    )
    say_withheld({entry.source: entry.withheld for entry in entries})
    counts = Counter(entry.model for entry in entries)
    settings = Settings(
        choose_scale(scale, question, span, ends, lower_is_better),
        secrets.randbits(63) if seed is None else seed,
        per_interview,
        people if people in counts else None,
        live,
        new_id(),
    )
    leaks = build_study(folder, settings, entries, raters, interviewers or 0)
    served = served_by_model((entry.model, entry.transcript.turns) for entry in entries)
    if as_json:
        made = {"study": str(folder), "interviews": counts, "raters": raters}
        made["served"] = {model: asdict(own) for model, own in served.items()}
        click.echo(json.dumps(made | {"leaks": [asdict(leak) for leak in leaks]}))
        return
    for leak in leaks:
        place = f"{leak.transcript}, turn {leak.turn} (item {leak.item})"
        click.echo(plain(f"{place} names a model, {leak.name!r}; raters will see {MASK}."))
    for caution in cautions(served):
        click.echo(plain(f"Warning: {caution}"))
    sizes = [f"{model} {count}" for model, count in sorted(counts.items())]
    sizes += [f"{len(live.models)} for each of {interviewers} to hold live"] if live else []
    click.echo(plain(f"Made {folder}. Interviews: {', '.join(sizes)}. Raters: {raters}."))
    click.echo(f"Next: `parry study serve`, {'`interview`, ' * bool(live)}`rate` or `export`.")
