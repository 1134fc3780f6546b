"""Naming faults that only the whole case shows, and refusing a case that has any."""

from collections.abc import Iterable, Iterator

from parry.case.meanings import lineage
from parry.case.parse import CaseError
from parry.case.source import Source, suggestion
from parry.errors import ParryError

Faults = Iterator[ParryError]


def unknown(
    source: Source, what: str, names: Iterable[str], known: Iterable[str], *keys: str
) -> Faults:
    for name in names:
        if name not in known:
            cause = f"{name!r} points to nothing: there is no such {what}{suggestion(name, known)}"
            yield source.fault(cause, *keys, name)


def with_topics(meanings: Iterable[str]) -> set[str]:
    return {name for meaning in meanings for name in lineage(meaning)}


def refuse(faults: Iterable[ParryError]) -> None:
    if found := list(faults):
        raise CaseError(found)
