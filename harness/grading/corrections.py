"""A teacher's corrections. They are kept apart from the transcripts, which students hand in."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import msgspec

from harness.grading.marks import Mark
from parry.records import files
from parry.records.cache import fingerprint
from parry.records.folders import data_folder
from parry.records.formats import Stamp, read_json
from parry.records.transcript import Transcript

FORMAT = 1


class Correction(msgspec.Struct, frozen=True):
    interview: str  # its key, which survives moving or renaming the file
    file: str
    item: str
    earned: bool
    reason: str
    date: str


class Record(Stamp):
    corrections: list[Correction]


def default_record() -> Path:
    return data_folder() / "corrections.json"


def key_of(transcript: Transcript) -> str:
    return fingerprint([msgspec.json.encode([(t.text, t.reply) for t in transcript.turns])])


def read_corrections(path: Path) -> list[Correction]:
    if not path.exists():
        return []
    return read_json(path, Record, FORMAT, "a file of corrections").corrections


def add_corrections(path: Path, new: Iterable[Correction]) -> None:
    """Earlier corrections stay on record, and the last for an item holds."""
    record = Record(FORMAT, [*read_corrections(path), *new])
    path.parent.mkdir(parents=True, exist_ok=True)
    files.replace(path, msgspec.json.format(msgspec.json.encode(record)))


def corrected(marks: list[Mark], key: str, corrections: Iterable[Correction]) -> list[Mark]:
    latest = {each.item: each for each in corrections if each.interview == key}

    def overrule(mark: Mark, correction: Correction) -> Mark:
        reason = f"{correction.reason} ({correction.date})"
        if correction.earned:
            return replace(mark, status="earned", doubt="", correction=reason)
        return Mark(mark.name, mark.item, "missed", correction=reason)

    return [overrule(mark, latest[mark.name]) if mark.name in latest else mark for mark in marks]
