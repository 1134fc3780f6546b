"""The sheets of a case's workbook, and reading their rows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from parry.errors import ParryError
from parry.records.files import as_read
from parry.records.formats import refuse_newer
from parry.records.tables import header_key, named_worksheets, table_under

FORMAT = 1
MAX_ROWS = 20_000  # on one sheet; the largest shipped patient has under half as many
YES, NO = {"yes", "y", "true", "x", "1"}, {"", "no", "n", "false", "0"}


class Sheet(NamedTuple):
    name: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.required, *self.optional)


SUBJECT, QUESTION, WAYS, ANSWER = "Subject", "Question", "Other ways to ask", "Answer"
FURTHER, TRUSTED, REVEALS, AFTER = "If asked more", "Answer once trusted", "Reveals", "Only after"
SEEN, NAME, VERSIONS, TEXT = "What is seen", "Name", "Versions", "Text"
ITEM, MUST, PART, WHY = "Item", "Must ask", "Part", "Why it matters"

PATIENT = Sheet("Patient", ("Detail", TEXT))
FACTS = Sheet("Facts", (SUBJECT, TEXT))
QUESTIONS = Sheet(
    "Questions", (QUESTION, ANSWER), (WAYS, SUBJECT, FURTHER, TRUSTED, REVEALS, AFTER, SEEN)
)
HELD_BACK = Sheet("Held back", (NAME, TEXT), (AFTER, VERSIONS))
CHECKLIST = Sheet("Checklist", (ITEM, QUESTION), (WAYS, MUST, PART, WHY, AFTER))
# In the order in which they are shown.
QUESTION_COLUMNS = (SUBJECT, QUESTION, WAYS, ANSWER, FURTHER, TRUSTED, REVEALS, AFTER, SEEN)
SHEETS = (PATIENT, FACTS, QUESTIONS, HELD_BACK, CHECKLIST)


def slug(text: str) -> str:
    return "_".join(re.findall(r"\w+", text.lower()))


@dataclass(frozen=True)
class Row:
    path: Path
    sheet: str
    number: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return " ".join(self.cells.get(column, "").split())

    def lines(self, column: str) -> list[str]:
        """The several things in one cell, each on its line or parted by bars."""
        parts = (" ".join(each.split()) for each in re.split(r"[\n|]", self.cells.get(column, "")))
        return list(dict.fromkeys(filter(None, parts)))

    @property
    def wordings(self) -> list[str]:
        """People also run their questions together on one line."""
        ways = (each for line in self.lines(WAYS) for each in re.split(r"(?<=\?);? +|; +", line))
        return list(dict.fromkeys((*self.lines(QUESTION), *filter(None, ways))))

    def is_ticked(self, column: str) -> bool:
        if (mark := self[column].lower()) not in YES | NO:
            raise self.fault(f"{column} must be yes or no, and is {self[column]!r}")
        return mark in YES

    @property
    def place(self) -> str:
        return f"sheet {self.sheet}, row {self.number}"

    def fault(self, cause: str) -> ParryError:
        return ParryError(f"{self.place}: {cause}", self.path)


@dataclass(frozen=True)
class Book:
    path: Path
    rows: Mapping[Sheet, list[Row]]

    def detail(self, name: str) -> Row | None:
        """A filled row of the first sheet."""
        named = (row for row in self.rows[PATIENT] if header_key(row["Detail"]) == header_key(name))
        return next((row for row in named if row[TEXT]), None)


def read_book(path: Path) -> Book:
    """A sheet that has been deleted is empty. Other sheets and columns are the teacher's own."""
    found = {header_key(name): rows for name, rows in named_worksheets(path).items()}
    rows: dict[Sheet, list[Row]] = {sheet: [] for sheet in SHEETS}
    for sheet in SHEETS:
        if (cells := found.get(header_key(sheet.name))) is None:
            if sheet in (PATIENT, QUESTIONS):
                cause = f"not a case: it has no sheet {sheet.name} (`parry case new` starts one)"
                raise ParryError(cause, path)
            continue
        if len(cells) > MAX_ROWS:
            raise ParryError(f"sheet {sheet.name} has more than {MAX_ROWS:,} rows", path)
        for number, row in table_under(sheet.name, cells, path, *sheet[1:]).rows():
            if any(row.values()):
                plain = {column: as_read(text) for column, text in row.items()}
                rows[sheet].append(Row(path, sheet.name, number, plain))
    book = Book(path, rows)
    if (version := book.detail("Format")) and version[TEXT].isdecimal():
        refuse_newer(int(version[TEXT]), FORMAT, path)
    return book
