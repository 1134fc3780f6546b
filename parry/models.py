"""Loading a case and a model. Each is compiled once, cached, and shared by all interviews."""

import sys
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import msgspec

from parry import MODELS
from parry.case.folder import SHIPPED, Folder, case_files, read_folder
from parry.case.schema import Case
from parry.cli.terminal import announce, plain
from parry.errors import ParryError
from parry.mind.repertoire import Script
from parry.recognition.knowledge import Compiled, Knowledge, compile_language, prepare
from parry.recognition.parry1.keywords import Keywords
from parry.recognition.parry2.patterns import Patterns
from parry.recognition.turns import TurnReader
from parry.records.cache import cache_key, cached

CASES_KEPT = 4


@dataclass(frozen=True, eq=False)
class LoadedCase:
    folder: Folder
    script: Script

    @property
    def case(self) -> Case:
        return self.script.case

    @property
    def knowledge(self) -> Knowledge:
        return self.script.knowledge

    @property
    def id(self) -> str:
        return "frank"

    @property
    def path(self) -> str | None:
        """Its folder, unless it is a shipped case, which its id finds on any machine."""
        return None if self.folder.path == SHIPPED else str(self.folder.path.resolve())


@dataclass(frozen=True)
class Model:
    name: str
    reader: TurnReader | None = None  # the controls read nothing
    encoder: str | None = None


def load_knowledge(folder: Folder) -> Knowledge:
    def build() -> bytes:
        from parry.case.check import checked_language

        announce("Compiling the language. This is done once, and again after it is edited.")
        # A copy, so that the parsed examples are not kept for as long as the case is.
        return msgspec.msgpack.encode(compile_language(checked_language(deepcopy(folder))))

    stored = cached("language", cache_key(folder.language_hash), build)
    return prepare(msgspec.msgpack.decode(stored, type=Compiled))


def load_script(folder: Folder) -> Script:
    knowledge = load_knowledge(folder)

    def build() -> bytes:
        from parry.case.check import checked_case

        return msgspec.msgpack.encode(checked_case(deepcopy(folder), knowledge.language))

    stored = cached("case", cache_key(folder.case_hash), build, keep=16)
    return Script(msgspec.msgpack.decode(stored, type=Case), knowledge)


@lru_cache(CASES_KEPT)
def load_version(path: Path, stamps: tuple[tuple[int, int], ...]) -> LoadedCase:
    folder = read_folder(path)
    return LoadedCase(folder, load_script(folder))


def load_case(path: Path | str | None = None) -> LoadedCase:
    """The shipped case, or the one in a folder. An author's edits are seen by the next call."""
    if path in (None, "frank"):
        return load_version(SHIPPED, ())
    path = Path(path or "")
    files = (file.stat() for file in case_files(path).values())
    return load_version(path, tuple((file.st_mtime_ns, file.st_size) for file in files))


@lru_cache(2 * CASES_KEPT)
def load_model(case: LoadedCase, name: str | None = None, encoder: Path | None = None) -> Model:
    """The model of that name. With no name: `parry3`, or `parry2` if the encoder cannot be had."""
    knowledge = case.script.knowledge
    compiled, grammar = knowledge.compiled, knowledge.language.grammar
    if name in ("random", "eliza"):
        return Model(name)
    if name == "parry1":
        keywords = Keywords(compiled.keywords, knowledge.lexicon, grammar)
        return Model(name, TurnReader(knowledge, keywords))
    patterns = Patterns(compiled.tables, knowledge.lexicon, grammar)
    if name == "parry2":
        return Model(name, TurnReader(knowledge, patterns))
    if name not in ("parry3", None):
        raise ParryError(f"there is no model {name!r}; the models are {', '.join(MODELS)}")
    from parry.recognition.download import NoEncoder
    from parry.recognition.parry3 import load_cascade

    try:
        cascade, encoder_hash = load_cascade(case.folder, knowledge, patterns, encoder)
    except NoEncoder as error:
        if name or encoder:
            raise
        print(
            plain(f"Using parry2: parry3 needs its encoder, and {error.reason}."), file=sys.stderr
        )
        return load_model(case, "parry2")
    return Model("parry3", TurnReader(knowledge, cascade), encoder_hash)
