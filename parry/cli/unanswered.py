"""What a class asked that a case does not answer. Each interview is put to it afresh."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parry.case.meanings import topic_of, within
from parry.cli.terminal import progress
from parry.errors import ParryError
from parry.models import LoadedCase, load_case
from parry.patient import Patient
from parry.records.transcript import Transcript
from parry.records.turn import Turn
from parry.workbook.sheets import QUESTION, QUESTION_COLUMNS, SUBJECT, WAYS

HEADER = (*QUESTION_COLUMNS, "Times asked", "The patient says")
MOST_WAYS = 5


class Gap(NamedTuple):
    subject: str
    wordings: list[str]
    times: int
    reply: str

    @property
    def cells(self) -> list[str | int]:
        first, *others = self.wordings
        cells = {SUBJECT: self.subject, QUESTION: first, WAYS: " | ".join(others[:MOST_WAYS])}
        return [*(cells.get(column, "") for column in QUESTION_COLUMNS), self.times, self.reply]


def is_unanswered(turn: Turn, case: LoadedCase) -> bool:
    """Whether a question got no words of the case's own. A courtesy or a task needs none."""
    roles = case.knowledge.language.grammar.roles
    if not any(each.asks for each in turn.readings) or within(turn.meaning, roles.tasks):
        return False
    if within(turn.meaning, roles.asides):
        return within(turn.meaning, roles.vague) and turn.answered == (turn.meaning,)
    subject = turn.state and turn.state.focus.subject
    if subject and subject.entry and turn.answered:
        return False
    return turn.response in ("answer", "default", "clarify") and case.case.ordinary >= {
        *turn.answered
    }


def unanswered_turns(transcript: Transcript, case: LoadedCase) -> Iterator[Turn]:
    patient = Patient(seed=transcript.header.signature.seed or 0, case=case)
    is_screened = bool(transcript.header.signature.version)
    turns = (patient.ask(each.text, guard=not is_screened) for each in transcript.spoken)
    return (turn for turn in turns if is_unanswered(turn, case))


def gaps_in(transcripts: Sequence[Transcript], case: str | None) -> list[Gap]:
    named = {case} if case else {each.settings["case"] for each in transcripts}
    if len(named) > 1:
        raise ParryError("these interviews are with several patients; give --case")
    loaded, groups = load_case(named.pop()), defaultdict[object, list[Turn]](list)
    vague = loaded.knowledge.language.grammar.roles.vague
    for transcript in progress(transcripts, "Reading"):
        for turn in unanswered_turns(transcript, loaded):
            is_known = turn.meaning and not within(turn.meaning, vague)
            groups[turn.meaning if is_known else tuple(r.words for r in turn.readings)].append(turn)
    gaps = []
    for turns in groups.values():
        texts = Counter(" ".join(turn.text.replace("|", " ").split()) for turn in turns)
        subject, wordings = (
            topic_of(turns[0].meaning or "other"),
            [t for t, _ in texts.most_common()],
        )
        gaps.append(Gap(subject, wordings, len(turns), turns[0].reply))
    return sorted(gaps, key=lambda gap: -gap.times)
