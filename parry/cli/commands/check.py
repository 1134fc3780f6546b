"""`parry check`: a case's faults, its counts, and what it has yet to answer."""

import json
from typing import TYPE_CHECKING

import click

from parry.cli import grading
from parry.cli.commands.options import case_option, json_option
from parry.cli.terminal import plain
from parry.errors import ParryError

if TYPE_CHECKING:
    from parry.models import LoadedCase

SHOWN = 15


def advise(workbook: "LoadedCase", as_json: bool) -> None:
    from parry.cli.advice import HEADINGS, advice

    found = advice(workbook, grading().earns)
    parts = ["\n  ".join((HEADINGS[kind], *lines)) for kind, lines in found.items() if lines]
    last = "No faults stop the patient from loading, but read the above." if parts else "No faults."
    text = plain("\n\n".join([*parts, last]))
    click.echo(json.dumps({"faults": [], **found}) if as_json else text)


@click.command()
@click.argument("folder", metavar="[ID|DIR|FILE.xlsx]", required=False)
@case_option
@click.option("--conflicts", is_flag=True, help="List patterns that several meanings share.")
@click.option("--all", "everything", is_flag=True, help="List every unanswered meaning.")
@json_option
def check(
    folder: str | None, case: str | None, conflicts: bool, everything: bool, as_json: bool
) -> None:
    """Name the file and line of every fault in a case. The status is 1 if there is any."""
    from parry.case.faults import refuse
    from parry.case.folder import is_workbook, locate
    from parry.cli.survey import survey
    from parry.models import load_case

    path = locate(folder or case)
    try:
        loaded = load_case(path)
        refuse(grading().grading_faults(loaded))
    except ParryError as error:
        faults = str(error).splitlines()
        summary = f"{len(faults)} fault{'s' * (len(faults) > 1)}."
        click.echo(json.dumps({"faults": faults}) if as_json else plain(f"{error}\n{summary}"))
        raise SystemExit(1) from None
    if is_workbook(path):
        advise(loaded, as_json)
        return
    found = survey(loaded)
    shared = loaded.knowledge.compiled.tables.conflicts if conflicts else {}
    if as_json:
        result = {"faults": [], "counts": found.counts, "unanswered": found.unanswered}
        click.echo(json.dumps(result | {"ordinary": found.ordinary, "conflicts": shared}))
        return
    lines = [f"{count:>7,} {name.replace('_', ' ')}" for name, count in found.counts.items()]
    if shared:
        lines.append(
            "\nThese patterns stand for several meanings. A new dictionary word may part them:"
        )
        for pattern, votes in sorted(shared.items(), key=lambda item: -sum(item[1].values())):
            lines.append(f"  ({pattern}): " + ", ".join(f"{name} {n}" for name, n in votes.items()))
    for meanings, lack in (
        (found.unanswered, "have no answer yet"),
        (found.ordinary, "get the answer of a person with nothing wrong"),
    ):
        if meanings:
            lines.append(f"\n{len(meanings)} meanings {lack}. The commonest first:")
            listed = list(meanings.items())[: None if everything else SHOWN]
            lines += [f"  {name:<26}{example}" for name, example in listed]
    click.echo(plain("\n".join([*lines, "No faults."])))
