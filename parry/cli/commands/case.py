"""`parry case`: cases of one's own."""

import shlex
from pathlib import Path

import click

from parry.cli.terminal import plain


@click.group()
def case() -> None:
    """Start a case of your own."""


@case.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--name", help="The patient's name.")
@click.option("--age", type=click.IntRange(0, 120), help="The patient's age.")
def new(folder: Path, name: str | None, age: int | None) -> None:
    """Start a case in DIR. It understands every question that the shipped case does."""
    from parry.case.starter import start_case

    start_case(folder, name, age)
    quoted = shlex.quote(str(folder))
    steps = (
        f"Started a case in {folder}. Write its answers in {folder / 'replies' / 'patient.toml'}.",
        f"  parry check {quoted}    lists what it has yet to answer",
        f"  parry chat --case {quoted}    interviews the patient",
    )
    click.echo(plain("\n".join(steps)))
