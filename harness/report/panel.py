"""Ratings as arrays, by one kind of rater at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from harness.report.ratings import MODEL, PERSON, Ratings
from parry.errors import ParryError

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

MAX_MODELS = 50  # every two are compared


@dataclass(frozen=True)
class Column:
    """Text as positions in a sorted list of names."""

    names: list[str]
    codes: Codes

    def __getitem__(self, rows: Codes) -> "Column":
        present, codes = np.unique(self.codes[rows], return_inverse=True)
        return Column([self.names[code] for code in present.tolist()], codes)


@dataclass(frozen=True)
class Panel:
    """Scores from raters of one kind. `pair` numbers the things rated."""

    kind: str
    rater: Column
    interview: Column
    model: Column
    group: Column
    pair: Codes
    score: Floats
    words: Floats  # NaN where unknown

    def __getitem__(self, rows: Codes) -> "Panel":
        columns = self.rater[rows], self.interview[rows], self.model[rows], self.group[rows]
        pair = renumber(self.pair[rows])
        return Panel(self.kind, *columns, pair, self.score[rows], self.words[rows])

    def split(self, column: Column) -> dict[str, "Panel"]:
        """A panel for each name in one of this panel's columns."""
        return {n: self[np.flatnonzero(column.codes == c)] for c, n in enumerate(column.names)}


def panels(ratings: Ratings) -> list[Panel]:
    """People, then model raters, leaving out a kind that gave no scores. They are never pooled."""
    size = len(ratings.score)
    if not size:
        raise ParryError("there are no ratings yet")
    model, interview, item = map(_column, (ratings.model, ratings.interview, ratings.item))
    if len(model.names) > MAX_MODELS:
        raise ParryError(f"{len(model.names)} models are too many; the limit is {MAX_MODELS}")
    everyone = Panel(
        kind=PERSON,
        rater=_column(ratings.rater),
        interview=interview,
        model=model,
        group=_column(ratings.rater_group or [""] * size),
        pair=renumber((model.codes * size + interview.codes) * size + item.codes),
        score=np.array(ratings.score, float),
        words=np.array(ratings.reply_words or np.full(size, np.nan), float),
    )
    if ratings.rater_kind is None:
        return [everyone]
    kinds = everyone.split(_column(ratings.rater_kind))
    return [replace(kinds[kind], kind=kind) for kind in (PERSON, MODEL) if kind in kinds]


def renumber(codes: Codes) -> Codes:
    """The same grouping, numbered from 0 without gaps."""
    return np.unique(codes, return_inverse=True)[1]


def sums(codes: Codes, values: Floats, size: int = 0) -> Floats:
    """The total of the values under each code."""
    return np.bincount(codes, values, size).astype(float, copy=False)


def means(codes: Codes, values: Floats) -> Floats:
    """The mean of the values under each code, all of which must occur."""
    return sums(codes, values) / np.bincount(codes)


def _column(cells: Sequence[str]) -> Column:
    codes = {name: code for code, name in enumerate(sorted(set(cells)))}
    return Column(list(codes), np.fromiter(map(codes.__getitem__, cells), np.intp, len(cells)))
