"""The rubric: a case's grading files, read, checked, and narrowed to a station."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import TypeVar

from msgspec import structs

from harness.grading import schema
from harness.grading.schema import WHOLE, Item, PassMark, Station
from parry.case.data import Texts
from parry.case.faults import refuse, unknown, with_topics
from parry.case.folder import CHECKLISTS, GRADING, Folder, hash_of, read_sources
from parry.case.language import Roles
from parry.case.parse import assemble, parse_each, parse_whole
from parry.case.schema import variant_names
from parry.case.source import Source
from parry.errors import ParryError
from parry.models import CASES_KEPT, LoadedCase

Value = TypeVar("Value")

GENERAL, FORMAT_1_PROBLEMS = "general", ("psychosis",)  # format 1 shipped them as one checklist
FILES = ("checklist", "procedure", "scoring", "stations", "pass_marks")
PARTICULAR = "case"


@dataclass(frozen=True)
class Files:
    checklist: schema.Checklist
    procedure: schema.Procedure
    scoring: schema.Scoring
    stations: dict[str, Station]
    pass_marks: dict[str, PassMark]
    particulars: schema.Particulars


@dataclass(frozen=True)
class Rubric:
    case: LoadedCase
    files: Files
    items: dict[str, Item]
    version: str  # the checklist's, with a hash that shows any edit to the grading files
    station: str | None = None

    @property
    def roles(self) -> Roles:
        return self.case.knowledge.language.grammar.roles

    @property
    def pass_mark(self) -> PassMark:
        marks = self.files.pass_marks
        return marks.get(self.station or WHOLE) or PassMark(mark=marks[WHOLE].mark)


def problems_of(folder: Folder) -> Texts:
    """The kinds of problem whose checklists a case asks for."""
    source = folder.optional(f"{GRADING}{PARTICULAR}.toml")
    problems = source.convert(source.table.get("checklists", ()), Texts, "checklists")
    known = [path.name for path in sorted(CHECKLISTS.iterdir()) if path.name != GENERAL]
    refuse(unknown(source, "checklist", problems, known, "checklists"))
    return problems


def sources_of(folder: Folder) -> dict[str, list[Source]]:
    """The layers of each file: the general one and each problem's, or else the case's own.

    A problem's items are added to a checklist of the case's own as well.
    """
    asked = problems_of(folder)
    implied = FORMAT_1_PROBLEMS if folder.format == 1 else ()
    shipped = {
        name: read_sources(CHECKLISTS / name, "*.toml") for name in (GENERAL, *asked, *implied)
    }
    layers = {PARTICULAR: [folder.optional(f"{GRADING}{PARTICULAR}.toml")]}
    for name in FILES:
        own = folder.own.get(f"{GRADING}{name}.toml")
        kinds = list(shipped) if not own else asked if name == "checklist" else ()
        found = (shipped[kind].get(f"{name}.toml") for kind in kinds)
        layers[name] = list(filter(None, (own, *found)))
    return layers


def with_items_checked(source: Source) -> Source:
    """Convert the items one by one, so that a fault is placed in the right one."""
    for name, table in source.convert(source.table.get("items", {}), dict, "items").items():
        source.convert(table, Item, name)
    return source


def joined(items: dict[str, Item], more: dict[str, Item]) -> dict[str, Item]:
    """An item replaces the one of its name. A new one goes before the next that both lists have."""
    order, place = list(items), len(items)
    for name in reversed(more):
        if name in items:
            place = order.index(name)
        else:
            order.insert(place, name)
    return {name: more.get(name) or items[name] for name in order}


def parse_checklist(sources: list[Source]) -> schema.Checklist:
    for source in sources:
        source.check_format(schema.FORMAT)
    lists = [parse_whole(with_items_checked(source), schema.Checklist) for source in sources]
    return structs.replace(lists[0], items=reduce(joined, (each.items for each in lists)))


def parse_layers(sources: list[Source], kind: type[Value]) -> dict[str, Value]:
    return {name: each for source in sources for name, each in parse_each(source, kind).items()}


def parse_files(layers: dict[str, list[Source]]) -> Files:
    return assemble(
        Files,
        checklist=lambda: parse_checklist(layers["checklist"]),
        procedure=lambda: parse_whole(layers["procedure"][-1], schema.Procedure),
        scoring=lambda: parse_whole(layers["scoring"][-1], schema.Scoring),
        stations=lambda: parse_layers(layers["stations"], Station),
        pass_marks=lambda: parse_layers(layers["pass_marks"], PassMark),
        particulars=lambda: parse_whole(
            with_items_checked(layers[PARTICULAR][0]), schema.Particulars
        ),
    )


def item_faults(
    files: Files, sources: dict[str, Source], meanings: Collection[str], findings: Collection[str]
) -> Iterator[ParryError]:
    procedure, own = files.procedure, files.particulars
    for file, items in (("checklist", files.checklist.items), (PARTICULAR, own.items)):
        source = sources[file]
        for name, item in items.items():
            yield from unknown(source, "meaning", item.meanings + item.unless, meanings, name)
            yield from unknown(source, "finding", filter(None, [item.after]), findings, name)
            lacking = [way for way, steps in procedure.ways.items() if item.phase not in steps]
            if lacking and item.phase not in procedure.anywhere:
                cause = f"the way {lacking[0]!r} in procedure.toml has no phase {item.phase!r}"
                yield source.fault(cause, name, "phase")
    every = files.checklist.items | own.items
    source = sources[PARTICULAR]
    yield from unknown(source, "trait", own.traits, [i.only_if for i in every.values()], "traits")
    yield from unknown(source, "meaning", own.cues, meanings, "cues")
    yield from unknown(source, "item", own.also, every, "also")
    for name, more in own.also.items():
        yield from unknown(source, "meaning", more, meanings, "also", name)
    for name, station in files.stations.items():
        yield from unknown(sources["stations"], "item", station.items, every, name)


def scoring_faults(
    files: Files, sources: dict[str, Source], meanings: Collection[str]
) -> Iterator[ParryError]:
    scoring, source = files.scoring, sources["scoring"]
    if round(total := sum(structs.astuple(scoring.points)), 6) != 100:
        yield source.fault(f"the points add up to {total:g}, and must add up to 100", "points")
    named = scoring.technique.empathy + scoring.technique.not_questions
    yield from unknown(source, "meaning", named, meanings, "technique")
    for name, move in scoring.moves.items():
        yield from unknown(source, "meaning", move.meanings, meanings, name)
    yield from unknown(sources["pass_marks"], "station", files.pass_marks, [WHOLE, *files.stations])
    if WHOLE not in files.pass_marks:
        yield sources["pass_marks"].fault(f"the table [{WHOLE}] is missing")


def checked_files(case: LoadedCase, layers: dict[str, list[Source]]) -> Files:
    own = (entry.meaning for entry in case.repertoire.entries.values())
    files, known = parse_files(layers), with_topics((*case.knowledge.language.meanings, *own))
    sources = {name: each[0] for name, each in layers.items()}  # the case's own, if it has one
    refuse(
        [
            *item_faults(files, sources, known, case.case.findings),
            *scoring_faults(files, sources, known),
        ]
    )
    return files


@lru_cache(CASES_KEPT)
def whole_rubric(case: LoadedCase) -> Rubric:
    layers = sources_of(case.folder)
    files = checked_files(case, layers)
    own = files.particulars
    items = {
        name: structs.replace(item, meanings=item.meanings + own.also.get(name, ()))
        for name, item in (files.checklist.items | own.items).items()
        if not item.only_if or item.only_if in {*own.traits, *variant_names(case.case)}
    }
    stamp = hash_of([source for name in (*FILES, PARTICULAR) for source in layers[name]])[:8]
    return Rubric(case, files, items, f"{files.checklist.version} ({stamp})")


def load_rubric(case: LoadedCase, station: str | None = None) -> Rubric:
    """The rubric of the whole interview, or of one station."""
    rubric = whole_rubric(case)
    if station is None:
        return rubric
    stations, name = rubric.files.stations, str(station).lower()
    if name not in stations:
        known = ", ".join(sorted(stations)) or "none"
        raise ParryError(f"there is no station {station!r}; this case has {known}")
    items = {n: i for n, i in rubric.items.items() if n in stations[name].items or i.after}
    return replace(rubric, items=items, station=name)
