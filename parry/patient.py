"""The patient: text -> words -> segments -> meaning -> response function -> reply."""

from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path
from threading import Lock
from typing import Any

from parry.case.slots import case_slots, fill
from parry.errors import ParryError
from parry.language.typist import Typist
from parry.mind.affect import Affect
from parry.mind.controls import CONTROLS
from parry.mind.feelings import feel
from parry.mind.memory import Memory
from parry.mind.moment import Moment
from parry.mind.recall import note_name, state_after
from parry.mind.reply import respond
from parry.mind.wording import Wording
from parry.models import LoadedCase, load_case, load_guard, load_model
from parry.records.state import State
from parry.records.transcript import Header, Opening, Transcript
from parry.records.turn import MAX_TURN_CHARACTERS, Signature, Turn, check_length
from parry.version import __version__

__all__ = ["Patient", "Turn"]

# Threads that answer at once spend their time handing the interpreter to one another.
answering = Lock()


class Patient:
    """One interview. The same case, model, seed, date and input always give the same replies."""

    def ask(self, text: str, guard: bool = True) -> Turn:
        """Put one turn to the patient. One of over 4,000 characters raises a ParryError.

        A user who seems to be in danger gets help instead, and the patient hears nothing. After a
        false alarm, `guard=False` sends the turn after all.
        """
        text = storable(text)
        if guard and (help := self.help_for(text)):
            return Turn(text, help, route="crisis", emotions=self.emotions, beliefs=self.beliefs)
        check_length(text)
        with answering:
            moment, reader = self._moment(), self._model.reader
            # Text to words, segments and meanings, given what is in focus.
            moment.heard = reader.read(text, moment.context, self._repertoire.names, self._typist)
            note_name(moment)
            # The meanings stir the patient's feelings, and point to the functions that respond.
            moves = () if moment.course.gone else feel(moment)
            reply = CONTROLS.get(self._model.name, respond)(moment)
            turn = record(moment, moves, reply)
            self._remember(turn, moment.state)
        return turn

    def __init__(
        self,
        model: str | None = None,
        seed: int = 0,
        case: Path | str | LoadedCase | None = None,
        today: date | str | None = None,
        temperament: str | None = None,
        typist: Typist | None = None,
        encoder: Path | str | None = None,
    ) -> None:
        loaded = case if isinstance(case, LoadedCase) else load_case(case)
        encoder, today = Path(encoder) if encoder else None, as_date(today)
        self._model = load_model(loaded, model, encoder)
        self._guard = load_guard(loaded.knowledge, encoder)
        self._loaded, self._repertoire, self.case = loaded, loaded.repertoire, loaded.case
        self._seed, self._typist = seed, typist or loaded.knowledge.typist
        self._slots = case_slots(self.case, seed, today)
        temperament, mind = (temperament or self.case.person.temperament).lower(), self.case.mind
        if temperament not in mind.temperaments:
            known = ", ".join(mind.temperaments)
            raise ParryError(f"there is no temperament {temperament!r}; this case has {known}")
        self._at_start = Affect.at_start(mind, mind.temperaments[temperament])
        self.signature = Signature(
            self._model.name,
            __version__,
            self._model.encoder,
            self.case.revision,
            seed,
            today.isoformat(),
            typist.name if typist else None,
            temperament,
            loaded.id,
            loaded.folder.shared_hash,
        )
        self.restore(())

    @classmethod
    def resuming(cls, transcript: Transcript, **changed: Any) -> "Patient":
        """The patient of a transcript, with the findings that were drawn for it."""
        patient = cls(**transcript.settings | changed)
        if opening := transcript.header.opening:
            patient._slots |= opening.variants
        return patient

    @property
    def emotions(self) -> dict[str, float]:
        return dict(self._affect.levels)

    @property
    def beliefs(self) -> dict[str, float]:
        return dict(self._affect.beliefs)

    @property
    def opening(self) -> Opening:
        """The patient before a word is said: what is there to find, and how they feel."""
        findings, start = self.case.findings, self._at_start
        return Opening(
            {name: self.fill(finding.about) for name, finding in findings.items()},
            {slot: self._slots[slot] for each in findings.values() for slot in each.variants[0]},
            start.levels,
            start.beliefs,
        )

    def header(self, **fields: Any) -> Header:
        """The first line of this interview's transcript."""
        path = self._loaded.path
        return Header(signature=self.signature, case_path=path, opening=self.opening, **fields)

    def fill(self, wording: str) -> str:
        """A wording from the case, with its braces filled as they are in this interview."""
        return fill(wording, self._slots)

    def help_for(self, text: str) -> str | None:
        """What to say out of role, if the writer of a text seems to be in danger."""
        alarmed = self._guard.is_alarmed(storable(text[: 2 * MAX_TURN_CHARACTERS]))
        return self.case.person.crisis if alarmed else None

    def restore(self, turns: Iterable[Turn]) -> None:
        """Stand where these turns left off. Nothing in them is recognised or answered again."""
        self._memory = Memory(self.case.mind.manner.remembers)
        self._affect, self._state = self._at_start, State()
        for turn in turns:
            if not turn.is_marker:
                self._remember(turn, turn.state or state_after(turn, self._moment()))

    def _moment(self) -> Moment:
        wording = Wording(self._seed, self._slots, self._memory)
        return Moment(self._repertoire, wording, self._affect, self._state)

    def _remember(self, turn: Turn, state: State) -> None:
        self._memory.add(turn)
        self._affect = self._affect.restored(turn.emotions, state.floors, turn.beliefs)
        self._state = state


def record(moment: Moment, moves: tuple[str, ...], reply: str) -> Turn:
    heard, main, decided = moment.heard, moment.heard.main, moment.decided
    return Turn(
        heard.text,
        reply,
        meaning=main.meaning if main else None,
        route=main.trace.route if main else "default",
        ended=decided.ended,
        readings=heard.readings,
        respelled=heard.respelled,
        response=decided.response,
        confirmed=decided.confirmed,
        moves=moves,
        answered=tuple(decided.answered),
        disclosed=tuple(decided.disclosed),
        withheld=tuple(decided.withheld),
        emotions=dict(moment.affect.levels),
        beliefs=dict(moment.affect.beliefs),
        seen=decided.seen,
        evidence=heard.evidence,
        state=moment.state,
    )


def storable(text: str) -> str:
    """The text without any lone surrogate, which could not be saved."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def as_date(today: date | str | None) -> date:
    if isinstance(today, str):
        try:
            return date.fromisoformat(today)
        except ValueError:
            raise ParryError(f"{today!r} is not a date in the form 2030-12-31") from None
    return today.date() if isinstance(today, datetime) else today or date.today()
