"""From a folder's TOML to validated values, gathering every fault on the way."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from msgspec.structs import replace

from parry.case import schema
from parry.case.folder import LANGUAGE, Folder
from parry.case.schema import Answer, Case, Language, Meaning, Named, Texts
from parry.case.source import Source, Table, suggestion
from parry.errors import ParryError

Value = TypeVar("Value")

TOPICS = f"{LANGUAGE}topics/"
REPLIES = "replies/"
FOLLOW_UPS = (
    *("more", "clarify", "example", "why", "who", "where", "when", "how_long", "how_often"),
    *("how_much", "feel", "then", "still", "really", "opinion", "before"),
)
LISTS = ("say", "confide", "yes", "no", "if_yes", "if_no")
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


def listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def lines_of(value: object) -> object:
    return (
        [s for line in value.splitlines() if (s := line.strip())] if type(value) is str else value
    )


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


def parse_meaning(source: Source, name: str, table: Table) -> Meaning:
    return source.convert(table | {"examples": lines_of(table.get("examples", []))}, Meaning, name)


def parse_answer(source: Source, name: str, table: Table) -> Answer:
    return with_follow_ups(source, table, Answer, name)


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


def parse_meanings(folder: Folder) -> dict[str, Meaning]:
    """Meanings with their examples. Several files may add examples to one meaning."""
    meanings: dict[str, Meaning] = {}
    for _, name, meaning in by_meaning(folder.under(TOPICS), parse_meaning):
        earlier = meanings.get(name, Meaning())
        examples = tuple(sorted({*earlier.examples, *meaning.examples}))
        meanings[name] = Meaning(examples=examples, gist=earlier.gist or meaning.gist)
    return meanings


def parse_answers(folder: Folder) -> dict[str, Answer]:
    answers: dict[str, Answer] = {}
    for source, name, answer in by_meaning(folder.under(REPLIES), parse_answer):
        if name in answers:
            raise source.fault(f"{name} is answered twice", name)
        answers[name] = answer
    return answers


def parse_idioms(source: Source) -> dict[str, str]:
    """Idioms, refused if any is rewritten, through others, back to itself."""
    idioms = source.convert(source.table, dict[str, str])
    try:
        TopologicalSorter({idiom: [to.lower()] for idiom, to in idioms.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise source.fault(f"a rewrite loop: {' -> '.join(cycle)}", cycle[0]) from None
    return idioms


def parse_lists(source: Source, separator: str | None) -> dict[str, Texts]:
    """A file of names, each with a list of entries written as one string."""
    table = source.convert(source.table, dict[str, str])
    return {
        name: tuple(" ".join(each.split()) for each in text.split(separator) if each.strip())
        for name, text in table.items()
    }


def parse_each(source: Source, kind: type[Value]) -> dict[str, Value]:
    return {name: source.convert(table, kind, name) for name, table in source.table.items()}


def parse_whole(source: Source, kind: type[Value]) -> Value:
    return source.convert(source.table, kind)


def parse_named(source: Source) -> tuple[Named, ...]:
    tables = source.convert(source.table, dict[str, Table])
    return tuple(with_follow_ups(source, table, Named, name) for name, table in tables.items())


def parse_person(source: Source) -> schema.Person:
    source.check_format(schema.FORMAT)
    person = parse_whole(source, schema.Person)
    return replace(person, temperament=person.temperament.lower())


def assemble(kind: Callable[..., Value], **parts: Callable[[], object]) -> Value:
    """Build a value from its parts, or else raise the faults of all of them."""
    values = {}
    faults: list[ParryError] = []
    for name, part in parts.items():
        with noting(faults):
            values[name] = part()
    if faults:
        raise CaseError(faults)
    return kind(**values)


def parse_language(folder: Folder) -> Language:
    def source(name: str) -> Source:
        return folder.required(f"{LANGUAGE}{name}.toml")

    return assemble(
        Language,
        meanings=lambda: parse_meanings(folder),
        grammar=lambda: parse_whole(source("grammar"), schema.Grammar),
        dictionary=lambda: parse_lists(source("dictionary"), None),
        idioms=lambda: parse_idioms(source("idioms")),
        things=lambda: parse_lists(source("things"), ","),
        keyboard=lambda: parse_whole(source("keyboard"), schema.Keyboard),
    )


def parse_case(folder: Folder) -> Case:
    person = parse_person(folder.required("case.toml"))  # a newer format explains all other faults
    return assemble(
        Case,
        person=lambda: person,
        facts=lambda: parse_each(folder.optional("facts.toml"), str),
        findings=lambda: parse_each(folder.optional("findings.toml"), schema.Finding),
        answers=lambda: parse_answers(folder),
        named=lambda: parse_named(folder.optional("named.toml")),
        flares=lambda: parse_each(folder.optional("flares.toml"), schema.Flare),
        mind=lambda: parse_whole(folder.required("mind.toml"), schema.Mind),
        voice=lambda: parse_whole(folder.required("voice.toml"), schema.Voice),
    )
