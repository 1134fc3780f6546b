"""A study of format 1, which kept live turns in its own tables. All else is as in format 2."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from harness.generate.reasoning import without_reasoning
from harness.sittings.bookings import SITTINGS, Booking, book
from harness.sittings.database import Db, format_of, make_tables
from harness.study.design import live_file
from harness.study.store import FORMAT, Study, pack, unpack
from parry.errors import ParryError
from parry.records.transcript import Header, Transcript, write_transcript
from parry.records.turn import Turn

OLD_SITTINGS = """
SELECT interviewer, place, model, seed, ended, header,
    (SELECT id FROM interviews WHERE (script, model) = (interviewer, sittings.model))
FROM sittings JOIN interviewers ON interviewer = name
"""
OLD_TURNS = "SELECT turn FROM live_turns WHERE (interviewer, place) = (?, ?) ORDER BY number"


def old_sittings(study: Study, db: Db) -> Iterator[tuple[Booking, Transcript | None, int | None]]:
    """Each with what was said, and with its interview's number if that has gone to the raters."""
    for name, place, model, seed, ended, first, interview in db.execute(OLD_SITTINGS).fetchall():
        booking = Booking(name, place, model, seed, live_file(name, place), ended=ended)
        try:
            header = first and replace(msgspec.json.decode(first, type=Header), id=booking.id)
            lines = db.execute(OLD_TURNS, (name, place))
            turns = [without_reasoning(msgspec.json.decode(line, type=Turn)) for (line,) in lines]
        except msgspec.DecodeError as error:
            raise ParryError(f"a live interview is damaged: {error}", study.path) from None
        spoken = tuple(turn for turn in turns if not turn.is_marker)
        yield booking, Transcript(header, spoken) if spoken else None, interview


def upgrade(study: Study) -> None:
    """Until this commits, the tables are the record, and any file that it wrote is ignored."""
    with study.reading() as db:
        if format_of(db) == FORMAT:
            return
    with study.writing() as db:
        if format_of(db) == FORMAT:  # another process was first
            return
        sittings = list(old_sittings(study, db))
        make_tables(db, f"DROP TABLE live_turns; DROP TABLE sittings; {SITTINGS}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        for booking, transcript, interview in sittings:
            book(db, booking)
            if transcript and interview:
                keep_header(study, db, interview, transcript.header)
            elif transcript:
                write_transcript(booking.path_in(study.folder), transcript)


def keep_header(study: Study, db: Db, interview: int, header: Header) -> None:
    """Only the dropped table had an endpoint's prompt and address."""
    (blob,) = db.execute("SELECT transcript FROM interviews WHERE id = ?", [interview]).fetchone()
    whole = replace(unpack(study, blob, Transcript), header=header)
    db.execute("UPDATE interviews SET transcript = ? WHERE id = ?", (pack(whole), interview))
