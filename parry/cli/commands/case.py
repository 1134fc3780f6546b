"""`parry cases` and `parry case`: the shipped patients, and cases of one's own."""

import json
import shlex
from pathlib import Path

import click

from parry.cli import grading
from parry.cli.commands.options import case_option, json_option
from parry.cli.terminal import plain
from parry.errors import ParryError

EXISTING = click.Path(exists=True, path_type=Path)


@click.command()
@json_option
def cases(as_json: bool) -> None:
    """List the shipped patients. Give an id to any command as --case ID."""
    from parry.case.folder import FORMAT, ORDINARY, Folder, read_sources, shipped_cases
    from parry.case.parse_case import parse_person

    usual = read_sources(ORDINARY, "case.toml")
    people = [
        parse_person(Folder(path, FORMAT, read_sources(path, "case.toml"), {}, usual))
        for path in shipped_cases().values()
    ]
    listed = [
        {key: getattr(each, key) for key in ("id", "name", "age", "setting")} for each in people
    ]
    lines = (f"{each.id:<10}{each.setting}" for each in people)
    click.echo(json.dumps(listed) if as_json else plain("\n".join(lines)))


@click.group()
def case() -> None:
    """Start a case of your own, and see what a class asked of it."""


@case.command()
@click.argument("path", metavar="FILE.xlsx|DIR", type=click.Path(path_type=Path))
@click.option("--from", "based_on", metavar="ID", default="", help="Copy a shipped patient.")
@click.option("--name", help="The patient's name.")
@click.option("--age", type=click.IntRange(0, 120), help="The patient's age.")
def new(path: Path, based_on: str, name: str | None, age: int | None) -> None:
    """Start a case as a workbook, or as a folder of TOML files.

    What it leaves out is answered as by a person with nothing wrong.
    """
    from parry.case.folder import is_workbook, shipped_cases
    from parry.case.starter import start_case

    if (based_on := based_on.lower()) and based_on not in shipped_cases():
        raise ParryError(f"there is no patient {based_on!r}; `parry cases` lists them")
    if is_workbook(path):
        from parry.workbook.start import start_workbook

        start_workbook(path, name, age, based_on)
        start = "Open it in a spreadsheet; its first sheet says what to write."
    else:
        start_case(path, name, age, based_on)
        start = f"Write its answers in {path / 'replies' / ('' if based_on else 'patient.toml')}."
    quoted = shlex.quote(str(path))
    steps = (
        f"Started a case in {path}. {start}",
        f"  parry check {quoted}    lists what it has yet to answer",
        f"  parry chat --case {quoted}    interviews the patient",
    )
    click.echo(plain("\n".join(steps)))


@case.command()
@click.argument("paths", metavar="TRANSCRIPTS...", nargs=-1, required=True, type=EXISTING)
@click.option("--out", type=click.Path(path_type=Path), help="Write them as .xlsx or .csv.")
@case_option
@json_option
def unanswered(paths: tuple[Path, ...], out: Path | None, case: str | None, as_json: bool) -> None:
    """List what a class asked that the case still does not answer, commonest first.

    The columns are those of a workbook's sheet of questions, so the rows can be pasted in.
    """
    from parry.cli.unanswered import HEADER, gaps_in
    from parry.records.tables import table_text, write_table

    gaps = gaps_in(grading().transcripts_in(paths), case)
    rows = [each.cells for each in gaps]
    if out:
        write_table(out, HEADER, rows)
    if as_json:
        click.echo(json.dumps([{"times": gap.times, "asked": gap.wordings} for gap in gaps]))
    elif out or not gaps:
        click.echo(plain(f"Questions with no answer: {len(gaps)}." + f" See {out}." * bool(out)))
    else:
        click.echo(plain(table_text([HEADER, *rows], "\t").replace("\r\n", "\n")), nl=False)
