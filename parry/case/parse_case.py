"""Reading what a patient knows and says: the case's own files, over an ordinary person's."""

import re

import msgspec
from msgspec.structs import replace

from parry.case.faults import refuse, unknown
from parry.case.folder import GRADING, Folder
from parry.case.mind import Feeling, Mind, Move, Reaction
from parry.case.ordinary import Limits, left_open, open_answers, open_rules
from parry.case.parse import assemble, parse_each, parse_over, parse_whole
from parry.case.parse_answers import parse_answers, parse_claims, parse_named
from parry.case.scenes import parse_scenes
from parry.case.schema import Case, Finding, Flare, Person, Voice
from parry.case.source import Source, Table
from parry.case.upgrade import REACTING, is_first_mind, upgraded_mind
from parry.records.cache import fingerprint

BASES = {"ordinary": "mind.toml", "reserved": "reserved.toml"}
MERGED = ("feelings", "temperaments", "moves", "reactions")


def id_from(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))[:60] or "patient"


def parse_person(folder: Folder) -> Person:
    """A case that gives no id is known by its patient's name."""
    source = folder.own["case.toml"]
    implied = {"id": id_from(str(source.table.get("name", "")))}
    person = source.convert(implied | folder.ordinary["case.toml"].table | source.table, Person)
    return replace(person, temperament=person.temperament.lower())


def mind_source(folder: Folder) -> Source:
    return folder.own.get("mind.toml") or folder.ordinary["mind.toml"]


def over_base(source: Source, folder: Folder) -> Table:
    """A mind that names a base gives only what differs: a feeling, a move, a reaction."""
    own = dict(source.table)
    if "base" not in own:
        return own
    name = source.convert(own.pop("base"), str, "base").lower()
    refuse(unknown(source, "base", [name], BASES, "base"))
    base = folder.ordinary[BASES[name]].table
    return base | {
        key: base.get(key, {}) | each if key in MERGED and isinstance(each, dict) else each
        for key, each in own.items()
    }


def parse_mind(folder: Folder) -> Mind:
    source = mind_source(folder)
    if is_first_mind(source):
        return upgraded_mind(source, folder.optional("voice.toml"))
    for table, kind in (("feelings", Feeling), ("moves", Move), ("reactions", Reaction)):
        # One by one first, so that a fault is placed in the right table.
        for name, each in source.convert(source.table.get(table, {}), Table, table).items():
            source.convert(each, kind, name)
    return source.convert(over_base(source, folder), Mind)


def parse_voice(folder: Folder) -> Voice:
    moved = REACTING if is_first_mind(mind_source(folder)) else ()
    return parse_over(folder.ordinary["voice.toml"], folder.optional("voice.toml"), Voice, moved)


def revision_of(folder: Folder) -> str:
    """Stands for what the case says. Comments, layout and the checklist are no part of that."""
    own = (source for name, source in folder.own.items() if not name.startswith(GRADING))
    return fingerprint(msgspec.json.encode(source.table) for source in own)


def parse_case(folder: Folder) -> Case:
    """The case's own part alone."""
    return assemble(
        Case,
        person=lambda: parse_person(folder),
        facts=lambda: parse_each(folder.optional("facts.toml"), str),
        findings=lambda: parse_each(folder.optional("findings.toml"), Finding),
        answers=lambda: parse_answers(folder.own),
        named=lambda: parse_named(folder.optional("named.toml"), folder.ordinary["named.toml"]),
        scenes=lambda: parse_scenes(folder),
        flares=lambda: parse_each(folder.optional("flares.toml"), Flare),
        claims=lambda: parse_claims(folder.optional("claims.toml")),
        mind=lambda: parse_mind(folder),
        voice=lambda: parse_voice(folder),
        revision=lambda: revision_of(folder),
    )


def with_ordinary(case: Case, folder: Folder) -> Case:
    """A case of format 1 gets none: its author never expected a silence to become a "no"."""
    if folder.format == 1:
        return case
    own = [name for name, answer in case.answers.items() if not answer.as_usual]
    own += [name for rule in case.named.values() for name in rule.meanings]
    is_open = left_open(own, parse_whole(folder.ordinary["limits.toml"], Limits))
    answers = open_answers(parse_answers(folder.ordinary), is_open)
    answers = {name: answer for name, answer in answers.items() if name not in case.answers}
    rules = open_rules(parse_named(folder.ordinary["named.toml"]), is_open)
    return replace(
        case, answers=case.answers | answers, named=case.named | rules, ordinary=frozenset(answers)
    )
