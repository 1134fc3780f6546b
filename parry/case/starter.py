"""Starting a new case: a copy of a shipped one, or a few facts and an ordinary mind and voice."""

import json
import re
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

from parry.case.folder import (
    CASE_FILES,
    CASES,
    CHECKLISTS,
    GRADING,
    ORDINARY,
    STARTER,
    read_sources,
)
from parry.case.parse_case import id_from
from parry.errors import ParryError


def new_id(name: str) -> str:
    return f"{id_from(name)}-{token_hex(3)}"  # two teachers may well give their patients one name


def blank_texts() -> dict[str, str]:
    general = read_sources(CHECKLISTS / "general", "*.toml")
    sources = {f"{GRADING}{file}": source for file, source in general.items()}
    sources |= read_sources(ORDINARY, "mind.toml", "voice.toml", "case.toml")
    texts = {file: source.text for file, source in sources.items()}
    for file, source in read_sources(STARTER, *CASE_FILES).items():
        texts[file] = source.text + texts.get(file, "")
    return texts


def copied_texts(based_on: str) -> dict[str, str]:
    texts = {file: each.text for file, each in read_sources(CASES / based_on, *CASE_FILES).items()}
    texts["case.toml"] += f'based_on = "{based_on}" # whose threads help to follow the talk\n'
    return texts


def starting_texts(name: str | None, age: int | None, based_on: str) -> dict[str, str]:
    texts = copied_texts(based_on) if based_on else blank_texts()
    for key, value in {"id": new_id(name or based_on), "name": name, "age": age}.items():
        texts["case.toml"] = with_value(texts["case.toml"], key, value)
    return texts


def start_case(folder: Path, name: str | None, age: int | None, based_on: str = "") -> None:
    if folder.is_file() or (folder.exists() and any(folder.iterdir())):
        raise ParryError("this is a file, or a folder that is not empty; name a new one", folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    # It is drafted beside its place, so that a full disk leaves no half of a case.
    with TemporaryDirectory(dir=folder.parent, prefix=".draft-") as beside:
        draft = Path(beside, "case")
        for relative, text in starting_texts(name, age, based_on).items():
            (draft / relative).parent.mkdir(parents=True, exist_ok=True)
            (draft / relative).write_text(text, "utf-8")
        folder.mkdir(exist_ok=True)
        for entry in list(draft.iterdir()):
            entry.rename(folder / entry.name)


def with_value(toml: str, key: str, value: str | int | None) -> str:
    line = f"{key} = {json.dumps(value, ensure_ascii=False)}"  # TOML takes JSON's escapes
    return toml if value is None else re.sub(rf"^{key} = .*", lambda _: line, toml, flags=re.M)
