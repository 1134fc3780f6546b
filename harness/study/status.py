"""The researcher's view of a study, which is the only one with the key in it."""

from dataclasses import dataclass

from harness.plurals import counted
from harness.study.store import Study


@dataclass(frozen=True)
class RaterProgress:
    rater: str
    model: str | None  # the language model that rated; None for a person
    rated: int
    pairs: int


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


def status_of(study: Study) -> Status:
    raters = study.rows(
        """WITH sizes AS (SELECT interview, count(*) AS size FROM pairs GROUP BY interview)
           SELECT name, model, (SELECT count(*) FROM ratings WHERE rater = name), total(size)
           FROM raters LEFT JOIN assignments ON rater = name LEFT JOIN sizes USING (interview)
           GROUP BY name ORDER BY name"""
    )
    interviewers = study.rows(
        """SELECT name, sum(ended), count(*), choice, max(iif(place = choice, model, NULL))
           FROM interviewers JOIN sittings ON interviewer = name GROUP BY name ORDER BY name"""
    )
    incidents = study.rows("SELECT model, cause, count(*) FROM incidents GROUP BY model, cause")
    live = dict.fromkeys(sorted(study.settings.live.models), 0) if study.settings.live else {}
    return Status(
        live | dict(study.rows("SELECT model, count(*) FROM interviews GROUP BY model")),
        study.rows("SELECT count(*) FROM pairs")[0][0],
        [RaterProgress(name, model, rated, int(pairs)) for name, model, rated, pairs in raters],
        [InterviewerProgress(n, d, of, c is not None, m) for n, d, of, c, m in interviewers],
        [Incident(*row) for row in incidents],
    )


def status_lines(status: Status) -> list[str]:
    interviews = ", ".join(f"{model} {count}" for model, count in status.models.items())
    lines = [f"Interviews: {interviews}. Pairs: {status.pairs}."]
    for rater in status.raters:
        kind = f" (language model: {rater.model})" if rater.model else ""
        lines.append(f"{rater.rater}{kind}: {rater.rated} of {rater.pairs} pairs rated")
    for each in status.interviewers:
        verdict = f"; {each.preferred} understood better" if each.preferred else "; could not say"
        done = f"{each.finished} of {each.interviews} interviews"
        lines.append(f"{each.interviewer}: {done}{verdict if each.answered else ''}")
    return lines + [f"{i.model}, {counted(i.times, 'time')}: {i.cause}" for i in status.incidents]
