"""The files of a case's folder, with the shipped language standing behind the case's own."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from parry.case.source import MAX_CASE_FILE_BYTES, Source
from parry.errors import ParryError
from parry.records.cache import fingerprint
from parry.records.files import read_bytes

LANGUAGE = "language/"
GRADING = "grading/"

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, and beside it in a checkout.
SHIPPED = (_PACKAGE if (_PACKAGE / "patterns").is_dir() else _PACKAGE.parent) / "patterns"


@dataclass(frozen=True)
class Folder:
    path: Path
    sources: dict[str, Source]  # by path within the folder

    def under(self, prefix: str) -> list[Source]:
        return [source for name, source in self.sources.items() if name.startswith(prefix)]

    def required(self, name: str) -> Source:
        if name not in self.sources:
            raise ParryError("this file is missing from the case", self.path / name)
        return self.sources[name]

    def optional(self, name: str) -> Source:
        return self.sources.get(name) or Source(self.path / name, b"")

    @cached_property
    def language_hash(self) -> str:
        return hash_of(self.under(LANGUAGE))

    @cached_property
    def case_hash(self) -> str:
        """Stands for all that his replies depend on, which the checklist is no part of."""
        own = [s for name, s in self.sources.items() if not name.startswith((LANGUAGE, GRADING))]
        return fingerprint([self.language_hash.encode(), hash_of(own).encode()])


def hash_of(sources: list[Source]) -> str:
    # Line endings are left out, so that a checkout on Windows has the same signature.
    return fingerprint(
        source.content.replace(b"\r\n", b"\n") if b"\r" in source.content else source.content
        for source in sources
    )


def toml_files(root: Path, *patterns: str) -> dict[str, Path]:
    found = (path for pattern in patterns for path in root.glob(pattern))
    # Editors and macOS leave hidden companions beside real files.
    return {p.relative_to(root).as_posix(): p for p in found if not p.name.startswith(".")}


def case_files(path: Path) -> dict[str, Path]:
    """A case's files by name. One in its language/ replaces the shipped file of that name."""
    if not (path / "case.toml").is_file():
        raise ParryError("not a case: it has no case.toml (`parry case new` starts one)", path)
    language = f"{LANGUAGE}*.toml", f"{LANGUAGE}topics/**/*.toml"
    own = toml_files(path, "*.toml", "replies/**/*.toml", f"{GRADING}**/*.toml", *language)
    return dict(sorted((toml_files(SHIPPED, *language) | own).items()))


def read_folder(path: Path | None = None) -> Folder:
    path = path or SHIPPED
    files = case_files(path).items()
    return Folder(path, {n: Source(p, read_bytes(p, MAX_CASE_FILE_BYTES)) for n, p in files})
