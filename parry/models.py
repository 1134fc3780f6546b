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
    SCENES,
    Folder,
    hash_of,
    is_workbook,
    locate,
    read_folder,
    toml_files,
)
from parry.case.parse_language import meaning_tables
from parry.case.schema import Case
from parry.errors import ParryError
from parry.mind.controls import CONTROLS
from parry.mind.repertoire import Repertoire
from parry.recognition.context import Context
from parry.recognition.download import EncoderFiles, NoEncoder, find_encoder
from parry.recognition.guard.danger import Guard, WordModel
from parry.recognition.knowledge import Compiled, Knowledge, compile_language, prepare
from parry.recognition.parry1.keywords import Keywords
from parry.recognition.parry2.patterns import Patterns
from parry.recognition.reader import Reader
from parry.recognition.scene_patterns import ScenePatterns
from parry.records.cache import cache_key, cached, fingerprint

if TYPE_CHECKING:
    from parry.recognition.encoder import Encoder
    from parry.recognition.parry3.likeness import Likeness
    from parry.workbook.draft import Draft
    from parry.workbook.questions import Listen

Arguments = ParamSpec("Arguments")
Loaded = TypeVar("Loaded")

CASES_KEPT = 12
TRAINED = PATTERNS / LANGUAGE / "trained"
ADAPTER, CENTRES = TRAINED / "adapter.npz", TRAINED / "centres.npz"
DANGER_WORDS, ODDS = TRAINED / "danger_words.json", TRAINED / "odds.json"
THREADS = TRAINED / "threads"  # a file for each shipped case that has any, by its id

log = logging.getLogger(__name__)
loading = RLock()
behind_prompt = ThreadPoolExecutor(1)
# Cases with the same language share these, for as long as any of them is in use.
languages: WeakValueDictionary[str, Knowledge] = WeakValueDictionary()
learnt: "WeakValueDictionary[str, Likeness]" = WeakValueDictionary()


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


def load_folder(folder: Folder, absolute: str | None) -> LoadedCase:
    knowledge = load_knowledge(folder)

    def build() -> bytes:
        from parry.case.check import checked_case

        return msgspec.msgpack.encode(checked_case(deepcopy(folder), knowledge.language))

    stored = cached("case", cache_key(folder.content_hash), build, 2 * CASES_KEPT)
    repertoire = Repertoire(msgspec.msgpack.decode(stored, type=Case), knowledge)
    return LoadedCase(folder, repertoire, absolute)


def listener(folder: Folder) -> "Listen":
    """What a case makes of a question that stands alone."""
    case = load_folder(folder, None)
    reader, typist = load_model(case, None, None).reader, case.knowledge.typist
    return lambda text: reader.read(text, Context(), case.repertoire.names, typist).main


def draft_of(workbook: Path) -> "Draft":
    from parry.workbook.compile import read_draft

    shipped = sorted((*PATTERNS.rglob("*.toml"), *TRAINED.rglob("*.*")))
    hearing = [str(file.stat().st_mtime_ns) for file in shipped]
    with suppress(NoEncoder):  # without it, the rows are heard by parry2
        hearing.append(str(find_encoder(None, fetch=False)))
    return read_draft(workbook, listener, " ".join(hearing))


@lru_cache(CASES_KEPT)
def load_revision(path: Path, absolute: str, stamps: tuple[object, ...]) -> LoadedCase:
    folder = draft_of(path).folder(path) if is_workbook(path) else read_folder(path)
    return load_folder(folder, None if folder.is_shipped else absolute)


@one_at_a_time
def load_case(case: Path | str | None = None) -> LoadedCase:
    """A shipped case by its id, or a folder or workbook. An author's edits are seen at once."""
    path = locate(case)
    if path.is_relative_to(PATTERNS):
        return load_revision(path, str(path), ())
    named = {path.name: path} if is_workbook(path) else toml_files(path, *CASE_FILES)
    files = ((name, file.stat()) for name, file in named.items())
    stamps = tuple((name, file.st_mtime_ns, file.st_size) for name, file in files)
    return load_revision(path, str(path.resolve()), stamps)


