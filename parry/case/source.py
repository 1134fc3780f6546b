"""One TOML file of a case, with the means to say on which line something is wrong."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from parry.errors import ParryError
from parry.records.files import decode
from parry.records.formats import refuse_newer

Value = TypeVar("Value")
Table = dict[str, Any]

MAX_CASE_FILE_BYTES = 5_000_000
MAX_NESTING = 20


def suggestion(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


@dataclass(frozen=True)
class Source:
    path: Path
    content: bytes

    @cached_property
    def text(self) -> str:
        return decode(self.content, self.path).replace("\r\n", "\n")

    @cached_property
    def table(self) -> Table:
        try:
            table: Table = self.tidy(tomllib.loads(self.text))
            return table
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
            number = re.search(r"\d+", place)
            line = int(number[0]) if number else self.text.count("\n") + 1
            if re.search(r"[=\[,]\s*[“”‘’]", self.text.split("\n")[line - 1]):
                cause = 'a curly quotation mark stands where a straight one (") is needed'
            raise ParryError(f"not valid TOML: {cause}", self.path, line) from None
        except RecursionError:
            raise self.too_deep() from None

    def too_deep(self) -> ParryError:
        return self.fault(f"tables and lists nest deeper than the limit of {MAX_NESTING}")

    def tidy(self, value: Any, depth: int = 0) -> Any:
        """The value with its keys in lower case, as letter case in a key means nothing."""
        if depth > MAX_NESTING:
            raise self.too_deep()
        if isinstance(value, list):
            return [self.tidy(each, depth + 1) for each in value]
        if not isinstance(value, dict):
            return value
        table: Table = {}
        for key, each in value.items():
            if key.lower() in table:
                raise self.fault(f"{key!r} is given twice", key)
            table[key.lower()] = self.tidy(each, depth + 1)
        return table

    def line(self, *keys: str) -> int:
        """The line of the last key, each being sought after the one before it."""
        position = 0
        for key in keys:
            name = re.escape(key)
            for pattern in (
                rf"""^[ \t]*\[+(\w+\.)?["']?{name}["']?\]""",
                rf"""(?<![\w.])["']?{name}["']?[ \t]*=""",
                rf"(?<![\w.]){name}(?![\w.])",
            ):
                if found := re.compile(pattern, re.M | re.I).search(self.text, position):
                    position = found.start()
                    break
        return self.text.count("\n", 0, position) + 1

    def fault(self, cause: str, *keys: str) -> ParryError:
        return ParryError(cause, self.path, self.line(*keys))

    def check_format(self, known: int) -> None:
        refuse_newer(self.table.get("format"), known, self.path, self.line("format"))

    def convert(self, table: object, kind: type[Value], *keys: str) -> Value:
        """Validate a table, which stands under `keys`, as a value of the given type."""
        try:
            return msgspec.convert(table, kind)
        except msgspec.ValidationError as error:
            cause, _, place = str(error).partition(" - at ")
            keys += tuple(re.findall(r"\.(\w+)", place))
            if unknown := re.search(r"unknown field `(.*)`", cause):
                keys += (unknown[1],)
                known = getattr(kind, "__struct_encode_fields__", ())
                cause = f"unknown key {unknown[1]!r}{suggestion(unknown[1], known)}"
            elif missing := re.search(r"missing required field `(.*)`", cause):
                cause = f"the key {missing[1]!r} is missing"
            elif keys:
                cause = f"{keys[-1]}: {cause}"
            raise self.fault(cause, *keys) from None

    def meanings(self, inner_keys: Iterable[str] = ()) -> Iterator[tuple[str, Table]]:
        """Each meaning's table, whether its header is `["family.father"]` or `[family.father]`."""
        inner = set(inner_keys)

        def flatten(name: str, table: Table) -> Iterator[tuple[str, Table]]:
            nested = {k: v for k, v in table.items() if isinstance(v, dict) and k not in inner}
            own = {key: value for key, value in table.items() if key not in nested}
            if own and not name:
                key = next(iter(own))
                raise self.fault(f"{key!r} stands before any [meaning]", key)
            if name and (own or not nested):
                yield name, own
            for key, child in nested.items():
                yield from flatten(f"{name}.{key}".lstrip("."), child)

        return flatten("", self.table)
