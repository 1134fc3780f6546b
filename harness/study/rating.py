"""A rater's side of the store: the pairs that they see, and the scores that they give."""

from collections.abc import Iterable, Sequence

import msgspec

from harness.sittings.database import Db
from harness.study.store import Study
from parry.errors import ParryError


class Pair(msgspec.Struct, frozen=True):
    """All that a rater may know of a pair. `interview` and `turn` count in their own order."""

    item: str
    interview: int
    turn: int
    text: str
    reply: str
    score: int | None


class Rating(msgspec.Struct, frozen=True):
    rater: str
    item: str
    score: int


def named(given: str, names: Sequence[str], role: str) -> str:
    """The rater or interviewer that is meant by `rater03`, `Rater 3` or `3`."""

    def key(name: str) -> str:
        return name.casefold().removeprefix(role).lstrip(" 0")

    for name in [given] if given in names else names:
        if key(name) == key(given):
            return name
    known = f"they run from {names[0]} to {names[-1]}" if names else "it has none"
    raise ParryError(f"the study has no {role} {given[:40]!r}; {known}")


def panel(study: Study) -> dict[str, str | None]:
    """The raters who share the interviews, each with the model that stood in for them, if any."""
    return dict(study.rows("SELECT name, model FROM raters WHERE details IS NULL ORDER BY name"))


def interviewers(study: Study) -> list[str]:
    return [name for (name,) in study.rows("SELECT name FROM interviewers ORDER BY name")]


def pairs_of(study: Study, rater: str) -> list[Pair]:
    rows = study.rows(
        """SELECT item, dense_rank() OVER (ORDER BY place, interview),
                  row_number() OVER (PARTITION BY interview ORDER BY turn), text, reply, score
           FROM assignments JOIN pairs USING (interview) LEFT JOIN ratings USING (rater, item)
           WHERE rater = ? ORDER BY place, interview, turn""",
        rater,
    )
    return [Pair(*row) for row in rows]


def context_of(pairs: Sequence[Pair], at: int) -> Sequence[Pair]:
    """The earlier pairs of the same interview."""
    return pairs[at - pairs[at].turn + 1 : at]


def put(db: Db, rating: Rating) -> bool:
    """Store a score in place of any earlier one. False if the pair is not that rater's."""
    stored = db.execute(
        """INSERT OR REPLACE INTO ratings
           SELECT rater, item, ? FROM pairs JOIN assignments USING (interview)
           WHERE rater = ? AND item = ?""",
        (rating.score, rating.rater, rating.item),
    )
    return stored.rowcount == 1


def save(study: Study, ratings: Iterable[Rating]) -> list[bool]:
    """When this returns, the ratings are on the disk."""
    with study.writing() as db:
        return [put(db, rating) for rating in ratings]
