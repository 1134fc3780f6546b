"""The one reader and writer of users' tables: CSV with any usual separator, and xlsx."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from parry.errors import ParryError
from parry.records.files import naming, refuse_existing, replace

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

TABLES = (".csv", ".tsv", ".xlsx")
MAX_MEGABYTES = 100  # about four million ratings; a workbook is measured unpacked
MAX_TITLE_ROWS = 50
SEPARATORS = ",;\t|"
NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"})
# Spreadsheets run such text as a formula unless an apostrophe comes first.
FORMULA = re.compile(r"['\s]*[=+\-@]")
FENCE = re.compile(r"```\w*")  # around a table copied from a chatbot's answer

Row = tuple[int, list[str]]
Cell = str | float | None
Sheets = Mapping[str, Sequence[Sequence[Cell]]]


@dataclass(frozen=True)
class Table:
    """The wanted columns that a file has, as trimmed text, and each row's line number."""

    path: Path
    lines: list[int]
    columns: dict[str, list[str]]

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line number, and its cells by column name."""
        for line, *cells in zip(self.lines, *self.columns.values(), strict=True):
            yield line, dict(zip(self.columns, cells, strict=True))


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
) -> Table:
    """Read the named columns, wherever the header is and however it is spelled."""
    data = _content(path)
    is_workbook = data.startswith(b"PK\x03\x04")
    found = map(iter, _worksheets(data, path).values()) if is_workbook else _splittings(data, path)
    return _table_in(found, is_workbook, path, required, optional, aliases or {})


def named_worksheets(path: Path) -> dict[str, list[Row]]:
    """The filled rows of each worksheet."""
    return _worksheets(_content(path), path)


def table_under(
    sheet: str, rows: list[Row], path: Path, required: Sequence[str], optional: Sequence[str]
) -> Table:
    """The named columns of one worksheet. Notes beside them are passed over."""
    widest = max((len(cells) for _, cells in rows), default=0)
    padded = ((line, [*cells, *[""] * (widest - len(cells)), "."]) for line, cells in rows)
    try:
        return _table_in([padded], True, path, required, optional, {})
    except ParryError as error:
        raise ParryError(f"sheet {sheet}: {error.cause}", path) from None


def _table_in(
    found: Iterable[Iterator[Row]],
    is_workbook: bool,
    path: Path,
    required: Sequence[str],
    optional: Sequence[str],
    aliases: Mapping[str, Sequence[str]],
) -> Table:
    spellings = {name: [name, *aliases.get(name, ())] for name in (*required, *optional)}
    tables, missing = [], list(required)
    for rows in found:
        for line, header in islice(rows, MAX_TITLE_ROWS):
            places = _places(header, spellings)
            absent = [name for name in required if name not in places]
            missing = min(missing, absent, key=len)
            if not absent:
                tables.append(_body(path, (line, header), places, rows))
                break
        if tables and not is_workbook:
            break
    if not tables:
        needs = ", ".join(required)
        raise ParryError(f"no column named {', '.join(missing)}; the header needs {needs}", path)
    filled = [table for table in tables if table.lines] or tables[:1]
    if len(filled) > 1:
        raise ParryError("several worksheets have these columns; put the rows on one", path)
    return filled[0]


def workbook_rows(path: Path) -> list[list[Row]]:
    """The filled rows of each worksheet that has any, for a list that may have no header."""
    return list(filter(None, named_worksheets(path).values()))


def parse_number(text: str, path: Path | None = None, line: int | None = None) -> float | None:
    """A number with a decimal point or comma; None for a blank or a mark such as NA."""
    text = text.strip().removeprefix("'").replace("−", "-")
    if text.casefold() in MISSING:
        return None
    if len(text) > 40 or not NUMBER.fullmatch(text):
        raise ParryError(f"{text[:40]!r} is not a number", path, line)
    if THOUSANDS_OR_DECIMAL.fullmatch(text):
        either = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise ParryError(f"{text!r} is ambiguous; write {either}", path, line)
    return float(text.replace(",", ".")) + 0.0  # turns -0 into 0


def write_table(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    overwrite: bool = False,
    dress: Callable[["Worksheet"], None] | None = None,
) -> None:
    """Write xlsx, TSV or CSV, by the path's suffix. Text stays text in a spreadsheet."""
    if (suffix := path.suffix.lower()) not in TABLES:
        raise ParryError(f"the name must end in {' or '.join(TABLES)}", path)
    if not overwrite:
        refuse_existing(path)
    if suffix == ".xlsx":
        with naming(path):  # openpyxl writes temporary files
            content = _workbook({"Sheet": [header, *rows]}, dress)
    else:
        text = table_text([header, *rows], "\t" if suffix == ".tsv" else ",")
        content = text.encode("utf-8-sig", "replace")  # Excel needs the BOM
    replace(path, content, private=False)


