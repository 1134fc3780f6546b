"""A table's column of scores, without its blanks and its codes for "no answer"."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from harness.plurals import counted
from harness.report.codes import evident_codes, possible_code
from parry.errors import ParryError
from parry.records.tables import Table, parse_number

Span = tuple[float, float]


@dataclass(frozen=True)
class Scores:
    by_row: list[float | None]
    missing: dict[str, int]  # how many cells held each of the user's codes
    cautions: list[str]


def read_scores(table: Table, span: Span | None, codes: Sequence[str]) -> Scores:
    """`span` is the scale, if it is known, and `codes` stand for no answer."""
    cells, declared = table.columns["score"], {_value_of(code): code for code in codes}
    values: dict[str, float | None] = {}
    counts: Counter[float] = Counter()
    missing: Counter[str] = Counter()
    for cell, count in Counter(cells).items():
        if declared and (code := declared.get(_value_of(cell))):
            values[cell] = None
            missing[code] += count
            continue
        try:
            values[cell] = score = parse_number(cell)
        except ParryError as error:
            cause = f"score: {error}; if it stands for no answer, name it with --missing"
            raise ParryError(cause, table.path, table.lines[cells.index(cell)]) from None
        if score is not None:
            counts[score] += count
    if not counts:
        raise ParryError("holds no scores yet", table.path)
    by_row = [values[cell] for cell in cells]
    strays = sorted(s for s in counts if not span[0] <= s <= span[1]) if span else []
    if strays := strays if span else evident_codes(counts):
        row = min(map(by_row.index, strays[:5]))
        strays.sort(key=lambda score: score != by_row[row])
        raise ParryError(_off_the_scale(strays, counts, span), table.path, table.lines[row])
    cautions = [
        f"{counted(count, 'score')} of {code} left out, as standing for no answer."
        for code, count in missing.items()
    ]
    if not span and (top := possible_code(counts)):
        cautions.append(
            f"{top:g} is counted as a score, though a gap parts it from the others. If it stands "
            f"for no answer, add --missing {top:g}; if not, state the --scale."
        )
    return Scores(by_row, dict(missing), cautions)


def _value_of(text: str) -> float | str:
    """So that the code -99 also finds -99.0."""
    with suppress(ParryError):
        if (number := parse_number(text)) is not None:
            return number
    return text.strip().casefold()


def _off_the_scale(strays: list[float], counts: Counter[float], span: Span | None) -> str:
    if span:
        where = f"outside the scale {span[0]:g} to {span[1]:g}"
        otherwise = "otherwise correct it, or the scale"
    else:
        rest = counts.keys() - strays
        where = f"apart from the others, which run from {min(rest):g} to {max(rest):g}"
        otherwise = "if it is a real score, state the scale with --scale MIN MAX"
    first, *others = (f"{score:.15g}" for score in strays[:5])
    also = f" (so is {', '.join(others)})" if others else ""
    options = " ".join(f"--missing {code}" for code in (first, *others))
    return (
        f"the score {first}, given {counted(counts[strays[0]], 'time')}, is {where}{also}. "
        f"If it is a code for no answer, add {options}; {otherwise}"
    )
