"""The researcher's view of a study, which is the only one with the key in it."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from harness.generate.served import Served, cautions, served_by_model
from harness.plurals import counted
from harness.sittings.bookings import Booking
from harness.sittings.database import format_of
from harness.study.private import failures_of
from harness.study.store import Study, unpack
from harness.study.upgrade import old_sittings
from parry import MODELS
from parry.records.transcript import Header, Transcript, read_transcript
from parry.records.turn import Turn

NO_REPLY = "no reply came"


class Headed(msgspec.Struct):
    """As much of a transcript as holds its header, which is far quicker to decode."""

    header: Header


@dataclass(frozen=True)
class RaterProgress:
    rater: str
    model: str | None  # the language model that rated; None for a person
    rated: int
    pairs: int
    versions: list[str]  # of the language model, as its endpoint gave them


@dataclass(frozen=True)
class InterviewerProgress:
    interviewer: str
    finished: int
    interviews: int
    answered: bool
    preferred: str | None


@dataclass(frozen=True)
class Incident:
    model: str
    cause: str
    times: int


@dataclass(frozen=True)
class Status:
    models: dict[str, int]  # how many interviews each has ready to rate
    pairs: int
    raters: list[RaterProgress]
    interviewers: list[InterviewerProgress]
    incidents: list[Incident]
    served: dict[str, Served]


def under_way(study: Study) -> list[tuple[str, Transcript]]:
    """The live interviews that have not gone to the raters, each with its model."""
    with study.reading() as db:
        if format_of(db) == 1:
            old = old_sittings(study, db)
            return [(booking.model, said) for booking, said, given in old if said and not given]
        query = "SELECT * FROM sittings WHERE interviewer NOT IN (SELECT script FROM interviews)"
        bookings = [Booking(*row) for row in db.execute(query)]
        paths = [(booking.model, booking.path_in(study.folder)) for booking in bookings]
        return [(model, read_transcript(path)) for model, path in paths if path.exists()]


def outside_interviews(study: Study) -> Iterator[tuple[str, tuple[Turn, ...]]]:
    """Each model's turns, leaving out most of our own. Live ones count as they are spoken."""
    for model, blob in study.rows("SELECT model, transcript FROM interviews"):
        if unpack(study, blob, Headed).header.signature.model not in MODELS:
            yield model, unpack(study, blob, Transcript).turns
    for model, transcript in under_way(study):
        yield model, transcript.turns


def incidents_of(study: Study) -> list[Incident]:
    """The study counts failures. Their causes are known on the machine where they happened."""
    counts = Counter(study.rows("SELECT model, cause FROM incidents"))
    if any(cause == NO_REPLY for _, cause in counts):
        for (model, cause), times in failures_of(study).items():
            counts[model, cause] += times
            counts[model, NO_REPLY] -= times
    return [Incident(model, cause, times) for (model, cause), times in sorted((+counts).items())]


def status_of(study: Study) -> Status:
    raters = study.rows(
        """WITH sizes AS (SELECT interview, count(*) AS size FROM pairs GROUP BY interview)
           SELECT name, model, (SELECT count(*) FROM ratings WHERE rater = name), total(size),
                  coalesce(json_extract(details, '$.served'), '[]')
           FROM raters LEFT JOIN assignments ON rater = name LEFT JOIN sizes USING (interview)
           GROUP BY name ORDER BY name"""
    )
    interviewers = study.rows(
        """SELECT name, sum(ended), count(*), choice, max(iif(place = choice, model, NULL))
           FROM interviewers JOIN sittings ON interviewer = name GROUP BY name ORDER BY name"""
    )
    live = dict.fromkeys(sorted(study.settings.live.models), 0) if study.settings.live else {}
    return Status(
        live | dict(study.rows("SELECT model, count(*) FROM interviews GROUP BY model")),
        study.rows("SELECT count(*) FROM pairs")[0][0],
        [RaterProgress(n, m, rated, int(of), json.loads(v)) for n, m, rated, of, v in raters],
        [InterviewerProgress(n, d, of, c is not None, m) for n, d, of, c, m in interviewers],
        incidents_of(study),
        served_by_model(outside_interviews(study)),
    )


def status_lines(status: Status) -> list[str]:
    interviews = ", ".join(f"{model} {count}" for model, count in status.models.items())
    lines = [f"Interviews: {interviews}. Pairs: {status.pairs}."]
    for rater in status.raters:
        served = f", served as {'; '.join(rater.versions)}" if rater.versions else ""
        kind = f" (language model: {rater.model}{served})" if rater.model else ""
        lines.append(f"{rater.rater}{kind}: {rater.rated} of {rater.pairs} pairs rated")
    for each in status.interviewers:
        verdict = f"; {each.preferred} understood better" if each.preferred else "; could not say"
        done = f"{each.finished} of {each.interviews} interviews"
        lines.append(f"{each.interviewer}: {done}{verdict if each.answered else ''}")
    lines += [f"{m} was served as {own.version}" for m, own in status.served.items() if own.version]
    lines += [f"Warning: {caution}" for caution in cautions(status.served)]
    return lines + [f"{i.model}, {counted(i.times, 'time')}: {i.cause}" for i in status.incidents]
