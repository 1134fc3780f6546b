"""From transcript files to a study's entries: who spoke, and to which script."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import msgspec

from harness.folders import files_in
from harness.generate.reasoning import without_reasoning
from harness.generate.served import is_lost, names_in
from harness.generate.speakers import name_of
from harness.generate.systems import check_name
from harness.report.names import composed
from parry import MODELS
from parry.dialogue import PERSON, read_any
from parry.errors import ParryError
from parry.patient import Patient
from parry.tables import TABLES
from parry.transcript import SUFFIX, Transcript
from parry.turn import Turn

SUFFIXES = (SUFFIX, ".txt", *TABLES)


@dataclass(frozen=True)
class Entry:
    source: str  # for the researcher's messages, and never stored
    script: str
    model: str
    transcript: Transcript

    @property
    def names(self) -> set[str]:
        """All that its model is called."""
        header = self.transcript.header
        asked_for = {self.model, header.signature.model, str(header.details.get("model", ""))}
        return asked_for | names_in(self.transcript.turns)


def without_distress(transcript: Transcript) -> Transcript:
    """Our models mark a crisis turn themselves. Anyone else's reply may quote it, so both go."""
    if transcript.header.signature.model in MODELS:
        return transcript
    listener = Patient(model="eliza")

    def screened(turn: Turn) -> Turn:
        in_distress = listener.ask(turn.text).route == "crisis"
        return Turn("", "", route="crisis") if in_distress else turn

    return Transcript(transcript.header, tuple(map(screened, transcript.turns)))


def only_replies(transcript: Transcript) -> Transcript:
    """A transcript that was made elsewhere may still hold a model's reasoning."""
    if transcript.header.signature.model in MODELS:
        return transcript
    return Transcript(transcript.header, tuple(map(without_reasoning, transcript.turns)))


def read_entry(path: Path, label: str | None, ceiling: str | None) -> Entry:
    transcript = without_distress(read_any(path))
    name = label or composed(name_of(transcript.header))
    if not label and name == PERSON:
        if not ceiling:
            raise ParryError("whose replies are these? Give it to --ceiling or --label", path)
        name = ceiling
    if name not in (PERSON, ceiling):  # whoever writes down a person may note a pause as <thinking>
        transcript = only_replies(transcript)
    if all(turn.route == "crisis" for turn in transcript.turns):
        raise ParryError("the transcript has no turn to rate", path)
    if all(map(is_lost, transcript.turns)):
        raise ParryError("every reply was cut off or filtered before its first word", path)
    return Entry(str(path), composed(transcript.header.script or path.stem), name, transcript)


def paired_by_file_name(entries: Sequence[Entry]) -> list[Entry]:
    """`Intake.txt` and `intake.ann.txt` both go with the script `intake`."""
    scripts = {e.script.casefold(): e.script for e in entries if e.transcript.header.script}

    @cache
    def script_of(stem: str) -> str:
        parts = stem.casefold().split(".")
        for length in range(len(parts), 0, -1):
            if (name := ".".join(parts[:length])) in scripts:
                return scripts[name]
        return scripts.setdefault(stem.casefold(), stem)

    return [
        entry if entry.transcript.header.script else replace(entry, script=script_of(entry.script))
        for entry in entries
    ]


def check_distinct(entries: Iterable[Entry]) -> None:
    """A copy would count twice, and two versions under one name would be pooled."""
    copies: dict[object, Entry] = {}
    versions: dict[str, tuple[object, Entry]] = {}
    for entry in entries:
        content = (entry.model, entry.script, msgspec.json.encode(entry.transcript))
        if (other := copies.setdefault(content, entry)) is not entry:
            raise ParryError(f"this is a copy of {other.source}; give only one", entry.source)
        made = entry.transcript.header.signature
        version = (made.model, made.version, made.encoder, made.case, made.temperament)
        first, other = versions.setdefault(entry.model, (version, entry))
        if first != version and entry.model == composed(name_of(entry.transcript.header)):
            cause = f"this {entry.model} has another version, case or temperament than that of"
            remedy = "name each set with --label NAME FOLDER"
            raise ParryError(f"{cause} {other.source}; {remedy}", entry.source)


def read_entries(
    paths: Sequence[Path], labelled: Sequence[tuple[str, Path]], ceiling: str | None
) -> list[Entry]:
    """`ceiling` names any transcript of people that is not labelled."""
    labels: dict[Path, str] = {}
    for name, path in labelled:
        for file in files_in([path], SUFFIXES):
            if labels.setdefault(file.resolve(), check_name(name)) != composed(name):
                raise ParryError("this transcript is given two names", file)
    files = files_in([*paths, *(path for _, path in labelled)], SUFFIXES)
    entries = paired_by_file_name([read_entry(f, labels.get(f.resolve()), ceiling) for f in files])
    check_distinct(entries)
    return entries
