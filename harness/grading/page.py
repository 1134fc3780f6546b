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
from parry.errors import ParryError
from parry.patient import Patient
from parry.records.reading import Reading
from parry.records.transcript import Transcript
from parry.records.turn import Turn


class Secret(NamedTuple):
    about: str
    disclosed: int | None
    withheld: list[int]


def patient_at_start(grade: Grade) -> Patient:
    """Him before the first turn, for his findings and resting state. He need understand nothing."""
    signature, case = grade.header.signature, grade.rubric.case
    try:
        return Patient("random", signature.seed or 0, case, signature.date, signature.temperament)
    except ParryError:  # a temperament that this case lacks, or a damaged date
        return Patient("random", signature.seed or 0, case)


def secrets_of(grade: Grade, patient: Patient) -> list[Secret]:
    disclosed = first_disclosures(grade.turns)
    return [
        Secret(
            patient.fill(finding.about),
            disclosed.get(name),
            [number for number, turn in grade.turns.items() if name in turn.withheld],
        )
        for name, finding in patient.case.findings.items()
    ]


def heard_as(reading: Reading, rubric: Rubric) -> str:
    if meaning := reading.resolved or reading.meaning:
        return f"{meaning} ({reading.confidence:.0%})"
    least = rubric.files.scoring.credit.runner_up
    guesses = [name for name, p in reading.trace.runners_up if p >= least and name != OTHER]
    return "not understood" + (f" (perhaps {', or '.join(guesses)})" if guesses else "")


def page_of(grade: Grade, back: str = "") -> str:
    phases: dict[str, list[Mark]] = {}
    for mark in grade.marks:
        phases.setdefault(mark.item.phase, []).append(mark)
    plot, secrets = None, []
    if grade.knows_patient:
        patient = patient_at_start(grade)
        at_start = Turn("", "", emotions=patient.emotions, beliefs=patient.beliefs)
        plot, secrets = plot_of(at_start, grade.turns), secrets_of(grade, patient)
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
            number: [heard_as(reading, grade.rubric) for reading in turn.readings]
            for number, turn in grade.turns.items()
        },
    )


def debrief_html(
    transcript: Transcript, rubric: Rubric, corrections: Iterable[Correction] = (), back: str = ""
) -> str:
    """A page that needs no other file, and may link `back`. Any thread may call this."""
    return page_of(grade_interview(transcript, rubric, corrections), back)
