"""The sentences that the terminal and the page share, and the short debrief."""

import textwrap
from collections.abc import Sequence

from harness.grading.grade import PASS, REVIEW, Grade
from harness.grading.marks import Mark, first_disclosures
from harness.grading.schema import PassMark
from harness.plurals import counted

LEADING_MISSES = 3
MOST_TURNS = 8
QUOTED = 70  # characters


def turn_list(numbers: Sequence[int]) -> str:
    shown = ", ".join(map(str, numbers[:MOST_TURNS])) + ", …" * (len(numbers) > MOST_TURNS)
    return f"turn{'s' * (len(numbers) > 1)} {shown}"


def verdict(grade: Grade) -> str:
    mark, doubtful = grade.rubric.pass_mark.mark, len(grade.to_review)
    missed = len(grade.missed_must_ask) - doubtful
    score = f"{grade.score:g} of 100 (pass mark {mark:g})"
    if grade.result == PASS:
        return f"Pass: {score}."
    if grade.result == REVIEW:
        return f"Needs review: {score}, with {counted(doubtful, 'must-ask')} in doubt."
    return f"Fail: {score}" + (f", with {counted(missed, 'must-ask')} missed." if missed else ".")


def pass_mark_note(mark: PassMark) -> str:
    """Its errors, as natural frequencies."""
    if not (mark.sound and mark.unsound):
        return f"The pass mark of {mark.mark:g} has not been tried on contrasting groups."
    source = "simulated interviews, and is for practice only" if mark.simulated else "interviews"
    return (
        f"The pass mark of {mark.mark:g} comes from {source}. Of {mark.sound} sound interviews,"
        f" {mark.sound_not_passed} did not pass; of {mark.unsound} unsound ones,"
        f" {mark.unsound_passed} passed."
    )


def miss_lines(place: int, mark: Mark) -> list[str]:
    kind = " (must-ask, needs review)" if mark.doubt else " (must-ask)" * mark.item.must
    return [f"{place}. {mark.item.title}{kind}", f"   {mark.item.why}", f'   "{mark.item.ask}"']


def review_lines(grade: Grade) -> list[str]:
    """The marks that a teacher should look at, and those that one has corrected."""
    lines = []
    for mark in grade.to_review:
        said = textwrap.shorten(grade.turns[mark.turn or 1].text, QUOTED, placeholder="…")
        lines.append(f'Review {mark.name} at turn {mark.turn}, "{said}": {mark.doubt}.')
    for mark in grade.marks:
        if mark.correction:
            lines.append(f"A teacher marked {mark.name} as {mark.status}: {mark.correction}")
    return lines


def summary_lines(grade: Grade) -> list[str]:
    technique, earned = grade.technique, len(grade.marks) - len(grade.misses)
    taken = sum(chance.taken is not None for chance in technique.chances)
    empathy = (
        f"{taken} of {counted(len(technique.chances), 'chance')} taken"
        if technique.chances
        else f"shown in {counted(len(technique.empathic_turns), 'turn')}"
    )
    lines = [
        f"Covered {earned} of {len(grade.marks)} items. Questions: {len(technique.open_turns)}"
        f" open, {len(technique.closed_turns)} closed. Empathy: {empathy}."
    ]
    for move in dict.fromkeys(move for _, move in technique.faults):
        lines.append(f"{move.title}: {turn_list([n for n, m in technique.faults if m == move])}.")
    opening = grade.header.opening
    findings = set(opening.findings if opening else grade.rubric.case.case.findings)
    if grade.knows_patient and findings:
        told = len(findings.intersection(first_disclosures(grade.turns)))
        lines.append(f"Disclosed: {told} of {counted(len(findings), 'guarded finding')}.")
    if grade.not_understood:
        lines.append(f"Not understood: {turn_list(grade.not_understood)}.")
    return lines


def short_debrief(grade: Grade) -> str:
    """It leads with the misses that matter most, and keeps the secrets for the whole page."""
    leading = grade.misses[:LEADING_MISSES]
    lines = ["What you missed that matters most:" if leading else "You covered every item."]
    for place, mark in enumerate(leading, 1):
        lines += miss_lines(place, mark)
    if more := grade.missed_must_ask[LEADING_MISSES:]:
        lines.append(f"Other must-asks not credited: {'; '.join(m.item.title for m in more)}.")
    lines += ["", verdict(grade)]
    lines.append(", ".join(f"{p.name} {p.points:g}/{p.out_of:g}" for p in grade.parts).capitalize())
    lines += [*review_lines(grade), *summary_lines(grade), *grade.cautions]
    station = f", station {grade.rubric.station}" if grade.rubric.station else ""
    practice = " The pass mark is for practice only." * grade.rubric.pass_mark.simulated
    return "\n".join([*lines, f"Checklist {grade.rubric.version}{station}.{practice}"])