@cache
def start_encoder(files: EncoderFiles) -> "Future[Encoder]":
    """It loads behind the prompt, while the first turn is being typed."""
    from parry.recognition.adapter import decode_adapter
    from parry.recognition.encoder import Encoder

    return behind_prompt.submit(lambda: Encoder(files, decode_adapter(ADAPTER.read_bytes())))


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
    from parry.recognition.parry3 import learning
    from parry.recognition.parry3.cascade import Cascade
    from parry.recognition.parry3.centres import decode_centres
    from parry.recognition.parry3.likeness import Likeness
    from parry.recognition.parry3.profiles import Profiles
    from parry.recognition.parry3.rivals import Rivals
    from parry.recognition.parry3.threads import Threads, compile_threads

    files, knowledge, scenes = find_encoder(encoder_folder), case.knowledge, case.case.scenes
    subjects, built = case.repertoire.subjects, list[str]()
    encoder_hash = fingerprint(file.read_bytes() for file in (*files, ADAPTER, CENTRES))

    def learned(
        kind: str, content_hash: str, learn: Callable[..., bytes], source: Callable[[], object]
    ) -> Likeness:
        def build() -> bytes:
            log.info("Reading the %s. This too is done once, and after an edit.", kind)
            shipped = decode_centres(CENTRES.read_bytes())
            built.append(kind)
            spare = prepare(knowledge.compiled)  # its caches would pin all that is used meanwhile
            return learn(source(), spare, shipped, lambda: start_encoder(files).result())

        key = cache_key(kind + content_hash + encoder_hash)
        return learnt.get(key) or learnt.setdefault(
            key, Likeness(cached(kind, key, build, CASES_KEPT), knowledge.lexicon)
        )

    language_hash = case.folder.language_hash
    meanings = learned(
        "examples", language_hash, learning.learn, lambda: meaning_tables(deepcopy(case.folder))
    )
    scenes_hash = language_hash + fingerprint(
        [*(name.encode() for name in scenes), hash_of(case.folder.under(SCENES)).encode()]
    )
    entries = threads = None
    if subjects.entries:
        entries = learned("scenes", scenes_hash, learning.learn_scenes, lambda: scenes)
    if entries and (file := THREADS / f"{case.case.person.based_on or case.id}.npz").is_file():
        content, labels = file.read_bytes(), [*meanings.labels, *entries.labels]
        compiled = cached(
            "threads",
            cache_key(scenes_hash + encoder_hash + fingerprint([content])),
            lambda: compile_threads(content, labels, (meanings.middles(), entries.middles())),
            CASES_KEPT,
        )
        threads = Threads(compiled, labels, subjects)
    replies = cached(
        "replies",
        cache_key(case.folder.content_hash),
        lambda: learning.learn_replies(meanings.labels, case.case, knowledge),
        2 * CASES_KEPT,
    )
    if built:
        start_encoder(files).result()  # so that damaged files are found now, and not in a turn
    rivals = Rivals(
        knowledge,
        subjects,
        meanings,
        entries,
        threads,
        case.case,
        Profiles(replies, knowledge.lexicon),
    )
    odds = msgspec.json.decode(ODDS.read_bytes(), type=dict[str, dict[str, float]])
    cascade = Cascade(knowledge, patterns, meanings, rivals, odds, start_encoder(files))
    behind_prompt.submit(cascade.warm_up)
    return Model("parry3", Reader(knowledge, cascade, case.repertoire), encoder_hash)


def new_model(case: LoadedCase, name: str, encoder: Path | None) -> Model:
    knowledge, story = case.knowledge, case.repertoire
    compiled, lexicon, grammar = knowledge.compiled, knowledge.lexicon, knowledge.language.grammar
    if name in CONTROLS:
        return Model(name, Reader(knowledge, None, story))
    if name == "parry1":
        return Model(name, Reader(knowledge, Keywords(compiled.keywords, lexicon, grammar), story))
    patterns = Patterns(compiled.tables, lexicon, grammar)
    if name == "parry2":
        return Model(
            name, Reader(knowledge, ScenePatterns(knowledge, patterns, case.case.scenes), story)
        )
    if name == "parry3":
        return load_parry3(case, patterns, encoder)
    raise ParryError(f"there is no model {name!r}; the models are {', '.join(MODELS)}")


@one_at_a_time
@lru_cache(len(MODELS) * CASES_KEPT)
def load_model(case: LoadedCase, name: str | None, encoder: Path | None) -> Model:
    """The model of that name. With no name: `parry3`, or `parry2` if the encoder cannot be had."""
    if name:
        model = new_model(case, name, encoder)
        behind_prompt.submit(lambda: case.repertoire.checker)  # or the first summary would wait
        return model
    try:
        return load_model(case, "parry3", encoder)
    except NoEncoder as error:
        if encoder:
            raise
        log.warning("Using parry2: parry3 needs its encoder, and %s.", error.reason)
        return load_model(case, "parry2", None)
