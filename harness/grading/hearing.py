"""Which turns are graded, and how the interview differs from what it is graded by."""

from harness.grading.rubric import Rubric
from parry.dialogue.hearing import READERS, is_foreign, with_evidence
from parry.records.transcript import Header, Transcript
from parry.records.turn import STAY_AWAY, Turn

Turns = dict[int, Turn]  # by number, from 1


def graded_turns(transcript: Transcript, rubric: Rubric) -> Turns:
    """The turns that the patient was there to hear, each with its evidence."""
    turns = with_evidence(transcript, rubric.case)
    return dict(enumerate((turn for turn in turns if turn.response != STAY_AWAY), 1))


def cautions(header: Header, turns: Turns, rubric: Rubric) -> list[str]:
    signature, station, notes = header.signature, header.details.get("station"), []
    if station and str(station).lower() != rubric.station:
        notes.append(f"Taken as the station {station!r}, but not graded as it (see --station).")
    if is_foreign(header, rubric.case):
        notes.append("Taken with another case, so its words were read again (see --case).")
    elif signature.model not in READERS:
        notes.append("Graded from the interviewer's words, which were read again.")
    elif signature.case != rubric.case.case.revision:
        notes.append("Taken with another revision of this case. What happened then stands.")
    for number in (number for number, turn in turns.items() if turn.signature):
        notes.append(f"The case or the program changed before turn {number}.")
    if signature.temperament not in (None, rubric.case.case.person.temperament):
        notes.append(f"Taken with the temperament {signature.temperament!r}.")
    return notes