def table_text(rows: Iterable[Sequence[Cell]], separator: str) -> str:
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator).writerows(map(_guard, row) for row in rows)
    return text.getvalue()


def write_workbook(path: Path, sheets: Sheets, dress: Callable[["Worksheet"], None]) -> None:
    """Write a new xlsx of several named sheets."""
    refuse_existing(path)
    with naming(path):
        replace(path, _workbook(sheets, dress), private=False)


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_MEGABYTES * 2**20 + 1)
    _check_size(len(data), path)
    return data


def _check_size(size: int, path: Path) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise ParryError(f"a table may hold at most {MAX_MEGABYTES} MB", path)


def _splittings(data: bytes, path: Path) -> Iterator[Iterator[Row]]:
    """The text's rows under each separator; only the right one shows the header."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ParryError("not UTF-8 text; save it as 'CSV UTF-8' or xlsx", path, line) from None
    for separator in sorted(SEPARATORS, key=text[:5000].count, reverse=True):
        yield _split(text, separator)


def _split(text: str, separator: str) -> Iterator[Row]:
    """Rows with the line on which each starts. A row that cannot be split has no cells."""
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield line, []
            continue
        if (joined := "".join(cells).strip()) and not FENCE.fullmatch(joined):
            yield line, cells


def _worksheets(data: bytes, path: Path) -> dict[str, list[Row]]:
    from openpyxl import load_workbook

    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        _check_size(sum(member.file_size for member in members), path)
        sheets: dict[str, list[Row]] = {}
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # the stated size can be wrong
                rows = (["" if c is None else str(c) for c in row] for row in sheet.values)
                sheets[sheet.title] = [r for r in enumerate(rows, 1) if "".join(r[1]).strip()]
    except ParryError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise ParryError(f"cannot be read as an xlsx workbook ({error})", path) from None
    return sheets


def header_key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _places(header: list[str], spellings: Mapping[str, list[str]]) -> dict[str, list[int]]:
    """Where each wanted column stands. Its own name wins over its aliases."""
    keys = [header_key(cell) for cell in header]
    found = {
        name: [k for k in map(header_key, each) if k in keys] for name, each in spellings.items()
    }
    return {n: [i for i, k in enumerate(keys) if k == ks[0]] for n, ks in found.items() if ks}


def _body(path: Path, header: Row, places: dict[str, list[int]], rows: Iterator[Row]) -> Table:
    header_line, names = header
    if twice := [name for name, place in places.items() if len(place) > 1]:
        raise ParryError(f"two columns are named {twice[0]}", path, header_line)
    width = max(i for i, name in enumerate(names, 1) if name.strip())
    lines, body = [], []
    for line, cells in rows:
        if not cells:
            raise ParryError("a quotation mark is out of place, or a cell is too long", path, line)
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                cause = "more cells than the header has; quote any cell that holds the separator"
                raise ParryError(cause, path, line)
            cells = cells + [""] * (width - len(cells))
        if cells != names:  # files joined end to end repeat their header
            lines.append(line)
            body.append(cells)
    columns = {name: _tidy([cells[i] for cells in body]) for name, (i,) in places.items()}
    return Table(path, lines, columns)


def _tidy(cells: list[str]) -> list[str]:
    """Trim each distinct cell once, and take off the apostrophe that `_guard` put on."""
    tidy = {c: (c[1:] if c[:1] == "'" and FORMULA.match(c) else c).strip() for c in set(cells)}
    return [tidy[cell] for cell in cells]


def _guard(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _workbook(sheets: Sheets, dress: Callable[["Worksheet"], None] | None) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    for name, rows in sheets.items():
        _fill(sheet := book.create_sheet(name), rows)
        if dress:
            dress(sheet)
    book.save(content := io.BytesIO())
    return content.getvalue()


def _fill(sheet: "Worksheet", rows: Sequence[Sequence[Cell]]) -> None:
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    sheet.freeze_panes = "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for r, row in enumerate(rows, 1):
        for c, value in enumerate(row, 1):
            cell = sheet.cell(r, c)
            if not isinstance(value, str):
                cell.value = value
                continue
            text = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", value)  # not XML
            cell.value = _guard(text) if text.startswith("'") else text
            cell.data_type, cell.quotePrefix, cell.alignment = "s", True, wrapped
            column = sheet.column_dimensions[get_column_letter(c)]
            column.width = max(column.width, min(len(text) + 2, 60))
