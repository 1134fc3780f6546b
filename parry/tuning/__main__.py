"""python -m parry.tuning [PART]...: rewrite the files in patterns/language/trained/."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

import click
import msgspec

from parry.case.folder import (
    LANGUAGE,
    LANGUAGE_FILES,
    PATTERNS,
    TOPICS,
    Folder,
    read_folder,
    read_sources,
    shipped_cases,
)
from parry.case.parse import by_meaning, lines_of, parse_whole
from parry.case.parse_language import meaning_tables, parse_meaning, parse_meanings
from parry.case.schema import Scene
from parry.language.words import straighten
from parry.models import ADAPTER, CENTRES, DANGER_WORDS, THREADS, load_case
from parry.recognition.adapter import decode_adapter, encode_adapter
from parry.recognition.download import find_encoder
from parry.recognition.encoder import Encoder
from parry.recognition.knowledge import english_words, example_reader
from parry.recognition.parry2.patterns import literal_key
from parry.recognition.parry3.centres import encode_centres
from parry.recognition.parry3.learning import (
    Tables,
    encode_tables,
    entry_texts,
    read_entries,
    read_tables,
)
from parry.recognition.parry3.threads import encode_threads
from parry.records.files import replace
from parry.tuning.lessons import Labelled
from parry.tuning.threads import read_threads
from parry.tuning.words import fit_words

EPOCHS = 3
GENERAL_WORDS = 40_000
LABELS = {"lookalike": 0, "danger": 1}
DANGER = f"{LANGUAGE}danger/"
PERSONS = f"{DANGER}persons.toml"


def messages_in(folder: Path) -> list[Labelled]:
    """The guard's examples in the shared language, or in a case's."""
    sources = read_sources(folder, f"{DANGER}*.toml")
    return [
        (straighten(text), LABELS[label])
        for name, source in sources.items()
        if name != PERSONS
        for label, kinds in parse_whole(source, dict[str, dict[str, str]]).items()
        for lines in kinds.values()
        for text in msgspec.convert(lines_of(lines), list[str])
    ]


def distinct_languages() -> list[Folder]:
    folders = map(read_folder, shipped_cases().values())
    return list({folder.language_hash: folder for folder in folders}.values())


def all_examples() -> list[tuple[str, str]]:
    """Each example of the shared language and of the shipped cases, with its meaning."""
    languages = map(parse_meanings, distinct_languages())
    meanings = (entry for language in languages for entry in language.items())
    return sorted({(text, name) for name, meaning in meanings for text in meaning.examples})


def all_scenes() -> list[Scene]:
    cases = (load_case(case).case for case in shipped_cases().values())
    return [scene for case in cases for scene in case.scenes.values()]


def shared_tables() -> Tables:
    sources = read_sources(PATTERNS, *LANGUAGE_FILES).items()
    topics = [source for name, source in sources if name.startswith(TOPICS)]
    return [(name, table) for _, name, table in by_meaning(topics, parse_meaning)]


def guard_words() -> None:
    listed = parse_whole(read_sources(PATTERNS, PERSONS)[PERSONS], dict[str, list[str]])
    persons = {word: person for person, words in listed.items() for word in words}
    ordinary = [text for _, table in shared_tables() for text in table.examples]
    words = fit_words(messages_in(PATTERNS), ordinary, persons, load_case().knowledge.sentences)
    replace(DANGER_WORDS, msgspec.json.encode(words), private=False)


def adapter(epochs: int, further: bool) -> None:
    from parry.tuning.tune import Material, Patient, tune

    files, examples = find_encoder(None), all_examples()
    read = example_reader(load_case().knowledge.language.grammar)
    patients = []
    for case in map(load_case, shipped_cases().values()):
        entries = case.repertoire.entries.items()
        wordings = [(literal_key(read(t)), key) for key, e in entries for t in entry_texts(e)]
        patients.append(Patient(case.repertoire, wordings, list(read_threads(case))))
    material = Material(
        patients,
        [(words, name) for text, name in examples if (words := literal_key(read(text)))],
        [each for folder in (PATTERNS, *shipped_cases().values()) for each in messages_in(folder)],
        [text for text, _ in examples],
        [word for word, _ in Counter(english_words()).most_common(GENERAL_WORDS)],
    )
    start = decode_adapter(ADAPTER.read_bytes()) if further else None
    tuned = tune(files.model.read_bytes(), Encoder(files, None).tokens, material, epochs, start)
    replace(ADAPTER, encode_adapter(tuned), private=False)
    centres()  # the old ones were made by another encoder
    threads()


def tuned_encoder() -> Encoder:
    return Encoder(find_encoder(None), decode_adapter(ADAPTER.read_bytes()), threads=0)


def centres() -> None:
    knowledge, encoder = load_case().knowledge, tuned_encoder()
    tables = [table for folder in distinct_languages() for table in meaning_tables(folder)]
    encoded = encode_tables(read_tables(tables, knowledge), encoder)
    entries = (entry for scene in all_scenes() for entry in scene.entries.values())
    encoded |= encode_tables(read_entries(entries, knowledge), encoder, together=True)
    replace(CENTRES, encode_centres(encoded), private=False)


def threads(names: Collection[str] = ()) -> None:
    encoder = tuned_encoder()
    for case in map(load_case, names or shipped_cases().values()):
        if own := list(read_threads(case)):
            vectors = encoder.embed_all([encoder.tokens(each.text, each.cue) for each in own])
            encoded = encode_threads([t.after for t in own], [t.answers for t in own], vectors)
            replace(THREADS / f"{case.id}.npz", encoded, private=False)


@click.command()
@click.argument(
    "parts", type=click.Choice(["guard-words", "adapter", "centres", "threads"]), nargs=-1
)
@click.option("--further", is_flag=True, help="Tune onwards from the shipped adapter.")
@click.option("--epochs", type=click.IntRange(1), default=EPOCHS, show_default=True)
@click.option("--case", "names", multiple=True, help="Encode only this patient's threads.")
def main(parts: tuple[str, ...], further: bool, epochs: int, names: tuple[str, ...]) -> None:
    """Make these parts, or all. Only the adapter needs torch."""
    makers: dict[str, Callable[[], None]] = {
        "guard-words": guard_words,
        "adapter": partial(adapter, epochs, further),
        "centres": centres,
        "threads": partial(threads, names),
    }
    for part in parts or ("guard-words", "adapter"):
        makers[part]()


if __name__ == "__main__":
    main()
