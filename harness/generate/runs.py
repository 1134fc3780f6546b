"""A run puts one script to one model, and leaves one transcript."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, Literal

import msgspec

from harness.generate.reasoning import without_reasoning
from harness.generate.served import Served, served_in
from harness.generate.speakers import Speaker
from harness.generate.systems import Endpoint, NoReply, Ours, Sampling, System
from parry.dialogue.script import read_script
from parry.errors import ParryError
from parry.patient import Patient
from parry.records.cache import fingerprint
from parry.records.folders import data_folder
from parry.records.transcript import (
    SUFFIX,
    Header,
    Transcript,
    append_turn,
    read_transcript,
    write_transcript,
)
from parry.records.turn import Turn

FAILURES_IN_A_ROW = 3  # after which a system is taken to be down


@dataclass(frozen=True)
class Run:
    script: str
    lines: Sequence[str]
    system: System
    settings: Mapping[str, Any]
    sampling: Sampling
    path: Path

    def start(self) -> tuple[Speaker, Header]:
        speaker = Speaker(self.system, self.settings, self.sampling)
        return speaker, speaker.header(script=self.script)


@dataclass(frozen=True)
class Outcome:
    transcript: str
    script: str
    model: str
    status: Literal["written", "kept", "failed"]
    cause: str | None = None
    served: Served | None = None  # for an endpoint


def read_scripts(paths: Iterable[Path]) -> dict[str, list[str]]:
    named: dict[str, Path] = {}
    for path in paths:
        if (other := named.setdefault(path.stem.casefold(), path)) != path:
            raise ParryError(f"{other} has the same name, so their transcripts would too", path)
    return {path.stem: read_script(path) for path in named.values()}


def screen(
    scripts: Mapping[str, Sequence[str]], systems: Sequence[System], settings: Mapping[str, Any]
) -> tuple[dict[str, list[str]], dict[str, list[int]]]:
    """Each script without the turns that alarm the guard, and the numbers of those turns."""
    # A model that fetches the encoder goes first, so that every run has the same guard.
    fetches = any(isinstance(each, Ours) and each.model == "parry3" for each in systems)
    listener = Patient("parry3" if fetches else "eliza", **settings)
    sent, withheld = {}, {}
    for name, lines in scripts.items():
        withheld[name] = [at for at, line in enumerate(lines, 1) if listener.help_for(line)]
        sent[name] = [line for at, line in enumerate(lines, 1) if at not in withheld[name]]
    return sent, withheld


def seed_for(system: System, script: str, seed: int) -> int:
    """`random` ignores its input, so under one seed it would say the same in every interview."""
    is_random = isinstance(system, Ours) and system.model == "random"
    return (seed + is_random * zlib.crc32(script.encode(errors="replace"))) % 2**63


def plan_runs(
    scripts: Mapping[str, Sequence[str]],
    systems: Sequence[System],
    out: Path,
    samples: int,
    settings: Mapping[str, Any],
    sampling: Sampling,
) -> list[Run]:
    runs = []
    for script, lines in scripts.items():
        for system in systems:
            for sample in range(samples):
                name = f"{script}.{system.name}{f'.{sample + 1}' if sample else ''}{SUFFIX}"
                own = {**settings, "seed": seed_for(system, script, settings["seed"] + sample)}
                runs.append(Run(script, lines, system, own, sampling, out / name))
    for name, count in Counter(run.path.name.casefold() for run in runs).items():
        if count > 1:
            raise ParryError("two transcripts would have this name; rename a model", out / name)
    return runs


def dated(runs: Sequence[Run], overwrite: bool) -> list[Run]:
    """All runs share a date. Unless one is given, a rerun keeps that of the first run."""
    kept = (run.path for run in runs if not overwrite and run.path.exists())
    dates = (read_transcript(path).header.signature.date for path in kept)
    today = runs[0].settings["today"] or next(dates, None) or date.today().isoformat()
    return [replace(run, settings={**run.settings, "today": today}) for run in runs]


def follows(turns: Sequence[Turn], lines: Sequence[str]) -> bool:
    return [turn.text for turn in turns] == list(lines[: len(turns)])


def is_done(run: Run) -> bool:
    """Whether its transcript is there already. One made in another way is never replaced."""
    if not run.path.exists():
        return False
    saved = read_transcript(run.path)
    if len(saved.spoken) != len(run.lines) or not follows(saved.spoken, run.lines):
        raise ParryError("was made from another script; use a new --out, or --overwrite", run.path)
    if saved.header != run.start()[1]:
        cause = "was made with other settings or another case; use a new --out, or --overwrite"
        raise ParryError(cause, run.path)
    return True


def open_draft(run: Run, header: Header) -> tuple[Path, list[Turn]]:
    """An endpoint's replies cost money, so those of an unfinished interview are kept aside."""
    key = fingerprint([bytes(run.path.resolve()), msgspec.json.encode(header)])
    path = data_folder() / "unfinished" / key
    path.parent.mkdir(parents=True, exist_ok=True)
    turns: tuple[Turn, ...] = ()
    with suppress(FileNotFoundError, ParryError):
        turns = tuple(map(without_reasoning, read_transcript(path).spoken))
    turns = turns if follows(turns, run.lines) else ()
    write_transcript(path, Transcript(header, turns))
    return path, list(turns)


def perform(run: Run) -> str | None:
    """Write its transcript, and return any warning."""
    speaker, header = run.start()
    draft, turns = open_draft(run, header) if isinstance(run.system, Endpoint) else (None, [])
    with closing(speaker):
        speaker.restore(turns)
        for line in run.lines[len(turns) :]:
            try:
                turns.append(speaker.ask(line, guard=False))
            except NoReply as error:
                raise NoReply(f"turn {len(turns) + 1}: {error}") from None
            if draft:
                append_turn(draft, turns[-1])
        speaker.check_finished()
    run.path.parent.mkdir(parents=True, exist_ok=True)
    write_transcript(run.path, Transcript(header, tuple(turns)))
    if draft:
        draft.unlink()
    return speaker.giveaway()


def served_for(run: Run) -> Served | None:
    return served_in(read_transcript(run.path).turns) if isinstance(run.system, Endpoint) else None


def perform_all(runs: Sequence[Run], overwrite: bool) -> Iterator[Outcome]:
    """One system's failure stops no other."""
    done = {run.path for run in runs if not overwrite and is_done(run)}
    failures: Counter[str] = Counter()
    for run in runs:
        name = run.system.name
        about = (str(run.path), run.script, name)
        if run.path in done:
            yield Outcome(*about, "kept", None, served_for(run))
        elif failures[name] >= FAILURES_IN_A_ROW:
            yield Outcome(*about, "failed", f"not tried, after {FAILURES_IN_A_ROW} failures")
        else:
            try:
                warning = perform(run)
            except NoReply as error:
                failures[name] += 1
                yield Outcome(*about, "failed", str(error))
            else:
                failures[name] = 0
                yield Outcome(*about, "written", warning, served_for(run))
