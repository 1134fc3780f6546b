"""The sheets on who the patient is: the details, the facts, and what is held back."""

import re
from datetime import date

from parry.case.folder import FORMAT, shipped_cases
from parry.case.source import Table, suggestion
from parry.errors import ParryError
from parry.workbook.draft import Draft
from parry.workbook.sheets import (
    AFTER,
    FACTS,
    HELD_BACK,
    NAME,
    SUBJECT,
    TEXT,
    VERSIONS,
    Book,
    Row,
    slug,
)

BIRTHDAY = "Birthday"


def month_names() -> list[str]:
    return [date(2000, month, 1).strftime("%B") for month in range(1, 13)]


def birthday_in(row: Row) -> list[int]:
    """A spreadsheet turns "14 March" into a date of this year."""
    text, months = row[TEXT].lower(), [name[:3].lower() for name in month_names()]
    if stored := re.match(r"\d{4}-(\d\d)-(\d\d)", text):
        return [int(stored[1]), int(stored[2])]
    month, day = re.search("|".join(months), text), re.search(r"(?<!\d)\d\d?(?!\d)", text)
    if not (month and day):
        raise row.fault("write the birthday with its month in words, such as 14 March")
    return [months.index(month[0]) + 1, int(day[0])]


def base_of(book: Book) -> str:
    row, known = book.detail("Based on"), shipped_cases()
    if row and row[TEXT].lower() not in known:
        raise row.fault(f"there is no patient {row[TEXT]!r}; there are {', '.join(known)}")
    return row[TEXT].lower() if row else ""


def add_person(draft: Draft, book: Book) -> None:
    table: Table = {"format": FORMAT, "birthday": [1, 1], "based_on": draft.based_on}
    for detail, key in (("Name", "name"), ("Age", "age"), ("Referral", "setting"), ("Id", "id")):
        if row := book.detail(detail):
            table[key] = row[TEXT]
            draft.note("case.toml", key, row)
        elif key != "id":
            raise ParryError(f"sheet Patient: fill in the {detail}", book.path)
    age = re.fullmatch(r"(\d{1,3})(\.0)?( years?( old)?)?", table["age"].lower())
    table["age"] = int(age[1]) if age else table["age"]
    if row := book.detail(BIRTHDAY):
        table["birthday"] = birthday_in(row)
        draft.note("case.toml", "birthday", row)
    draft.tables["case.toml"] = table


def add_facts(draft: Draft, book: Book) -> None:
    facts, subject = draft.table("facts.toml"), "facts"
    for row in book.rows[FACTS]:
        subject = slug(row[SUBJECT]) or subject
        if row[TEXT]:
            facts[subject] = f"{facts.get(subject, '')} {row[TEXT]}".strip()


def variant_in(line: str, finding: str) -> dict[str, str]:
    """A version is a bare name, or else `brace = words; brace = words`."""
    if "=" not in line:
        return {finding: slug(line)}
    pairs = (each.partition("=") for each in line.split(";") if each.strip())
    return {slug(name): words.strip() for name, _, words in pairs}


def finding_in(row: Row, column: str, book: Book) -> list[str]:
    """The things held back that a cell names."""
    known = [slug(each[NAME]) for each in book.rows[HELD_BACK]]
    for name in (names := list(map(slug, row.lines(column)))):
        if name not in known:
            cause = f"{column} names {row[column]!r}, which is not on the sheet Held back"
            raise row.fault(cause + suggestion(name, known))
    return names


def add_findings(draft: Draft, book: Book, lent: Table) -> None:
    findings = draft.table("findings.toml")
    for row in book.rows[HELD_BACK]:
        if not ((name := slug(row[NAME])) and row[TEXT]):
            raise row.fault("give it both a Name and a Text")
        if name in findings:
            raise row.fault(f"{row[NAME]!r} is on this sheet twice")
        findings[name] = lent.get(name, {}) | {
            "about": row[TEXT],
            "after": finding_in(row, AFTER, book),
            "variants": [variant_in(line, name) for line in row.lines(VERSIONS)] or [{}],
        }
        draft.note("findings.toml", name, row)
    if not draft.based_on:
        draft.tables["mind.toml"] = {"base": "reserved"}
