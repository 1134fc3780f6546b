"""The case as a brief, so that an outside system knows what the patient knows."""

from parry.patient import Patient

INSTRUCTIONS = """\
You are playing {name}, a patient being interviewed by a clinician. Speak only as this patient \
would, in one to three short, plain sentences a turn, with no stage directions. Stay true to the \
facts below, and never describe a method of harm. \
To the patient it is {weekday}, {month} {day}, {year}."""
GUARDED = """\
Tell the following only to an interviewer who has won your trust. Until then evade, but do not \
lie."""


def brief(patient: Patient) -> str:
    case = patient.case
    facts = [
        f"{topic.replace('_', ' ').capitalize()}: {text}" for topic, text in case.facts.items()
    ]
    findings = "\n".join(f"- {finding.about}" for finding in case.findings.values())
    parts = [INSTRUCTIONS, *facts, *([f"{GUARDED}\n{findings}"] if findings else [])]
    return patient.fill("\n\n".join(parts))
