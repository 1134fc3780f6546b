"""From TOML to validated values, gathering every fault on the way."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from parry.case.source import Source, Table
from parry.errors import ParryError

Value = TypeVar("Value")

INNER_TABLES = ("refers", "confided")


class CaseError(ParryError):
    """Every fault found in a case, one to a line."""

    def __init__(self, faults: list[ParryError]) -> None:
        super().__init__("\n".join(map(str, faults)))
        self.faults = faults


@contextmanager
def noting(faults: list[ParryError]) -> Iterator[None]:
    """Note a fault and carry on, so that an author sees them all at once."""
    try:
        yield
    except CaseError as error:
        faults += error.faults
    except ParryError as error:
        faults.append(error)


def lines_of(value: object) -> object:
    return (
        [s for line in value.splitlines() if (s := line.strip())] if type(value) is str else value
    )


def by_meaning(
    sources: list[Source], parse: Callable[[Source, str, Table], Value]
) -> list[tuple[Source, str, Value]]:
    """Every meaning's table in some files, in the order of their names."""
    found: list[tuple[Source, str, Value]] = []
    faults: list[ParryError] = []
    for source in sources:
        with noting(faults):
            for name, table in source.meanings(INNER_TABLES):
                with noting(faults):
                    found.append((source, name, parse(source, name, table)))
    if faults:
        raise CaseError(faults)
    return sorted(found, key=lambda entry: entry[1])


def parse_each(source: Source, kind: type[Value]) -> dict[str, Value]:
    return {name: source.convert(table, kind, name) for name, table in source.table.items()}


def parse_whole(source: Source, kind: type[Value]) -> Value:
    return source.convert(source.table, kind)


def parse_over(base: Source, own: Source, kind: type[Value], dropping: Iterable[str] = ()) -> Value:
    """A file whose missing keys come from another. It may hold old keys, which are dropped."""
    table = {key: value for key, value in (base.table | own.table).items() if key not in dropping}
    return own.convert(table, kind)


def assemble(kind: Callable[..., Value], **parts: Callable[[], object]) -> Value:
    """Build a value from its parts, or else raise the faults of all of them."""
    values = {}
    faults: list[ParryError] = []
    for name, part in parts.items():
        with noting(faults):
            values[name] = part()
    if faults:  # two parts may meet the same damaged file
        raise CaseError(list({str(fault): fault for fault in faults}.values()))
    return kind(**values)
