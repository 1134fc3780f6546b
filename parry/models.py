"""Loading a case and a model. Each is compiled once, cached, and shared by all interviews."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, lru_cache, wraps
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import msgspec

from parry import MODELS
from parry.case.folder import (
    CASE_FILES,
    LANGUAGE,
    PATTERNS,
    Folder,
    locate,
    read_folder,
    toml_files,
)
from parry.case.schema import Case
from parry.errors import ParryError
from parry.mind.controls import CONTROLS
from parry.mind.repertoire import Repertoire
from parry.recognition.download import EncoderFiles, NoEncoder, find_encoder
from parry.recognition.guard.danger import Guard, WordModel
from parry.recognition.knowledge import Compiled, Knowledge, compile_language, prepare
from parry.recognition.parry1.keywords import Keywords
from parry.recognition.parry2.patterns import Patterns
from parry.recognition.reader import Reader
from parry.records.cache import cache_key, cached, fingerprint

if TYPE_CHECKING:
    from parry.recognition.encoder import Encoder

Arguments = ParamSpec("Arguments")
Loaded = TypeVar("Loaded")

CASES_KEPT = 12
TRAINED = PATTERNS / LANGUAGE / "trained"
ADAPTER, CENTRES = TRAINED / "adapter.npz", TRAINED / "centres.npz"
DANGER_WORDS = TRAINED / "danger_words.json"

log = logging.getLogger(__name__)
loading = RLock()
# Cases with the same language share these, for as long as any of them is in use.
languages: WeakValueDictionary[str, Knowledge] = WeakValueDictionary()
models: "WeakValueDictionary[tuple[str, str, Path | None], Model]" = WeakValueDictionary()


def one_at_a_time(load: Callable[Arguments, Loaded]) -> Callable[Arguments, Loaded]:
    """Threads that ask at once must wait for one copy, and not each make their own."""

    @wraps(load)
    def locked(*arguments: Arguments.args, **named: Arguments.kwargs) -> Loaded:
        with loading:
            return load(*arguments, **named)

    return locked


@dataclass(frozen=True, eq=False)
class LoadedCase:
    folder: Folder
    repertoire: Repertoire
    path: str | None  # its folder, unless it is a shipped case, which its id finds on any machine

    @property
    def case(self) -> Case:
        return self.repertoire.case

    @property
    def knowledge(self) -> Knowledge:
        return self.repertoire.knowledge

    @property
    def id(self) -> str:
        return self.case.person.id


@dataclass(frozen=True)
class Model:
    name: str
    reader: Reader
    encoder: str | None = None


def load_knowledge(folder: Folder) -> Knowledge:
    def build() -> bytes:
        from parry.case.check_language import checked_language

        log.info("Compiling the language. This is done once, and again after it is edited.")
        # A copy, so that the parsed examples are not kept for as long as the case is.
        return msgspec.msgpack.encode(compile_language(checked_language(deepcopy(folder))))

    if (knowledge := languages.get(folder.language_hash)) is None:
        stored = cached("language", cache_key(folder.language_hash), build, CASES_KEPT)
        knowledge = prepare(msgspec.msgpack.decode(stored, type=Compiled))
    return languages.setdefault(folder.language_hash, knowledge)


@lru_cache(CASES_KEPT)
def load_revision(path: Path, absolute: str, stamps: tuple[object, ...]) -> LoadedCase:
    folder = read_folder(path)
    knowledge = load_knowledge(folder)

    def build() -> bytes:
        from parry.case.check import checked_case

        return msgspec.msgpack.encode(checked_case(deepcopy(folder), knowledge.language))

    stored = cached("case", cache_key(folder.content_hash), build, 2 * CASES_KEPT)
    repertoire = Repertoire(msgspec.msgpack.decode(stored, type=Case), knowledge)
    return LoadedCase(folder, repertoire, None if folder.is_shipped else absolute)


@one_at_a_time
def load_case(case: Path | str | None = None) -> LoadedCase:
    """A shipped case by its id, or the one in a folder. An author's edits are seen at once."""
    path = locate(case)
    if path.is_relative_to(PATTERNS):
        return load_revision(path, str(path), ())
    files = ((name, file.stat()) for name, file in toml_files(path, *CASE_FILES).items())
    stamps = tuple((name, file.st_mtime_ns, file.st_size) for name, file in files)
    return load_revision(path, str(path.resolve()), stamps)


