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
from harness.names import composed
from parry import MODELS
from parry.dialogue import PERSON, read_any
from parry.errors import ParryError
from parry.patient import Patient
from parry.records.tables import TABLES
from parry.records.transcript import SUFFIX, Transcript

SUFFIXES = (SUFFIX, ".txt", *TABLES)


@dataclass(frozen=True)
class Entry:
    source: str  # for the researcher's messages, and never stored
    script: str
    model: str
    transcript: Transcript
    withheld: tuple[int, ...] = ()  # the turns that the guard took out

    @property
    def names(self) -> set[str]:
        """All that its model is called."""
        header = self.transcript.header
        asked_for = {self.model, header.signature.model, str(header.details.get("model", ""))}
        return asked_for | names_in(self.transcript.turns)


def screened(entry: Entry) -> Entry:
    """Words that PARRY did not record have met no guard. A reply may quote them, so both go."""
    header, turns = entry.transcript.header, entry.transcript.spoken
    if header.signature.version:
        return entry
    listener = Patient("eliza")
    withheld = tuple(at for at, turn in enumerate(turns, 1) if listener.help_for(turn.text))
    kept = tuple(turn for at, turn in enumerate(turns, 1) if at not in withheld)
    return replace(entry, transcript=Transcript(header, kept), withheld=withheld)


def only_replies(transcript: Transcript) -> Transcript:
    """A transcript that was made elsewhere may still hold a model's reasoning."""
    if transcript.header.signature.model in MODELS:
        return transcript
    return Transcript(transcript.header, tuple(map(without_reasoning, transcript.turns)))


def read_entry(path: Path, label: str | None, ceiling: str | None) -> Entry:
    transcript = read_any(path)
    name = label or composed(name_of(transcript.header))
    if not label and name == PERSON:
        if not ceiling:
            raise ParryError("whose replies are these? Give it to --ceiling or --label", path)
        name = ceiling
    if name not in (PERSON, ceiling):  # whoever writes down a person may note a pause as <thinking>
        transcript = only_replies(transcript)
    if transcript.turns and all(map(is_lost, transcript.turns)):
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
    paths: Sequence[Path], labelled: Sequence[tuple[str, Path]], ceiling: str | None, guard: bool
) -> list[Entry]:
    """`ceiling` names any transcript of people that is not labelled."""
    labels: dict[Path, str] = {}
    for name, path in labelled:
        for file in files_in([path], SUFFIXES):
            if labels.setdefault(file.resolve(), check_name(name)) != composed(name):
                raise ParryError("this transcript is given two names", file)
    files = files_in([*paths, *(path for _, path in labelled)], SUFFIXES)
    entries = paired_by_file_name([read_entry(f, labels.get(f.resolve()), ceiling) for f in files])
    entries = list(map(screened, entries)) if guard else entries
    for entry in entries:
        if not entry.transcript.spoken:
            raise ParryError("the transcript has no turn to rate", entry.source)
    check_distinct(entries)
    return entries
