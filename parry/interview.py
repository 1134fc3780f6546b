"""An interview that is saved turn by turn, so that it can be undone and resumed."""

import os
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from typing import Any

from msgspec.structs import replace
from platformdirs import user_data_path

from parry.errors import ParryError
from parry.patient import Patient
from parry.transcript import SUFFIX, Header, Transcript, append_turn, write_transcript
from parry.turn import Turn


def data_folder() -> Path:
    return Path(os.environ.get("PARRY_DATA") or user_data_path("parry"))


def transcripts_folder() -> Path:
    return data_folder() / "transcripts"


def new_transcript_path() -> Path:
    return transcripts_folder() / f"{datetime.now():%Y-%m-%d-%H%M%S}-{token_hex(2)}{SUFFIX}"


def latest_transcript() -> Path:
    saved = list(transcripts_folder().glob(f"*{SUFFIX}"))
    if not saved:
        raise ParryError("no interview has been saved here yet", transcripts_folder())
    return max(saved, key=lambda path: path.stat().st_mtime_ns)


def settings_of(header: Header) -> dict[str, Any]:
    """The arguments of the `Patient` who gave a transcript."""
    signature = header.signature
    return {
        "model": signature.model,
        "seed": signature.seed or 0,
        "today": signature.date,
        "temperament": signature.temperament,
        "case": header.case_path,
    }


class Interview:
    def __init__(
        self, patient: Patient, path: Path, transcript: Transcript, graded: bool = False
    ) -> None:
        """Carry on from a transcript, which for a new interview has no turns.

        A goodbye does not end a `graded` interview: the student must confirm that.
        """
        self.patient, self.path, self.graded = patient, path, graded
        self.header, self.turns = transcript.header, list(transcript.turns)
        self.size = self.size_on_disk()
        self.written = False
        patient.replay(self.turns)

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
        try:
            if not self.written:  # written whole, which also clears a line that a crash cut short
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_transcript(self.path, Transcript(self.header, (*self.turns, turn)))
            else:
                append_turn(self.path, turn)
        except OSError:
            self.patient.replay(self.turns)
            raise
        self.turns.append(turn)
        self.size, self.written = self.size_on_disk(), True
        return turn

    def undo(self) -> Turn:
        """Take back the last turn, and all that it did to him."""
        spoken = [at for at, turn in enumerate(self.turns) if not turn.is_marker]
        if not spoken:
            raise ParryError("there is nothing to undo")
        self.check_unchanged()
        kept = [turn for at, turn in enumerate(self.turns) if at != spoken[-1]]
        write_transcript(self.path, Transcript(self.header, tuple(kept)))
        self.size = self.size_on_disk()
        self.patient.replay(kept)
        return self.turns.pop(spoken[-1])

    def size_on_disk(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def check_unchanged(self) -> None:
        if self.size != self.size_on_disk():
            raise ParryError("another program has changed this transcript; resume it", self.path)