@cache
def start_encoder(files: EncoderFiles) -> "Future[Encoder]":
    """It loads behind the prompt, while the first turn is being typed."""
    from parry.recognition.adapter import decode_adapter
    from parry.recognition.encoder import Encoder

    return ThreadPoolExecutor(1).submit(
        lambda: Encoder(files, decode_adapter(ADAPTER.read_bytes()))
    )


@cache
def danger_words() -> WordModel:
    return msgspec.json.decode(DANGER_WORDS.read_bytes(), type=WordModel)


@one_at_a_time
def load_guard(knowledge: Knowledge, encoder_folder: Path | None) -> Guard:
    """It uses the encoder if that is here and sound. It never downloads, and never fails."""
    encoder = None
    with suppress(NoEncoder, OSError):
        encoder = start_encoder(find_encoder(encoder_folder, fetch=False))

    def by_encoder(text: str) -> float | None:
        return encoder.result().danger(text) if encoder and not encoder.exception() else None

    return Guard(danger_words(), knowledge.sentences, by_encoder)


def load_parry3(case: LoadedCase, patterns: Patterns, encoder_folder: Path | None) -> Model:
    from parry.recognition.parry3.cascade import Cascade
    from parry.recognition.parry3.likeness import Likeness

    files, knowledge = find_encoder(encoder_folder), case.knowledge
    encoder = start_encoder(files)
    encoder_hash = fingerprint(file.read_bytes() for file in (*files, ADAPTER, CENTRES))

    def build() -> bytes:
        from parry.case.parse_language import meaning_tables
        from parry.recognition.parry3.centres import decode_centres
        from parry.recognition.parry3.learning import learn

        log.info("Reading the examples. This too is done once, and after an edit.")
        tables, shipped = (
            meaning_tables(deepcopy(case.folder)),
            decode_centres(CENTRES.read_bytes()),
        )
        return learn(tables, knowledge, shipped, encoder.result())

    stored = cached(
        "parry3", cache_key(case.folder.language_hash + encoder_hash), build, CASES_KEPT
    )
    cascade = Cascade(knowledge, patterns, Likeness(stored, knowledge.lexicon), encoder)
    return Model("parry3", Reader(knowledge, cascade), encoder_hash)


def new_model(case: LoadedCase, name: str, encoder: Path | None) -> Model:
    knowledge = case.knowledge
    compiled, lexicon, grammar = knowledge.compiled, knowledge.lexicon, knowledge.language.grammar
    if name in CONTROLS:
        return Model(name, Reader(knowledge, None))
    if name == "parry1":
        return Model(name, Reader(knowledge, Keywords(compiled.keywords, lexicon, grammar)))
    patterns = Patterns(compiled.tables, lexicon, grammar)
    if name == "parry2":
        return Model(name, Reader(knowledge, patterns))
    if name == "parry3":
        return load_parry3(case, patterns, encoder)
    raise ParryError(f"there is no model {name!r}; the models are {', '.join(MODELS)}")


@one_at_a_time
@lru_cache(len(MODELS) * CASES_KEPT)
def load_model(case: LoadedCase, name: str | None, encoder: Path | None) -> Model:
    """The model of that name. With no name: `parry3`, or `parry2` if the encoder cannot be had."""
    key = (case.folder.language_hash, name or "parry3", encoder)
    try:
        return models.get(key) or models.setdefault(key, new_model(case, key[1], encoder))
    except NoEncoder as error:
        if name or encoder:
            raise
        log.warning("Using parry2: parry3 needs its encoder, and %s.", error.reason)
        return load_model(case, "parry2", None)
