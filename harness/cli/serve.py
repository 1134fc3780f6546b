"""`parry serve`: the interview and its debrief, for a class, in a browser."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness.cli.options import NEW_FOLDER, server_options
from parry.cli.commands.options import FILE, json_option, model_option, seed_option, setting_options
from parry.cli.terminal import plain

if TYPE_CHECKING:
    from harness.classroom.course import Course

LINKS_FILE = "links.csv"


def announce(course: "Course", base: str, as_json: bool) -> None:
    from harness.grading.terms import grade_command
    from harness.web.classroom import student_path, teacher_path
    from parry.records.tables import write_table

    folder = course.store.folder
    # The first of the whole ward is the default, so that command names no case.
    grade = grade_command(folder, next(iter(course.rubrics.values())))
    links = {name: base + student_path(course, id) for id, name in course.roster.items()}
    if links:
        sheet, teacher = course.store.private / LINKS_FILE, base + teacher_path(course)
        write_table(sheet, ("name", "link"), links.items(), overwrite=True)
        found: dict[str, object] = {"students": links, "teacher": teacher}
        width = max(map(len, links))
        lines = [
            *(f"{name:<{width}}  {link}" for name, link in links.items()),
            f"\nSend each student their own link only. The links are also in {sheet}",
            f"Your own page, to see who has not finished and to release the debriefs:\n  {teacher}",
        ]
    else:
        found, lines = {"address": f"{base}/"}, [f"Students open {base}/"]
    lines += [f"Transcripts go to {folder}", f"To grade them:\n  {grade}"]
    found |= {"folder": str(folder), "grade": grade}
    click.echo(json.dumps(found) if as_json else plain("\n".join(lines)))


@click.command()
@click.option("--roster", type=FILE, help="Set an assignment for the names in this table or list.")
@click.option("--station", metavar="NAME", help="Set a timed exam station, such as risk.")
@click.option(
    "--out",
    type=NEW_FOLDER,
    help="The class's folder of transcripts.  [default: in your data folder]",
)
@server_options
@model_option
@seed_option(None)
@setting_options
@json_option
def serve(
    roster: Path | None,
    station: str | None,
    out: Path | None,
    host: str,
    port: int,
    url: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Let a class interview the patient in a browser. Run it again to carry on.

    With --roster, each student has a link and one attempt, and you release the debriefs.
    With --case all, each student chooses among the shipped patients.
    """
    from harness.classroom.course import WHOLE_WARD
    from harness.classroom.opening import open_course
    from harness.classroom.roster import read_roster
    from harness.classroom.store import default_folder
    from harness.grading.terms import case_argument
    from harness.web.classroom import class_app
    from harness.web.server import address_of, listen, reached_at, run
    from parry.models import load_case

    names = read_roster(roster) if roster else []
    is_ward = str(settings["case"]).lower() == WHOLE_WARD
    case = WHOLE_WARD if is_ward else case_argument(load_case(settings["case"]))
    folder = out or default_folder(roster, station, case)
    with (
        listen(host, port) as listener,
        open_course(folder.absolute(), names, station, settings) as course,
    ):
        announce(course, url or address_of(listener), as_json)
        run(class_app(course, reached_at(listener, url)), listener, proxied=bool(url))
