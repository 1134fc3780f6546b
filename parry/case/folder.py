"""The files of a case, and the shipped ones that stand behind them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from parry.case.source import MAX_CASE_FILE_BYTES, Source
from parry.errors import ParryError
from parry.records.cache import fingerprint
from parry.records.files import read_bytes
from parry.records.transcript import FIRST_CASE

FORMAT = 2
LANGUAGE, REPLIES, GRADING = "language/", "replies/", "grading/"
SCENES = "scenes/"
TOPICS = f"{LANGUAGE}topics/"
LANGUAGE_FILES = (f"{LANGUAGE}*.toml", f"{TOPICS}**/*.toml")
CASE_FILES = (
    "*.toml",
    f"{REPLIES}**/*.toml",
    f"{SCENES}*.toml",
    f"{GRADING}**/*.toml",
    *LANGUAGE_FILES,
)

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, and beside it in a checkout.
PATTERNS = (_PACKAGE if (_PACKAGE / "patterns").is_dir() else _PACKAGE.parent) / "patterns"
CASES, ORDINARY, CHECKLISTS = (PATTERNS / name for name in ("cases", "ordinary", "checklists"))
STARTER = PATTERNS / "starter"
WORKBOOK = ".xlsx"

Sources = dict[str, Source]  # by their paths within a folder


@dataclass(frozen=True)
class Folder:
    path: Path
    format: int
    own: Sources
    language: Sources  # the shipped language, where the case has no file of the same name
    ordinary: Sources

    @property
    def is_shipped(self) -> bool:
        return self.path.parent == CASES

    def under(self, prefix: str) -> list[Source]:
        """The shipped files, and then the case's own."""
        behind = {name: each for name, each in self.language.items() if name not in self.own}
        return [each for name, each in (behind | self.own).items() if name.startswith(prefix)]

    def optional(self, name: str) -> Source:
        return self.own.get(name) or self.language.get(name) or Source(self.path / name, b"")

    def answers_for(self, fault: ParryError) -> bool:
        """An author can mend only their own files, and an upgrade must not break their case."""
        return self.is_shipped or Path(fault.path or "").is_relative_to(self.path)

    @cached_property
    def language_hash(self) -> str:
        return hash_of(self.under(LANGUAGE))

    @cached_property
    def shared_hash(self) -> str:
        return hash_of([*self.language.values(), *self.ordinary.values()])

    @cached_property
    def content_hash(self) -> str:
        """Stands for every byte that the compiled case is made from."""
        names = "\n".join(self.own).encode()
        return fingerprint(
            [self.shared_hash.encode(), names, hash_of([*self.own.values()]).encode()]
        )


def hash_of(sources: list[Source]) -> str:
    # Line endings are left out, so that a checkout on Windows has the same signature.
    return fingerprint(
        source.content.replace(b"\r\n", b"\n") if b"\r" in source.content else source.content
        for source in sources
    )


def toml_files(root: Path, *patterns: str) -> dict[str, Path]:
    found = (path for pattern in patterns for path in root.glob(pattern))
    # Editors and macOS leave hidden companions beside real files.
    named = {p.relative_to(root).as_posix(): p for p in found if not p.name.startswith(".")}
    return dict(sorted(named.items()))


def read_sources(root: Path, *patterns: str) -> Sources:
    files = toml_files(root, *patterns).items()
    return {name: Source(path, read_bytes(path, MAX_CASE_FILE_BYTES)) for name, path in files}


def shipped_cases() -> dict[str, Path]:
    found = {path.parent.name: path.parent for path in sorted(CASES.glob("*/case.toml"))}
    return {FIRST_CASE: CASES / FIRST_CASE} | found


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == WORKBOOK and not path.is_dir()


def locate(case: Path | str | None) -> Path:
    """The user's own folder or workbook, or else the shipped case with that id."""
    if case is None:
        return CASES / FIRST_CASE
    if is_workbook(Path(case)) or (Path(case) / "case.toml").is_file():
        return Path(case)
    if shipped := shipped_cases().get(str(case).lower()):
        return shipped
    if Path(case).is_dir():
        raise ParryError("not a case: it has no case.toml (`parry case new` starts one)", case)
    if Path(case).is_file():
        raise ParryError(f"not a case: give a folder, or a workbook saved as {WORKBOOK}", case)
    raise ParryError("no such folder, and no such patient (`parry cases` lists them)", case)


def read_folder(path: Path) -> Folder:
    return with_shipped(path, read_sources(path, *CASE_FILES))


def with_shipped(path: Path, own: Sources) -> Folder:
    own["case.toml"].check_format(FORMAT)  # a newer format explains all other faults
    language = read_sources(PATTERNS, *LANGUAGE_FILES)
    if own["case.toml"].table.get("format") == 1:
        # It was written when the first case's meanings were part of the language, and may use them.
        return Folder(
            path,
            1,
            own,
            language | read_sources(CASES / FIRST_CASE, *LANGUAGE_FILES),
            read_sources(ORDINARY, "*.toml"),
        )
    return Folder(path, FORMAT, own, language, read_sources(ORDINARY, *CASE_FILES))
