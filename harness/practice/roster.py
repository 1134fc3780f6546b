"""A class's names, from a table with a name column or from a bare list."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from parry.errors import ParryError
from parry.files import read_text
from parry.tables import read_table
from parry.terminal import UNSAFE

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


def bare_list(path: Path) -> list[Line] | None:
    """The names, if the file has one to a line. `Surname, Given name` counts as one."""
    if path.suffix.lower() == ".xlsx":
        return None
    found: list[Line] = []
    for number, line in enumerate(read_text(path, MAX_LIST_BYTES).splitlines(), 1):
        line = BULLET.sub("", line.strip().strip(",;|\t "))
        if not line or line.startswith("#") or (line.endswith(":") and not is_heading(line)):
            continue
        cell = ONE_CELL.fullmatch(line)
        if (
            not cell
            or line.count('"') % 2
            or ("," in line and any(map(is_heading, line.split(","))))
        ):
            return None
        found.append((number, line if cell["quoted"] is None else line[1:-1].replace('""', '"')))
    headings = [number for number, text in found if is_heading(text)]
    if headings:  # whatever stands above the first is a title
        return [(n, text) for n, text in found if n > headings[0] and not is_heading(text) and text]
    if len(found) > 2 and found[1][0] - found[0][0] > 1 and found[2][0] - found[1][0] == 1:
        cause = "this may be a title or a name; put a line that says Name above the first name"
        raise ParryError(cause, path, found[0][0])
    return found


def name_column(path: Path) -> Iterator[Line]:
    for line, row in read_table(path, ["name"], ["surname"], HEADINGS).rows():
        name, surname = row["name"], row.get("surname", "")
        is_whole = f" {surname} " in f" {name.replace(',', ' ')} " and name != surname
        yield line, name if is_whole else f"{name} {surname}"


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
