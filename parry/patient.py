"""The patient: text -> words -> clauses -> meanings -> response function -> reply."""

from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path
from typing import Any

from parry.errors import ParryError
from parry.language.forms import Clause
from parry.language.typist import Typist
from parry.mind.controls import eliza_reply, random_reply
from parry.mind.reply import reply_to
from parry.mind.state import Notes, State, fill
from parry.models import LoadedCase, load_case, load_model
from parry.recognition.reference import Context
from parry.recognition.trained import load_guard
from parry.records.reading import Reading
from parry.records.transcript import Header, Transcript
from parry.records.turn import MAX_TURN_CHARACTERS, Signature, Turn, check_length
from parry.version import __version__

__all__ = ["Patient", "Turn"]

CONTROLS = {"random": random_reply, "eliza": eliza_reply}


def as_date(today: date | str | None) -> date:
    if isinstance(today, str):
        try:
            return date.fromisoformat(today)
        except ValueError:
            raise ParryError(f"{today!r} is not a date in the form 2030-12-31") from None
    return today.date() if isinstance(today, datetime) else today or date.today()


def storable_text(text: str) -> str:
    """The text without any lone surrogate, which could not be saved."""
    return text if text.isascii() else text.encode(errors="replace").decode()


class Patient:
    """One interview. The same case, model, seed, date and input always give the same replies."""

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
        encoder = Path(encoder) if encoder else None
        self._model = load_model(loaded, model, encoder)
        self._guard = load_guard(loaded.script.knowledge, encoder)
        self._script, self._today, self._seed = loaded.script, as_date(today), seed
        self._knowledge = loaded.script.knowledge
        self._typist = typist or self._knowledge.typist
        self._loaded = loaded
        self.case = loaded.case
        temperament = (temperament or self.case.person.temperament).lower()
        if temperament not in self.case.mind.temperaments:
            known = ", ".join(self.case.mind.temperaments)
            raise ParryError(f"there is no temperament {temperament!r}; he has {known}")
        self._temperament = self.case.mind.temperaments[temperament]
        self.signature = Signature(
            self._model.name,
            __version__,
            self._model.encoder,
            loaded.folder.case_hash,
            seed,
            self._today.isoformat(),
            typist.name if typist else None,
            temperament,
        )
        self.restore(())

    def restore(self, turns: Iterable[Turn]) -> None:
        """Start again and hear these turns, which is how an interview is resumed or undone."""
        self._state = State(self._script, self._temperament, self._seed, self._today)
        for turn in turns:
            if not turn.is_marker:
                self.ask(turn.text, guard=False)

    @property
    def emotions(self) -> dict[str, float]:
        return {name: round(level, 2) for name, level in self._state.affect.levels.items()}

    @property
    def beliefs(self) -> dict[str, float]:
        return {name: round(chance, 3) for name, chance in self._state.beliefs.items()}

    @classmethod
    def resuming(cls, transcript: Transcript, **changed: Any) -> "Patient":
        """The patient of a transcript, with the findings that were drawn for it."""
        return cls(**transcript.settings | changed)

    def header(self, **fields: Any) -> Header:
        """The first line of this interview's transcript."""
        return Header(signature=self.signature, case_path=self._loaded.path, **fields)

    def fill(self, wording: str) -> str:
        """A wording from the case, with its braces filled as they are in this interview."""
        return fill(wording, self._state.slots)

    def help_for(self, text: str) -> str | None:
        """What to say out of role, if the writer of a text seems to be in danger."""
        alarmed = self._guard.is_alarmed(storable_text(text[: 2 * MAX_TURN_CHARACTERS]))
        return self.case.person.crisis if alarmed else None

    def ask(self, text: str, guard: bool = True) -> Turn:
        """Put one turn to him. A turn of over 4,000 characters is refused with a ParryError.

        A user who seems to be in danger gets help instead, and he hears nothing. After a false
        alarm, `guard=False` sends the turn to him after all.
        """
        text = storable_text(text)
        if guard and (help := self.help_for(text)):
            return Turn(text, help, route="crisis", emotions=self.emotions, beliefs=self.beliefs)
        check_length(text)
        sentences, respelled = self._knowledge.splitter.split(
            text, self._script.names, self._typist
        )
        state = self._state
        state.before, state.notes, state.turns = state.notes, Notes(text), state.turns + 1
        state.notes.farewell = self._knowledge.rules.says_farewell(sentences)
        reply, readings, main = self._reply(self._knowledge.rules.clauses(sentences))
        notes = state.notes
        return Turn(
            text,
            reply,
            main.meaning if main else None,
            main.trace.route if main else "default",
            notes.ended,
            tuple(readings),
            respelled,
            notes.response,
            notes.confirmed,
            tuple(notes.moves),
            tuple(notes.answered),
            tuple(notes.disclosed),
            tuple(notes.withheld),
            self.emotions,
            self.beliefs,
        )

    def _reply(self, clauses: list[Clause]) -> tuple[str, list[Reading], Reading | None]:
        state, reader = self._state, self._model.reader
        if reader is None:
            return CONTROLS[self._model.name](state, clauses), [], None
        subject = state.subject
        context = (
            Context(subject.meaning, {**state.people, **subject.refers}) if subject else Context()
        )
        readings = reader.read(clauses, context)
        main = reader.main(readings)
        return reply_to(state, readings, main), readings, main
