"""From a table, and what the user says of it, to ratings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from harness.names import as_drawn, composed, confusion, look_alikes
from harness.report.ratings import MODEL, PERSON, Facts, Ratings, Scale, scale_between
from harness.report.scores import Scores, Span, read_scores
from parry.errors import ParryError
from parry.records.tables import Table, parse_number, read_table

T = TypeVar("T")

NAMES = ("rater", "interview", "item", "model")
OPTIONAL = ("rater_kind", "rater_group", "reply", "reply_words")
ALIASES = {
    "rater": ("rater id", "annotator", "judge", "worker"),
    "interview": ("interview id", "script", "dialogue", "conversation"),
    "item": ("item id", "pair", "turn"),
    "model": ("system",),
    "score": ("rating",),
    "rater_kind": ("rater type", "kind"),
    "rater_group": ("group",),
    "reply_words": ("reply length",),
}
KINDS = {"": PERSON, "person": PERSON, "human": PERSON, "model": MODEL, "llm": MODEL}


def table_ratings(path: Path, span: Span | None = None, missing: Sequence[str] = ()) -> Ratings:
    """The ratings of a table, whose scale and codes for no answer may be known."""
    table = read_table(path, (*NAMES, "score"), OPTIONAL, ALIASES)
    return _from_table(table, read_scores(table, span, missing))


def with_controls(ratings: Ratings, **controls: str | None) -> Ratings:
    """Name the floor, novice or ceiling; a model so named leaves any other role."""
    named = {role: composed(model) for role, model in controls.items() if model is not None}
    check_models(ratings, *named.values())
    facts = ratings.facts
    known = {"floor": facts.floor, "novice": facts.novice, "ceiling": facts.ceiling}
    roles = {role: None if m in named.values() else m for role, m in known.items()} | named
    facts = replace(facts, floor=roles["floor"], novice=roles["novice"], ceiling=roles["ceiling"])
    return replace(ratings, facts=facts)


def check_models(ratings: Ratings, *names: str) -> None:
    """Refuse a name that is not one of the rated models, or is given twice."""
    models = sorted(set(ratings.model))
    for name in names:
        if name not in models:
            raise ParryError(f"no model is named {name!r}; there are {', '.join(models)}")
        if names.count(name) > 1:
            raise ParryError(f"{name!r} is named twice; name different models")


def scale_of(
    ratings: Ratings,
    span: Span | None = None,
    low: float | None = None,
    lower_is_better: bool = False,
) -> Scale:
    """The study's scale, or else the one that the user states, or else what the scores show."""
    least, most = min(ratings.score), max(ratings.score)
    scale = ratings.facts.scale
    if scale and (span or lower_is_better):
        raise ParryError("a study has its own scale; --scale and --lower-is-better are for tables")
    if scale is None:
        lowest, highest = span or (min(least, 0) if most == 9 else least, most)
        scale = replace(scale_between(lowest, highest, not lower_is_better), inferred=not span)
    if low is None:
        return scale
    if not scale.lowest <= low <= scale.highest:
        raise ParryError(f"--low must lie between {scale.lowest:g} and {scale.highest:g}")
    return replace(scale, low=low)


def _from_table(table: Table, read: Scores) -> Ratings:
    table = _only(table, [row for row, score in enumerate(read.by_row) if score is not None])
    scores = [score for score in read.by_row if score is not None]
    named = {c: _names(table, c) for c in (*NAMES, "rater_group") if c in table.columns}
    table = replace(table, columns=table.columns | named)
    table = _only(table, firsts := _first_ratings(table, scores))
    columns = table.columns
    words = None
    if "reply_words" in columns:
        words = _parsed(table, "reply_words", _length)
    elif "reply" in columns:
        words = _parsed(table, "reply", lambda reply: len(reply.split()) or None)
    return Ratings(
        rater=columns["rater"],
        interview=columns["interview"],
        item=columns["item"],
        model=columns["model"],
        score=[scores[row] for row in firsts],
        rater_kind=_kinds(table) if "rater_kind" in columns else None,
        rater_group=columns.get("rater_group"),
        reply_words=words,
        facts=Facts(cautions=read.cautions, missing=read.missing),
    )


def _parsed(table: Table, column: str, parse: Callable[[str], T]) -> list[T]:
    """Parse each distinct cell once."""
    cells, values = table.columns[column], {}
    for cell in dict.fromkeys(cells):
        try:
            values[cell] = parse(cell)
        except ParryError as error:
            line = table.lines[cells.index(cell)]
            raise ParryError(f"{column}: {error}", table.path, line) from None
    return [values[cell] for cell in cells]


def _only(table: Table, rows: list[int]) -> Table:
    if len(rows) == len(table.lines):
        return table
    columns = {name: [cells[row] for row in rows] for name, cells in table.columns.items()}
    return Table(table.path, [table.lines[row] for row in rows], columns)


def _names(table: Table, column: str) -> list[str]:
    """Refuse a blank, and two spellings that may or may not be one name."""
    cells = table.columns[column]
    names = list(dict.fromkeys(cells))
    blanks = [""] if "" in names else []
    if not "".join(names).isascii():
        forms = {name: composed(name) for name in names}
        cells, names = [forms[cell] for cell in cells], list(forms.values())
        blanks = [name for name in names if not as_drawn(name)]
    if blanks and column in NAMES:
        raise ParryError(f"the {column} is blank", table.path, table.lines[cells.index(blanks[0])])
    # An item may be named by its words, and "Why?" is not "Why!".
    if alike := look_alikes(names, punctuated=column == "item"):
        line = table.lines[cells.index(alike[0])]
        raise ParryError(confusion(column.replace("_", " "), *alike), table.path, line)
    return cells


def _length(text: str) -> float | None:
    """A length below 0 can only be a code for none."""
    words = parse_number(text)
    return None if words is None or words < 0 else words


def _first_ratings(table: Table, scores: list[float]) -> list[int]:
    """The rows to keep: a repeated rating counts once, and a contradicted one is refused."""
    firsts: dict[tuple[str, ...], int] = {}
    for row, key in enumerate(zip(*(table.columns[name] for name in NAMES), strict=True)):
        first = firsts.setdefault(key, row)
        if scores[first] != scores[row]:
            cause = f"rater {key[0]!r} gave this pair another score on line {table.lines[first]}"
            raise ParryError(f"{cause}; keep one", table.path, table.lines[row])
    return list(firsts.values())


def _kinds(table: Table) -> list[str]:
    kinds = _parsed(table, "rater_kind", _kind)
    known: dict[str, str] = {}
    for line, rater, kind in zip(table.lines, table.columns["rater"], kinds, strict=True):
        if known.setdefault(rater, kind) != kind:
            raise ParryError(f"rater {rater!r} is both a person and a model", table.path, line)
    return kinds


def _kind(text: str) -> str:
    if text.casefold() not in KINDS:
        raise ParryError(f"{text!r} is neither 'person' nor 'model'")
    return KINDS[text.casefold()]
