"""A turn: what was said, what the patient made of it, and what it did."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import UNSET, UnsetType

from parry.errors import ParryError
from parry.records.evidence import Evidence
from parry.records.reading import Reading, Route
from parry.records.state import State

MAX_TURN_CHARACTERS = 4000
WALK_OUT, STAY_AWAY, LEAVE = "walk_out", "stay_away", "leave"  # the responses that end it

Flaw = Literal["length", "content_filter", "refusal"]  # why a reply is not a whole answer


def check_length(text: str, path: Path | str | None = None, line: int | None = None) -> None:
    if len(text) > MAX_TURN_CHARACTERS:
        cause = f"a turn may have {MAX_TURN_CHARACTERS:,} characters, and this one is longer"
        raise ParryError(cause, path, line)


class Signature(msgspec.Struct, frozen=True):
    """All that a reply depends on, besides the turns before it."""

    model: str
    version: str = ""
    encoder: str | None = None
    case: str | None = None  # its revision: a hash of what its own files say
    seed: int | None = None
    date: str | None = None
    typist: str | None = None
    temperament: str | None = None
    case_id: str | None = None  # which no edit changes
    language: str | None = None  # a hash of the shipped files behind the case

    def __str__(self) -> str:
        fields = msgspec.structs.asdict(self).items()
        return "|".join(f"{name}:{value}" for name, value in fields if value not in (None, ""))


class Turn(msgspec.Struct, frozen=True):
    """Only `text` and `reply` are known of a turn that a person or an outside system spoke."""

    text: str
    reply: str
    meaning: str | None = None  # of the main question; None when it was not understood
    route: Route = "default"
    ended: bool = False  # the patient has said goodbye or walked out
    readings: tuple[Reading, ...] = ()
    respelled: dict[str, str] = {}
    response: str = ""  # the response function
    confirmed: str | None = None  # the patient's guess that this turn said yes to
    moves: tuple[str, ...] = ()  # empathy, collude, open_question and so on
    answered: tuple[str, ...] = ()  # the meanings whose answers were given
    disclosed: tuple[str, ...] = ()  # findings that were confided
    withheld: tuple[str, ...] = ()  # findings that were asked after, and kept back
    emotions: dict[str, float] = {}
    beliefs: dict[str, float] = {}  # about the interviewer; trust is beliefs["helpful"]
    # What an endpoint said of its reply. Where it said nothing, nothing is written.
    flaw: Flaw | UnsetType = UNSET
    served_model: str | UnsetType = UNSET
    system_fingerprint: str | UnsetType = UNSET
    seen: str = ""  # what the interviewer would see, apart from the words
    evidence: tuple[Evidence, ...] | None = None  # None until the engine has read the turn
    state: State | None = None
    signature: Signature | None = None  # only where it differs from that of the turn before

    @property
    def is_marker(self) -> bool:
        """Format 1 stored a wordless turn where the program left its role. It is never shown."""
        return self.route == "crisis"

    @property
    def says_goodbye(self) -> bool:
        return self.response == LEAVE
