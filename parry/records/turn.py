"""A turn: what was said, what he made of it, and what it did to him."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import UNSET, UnsetType

from parry.errors import ParryError
from parry.records.reading import Reading, Route

MAX_TURN_CHARACTERS = 4000

Flaw = Literal["length", "content_filter", "refusal"]  # why a reply is not a whole answer


def check_length(text: str, path: Path | str | None = None, line: int | None = None) -> None:
    if len(text) > MAX_TURN_CHARACTERS:
        cause = f"a turn may have {MAX_TURN_CHARACTERS:,} characters, and this one is longer"
        raise ParryError(cause, path, line)


class Turn(msgspec.Struct, frozen=True):
    """Only `text` and `reply` are known of a turn that a person or an outside system spoke."""

    text: str
    reply: str
    meaning: str | None = None  # of the main question; None when he did not understand
    route: Route = "default"
    ended: bool = False  # he has said goodbye or walked out
    readings: tuple[Reading, ...] = ()
    respelled: dict[str, str] = {}
    response: str = ""  # the response function
    confirmed: str | None = None  # the guess of his that this turn said yes to
    moves: tuple[str, ...] = ()  # empathy, collude, open_question and so on
    answered: tuple[str, ...] = ()  # the meanings whose answers he gave
    disclosed: tuple[str, ...] = ()  # findings that he confided
    withheld: tuple[str, ...] = ()  # findings that were asked after, and kept back
    emotions: dict[str, float] = {}
    beliefs: dict[str, float] = {}  # about the interviewer; his trust is beliefs["helpful"]
    # What an endpoint said of its reply. Where it said nothing, nothing is written.
    flaw: Flaw | UnsetType = UNSET
    served_model: str | UnsetType = UNSET
    system_fingerprint: str | UnsetType = UNSET
    signature: "Signature | None" = None  # only where it differs from that of the turn before

    @property
    def is_marker(self) -> bool:
        """Release 0.1 stored a wordless turn where it left its role. It is never shown."""
        return self.route == "crisis"

    @property
    def says_goodbye(self) -> bool:
        return self.response == "leave"


class Signature(msgspec.Struct, frozen=True):
    """All that a replay needs."""

    model: str
    version: str = ""
    encoder: str | None = None
    case: str | None = None  # the hash of its files
    seed: int | None = None
    date: str | None = None
    typist: str | None = None
    temperament: str | None = None

    def __str__(self) -> str:
        fields = msgspec.structs.asdict(self).items()
        return "|".join(f"{name}:{value}" for name, value in fields if value not in (None, ""))
