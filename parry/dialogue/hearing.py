"""Giving evidence to a transcript that lacks it: one of plain words, or of an earlier format."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from parry.models import LoadedCase
from parry.patient import Patient
from parry.recognition.evidence import evidence_in
from parry.records.transcript import Header, Transcript
from parry.records.turn import Turn

READERS = ("parry2", "parry3")  # the models whose readings are good enough to mark by


def is_foreign(header: Header, case: LoadedCase) -> bool:
    """Whether it was taken with some other case than this one, as opposed to another revision."""
    if header.case_path and header.case_path == case.path:
        return False
    if header.case_path and not case.path:  # a copy, which may have been taught anything
        return header.signature.case != case.case.revision
    return header.case_id not in (None, case.id)


def from_readings(turn: Turn, case: LoadedCase) -> Turn:
    """What was heard then stands. Nothing is recognised again."""
    if turn.evidence is not None:
        return turn
    signs = case.knowledge.language.grammar.signs
    return replace(turn, evidence=evidence_in(turn.text, turn.readings, signs))


def heard_afresh(turns: Iterable[Turn], case: LoadedCase, screened: bool) -> Iterator[Turn]:
    """The interviewer's words are read again. What the patient said, told and felt stands.

    In words that no guard has `screened`, a cry for help is left out. Nobody is there to overrule
    a false alarm, so a turn that asks a question always stays.
    """
    patient = Patient(case=case)
    for turn in turns:
        fresh = patient.ask(turn.text, guard=False)
        # What a pronoun stood for depends on a reply of our patient's, which was never given.
        evidence = tuple(replace(each, resolved=None) for each in fresh.evidence or ())
        asks = any(each.asked == "yes" and len(each.words) > 2 for each in evidence)
        if screened or asks or not patient.help_for(turn.text):
            yield replace(turn, meaning=fresh.meaning, confirmed=None, evidence=evidence)


def with_evidence(transcript: Transcript, case: LoadedCase) -> tuple[Turn, ...]:
    """The spoken turns, each with its evidence."""
    header, turns = transcript.header, transcript.spoken
    if header.signature.model in READERS and not is_foreign(header, case):
        return tuple(from_readings(turn, case) for turn in turns)
    return tuple(heard_afresh(turns, case, screened=bool(header.signature.version)))
