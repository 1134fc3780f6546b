"""Reading answers, whose follow-ups stand among their other keys."""

from typing import TypeVar

from msgspec.structs import replace

from parry.case.data import Texts
from parry.case.folder import REPLIES, Sources
from parry.case.parse import by_meaning
from parry.case.schema import Answer, Claim, Claims, Named
from parry.case.source import Source, Table, suggestion

Value = TypeVar("Value")

FOLLOW_UPS = (
    *("more", "clarify", "example", "why", "who", "where", "when", "how_long", "how_often"),
    *("how_much", "feel", "then", "still", "really", "opinion", "before"),
)
LISTS = ("say", "confide", "yes", "no", "if_yes", "if_no")
CLAIM_LISTS = ("say", "so", "not_so", "numbers")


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


def parse_named(source: Source, ordinary: Source | None = None) -> dict[str, Named]:
    """A rule that names no kind is the ordinary rule of its name, with more that is known."""
    tables = source.convert(source.table, dict[str, Table])
    for name, table in tables.items():
        if "kind" not in table and ordinary and (usual := ordinary.table.get(name)):
            known = source.convert(table.get("known", {}), Table, name, "known")
            tables[name] = usual | table | {"known": usual.get("known", {}) | known}
    return {name: with_follow_ups(source, table, Named, name) for name, table in tables.items()}


def parse_claims(source: Source) -> Claims:
    claims = {}
    for name, table in source.convert(source.table.get("claims", {}), Table, "claims").items():
        fields = source.convert(table, Table, name).items()
        lists = {key: listed(value) if key in CLAIM_LISTS else value for key, value in fields}
        claims[name] = source.convert(lists, Claim, name)
    return replace(source.convert(source.table | {"claims": {}}, Claims), claims=claims)
