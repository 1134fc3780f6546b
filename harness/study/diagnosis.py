"""Low-rated pairs, sorted by cause as in the paper, and replayed after a fix."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from harness.study.results import report_scale
from harness.study.store import Study, unpack
from parry import MODELS
from parry.case.folder import LANGUAGE, REPLIES, TOPICS, Folder
from parry.case.meanings import lineage
from parry.case.parse import INNER_TABLES
from parry.case.source import Source
from parry.cli.terminal import progress
from parry.errors import ParryError
from parry.mind.controls import CONTROLS
from parry.models import LoadedCase, load_case
from parry.patient import Patient
from parry.records.trace import describe
from parry.records.transcript import Transcript
from parry.records.turn import Turn

Cause = Literal["wrong_response", "not_recognised", "no_trace"]

CAUSES: dict[Cause, str] = {
    "wrong_response": "Recognised, but pointing to the wrong response",
    "not_recognised": "Not recognised",
    "no_trace": "From people and outside systems, which leave no trace",
}
OVERWROUGHT = ("lash_out", "walk_out", "stay_away")  # his feelings chose these replies
MEANS = """
SELECT interview, turn, item, script, interviews.model, avg(score), count(*)
FROM ratings JOIN raters ON rater = name JOIN pairs USING (item) JOIN interviews ON interview = id
WHERE (raters.model IS NOT NULL) = ? GROUP BY item ORDER BY interview, turn
"""


class Replayed(msgspec.Struct, frozen=True):
    changed: Literal["meaning", "reply"] | None
    meaning: str | None
    reply: str


class Failure(msgspec.Struct, frozen=True):
    item: str
    script: str
    model: str
    turn: int
    mean: float
    ratings: int
    text: str
    reply: str
    cause: Cause
    meaning: str | None
    trace: list[str]
    edit: dict[str, str]  # a file and line, by what stands there
    now: Replayed | None


class Diagnosis(msgspec.Struct, frozen=True):
    rated_by: str
    threshold: float
    lower_is_better: bool
    pairs: int
    controls_left_out: int
    failures: list[Failure]


def shown(path: Path) -> str:
    with suppress(ValueError):
        return str(path.resolve().relative_to(Path.cwd()))
    return str(path)


def places_in(sources: Iterable[Source]) -> dict[str, Source]:
    return {name: source for source in sources for name, _ in source.meanings(INNER_TABLES)}


class CaseIndex:
    """Where each meaning's examples and replies stand today."""

    def __init__(self, folder: Folder) -> None:
        self.dictionary = folder.optional(f"{LANGUAGE}dictionary.toml").path
        self.mind = folder.optional("mind.toml").path
        self.examples = places_in(folder.under(TOPICS))
        self.replies = places_in(folder.under(REPLIES))

    def to_edit(self, turn: Turn) -> dict[str, str]:
        def place(meaning: str | None, sources: dict[str, Source]) -> str | None:
            name = next((n for n in lineage(meaning or "") if n in sources), None)
            return name and f"{shown(sources[name].path)}:{sources[name].line(name)}"

        if turn.meaning:
            answered = turn.answered[-1] if turn.answered else turn.meaning
            places = {
                "replies": place(answered, self.replies),
                "examples": place(turn.meaning, self.examples),
            }
        else:
            guesses = [name for each in turn.readings[-1:] for name, _ in each.trace.runners_up]
            nearest = place(guesses[0], self.examples) if guesses else None
            topics = shown(self.dictionary.parent / "topics")
            places = {"examples": nearest or topics, "words": shown(self.dictionary)}
        if turn.response in OVERWROUGHT:
            places["temperament"] = shown(self.mind)
        return {what: where for what, where in places.items() if where}


def own_case(study: Study, transcript: Transcript) -> Path | str | None:
    """The folder that a transcript's case was in, or else the shipped case that it names."""
    folder = study.beside(transcript.header.case_path)
    if folder and not folder.is_dir():
        raise ParryError("the study's case is no longer here; give it with --case", folder)
    return folder or transcript.settings["case"]


def replay(transcript: Transcript, case: LoadedCase, encoder: Path | None) -> list[Replayed]:
    """The whole interview is put to him again, as each reply depends on those before it."""
    settings = transcript.settings
    settings.update(case=case, encoder=encoder)
    patient = Patient(**settings)

    def again(then: Turn) -> Replayed:
        now = then if then.is_marker else patient.ask(then.text, guard=False)
        if now.meaning != then.meaning:
            return Replayed("meaning", now.meaning, now.reply)
        return Replayed("reply" if now.reply != then.reply else None, now.meaning, now.reply)

    return list(map(again, transcript.turns))


def kind_of_rater(study: Study, wanted: str | None) -> str:
    """People's scores are never pooled with a model's. People come first."""
    query = "SELECT DISTINCT model IS NULL FROM raters WHERE name IN (SELECT rater FROM ratings)"
    kinds = ["person" if is_person else "model" for (is_person,) in study.rows(query)]
    if not kinds or (wanted and wanted not in kinds):
        raise ParryError(f"holds no scores {f'by a {wanted} ' * bool(wanted)}yet", study.folder)
    return wanted or ("person" if "person" in kinds else "model")


def diagnose(
    study: Study,
    models: Sequence[str] = (),
    rated_by: str | None = None,
    low: float | None = None,
    again: bool = False,
    case: str | None = None,
    encoder: Path | None = None,
) -> Diagnosis:
    scale, rated_by = report_scale(study.settings.scale), kind_of_rater(study, rated_by)
    low = scale.low if low is None else low
    if not scale.lowest <= low <= scale.highest:
        raise ParryError(f"--low must lie between {scale.lowest:g} and {scale.highest:g}")
    known = [name for (name,) in study.rows("SELECT DISTINCT model FROM interviews ORDER BY 1")]
    if unknown := set(models) - set(known):
        raise ParryError(f"no model is named {min(unknown)!r}; there are {', '.join(known)}")
    rated = [row for row in study.rows(MEANS, rated_by == "model") if row[4] in (models or known)]
    poor: dict[int, list[tuple[int, str, str, str, float, int]]] = {}
    for interview, *row in rated:
        if scale.sign * (row[4] - low) <= 0:
            poor.setdefault(interview, []).append(tuple(row))
    index_of = cache(lambda loaded: CaseIndex(loaded.folder))
    failures, left_out = [], 0
    for interview, rows in progress(poor.items(), "Reading interviews", len(poor)):
        [(blob,)] = study.rows("SELECT transcript FROM interviews WHERE id = ?", interview)
        transcript = unpack(study, blob, Transcript)
        made_by = transcript.header.signature.model
        if made_by in CONTROLS and not models:
            left_out += len(rows)
            continue
        traced = made_by in MODELS and made_by not in CONTROLS
        loaded = load_case(case or own_case(study, transcript)) if traced else None
        replayed = replay(transcript, loaded, encoder) if again and loaded else None
        for number, item, script, model, mean, count in rows:
            turn = transcript.turns[number - 1]
            cause: Cause = "wrong_response" if turn.meaning else "not_recognised"
            failures.append(
                Failure(
                    *(item, script, model, number, mean, count, turn.text, turn.reply),
                    cause=cause if traced else "no_trace",
                    meaning=turn.meaning,
                    trace=describe(turn) if traced else [],
                    edit=index_of(loaded).to_edit(turn) if loaded else {},
                    now=replayed[number - 1] if replayed else None,
                )
            )
    failures.sort(key=lambda failure: scale.sign * failure.mean)
    return Diagnosis(rated_by, low, not scale.higher_is_better, len(rated), left_out, failures)
