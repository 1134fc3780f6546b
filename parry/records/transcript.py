"""A transcript: one file of JSON lines, a header and then a line for each turn."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from parry.errors import ParryError
from parry.records import files
from parry.records.files import naming, read_bytes
from parry.records.formats import UNREADABLE, refuse_newer
from parry.records.turn import Signature, Turn

FORMAT = 2
FIRST_CASE = "frank"  # the default, and the only shipped case that format 1 could have
KIND = "parry-transcript"
SUFFIX = ".jsonl"


class Opening(msgspec.Struct, frozen=True):
    """The patient before the first turn, kept so that no later edit of the case can change it."""

    findings: dict[str, str]  # what there was to find, in words
    variants: dict[str, str]  # what the seed chose for the braces in those findings
    emotions: dict[str, float]
    beliefs: dict[str, float]


class Header(msgspec.Struct, frozen=True, kw_only=True):
    kind: str = KIND
    format: int = FORMAT
    signature: Signature
    id: str | None = None  # of this one interview, wherever its file is copied to
    script: str | None = None  # what pairs interviews across models: a script, or an interviewer
    case_path: str | None = None  # where a case other than a shipped one was
    opening: Opening | None = None
    details: dict[str, Any] = {}  # anything else: an outside system's prompt, a station, a student

    @property
    def case_id(self) -> str | None:
        """Format 1 did not store it, so there it is known only of the shipped case."""
        was_shipped = self.signature.case and not self.case_path
        return self.signature.case_id or (FIRST_CASE if was_shipped else None)


class Transcript(msgspec.Struct, frozen=True):
    header: Header
    turns: tuple[Turn, ...]

    @property
    def spoken(self) -> tuple[Turn, ...]:
        """The turns to show, rate and grade."""
        return tuple(turn for turn in self.turns if not turn.is_marker)

    @property
    def signature(self) -> Signature:
        """That of the last turn. It differs from the header's if the case or program changed."""
        changed = (turn.signature for turn in reversed(self.turns))
        return next(filter(None, changed), self.header.signature)

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments of the `Patient` who gave it."""
        signature = self.header.signature
        return {
            "model": signature.model,
            "seed": signature.seed or 0,
            "today": signature.date,
            "temperament": signature.temperament,
            "case": self.header.case_path or self.header.case_id,
        }


class Stamp(msgspec.Struct):
    kind: str
    format: int


def encode_lines(values: Iterable[Header | Turn]) -> bytes:
    return b"".join(msgspec.json.encode(value) + b"\n" for value in values)


def write_transcript(path: Path, transcript: Transcript) -> None:
    header = replace(transcript.header, format=FORMAT)
    files.replace(path, encode_lines([header, *transcript.turns]))


def append_turn(path: Path, turn: Turn) -> None:
    """Add a turn, and return only when it is on the disk. A failure leaves the file as it was."""
    line = encode_lines([turn])
    with naming(path), path.open("r+b", buffering=0) as file:
        end = file.seek(0, os.SEEK_END)
        try:
            while line:
                line = line[file.write(line) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(end)
            raise


def read_header(line: bytes, path: Path) -> Header:
    try:
        stamp = msgspec.json.decode(line, type=Stamp)
        if stamp.kind == KIND:
            refuse_newer(stamp.format, FORMAT, path)
            return msgspec.json.decode(line, type=Header)
    except UNREADABLE:
        pass
    raise ParryError("this is not a transcript that PARRY saved", path, 1)


def read_transcript(path: Path) -> Transcript:
    """A saved transcript. A last line that a crash cut short was never shown, and is left out."""
    lines = read_bytes(path).removeprefix(b"\xef\xbb\xbf").split(b"\n")
    header = read_header(lines[0], path)
    decoder = msgspec.json.Decoder(Turn)
    turns = []
    for number, line in enumerate(lines[1:], 2):
        try:
            if line.strip():
                turns.append(decoder.decode(line))
        except UNREADABLE as error:
            if number < len(lines):
                raise ParryError(f"this turn is damaged: {error}", path, number) from None
    return Transcript(header, tuple(turns))


def as_text(transcript: Transcript) -> str:
    """The interview as `Doctor:` and `Patient:` lines, under its signature."""
    lines = [f"# {transcript.header.signature}", ""]
    for turn in transcript.spoken:
        if turn.signature:
            lines += [f"# From here on: {turn.signature}", ""]
        text, reply = (" ".join(words.split()) for words in (turn.text, turn.reply))
        lines += [f"Doctor: {text}", f"Patient: {reply}", ""]
    return "\n".join(lines)
