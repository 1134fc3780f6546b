"""Which turns are graded, and what each was heard as."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from harness.grading.rubric import Rubric
from parry.dialogue import PERSON
from parry.language.forms import ANY
from parry.patient import Patient
from parry.records.transcript import Header, Transcript
from parry.records.turn import Turn

Turns = dict[int, Turn]  # by number, from 1

READERS = ("parry2", "parry3")  # the models whose readings are good enough to mark by
AFTER_LEAVING = "stay_away"


def is_foreign(header: Header, rubric: Rubric) -> bool:
    """Whether the patient came from a case of the interviewer's choosing, and not the rubric's."""
    return bool(header.case_path) and header.signature.case != rubric.case.folder.case_hash


def reread(turns: Iterable[Turn], rubric: Rubric, screened: bool) -> Iterator[Turn]:
    """Read the interviewer's words afresh. What our patient would have made of them is left out.

    In words that no guard has `screened`, a cry for help is neither graded nor quoted. Nobody is
    there to overrule a false alarm, so a turn that asks a question always counts.
    """
    patient = Patient(case=rubric.case)
    for turn in turns:
        fresh = patient.ask(turn.text, guard=False)
        asks = any(reading.asks not in ("", ANY) for reading in fresh.readings)
        if screened or asks or not patient.help_for(turn.text):
            readings = tuple(replace(reading, resolved=None) for reading in fresh.readings)
            yield Turn(turn.text, turn.reply, fresh.meaning, fresh.route, readings=readings)


def graded_turns(transcript: Transcript, rubric: Rubric) -> Turns:
    """The turns that he was there to hear."""
    header = transcript.header
    turns = (turn for turn in transcript.spoken if turn.response != AFTER_LEAVING)
    trusted = header.signature.model in READERS and not is_foreign(header, rubric)
    heard = turns if trusted else reread(turns, rubric, header.signature.model != PERSON)
    return dict(enumerate(heard, 1))


def cautions(header: Header, rubric: Rubric) -> list[str]:
    """How the interview's own settings differ from those that it is graded by."""
    signature, station, notes = header.signature, header.details.get("station"), []
    if station and str(station).lower() != rubric.station:
        notes.append(f"Taken as the station {station!r}, but not graded as it (see --station).")
    if is_foreign(header, rubric):
        notes.append("Taken with another case, so only its words are graded (see --case).")
    elif signature.model not in READERS:
        notes.append("Graded from its words alone, with no follow-ups or cues for empathy.")
    elif signature.case and signature.case != rubric.case.folder.case_hash:
        notes.append("Taken with another case, or another version of this one.")
    if signature.temperament not in (None, rubric.case.case.person.temperament):
        notes.append(f"Taken with the temperament {signature.temperament!r}.")
    return notes
