"""What a page or a terminal needs of an interviewer's sittings, whatever they are for."""

from collections.abc import Iterable
from typing import Protocol

import msgspec

from parry.errors import ParryError
from parry.patient import Patient


class Refusal(ParryError):
    """The only error whose words a visitor is shown. Any other could unblind them."""


class Exchange(msgspec.Struct, frozen=True):
    """All of a turn that an interviewer may see."""

    text: str
    reply: str
    seen: str = ""  # never in a blind interview, where only our own patient would have it


class Action(msgspec.Struct, frozen=True):
    """A button. If it has a `warning`, the interviewer is asked to confirm."""

    name: str
    label: str
    warning: str = ""
    done: str = ""  # what to announce, where a screen reader would notice no change


class Panel(msgspec.Struct, frozen=True):
    """Lines that stay folded away until the interviewer opens them."""

    title: str
    lines: tuple[str, ...]


class View(msgspec.Struct, frozen=True):
    step: str  # changes with every turn and action, so that a repeated request does nothing
    title: str
    about: str
    exchanges: tuple[Exchange, ...] = ()
    listening: bool = False
    actions: tuple[Action, ...] = ()
    link: tuple[str, str] | None = None  # the words and the address of a page to go on to
    notice: str = ""
    panels: tuple[Panel, ...] = ()
    seconds_left: float | None = None


class Conversation(Protocol):
    """Called for one interviewer at a time. What `say` and `act` do is on the disk on return."""

    @property
    def pause(self) -> float:
        """A reply is held until a multiple of this many seconds has passed. 0 holds nothing."""

    @property
    def listener(self) -> Patient:
        """Whose guard hears each turn first. It is the same for every model, and reads no file."""

    def view(self) -> View: ...

    def say(self, text: str) -> None: ...

    def act(self, name: str) -> None: ...


def check_offered(name: str, actions: Iterable[Action]) -> None:
    if name not in [action.name for action in actions]:
        raise Refusal("that cannot be done now")


def time_to_hold(elapsed: float, pause: float) -> float:
    return pause - elapsed % pause if pause else 0.0
