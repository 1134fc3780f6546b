"""`parry cases` and `parry case`: the shipped patients, and cases of one's own."""

import json
import shlex
from pathlib import Path

import click

from parry.cli.commands.options import json_option
from parry.cli.terminal import plain


@click.command()
@json_option
def cases(as_json: bool) -> None:
    """List the shipped patients. Give an id to any command as --case ID."""
    from parry.case.folder import read_folder, shipped_cases
    from parry.case.parse_case import parse_person

    people = [parse_person(read_folder(path)) for path in shipped_cases().values()]
    listed = [
        {key: getattr(each, key) for key in ("id", "name", "age", "setting")} for each in people
    ]
    lines = (f"{each.id:<10}{each.setting}" for each in people)
    click.echo(json.dumps(listed) if as_json else plain("\n".join(lines)))


@click.group()
def case() -> None:
    """Start a case of your own."""


@case.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--name", help="The patient's name.")
@click.option("--age", type=click.IntRange(0, 120), help="The patient's age.")
def new(folder: Path, name: str | None, age: int | None) -> None:
    """Start a case in DIR. What it leaves out is answered as by a person with nothing wrong."""
    from parry.case.starter import start_case

    start_case(folder, name, age)
    quoted = shlex.quote(str(folder))
    steps = (
        f"Started a case in {folder}. Write its answers in {folder / 'replies' / 'patient.toml'}.",
        f"  parry check {quoted}    lists what it has yet to answer",
        f"  parry chat --case {quoted}    interviews the patient",
    )
    click.echo(plain("\n".join(steps)))
