"""A file of corrections, and how each finds its interview and no other student's."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock

from harness.grading.corrections import Correction, Place
from parry.dialogue import read_any
from parry.errors import ParryError
from parry.records import files
from parry.records.cache import fingerprint
from parry.records.folders import data_folder
from parry.records.formats import Stamp, read_json
from parry.records.transcript import Transcript
from parry.records.turn import Turn

FORMAT = 2


class Stored(Stamp):
    corrections: list[Correction]


@dataclass(frozen=True)
class Record:
    path: Path
    corrections: Sequence[Correction]

    def of(self, file: Path, transcript: Transcript) -> list[Correction]:
        """The corrections of one interview."""

        def is_its(correction: Correction) -> bool:
            if correction.interview == transcript.header.id:
                return True
            if not (then := correction.place):
                return fits_by_name(correction, file, transcript)
            begins_alike = key_of(transcript.spoken[: then.turns]) == correction.interview
            return begins_alike and is_same_file(then, file, self.path)

        return list(filter(is_its, self.corrections))


def default_record() -> Path:
    return data_folder() / "corrections.json"


def read_record(path: Path) -> Record:
    if not path.exists():
        return Record(path, ())
    return Record(path, read_json(path, Stored, FORMAT, "a file of corrections").corrections)


def add_to_record(path: Path, new: Iterable[Correction]) -> None:
    """Earlier corrections stay on record. Of several programs at once, each waits its turn."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        stored = Stored(FORMAT, [*read_record(path).corrections, *new])
        files.replace(path, msgspec.json.format(msgspec.json.encode(stored)))


def key_of(turns: Iterable[Turn]) -> str:
    return fingerprint([msgspec.json.encode([(turn.text, turn.reply) for turn in turns])])


def path_from(record: Path, file: Path) -> str:
    path = file.resolve()
    with suppress(ValueError):  # on Windows, no path leads to another drive
        path = Path(os.path.relpath(path, record.resolve().parent))
    return path.as_posix()


def place_of(file: Path, transcript: Transcript, record: Path) -> Place:
    status, turns = file.stat(), len(transcript.spoken)
    return Place(path_from(record, file), status.st_ino, status.st_mtime_ns, turns)


def neighbours(file: Path) -> Iterator[Path]:
    others = (each for each in file.parent.iterdir() if each.name != file.name)
    return (each for each in others if each.suffix == file.suffix and each.is_file())


def is_same_file(then: Place, file: Path, record: Path) -> bool:
    """Whether it is the file that was corrected, moved or not, or a new version in its place."""

    def is_original(other: Path) -> bool:
        status = other.stat()  # a freed inode is soon used again, so the time must agree too
        return 0 < then.inode == status.st_ino and then.modified == status.st_mtime_ns

    return is_original(file) or (
        then.path == path_from(record, file) and not any(map(is_original, neighbours(file)))
    )


def fits_by_name(correction: Correction, file: Path, transcript: Transcript) -> bool:
    """Format 1 kept only a file's name, and not how many turns it had."""
    turns, key = transcript.turns, correction.interview
    if correction.file == file.name:
        return any(key_of(turns[:count]) == key for count in range(len(turns), -1, -1))

    def is_rival(other: Path) -> bool:
        with suppress(ParryError, OSError):
            return other.name == correction.file or key_of(read_any(other).turns) == key
        return False

    # It may have been renamed, if nothing beside it has as good a claim.
    is_alike = not transcript.header.id and key_of(turns) == key
    return is_alike and not any(map(is_rival, neighbours(file)))
