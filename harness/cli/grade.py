"""`parry grade`: debrief an interview, rank a class, correct a mark, or set the pass mark."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli.options import NEW_FILE, PATH
from parry.cli.commands.options import FOLDER, case_option, json_option
from parry.cli.terminal import plain

if TYPE_CHECKING:
    from harness.grading.ranking import Results
    from harness.grading.rubric import Rubric
    from harness.grading.schema import PassMark
    from parry.records.transcript import Transcript


def show_mark(mark: "PassMark", rubric: "Rubric", as_json: bool) -> None:
    from msgspec.structs import asdict

    from harness.grading.passmark import as_toml
    from harness.grading.schema import WHOLE
    from harness.grading.wording import pass_mark_note

    table = as_toml(rubric.station or WHOLE, mark)
    advice = "To use it, put this in the case's grading/pass_marks.toml:"
    text = f"{pass_mark_note(mark)}\n{advice}\n\n{table}"
    click.echo(json.dumps(asdict(mark)) if as_json else plain(text))


def show_results(results: "Results", several: bool, as_json: bool) -> None:
    from harness.grading.ranking import as_record, class_text, ranks
    from harness.grading.wording import short_debrief

    ranked = results.ranked
    if as_json:
        click.echo(json.dumps(list(map(as_record, ranks(ranked), ranked))))
    elif ranked:
        click.echo(plain(class_text(ranked) if several else short_debrief(ranked[0].grade)))
    for cause in results.unread.values():
        click.echo(plain(f"Not graded: {cause}"), err=True)


def save(results: "Results", html: Path | None, sheet: Path | None, several: bool) -> None:
    from harness.grading.actions import page_paths, write_pages
    from harness.grading.ranking import export
    from parry.records.files import refuse_existing

    pages = page_paths(results.ranked, html, several) if html else []
    refuse_existing(*pages, *filter(None, [sheet]))
    if sheet:
        export(sheet, results)
    if pages:
        write_pages(results.ranked, pages)
    for path in filter(None, (sheet, html)):
        click.echo(plain(f"Wrote {path}"), err=True)


@click.command()
@click.argument("paths", metavar="TRANSCRIPT...|FOLDER", type=PATH, nargs=-1)
@case_option
@click.option("--station", metavar="NAME", help="Mark on a station's shorter checklist.")
@click.option("--html", type=PATH, help="Write the whole debrief: a file, or a folder for a class.")
@click.option("--export", "sheet", type=NEW_FILE, help="Write the marks as .csv or .xlsx.")
@click.option("--credit", metavar="ITEM", multiple=True, help="Correct a mark: it was earned.")
@click.option("--deny", metavar="ITEM", multiple=True, help="Correct a mark: it was not earned.")
@click.option("--reason", default="", help="Why the mark is corrected.")
@click.option(
    "--corrections",
    "record",
    type=NEW_FILE,
    help="Where corrections are kept.  [default: in your data folder, and the class's]",
)
@click.option("--sound", type=FOLDER, help="Set a pass mark from these sound interviews,")
@click.option("--unsound", type=FOLDER, help="and these unsound ones.")
@click.option("--simulate", is_flag=True, help="Set a pass mark from simulated interviews.")
@json_option
def grade(
    paths: tuple[Path, ...],
    case: str | None,
    station: str | None,
    html: Path | None,
    sheet: Path | None,
    credit: tuple[str, ...],
    deny: tuple[str, ...],
    reason: str,
    record: Path | None,
    sound: Path | None,
    unsound: Path | None,
    simulate: bool,
    as_json: bool,
) -> None:
    """Debrief an interview, or rank a class.

    Without --case, each is marked for the shipped patient whom it names, or else for Frank.
    The status is 1 if any file could not be graded.
    """
    from harness.classroom.corrections import find_corrections, keep_corrections
    from harness.grading import actions
    from harness.grading.ranking import grade_class, patient_of
    from harness.grading.record import add_to_record, default_record, read_record
    from harness.grading.rubric import load_rubric
    from harness.grading.simulate import simulated_mark
    from parry.models import load_case

    several = len(paths) > 1 or any(path.is_dir() for path in paths)
    correcting = bool(credit or deny or reason)
    if bool(paths) + bool(sound or unsound) + simulate != 1 or bool(sound) != bool(unsound):
        raise click.UsageError("give transcripts, or --sound with --unsound, or --simulate")
    if not paths and (html or sheet or correcting):
        raise click.UsageError("--html, --export and corrections need a transcript")
    if correcting and (
        several or not reason.strip() or not (credit or deny) or {*credit} & {*deny}
    ):
        raise click.UsageError(
            "a correction takes one transcript, --credit or --deny, and --reason"
        )

    def rubric_of(transcript: "Transcript | None" = None) -> "Rubric":
        named = patient_of(transcript) if transcript else None
        return load_rubric(load_case(case or named), station)

    rubrics = rubric_of() if case else rubric_of
    if record and not (correcting or record.exists()):
        raise click.UsageError(plain(f"there is no file of corrections at {record}"))
    if correcting:
        verdicts = {name.lower(): name in credit for name in (*credit, *deny)}
        new = actions.new_corrections(
            paths[0], rubrics, verdicts, reason, record or default_record()
        )
        if record:
            add_to_record(record, new)
        else:
            keep_corrections(paths[0], new)
    find = read_record(record).of if record else find_corrections()
    if sound and unsound:
        show_mark(actions.teachers_mark(sound, unsound, rubric_of(), find), rubric_of(), as_json)
    elif simulate:
        show_mark(simulated_mark(rubric_of()), rubric_of(), as_json)
    else:
        results = grade_class(paths, rubrics, find)
        show_results(results, several, as_json)
        if results.ranked:
            save(results, html, sheet, several)
        if results.unread:
            raise SystemExit(1)
