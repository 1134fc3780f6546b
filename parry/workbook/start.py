"""Writing a new workbook, from nothing or from a shipped patient."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from parry.case.folder import STARTER
from parry.case.meanings import topic_of, within
from parry.case.parse_answers import parse_answers
from parry.case.parse_case import parse_person
from parry.case.parse_language import parse_grammar
from parry.case.schema import Answer, pointer
from parry.case.source import Table
from parry.case.starter import new_id
from parry.records.tables import write_workbook
from parry.workbook import sheets
from parry.workbook.compile import lender_of
from parry.workbook.lending import Lender
from parry.workbook.person import BIRTHDAY, month_names
from parry.workbook.sheets import (
    AFTER,
    ANSWER,
    FURTHER,
    QUESTION,
    REVEALS,
    SEEN,
    SUBJECT,
    TEXT,
    TRUSTED,
    WAYS,
)

Cells = Mapping[str, str]

LEAST_WIDTHS = dict.fromkeys((WAYS, ANSWER, FURTHER, TRUSTED, TEXT), 45)


def spoken(name: str) -> str:
    return name.replace("_", " ")


def reply_cells(answer: Answer) -> dict[str, str]:
    further = (
        wording if aspect == "more" else f"{spoken(aspect).capitalize()}: {wording}"
        for aspect, wordings in answer.follow_ups.items()
        for wording in wordings
        if not pointer(wording)
    )
    return {
        ANSWER: "\n".join(answer.say),
        FURTHER: "\n".join(further),
        TRUSTED: "\n".join(answer.confide),
        REVEALS: spoken(answer.finding),
        SEEN: answer.seen,
    }


def question_rows(lender: Lender) -> Iterator[Cells]:
    answers, grammar = parse_answers(lender.folder.own), parse_grammar(lender.folder)
    common = [name for name in grammar.commonest if not within(name, grammar.roles.asides)]
    for name in sorted(answers) if lender.is_patient else common:
        written = reply_cells(answers[name]) if name in answers else {}
        yield {SUBJECT: topic_of(name), QUESTION: lender.question(name), **written}
    for name, scene in lender.scenes.items():
        place = {SUBJECT: spoken(name), AFTER: spoken(scene.after or "")}
        for entry in scene.entries.values():
            asked = {QUESTION: entry.asked[0], WAYS: "\n".join(entry.asked[1:])}
            yield place | asked | reply_cells(entry)
        if scene.more:
            yield place | {ANSWER: "\n".join(scene.more)}


def finding_cells(name: str, finding: Table) -> Cells:
    versions = (
        each[name]
        if [*each] == [name] and each[name].isidentifier()
        else "; ".join(f"{k} = {v}" for k, v in each.items())
        for each in finding.get("variants", ())
    )
    return {
        sheets.NAME: spoken(name),
        TEXT: finding["about"],
        AFTER: "\n".join(map(spoken, finding.get("after", ()))),
        sheets.VERSIONS: "\n".join(versions),
    }


def item_cells(item: Table) -> Cells:
    return {
        sheets.ITEM: item["title"],
        QUESTION: item["ask"],
        sheets.MUST: "yes" if item.get("must") else "",
        sheets.PART: item["phase"],
        sheets.WHY: item["why"],
        AFTER: spoken(item.get("after", "")),
    }


def dress(sheet: Worksheet) -> None:
    """Columns that are still empty need room too."""
    for at, cell in enumerate(sheet[1], 1):
        cell.font, column = Font(bold=True), sheet.column_dimensions[get_column_letter(at)]
        column.width = max(column.width, LEAST_WIDTHS.get(str(cell.value), 0))


def start_workbook(path: Path, name: str | None, age: int | None, based_on: str) -> None:
    lender = lender_of(based_on)
    person, own = parse_person(lender.folder), lender.folder.optional
    month, day = person.birthday
    details = {
        "Name": name or person.name,
        "Age": str(person.age if age is None else age),
        BIRTHDAY: f"{day} {month_names()[month - 1]}",
        "Referral": person.setting,
        "Based on": based_on,
        "Id": new_id(name or person.name),
        "Format": str(sheets.FORMAT),
    }
    rows: dict[sheets.Sheet, list[Cells]] = {
        sheets.PATIENT: [{"Detail": detail, TEXT: text} for detail, text in details.items()],
        sheets.FACTS: [{SUBJECT: spoken(k), TEXT: v} for k, v in own("facts.toml").table.items()],
        sheets.QUESTIONS: list(question_rows(lender)),
        sheets.HELD_BACK: [finding_cells(*each) for each in own("findings.toml").table.items()],
        sheets.CHECKLIST: list(map(item_cells, lender.items.values())),
    }
    tables = {
        "How to": [[line] for line in (STARTER / "workbook.txt").read_text("utf-8").splitlines()]
    }
    for sheet, own_rows in rows.items():
        columns = sheets.QUESTION_COLUMNS if sheet is sheets.QUESTIONS else sheet.columns
        tables[sheet.name] = [
            list(columns),
            *([row.get(c, "") for c in columns] for row in own_rows),
        ]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_workbook(path, tables, dress)
