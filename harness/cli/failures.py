"""`parry failures`: the pairs that raters marked down, and what to edit."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli.options import FILE_OR_FOLDER
from harness.plurals import counted
from parry.cli.commands.options import encoder_option, json_option
from parry.cli.terminal import plain

if TYPE_CHECKING:
    from harness.study.diagnosis import Diagnosis, Failure


def pair_lines(failure: "Failure") -> Iterator[str]:
    place = f"{failure.model}, {failure.script}, turn {failure.turn}"
    yield f"{failure.mean:.1f} from {counted(failure.ratings, 'rater')}: {place}"
    yield f"  Doctor:  {' '.join(failure.text.split())}"
    yield f"  Patient: {' '.join(failure.reply.split())}"
    yield from (f"    {line}" for line in failure.trace)
    yield from (f"  Edit {what}: {where}" for what, where in failure.edit.items())
    if (now := failure.now) and now.changed:
        yield f"  CHANGED, now {now.meaning or 'not understood'}: {now.reply}"
    elif now:
        yield "  Unchanged"


def summary_lines(found: "Diagnosis") -> Iterator[str]:
    from harness.study.diagnosis import CAUSES

    by = "people" if found.rated_by == "person" else "language models (model-labelled)"
    mark = f"{found.threshold:.1f} or {'more' if found.lower_is_better else 'less'}"
    poor = len(found.failures) + found.controls_left_out
    yield f"{poor} of {found.pairs} pairs have a mean of {mark}, as rated by {by}."
    counts = Counter(failure.cause for failure in found.failures)
    yield from (f"  {title}: {counts[cause]}" for cause, title in CAUSES.items() if counts[cause])
    if found.controls_left_out:
        yield f"  From the controls, listed only with --model: {found.controls_left_out}"
    if changes := Counter(failure.now.changed for failure in found.failures if failure.now):
        yield (
            f"Replayed {changes.total()}: {changes['meaning']} changed in meaning, "
            f"{changes['reply']} in the reply alone, and {changes[None]} not at all."
        )


def listing(found: "Diagnosis") -> Iterator[str]:
    """By cause, and then by meaning, with the meaning that failed most often first."""
    from harness.study.diagnosis import CAUSES

    for cause, title in CAUSES.items():
        groups = defaultdict(list)
        for failure in found.failures:
            if failure.cause == cause:
                groups[failure.meaning].append(failure)
        if groups:
            yield from (title, "=" * len(title), "")
        for meaning, group in sorted(groups.items(), key=lambda entry: -len(entry[1])):
            if meaning:
                yield f"{meaning} ({len(group)})"
            for failure in group:
                yield from (*(f"  {line}" for line in pair_lines(failure)), "")
    yield from summary_lines(found)


@click.command()
@click.argument("folder", metavar="STUDY", type=FILE_OR_FOLDER)
@click.option("--model", "models", metavar="NAME", multiple=True, help="List this model only.")
@click.option("--low", type=float, help="List this mean, and worse.  [default: 5.0 on 0 to 9]")
@click.option(
    "--rated-by",
    type=click.Choice(["person", "model"]),
    help="Whose scores to use.  [default: people's, if there are any]",
)
@click.option("--replay", is_flag=True, help="Ask again with today's case, and show what changed.")
@click.option(
    "--case", metavar="ID|DIR", help="The case to edit and replay.  [default: the study's]"
)
@encoder_option
@json_option
def failures(
    folder: Path,
    models: tuple[str, ...],
    low: float | None,
    rated_by: str | None,
    replay: bool,
    case: str | None,
    encoder: Path | None,
    as_json: bool,
) -> None:
    """List a study's low-rated pairs by cause, each with its trace and the file to edit."""
    import msgspec

    from harness.study.diagnosis import diagnose
    from harness.study.store import open_study

    found = diagnose(open_study(folder), models, rated_by, low, replay, case, encoder)
    click.echo(msgspec.json.encode(found).decode() if as_json else plain("\n".join(listing(found))))
