"""An interview that is saved turn by turn, so that it can be undone and resumed."""

from collections.abc import Iterable
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from msgspec.structs import replace

from parry.errors import ParryError
from parry.records.transcript import Transcript, append_turn, write_transcript
from parry.records.turn import Signature, Turn


class Interviewee(Protocol):
    """A `Patient`, or an outside system that stands in for one."""

    @property
    def signature(self) -> Signature: ...

    def ask(self, text: str, guard: bool) -> Turn: ...

    def restore(self, turns: Iterable[Turn]) -> None:
        """Stand where these turns left off."""


Who = TypeVar("Who", bound=Interviewee)


class Interview(Generic[Who]):
    def __init__(
        self, patient: Who, path: Path, transcript: Transcript, graded: bool = False
    ) -> None:
        """Carry on from a transcript, which for a new interview has no turns.

        A goodbye does not end a `graded` interview: the student must confirm that.
        """
        self.patient, self.path, self.graded = patient, path, graded
        self.header, self.turns = transcript.header, list(transcript.turns)
        self.size = self.size_on_disk()
        self.written = False
        self.signature = transcript.signature
        patient.restore(transcript.spoken)

    @property
    def transcript(self) -> Transcript:
        return Transcript(self.header, tuple(self.turns))

    def ask(self, text: str) -> Turn:
        """A turn that is returned is on the disk. One that cannot be saved did not happen.

        The caller asks the guard first, so that help never waits on the disk.
        """
        self.check_unchanged()
        turn = self.patient.ask(text, guard=False)
        if self.graded and turn.says_goodbye:
            turn = replace(turn, ended=False)
        if self.patient.signature != self.signature:
            turn = replace(turn, signature=self.patient.signature)
        try:
            if not self.written:  # written whole, which also clears a line that a crash cut short
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_transcript(self.path, Transcript(self.header, (*self.turns, turn)))
            else:
                append_turn(self.path, turn)
        except OSError:
            self.patient.restore(self.transcript.spoken)
            raise
        self.turns.append(turn)
        self.size, self.written, self.signature = self.size_on_disk(), True, self.patient.signature
        return turn

    def undo(self) -> Turn:
        """Take back the last turn, and all that it did to the patient."""
        spoken = [at for at, turn in enumerate(self.turns) if not turn.is_marker]
        if not spoken:
            raise ParryError("there is nothing to undo")
        self.check_unchanged()
        last = spoken[-1]
        kept = Transcript(self.header, (*self.turns[:last], *self.turns[last + 1 :]))
        write_transcript(self.path, kept)
        self.size, self.signature = self.size_on_disk(), kept.signature
        self.patient.restore(kept.spoken)
        return self.turns.pop(last)

    def size_on_disk(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def check_unchanged(self) -> None:
        if self.size != self.size_on_disk():
            raise ParryError("another program has changed this transcript; resume it", self.path)
