"""What `--model` names: one of our models, a command, or an endpoint."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from harness.names import composed, refuse_look_alikes
from parry import MODELS
from parry.errors import ParryError

MAX_REPLY_CHARACTERS = 20_000
KEY_PREFIX = "PARRY_KEY_"
NAME = re.compile(r"\w[\w.+-]{0,63}")
FORMS = f"{', '.join(MODELS)}, NAME=cmd:COMMAND or NAME=openai:MODEL@URL"


class NoReply(ParryError):
    """An outside system failed or ran out of time."""


@dataclass(frozen=True)
class Ours:
    name: str
    model: str


@dataclass(frozen=True)
class Command:
    name: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Endpoint:
    name: str
    model: str
    url: str


System = Ours | Command | Endpoint


@dataclass(frozen=True)
class Sampling:
    """How outside systems are asked."""

    timeout: float = 60.0
    temperature: float | None = None


def key_variable(name: str) -> str:
    return KEY_PREFIX + re.sub(r"\W", "_", name).upper()


def check_name(name: str) -> str:
    if not NAME.fullmatch(name := composed(name)):
        raise ParryError(f"{name[:80]!r} cannot be a name; use up to 64 letters, digits and . _ -")
    return name


def parse_command(name: str, line: str) -> Command:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise ParryError(f"the command of {name} cannot be read: {error}") from None
    if not words:
        raise ParryError(f"the command of {name} is empty")
    return Command(name, tuple(words))


def parse_endpoint(name: str, place: str) -> Endpoint:
    found = re.fullmatch(r"(.+?)@(https?://\S+)", place)
    try:
        url = urlsplit(found[2] if found else "")
        if not found or not url.hostname or url.port == 0:
            raise ValueError
    except ValueError:
        form = f"{name}=openai:MODEL@http://HOST:PORT/v1"
        raise ParryError(f"give the endpoint as {form}") from None
    if "@" in url.netloc or url.query:
        cause = "is recorded, so it may hold no password or query"
        raise ParryError(f"the URL of {name} {cause}; put the key in {key_variable(name)}")
    return Endpoint(name, found[1], found[2])


def parse_system(text: str) -> System:
    if text.lower() in MODELS:
        return Ours(text.lower(), text.lower())
    name, _, rest = text.partition("=")
    kind, _, place = rest.partition(":")
    if not (rest.lower() in MODELS or kind in ("cmd", "openai")):
        raise ParryError(f"there is no model {text[:80]!r}; give one of {FORMS}")
    if (name := check_name(name)).lower() in MODELS:
        raise ParryError(f"{name} is the name of one of our models; choose another")
    if rest.lower() in MODELS:
        return Ours(name, rest.lower())
    return parse_command(name, place) if kind == "cmd" else parse_endpoint(name, place)


def check_keys_apart(systems: Iterable[System]) -> None:
    """`a.1` and `a+1` read one variable, whose key is not meant for two hosts."""
    first: dict[str, Endpoint] = {}
    for system in systems:
        if isinstance(system, Endpoint):
            other = first.setdefault(variable := key_variable(system.name), system)
            if urlsplit(other.url)[:2] != urlsplit(system.url)[:2]:
                raise ParryError(f"{other.name} and {system.name} share {variable}; rename one")


def parse_systems(texts: Iterable[str]) -> list[System]:
    systems: dict[str, System] = {}
    for system in map(parse_system, texts):
        if systems.setdefault(system.name, system) != system:
            raise ParryError(f"two models are named {system.name}")
    refuse_look_alikes("model", systems)
    check_keys_apart(systems.values())
    return list(systems.values())
