"""Meanings are dotted names: a topic, a meaning within it, and perhaps a refinement."""

from collections.abc import Container, Mapping
from functools import cache
from typing import TypeVar

Value = TypeVar("Value")

OTHER = "other"  # what nobody should understand
FOLLOW_UP = "followup"


@cache
def lineage(meaning: str) -> tuple[str, ...]:
    """A meaning and all that it refines, narrowest first."""
    parts = meaning.split(".")
    return tuple(".".join(parts[:length]) for length in range(len(parts), 0, -1))


def topic_of(meaning: str) -> str:
    return lineage(meaning)[-1]


def broad(meaning: str) -> str:
    """The meaning without its refinement: `family.father` for `family.father.job`."""
    return lineage(meaning)[-2:][0]


def within(meaning: str | None, names: Container[str]) -> bool:
    """Whether a meaning is one of `names`, or refines one."""
    if meaning:
        for name in lineage(meaning):
            if name in names:
                return True
    return False


def narrowest(meaning: str, table: Mapping[str, Value]) -> Value | None:
    """The table's entry for a meaning, or else for the nearest one that it refines."""
    for name in lineage(meaning):
        if name in table:
            return table[name]
    return None


def asked_of(parent: str, meaning: str) -> str:
    """The same question about another parent."""
    return parent + meaning.removeprefix(broad(meaning))
