"""Reading what a patient knows and says: the case's own files, over an ordinary person's."""

import re
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from parry.case.data import Texts
from parry.case.folder import GRADING, REPLIES, Folder, Sources
from parry.case.mind import Feeling, Mind, Move, Reaction
from parry.case.ordinary import Limits, left_open, open_answers, open_rules
from parry.case.parse import assemble, by_meaning, parse_each, parse_over, parse_whole
from parry.case.schema import Answer, Case, Finding, Flare, Named, Person, Voice
from parry.case.source import Source, Table, suggestion
from parry.case.upgrade import REACTING, is_first_mind, upgraded_mind
from parry.records.cache import fingerprint

Value = TypeVar("Value")

FOLLOW_UPS = (
    *("more", "clarify", "example", "why", "who", "where", "when", "how_long", "how_often"),
    *("how_much", "feel", "then", "still", "really", "opinion", "before"),
)
LISTS = ("say", "confide", "yes", "no", "if_yes", "if_no")


def listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def with_follow_ups(source: Source, table: Table, kind: type[Value], *keys: str) -> Value:
    """Convert a table whose follow-ups stand among its other keys."""
    fields = {key: listed(value) if key in LISTS else value for key, value in table.items()}
    known = [*getattr(kind, "__struct_fields__", ()), *FOLLOW_UPS]
    confided = source.convert(table.get("confided", {}), Table, *keys, "confided")
    for names, allowed in ((table, known), (confided, FOLLOW_UPS)):
        for key in names:
            if key not in allowed:
                raise source.fault(f"unknown key {key!r}{suggestion(key, allowed)}", *keys, key)

    def wordings(entries: Table) -> dict[str, Texts]:
        return {k: source.convert(listed(v), Texts, *keys, k) for k, v in entries.items()}

    fields["follow_ups"] = wordings({key: fields.pop(key) for key in FOLLOW_UPS if key in fields})
    if confided:
        fields["confided"] = wordings(confided)
    return source.convert(fields, kind, *keys)


def parse_answer(source: Source, name: str, table: Table) -> Answer:
    return with_follow_ups(source, table, Answer, name)


def parse_answers(sources: Sources) -> dict[str, Answer]:
    replies = [source for name, source in sources.items() if name.startswith(REPLIES)]
    answers: dict[str, Answer] = {}
    for source, name, answer in by_meaning(replies, parse_answer):
        if name in answers:
            raise source.fault(f"{name} is answered twice", name)
        answers[name] = answer
    return answers


def parse_named(source: Source) -> dict[str, Named]:
    tables = source.convert(source.table, dict[str, Table])
    return {name: with_follow_ups(source, table, Named, name) for name, table in tables.items()}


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


def parse_mind(folder: Folder) -> Mind:
    source = mind_source(folder)
    if is_first_mind(source):
        return upgraded_mind(source, folder.optional("voice.toml"))
    for table, kind in (("feelings", Feeling), ("moves", Move), ("reactions", Reaction)):
        # One by one first, so that a fault is placed in the right table.
        for name, each in source.convert(source.table.get(table, {}), Table, table).items():
            source.convert(each, kind, name)
    return parse_whole(source, Mind)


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
        named=lambda: parse_named(folder.optional("named.toml")),
        flares=lambda: parse_each(folder.optional("flares.toml"), Flare),
        mind=lambda: parse_mind(folder),
        voice=lambda: parse_voice(folder),
        revision=lambda: revision_of(folder),
    )


def with_ordinary(case: Case, folder: Folder) -> Case:
    """A case of format 1 gets none: its author never expected a silence to become a "no"."""
    if folder.format == 1:
        return case
    own = [*case.answers, *(name for rule in case.named.values() for name in rule.meanings)]
    is_open = left_open(own, parse_whole(folder.ordinary["limits.toml"], Limits))
    answers = open_answers(parse_answers(folder.ordinary), is_open)
    rules = open_rules(parse_named(folder.ordinary["named.toml"]), is_open)
    return replace(
        case, answers=case.answers | answers, named=case.named | rules, ordinary=frozenset(answers)
    )
