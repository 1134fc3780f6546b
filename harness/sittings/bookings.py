"""The table of sittings, which is the same in a class and in a study."""

from dataclasses import astuple, dataclass, field
from pathlib import Path
from secrets import token_hex

from harness.sittings.database import Db

SITTINGS = """
CREATE TABLE sittings (
    interviewer TEXT NOT NULL, place INTEGER NOT NULL, model TEXT NOT NULL, seed INTEGER NOT NULL,
    file TEXT NOT NULL, started REAL, ended INTEGER NOT NULL, id TEXT NOT NULL UNIQUE,
    PRIMARY KEY (interviewer, place));
"""


@dataclass(frozen=True)
class Booking:
    """A sitting's row: who meets which patient. What they say is in its transcript."""

    interviewer: str
    place: int  # among that interviewer's sittings, from 1
    model: str
    seed: int
    file: str
    started: float | None = None  # by the wall clock, which a restart does not stop
    ended: bool = False
    id: str = field(default_factory=lambda: token_hex(8))  # also that of its transcript

    def path_in(self, folder: Path) -> Path:
        """A study may come from anyone, so its rows lead to no file outside its folder."""
        return folder / Path(self.file).name


def bookings_of(db: Db, interviewer: str) -> list[Booking]:
    query = "SELECT * FROM sittings WHERE interviewer = ? ORDER BY place"
    return [Booking(*row) for row in db.execute(query, [interviewer])]


def book(db: Db, booking: Booking) -> None:
    """Store a booking, in place of any earlier state of it."""
    db.execute("INSERT OR REPLACE INTO sittings VALUES (?,?,?,?,?,?,?,?)", astuple(booking))
