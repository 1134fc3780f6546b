"""The tables that a workbook becomes, each of which remembers the rows that it came from."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from parry.case.folder import Folder, Sources, locate, read_folder, with_shipped
from parry.case.source import Source, Table
from parry.errors import ParryError
from parry.workbook.sheets import Row

# What makes a patient's manner, which a workbook borrows and does not show.
BORROWED = ("mind.toml", "voice.toml", "flares.toml", "language/")


@dataclass(frozen=True)
class Tabled(Source):
    """Its content is JSON, and a fault in it is placed by sheet and row."""

    places: dict[str, str]

    @cached_property
    def table(self) -> Table:
        return msgspec.json.decode(self.content, type=Table)

    def line(self, *keys: str) -> int:
        return 0

    def fault(self, cause: str, *keys: str) -> ParryError:
        place = next((self.places[key] for key in keys if key in self.places), "")
        return ParryError(f"{place}: {cause}" if place else cause, self.path)


class Draft(msgspec.Struct):
    based_on: str = ""
    tables: dict[str, Table] = {}
    places: dict[str, dict[str, str]] = {}

    def table(self, file: str) -> Table:
        return self.tables.setdefault(file, {})

    def note(self, file: str, key: str, row: Row) -> None:
        self.places.setdefault(file, {})[key] = row.place

    def folder(self, path: Path) -> Folder:
        lent = read_folder(locate(self.based_on)).own if self.based_on else {}
        own: Sources = {name: each for name, each in lent.items() if name.startswith(BORROWED)}
        for file, table in self.tables.items():
            own[file] = Tabled(path, msgspec.json.encode(table), self.places.get(file, {}))
        return with_shipped(path, dict(sorted(own.items())))
