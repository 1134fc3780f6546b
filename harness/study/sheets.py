"""Rating by spreadsheet: a sheet for each rater, out and back in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from harness.sittings.database import Db
from harness.study.rating import Pair, Rating, named, pairs_of, panel, put
from harness.study.scales import Scale
from harness.study.store import Study
from parry.case.parse import CaseError, noting
from parry.cli.terminal import progress
from parry.errors import ParryError
from parry.records.files import refuse_existing
from parry.records.tables import Cell, read_table, write_table

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

HEADER = ("rater", "item", "interview", "turn", "doctor", "patient", "score", "question")
SCORE_COLUMN = "G"
MAX_FAULTS_SHOWN = 20


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    rating: Rating


@dataclass(frozen=True)
class Imported:
    new: int
    changed: int
    unchanged: int
    blank: int


def sheet_rows(rater: str, pairs: Sequence[Pair], scale: Scale) -> Iterator[list[Cell]]:
    """Each interview in its own order, with the question beside its first pair."""
    for pair in pairs:
        question = f"{scale.question} ({scale.legend})" if pair.turn == 1 else None
        said = (pair.text, pair.reply)
        yield [rater, pair.item, pair.interview, pair.turn, *said, pair.score, question]


def dress_sheet(scale: Scale, sheet: "Worksheet") -> None:
    """Rule off each interview, and have the spreadsheet refuse a score that is off the scale."""
    from openpyxl.styles import Border, Font, PatternFill, Side
    from openpyxl.worksheet.datavalidation import DataValidation

    rule = DataValidation("whole", str(scale.low), str(scale.high), operator="between")
    rule.allowBlank = rule.showErrorMessage = True
    rule.error = f"Give a whole number from {scale.low} to {scale.high}."
    rule.add(f"{SCORE_COLUMN}2:{SCORE_COLUMN}{max(sheet.max_row, 2)}")
    sheet.add_data_validation(rule)
    ruled, shaded = Border(top=Side("medium")), PatternFill("solid", "FFF8DC")
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for row in sheet.iter_rows(min_row=2):
        row[HEADER.index("score")].fill = shaded
        for cell in row if row[HEADER.index("turn")].value == 1 else ():
            cell.border = ruled


def export_sheets(study: Study, out: Path, suffix: str) -> list[Path]:
    paths = {rater: out / f"{rater}.{suffix}" for rater in panel(study)}
    if not study.rows("SELECT 1 FROM pairs LIMIT 1"):
        raise ParryError("the study has no finished interview to rate yet", study.folder)
    refuse_existing(*paths.values(), remedy="it may hold scores, so choose another folder")
    out.mkdir(parents=True, exist_ok=True)
    scale = study.settings.scale
    for rater, path in progress(paths.items(), "Writing sheets", len(paths)):
        rows = sheet_rows(rater, pairs_of(study, rater), scale)
        write_table(path, HEADER, rows, dress=partial(dress_sheet, scale))
    return list(paths.values())


def read_sheets(
    study: Study, paths: Sequence[Path], faults: list[ParryError]
) -> tuple[list[Row], int]:
    """The rows that have a score, and how many are blank."""
    raters, rows, blank = list(panel(study)), [], 0

    @cache
    def items_of(given: str) -> tuple[str, set[str]]:
        rater = named(given, raters, "rater")
        return rater, {pair.item for pair in pairs_of(study, rater)}

    def read_row(cells: Mapping[str, str]) -> Rating | None:
        (rater, items), item = items_of(cells["rater"]), cells["item"].lower()
        if item not in items:
            raise ParryError(f"{rater} has no item {item[:40]!r} in this study")
        score = study.settings.scale.read(cells["score"])
        return None if score is None else Rating(rater, item, score)

    for path in progress(paths, "Reading sheets"):
        with noting(faults):
            table = read_table(path, ("rater", "item", "score"), aliases={"score": ["rating"]})
            for line, cells in table.rows():
                try:
                    if rating := read_row(cells):
                        rows.append(Row(path, line, rating))
                    else:
                        blank += 1
                except ParryError as error:
                    faults.append(ParryError(str(error), path, line))
    return rows, blank


def distinct(rows: Sequence[Row], faults: list[ParryError]) -> dict[tuple[str, str], Row]:
    first: dict[tuple[str, str], Row] = {}
    for row in rows:
        other = first.setdefault((row.rating.rater, row.rating.item), row)
        if other.rating != row.rating:
            cause = f"this item has another score at {other.path}:{other.line}"
            faults.append(ParryError(cause, row.path, row.line))
    return first


def mark_raters(db: Db, rows: Mapping[tuple[str, str], Row], model: str | None) -> None:
    """One rater's scores are all a person's or all one model's."""
    for rater, path in {row.rating.rater: row.path for row in rows.values()}.items():
        (known,) = db.execute("SELECT model FROM raters WHERE name = ?", [rater]).fetchone()
        if known and known != model:
            raise ParryError(f"{rater} is a language model; add --model-rater {known}", path)
        stored = set(db.execute("SELECT rater, item FROM ratings WHERE rater = ?", [rater]))
        # The same sheet again, with the option that was forgotten, only corrects the label.
        if known != model and stored and stored != {key for key in rows if key[0] == rater}:
            raise ParryError(f"{rater} has already rated other pairs as a person", path)
        db.execute("UPDATE raters SET model = ? WHERE name = ?", (model, rater))


def import_sheets(
    study: Study, paths: Sequence[Path], model: str | None = None, replace: bool = False
) -> Imported:
    """Take in every score, or else none, naming each line that is at fault."""
    faults: list[ParryError] = []
    scored, blank = read_sheets(study, paths, faults)
    rows = distinct(scored, faults)
    new = changed = 0
    with study.writing() as db:
        with noting(faults):
            mark_raters(db, rows, model)
        for key, row in rows.items():
            old = db.execute(
                "SELECT score FROM ratings WHERE (rater, item) = (?, ?)", key
            ).fetchone()
            differs = bool(old) and old[0] != row.rating.score
            if differs and not replace:
                cause = f"{key[0]} gave this pair {old[0]} before; --replace takes the new score"
                faults.append(ParryError(cause, row.path, row.line))
            new, changed = new + (not old), changed + differs
            put(db, row.rating)
        if faults:
            total = ParryError(f"nothing was imported; faults: {len(faults)}")
            raise CaseError([*faults[:MAX_FAULTS_SHOWN], total])
    return Imported(new, changed, len(rows) - new - changed, blank)
