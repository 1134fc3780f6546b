"""The whole debrief, as one HTML page."""

from collections.abc import Iterable
from typing import NamedTuple

from harness.grading import wording
from harness.grading.corrections import Correction
from harness.grading.grade import Grade, grade_interview
from harness.grading.marks import Mark, first_disclosures
from harness.grading.plot import plot_of
from harness.grading.rubric import Rubric
from harness.pages import render
from parry.case.meanings import OTHER
from parry.dialogue.hearing import is_foreign
from parry.patient import Patient
from parry.records.evidence import Evidence
from parry.records.transcript import Opening, Transcript


class Secret(NamedTuple):
    about: str
    disclosed: int | None
    withheld: list[int]


def opening_of(grade: Grade) -> Opening:
    """The patient before the first turn. Format 1 did not store that, but the seed still gives
    the findings, and the first turn stands in for the feelings."""
    header, case, first = grade.header, grade.rubric.case, grade.turns[1]
    if header.opening:
        return header.opening
    patient = Patient("random", header.signature.seed or 0, case)
    findings = {} if is_foreign(header, case) else patient.opening.findings
    return Opening(findings, {}, first.emotions, first.beliefs)


def secrets_of(grade: Grade, opening: Opening) -> list[Secret]:
    disclosed = first_disclosures(grade.turns)
    return [
        Secret(
            about, disclosed.get(name), [n for n, t in grade.turns.items() if name in t.withheld]
        )
        for name, about in opening.findings.items()
    ]


def heard_as(evidence: Evidence, rubric: Rubric) -> str:
    if meaning := evidence.resolved or evidence.meaning:
        return f"{meaning} ({evidence.confidence:.0%})"
    least = rubric.files.scoring.credit.runner_up
    guesses = [name for name, p in evidence.guesses if p >= least and name != OTHER]
    return "not understood" + (f" (perhaps {', or '.join(guesses)})" if guesses else "")


def page_of(grade: Grade, back: str = "") -> str:
    phases: dict[str, list[Mark]] = {}
    for mark in grade.marks:
        phases.setdefault(mark.item.phase, []).append(mark)
    plot, secrets = None, []
    if grade.knows_patient:
        opening = opening_of(grade)
        plot, secrets = plot_of(opening, grade.turns), secrets_of(grade, opening)
    return render(
        "debrief.html",
        title=f"Debrief for {grade.student}" if grade.student else "Debrief",
        grade=grade,
        back=back,
        verdict=wording.verdict(grade),
        pass_mark=wording.pass_mark_note(grade.rubric.pass_mark),
        phases=phases,
        secrets=secrets,
        plot=plot,
        heard={
            number: [heard_as(each, grade.rubric) for each in turn.evidence or ()]
            for number, turn in grade.turns.items()
        },
    )


def debrief_html(
    transcript: Transcript, rubric: Rubric, corrections: Iterable[Correction] = (), back: str = ""
) -> str:
    """A page that needs no other file, and may link `back`. Any thread may call this."""
    return page_of(grade_interview(transcript, rubric, corrections), back)
