"""Starting a new case, which reuses the interviewer's language and none of Frank's facts."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from parry.case.folder import GRADING, SHIPPED, toml_files
from parry.errors import ParryError

STARTER = SHIPPED / "starter"
FRANKS_OWN = f"{GRADING}case.toml"


def start_case(folder: Path, name: str | None, age: int | None) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise ParryError("this folder is not empty; name a new one", folder)
    grading = toml_files(SHIPPED, f"{GRADING}*.toml")
    del grading[FRANKS_OWN]
    folder.parent.mkdir(parents=True, exist_ok=True)
    # It is drafted beside its place, so that a full disk leaves no half of a case.
    with TemporaryDirectory(dir=folder.parent, prefix=".draft-") as beside:
        draft = Path(beside, "case")
        for relative, source in (toml_files(STARTER, "**/*.toml") | grading).items():
            text = source.read_text("utf-8")
            if relative == "case.toml":
                text = with_value(with_value(text, "name", name), "age", age)
            (draft / relative).parent.mkdir(parents=True, exist_ok=True)
            (draft / relative).write_text(text, "utf-8")
        folder.mkdir(exist_ok=True)
        for entry in list(draft.iterdir()):
            entry.rename(folder / entry.name)


def with_value(toml: str, key: str, value: str | int | None) -> str:
    line = f"{key} = {json.dumps(value, ensure_ascii=False)}"  # TOML takes JSON's escapes
    return toml if value is None else re.sub(rf"^{key} = .*", lambda _: line, toml, flags=re.M)
