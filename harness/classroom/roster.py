"""A class's names, from a table with a name column or from a bare list."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from parry.cli.terminal import UNSAFE
from parry.errors import ParryError
from parry.records.files import as_read, read_text
from parry.records.tables import read_table, workbook_rows

MAX_STUDENTS = 10_000
MAX_NAME_CHARACTERS = 100
MAX_LIST_BYTES = 10_000_000
WHOLE_NAMES = ("full name", "student name", "student", "names", "students", "student names")
HEADINGS = {
    "name": (*WHOLE_NAMES, "first name", "given name", "forename"),
    "surname": ("last name", "family name"),
}
BULLET = re.compile(r"^(\d+[.)]|[-*•])\s+")
ONE_CELL = re.compile(r'"(?P<quoted>([^"]|"")*)"|[^,;|\t]*|[^,;|\t@\d]*, [^,;|\t@\d]*')
TITLE = re.compile(
    r"\b(class|cohort|course|group|list|psychiatry|register|roster|students|term|tutorial|year)\b",
    re.I,
)

Line = tuple[int, str]


def tidy_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(name) > MAX_NAME_CHARACTERS:
        raise ParryError(f"a name may have at most {MAX_NAME_CHARACTERS} characters")
    if UNSAFE.search(name):
        raise ParryError("a name cannot hold control codes")
    if not any(map(str.isalnum, name)):
        raise ParryError("a name needs at least one letter or digit")
    return name


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def is_heading(text: str) -> bool:
    return letters(text) in {letters(h) for name, more in HEADINGS.items() for h in (name, *more)}


def typed_list(path: Path) -> list[Line] | None:
    """The lines of a text file, if each is one cell. `Surname, Given name` counts as one."""
    found: list[Line] = []
    for number, line in enumerate(as_read(read_text(path, MAX_LIST_BYTES)).splitlines(), 1):
        line = line.strip().strip(",;|\t ")
        if is_aside(line):
            continue
        name = BULLET.sub("", line)
        cell = ONE_CELL.fullmatch(name)
        if (
            not cell
            or name.count('"') % 2
            or ("," in name and any(map(is_heading, name.split(","))))
        ):
            return None
        found.append((number, line if cell["quoted"] is None else name[1:-1].replace('""', '"')))
    return found


def workbook_list(path: Path) -> list[Line] | None:
    """The cells of a workbook, if it has one worksheet, with one cell to a row."""
    sheets = workbook_rows(path)
    rows = [(n, list(filter(str.strip, cells))) for sheet in sheets for n, cells in sheet]
    if len(sheets) > 1 or any(len(cells) > 1 for _, cells in rows):
        return None
    return [(number, cell.strip()) for number, (cell,) in rows if not is_aside(cell.strip())]


def is_aside(line: str) -> bool:
    return not line or line.startswith(("#", "```")) or (line[-1] == ":" and not is_heading(line))


def may_have_title(listed: list[Line]) -> bool:
    """Whether the first line stands apart, or is unlike every other."""
    if len(listed) < 2:
        return False
    (_, first), *rest = listed
    numbers = [number for number, _ in listed[:3]]
    tests = (TITLE.search, re.compile(r"\d").search, lambda text: not BULLET.match(text))
    unlike = any(test(first) and not any(test(text) for _, text in rest) for test in tests)
    return unlike or (len(listed) > 2 and numbers[0] + 1 < numbers[1] == numbers[2] - 1)


def bare_list(path: Path) -> list[Line] | None:
    """The names, if the file has one to a line."""
    found = workbook_list(path) if path.suffix.lower() == ".xlsx" else typed_list(path)
    if found is None:
        return None
    if headings := [number for number, text in found if is_heading(text)]:
        # Whatever stands above the first is a title.
        found = [(n, text) for n, text in found if n > headings[0] and not is_heading(text)]
    elif may_have_title(found):
        cause = "this may be a title or a name; put a line that says Name above the first name"
        raise ParryError(cause, path, found[0][0])
    return [(number, BULLET.sub("", text)) for number, text in found if text]


def name_column(path: Path) -> Iterator[Line]:
    for line, row in read_table(path, ["name"], ["surname"], HEADINGS).rows():
        name, surname = row["name"], row.get("surname", "")
        is_whole = f" {surname} " in f" {name.replace(',', ' ')} " and name != surname
        yield line, as_read(name if is_whole else f"{name} {surname}")


def read_roster(path: Path) -> list[str]:
    listed = bare_list(path)
    lines: dict[str, int] = {}
    names = []
    for line, typed in name_column(path) if listed is None else listed:
        if letters(typed) == "total":  # a spreadsheet's last row
            continue
        try:
            name = tidy_name(typed)
        except ParryError as error:
            raise ParryError(str(error), path, line) from None
        if (first := lines.setdefault(name.casefold(), line)) != line:
            cause = f"{name!r} is also on line {first}; add something that tells them apart"
            raise ParryError(cause, path, line)
        names.append(name)
    if not 0 < len(names) <= MAX_STUDENTS:
        raise ParryError(f"a roster needs from 1 to {MAX_STUDENTS:,} names", path)
    return names
