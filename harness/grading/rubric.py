"""The rubric: a case's grading files, read, checked, and narrowed to a station."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from msgspec import structs

from harness.grading import schema
from harness.grading.schema import WHOLE, Item, PassMark, Station
from parry.case.check import unknown, with_topics
from parry.case.folder import GRADING, Folder, hash_of, read_folder
from parry.case.parse import CaseError, assemble, parse_each, parse_whole
from parry.case.source import Source
from parry.errors import ParryError
from parry.models import CASES_KEPT, LoadedCase

GENERAL = ("checklist", "procedure", "scoring", "stations", "pass_marks")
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
    def pass_mark(self) -> PassMark:
        marks = self.files.pass_marks
        return marks.get(self.station or WHOLE) or PassMark(mark=marks[WHOLE].mark)


def sources_of(folder: Folder) -> dict[str, Source]:
    """A general file that the case lacks is the shipped one."""
    sources = {
        name: folder.sources.get(path) or read_folder().required(path)
        for name in GENERAL
        for path in [f"{GRADING}{name}.toml"]
    }
    return sources | {PARTICULAR: folder.optional(f"{GRADING}{PARTICULAR}.toml")}


def with_items_checked(source: Source) -> Source:
    """Convert the items one by one, so that a fault is placed in the right one."""
    for name, table in source.convert(source.table.get("items", {}), dict, "items").items():
        source.convert(table, Item, name)
    return source


def parse_files(sources: dict[str, Source]) -> Files:
    checklist = sources["checklist"]
    checklist.check_format(schema.FORMAT)
    return assemble(
        Files,
        checklist=lambda: parse_whole(with_items_checked(checklist), schema.Checklist),
        procedure=lambda: parse_whole(sources["procedure"], schema.Procedure),
        scoring=lambda: parse_whole(sources["scoring"], schema.Scoring),
        stations=lambda: parse_each(sources["stations"], Station),
        pass_marks=lambda: parse_each(sources["pass_marks"], PassMark),
        particulars=lambda: parse_whole(
            with_items_checked(sources[PARTICULAR]), schema.Particulars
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


def checked_files(
    sources: dict[str, Source], meanings: Collection[str], findings: Collection[str]
) -> Files:
    files, known = parse_files(sources), with_topics(meanings)
    faults = [*item_faults(files, sources, known, findings), *scoring_faults(files, sources, known)]
    if faults:
        raise CaseError(faults)
    return files


@lru_cache(CASES_KEPT)
def whole_rubric(case: LoadedCase) -> Rubric:
    sources, script = sources_of(case.folder), case.script
    files = checked_files(sources, script.knowledge.language.meanings, script.case.findings)
    own = files.particulars
    items = {
        name: structs.replace(item, meanings=item.meanings + own.also.get(name, ()))
        for name, item in (files.checklist.items | own.items).items()
        if not item.only_if or item.only_if in own.traits
    }
    stamp = hash_of(list(sources.values()))[:8]
    return Rubric(case, files, items, f"{files.checklist.version} ({stamp})")


def load_rubric(case: LoadedCase, station: str | None = None) -> Rubric:
    """The rubric of the whole interview, or of one station."""
    rubric = whole_rubric(case)
    if station is None:
        return rubric
    stations, name = rubric.files.stations, str(station).lower()
    if name not in stations:
        known = ", ".join(stations) or "none"
        raise ParryError(f"there is no station {station!r}; this case has {known}")
    items = {n: i for n, i in rubric.items.items() if n in stations[name].items or i.after}
    return replace(rubric, items=items, station=name)
