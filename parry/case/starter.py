"""Starting a new case: a few facts, an ordinary mind and voice, and the general checklist."""

import json
import re
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

from parry.case.folder import CHECKLISTS, GRADING, ORDINARY, PATTERNS, read_sources
from parry.case.parse_case import id_from
from parry.errors import ParryError


def starting_texts(name: str | None, age: int | None) -> dict[str, str]:
    general = read_sources(CHECKLISTS / "general", "*.toml")
    sources = {f"{GRADING}{file}": source for file, source in general.items()}
    sources |= read_sources(ORDINARY, "mind.toml", "voice.toml", "case.toml")
    texts = {file: source.text for file, source in sources.items()}
    for file, source in read_sources(PATTERNS / "starter", "**/*.toml").items():
        texts[file] = source.text + texts.get(file, "")
    # Two teachers may well give their patients one name.
    values = {"id": f"{id_from(name or '')}-{token_hex(3)}", "name": name, "age": age}
    for key, value in values.items():
        texts["case.toml"] = with_value(texts["case.toml"], key, value)
    return texts


def start_case(folder: Path, name: str | None, age: int | None) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise ParryError("this folder is not empty; name a new one", folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    # It is drafted beside its place, so that a full disk leaves no half of a case.
    with TemporaryDirectory(dir=folder.parent, prefix=".draft-") as beside:
        draft = Path(beside, "case")
        for relative, text in starting_texts(name, age).items():
            (draft / relative).parent.mkdir(parents=True, exist_ok=True)
            (draft / relative).write_text(text, "utf-8")
        folder.mkdir(exist_ok=True)
        for entry in list(draft.iterdir()):
            entry.rename(folder / entry.name)


def with_value(toml: str, key: str, value: str | int | None) -> str:
    line = f"{key} = {json.dumps(value, ensure_ascii=False)}"  # TOML takes JSON's escapes
    return toml if value is None else re.sub(rf"^{key} = .*", lambda _: line, toml, flags=re.M)
