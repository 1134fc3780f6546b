"""Who rates what, in which order, and under which meaningless codes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from msgspec.structs import replace

from harness.generate.served import is_lost
from harness.names import refuse_look_alikes
from harness.sittings.bookings import Booking, book
from harness.sittings.database import Db
from harness.study.blinding import masked, name_pattern
from harness.study.intake import Entry
from harness.study.store import Settings, new_study, pack, relative
from parry.errors import ParryError
from parry.records.transcript import SUFFIX, Transcript

CODE_LETTERS = "bcdfghjkmnpqrstvwxz"  # no word, number or date, so that spreadsheets leave it be
CODE_LENGTH = 10
MAX_ASSIGNMENTS = 1_000_000


@dataclass(frozen=True)
class Leak:
    transcript: str
    turn: int
    item: str
    name: str


def numbered(role: str, count: int) -> list[str]:
    return [f"{role}{number:0{len(str(count))}}" for number in range(1, count + 1)]


def counterbalanced(count: int) -> list[list[int]]:
    """Williams's square: each model takes each place, and follows each other, equally often."""
    first = [(step + 1) // 2 if step % 2 else -step // 2 for step in range(count)]
    square = [[(model + shift) % count for model in first] for shift in range(count)]
    return square + [row[::-1] for row in square] if count % 2 and count > 1 else square


def add_interview(db: Db, entry: Entry, names: re.Pattern[str], chance: Random) -> list[Leak]:
    turns = entry.transcript.spoken
    stored = Transcript(entry.transcript.header, turns)
    interview = db.execute(
        "INSERT INTO interviews VALUES (NULL, ?, ?, ?)", (entry.script, entry.model, pack(stored))
    ).lastrowid
    leaks = []
    for number, turn in enumerate(turns, 1):
        if is_lost(turn):
            continue
        item = "".join(chance.choices(CODE_LETTERS, k=CODE_LENGTH))
        shown = (masked(turn.text, names), masked(turn.reply, names))
        db.execute("INSERT INTO pairs VALUES (?,?,?,?,?)", (item, interview, number, *shown))
        if found := names.search(turn.reply) or names.search(turn.text):
            leaks.append(Leak(entry.source, number, item, found[0]))
    return leaks


def assign(db: Db, raters: Iterable[str], interviews: Sequence[int], chance: Random) -> None:
    """A random place for each interview gives every rater a shuffle of their own."""
    rows = ((rater, interview, chance.random()) for rater in raters for interview in interviews)
    db.executemany("INSERT OR IGNORE INTO assignments VALUES (?, ?, ?)", rows)


def share_out(db: Db, per_interview: int | None, chance: Random) -> None:
    """Give each new script, under all its models, to the raters who have the fewest so far."""
    panel = [name for (name,) in db.execute("SELECT name FROM raters WHERE details IS NULL")]
    given = db.execute(
        "SELECT DISTINCT rater, script FROM assignments JOIN interviews ON interview = id"
    ).fetchall()
    load, old = Counter(rater for rater, _ in given), {script for _, script in given}
    blocks = defaultdict(list)
    for interview, script in db.execute("SELECT id, script FROM interviews ORDER BY id"):
        if script not in old:
            blocks[script].append(interview)
    for block in blocks.values():
        chosen = sorted(sorted(panel), key=lambda r: (load[r], chance.random()))[:per_interview]
        load.update(chosen)
        assign(db, chosen, block, chance)


def live_file(interviewer: str, place: int) -> str:
    return f"{interviewer}-{place}{SUFFIX}"


def add_interviewers(db: Db, models: Sequence[str], count: int, chance: Random) -> None:
    models, orders = chance.sample(models, len(models)), counterbalanced(len(models))
    # Shuffled, so that one interviewer's order says nothing of a neighbour's.
    rows = chance.sample(range(count), count)
    for name, row in zip(numbered("interviewer", count), rows, strict=True):
        seed = chance.getrandbits(31)
        db.execute("INSERT INTO interviewers VALUES (?, ?, NULL)", (name, seed))
        for place, model in enumerate(orders[row % len(orders)], 1):
            book(db, Booking(name, place, models[model], seed, live_file(name, place)))


def check_design(settings: Settings, entries: Sequence[Entry], raters: int, live: int) -> None:
    if not entries and not settings.live:
        raise ParryError("give transcripts, or --interviewers and --model for live interviews")
    if (settings.per_interview or 0) > raters:
        raise ParryError(f"--per-interview cannot be more than the {raters} raters")
    met_live = settings.live.models if settings.live else ()
    refuse_look_alikes("model", [*met_live, *(entry.model for entry in entries)])
    refuse_look_alikes("script", (entry.script for entry in entries))
    scripts = {entry.script for entry in entries}
    if clash := scripts & set(numbered("interviewer", live)):
        raise ParryError(f"a script cannot be called {min(clash)}, as a live interviewer is")
    places = (settings.per_interview or raters) * (len(scripts) + live)
    if places < raters:
        cause = f"only {places} of the {raters} raters would have anything to rate"
        raise ParryError(f"{cause}; raise --per-interview")
    if (settings.per_interview or raters) * len(entries) > MAX_ASSIGNMENTS:
        raise ParryError(f"raters times interviews is over the limit of {MAX_ASSIGNMENTS:,}")


def build_study(
    folder: Path, settings: Settings, entries: Sequence[Entry], raters: int, interviewers: int = 0
) -> list[Leak]:
    """Make a study, and return the pairs in which a model's name was masked."""
    check_design(settings, entries, raters, interviewers)
    live = list(settings.live.models) if settings.live else []
    names = name_pattern([*live, *(name for entry in entries for name in entry.names)])
    chance, leaks = Random(settings.seed), []
    with new_study(folder, settings) as db:
        for name in numbered("rater", raters):
            db.execute("INSERT INTO raters (name) VALUES (?)", [name])
        for entry in entries:
            header = entry.transcript.header
            # Details may hold a student's name, or a command with the paths of this machine.
            header = replace(header, case_path=relative(header.case_path, folder), details={})
            moved = Entry(
                entry.source, entry.script, entry.model, replace(entry.transcript, header=header)
            )
            leaks += add_interview(db, moved, names, chance)
        share_out(db, settings.per_interview, chance)
        if live:
            add_interviewers(db, live, interviewers, chance)
    return leaks
