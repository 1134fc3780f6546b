"""python -m parry.recognition.tuning [--guard-words]: rewrite patterns/language/trained/."""

import click
import msgspec

from parry.case.folder import LANGUAGE, SHIPPED, toml_files
from parry.case.parse import lines_of, parse_language, parse_whole
from parry.case.source import Source
from parry.language.words import straighten
from parry.models import load_case
from parry.recognition.adapter import encode_adapter
from parry.recognition.download import find_encoder
from parry.recognition.encoder import Encoder
from parry.recognition.knowledge import read_examples
from parry.recognition.parry2.patterns import literal_key
from parry.recognition.trained import ADAPTER, DANGER_WORDS
from parry.recognition.tuning.lessons import Labelled
from parry.recognition.tuning.words import fit_words
from parry.records.files import replace

LABELS = {"lookalike": 0, "danger": 1}


def guard_examples() -> tuple[list[Labelled], dict[str, str]]:
    """The labelled messages, and whom each pronoun stands for."""
    paths = sorted(toml_files(SHIPPED / LANGUAGE / "danger", "*.toml").items())
    sources = {name: Source(path, path.read_bytes()) for name, path in paths}
    persons = parse_whole(sources.pop("persons.toml"), dict[str, list[str]])
    messages = [
        (straighten(text), LABELS[label])
        for source in sources.values()
        for label, kinds in parse_whole(source, dict[str, dict[str, str]]).items()
        for lines in kinds.values()
        for text in msgspec.convert(lines_of(lines), list[str])
    ]
    return messages, {word: person for person, words in persons.items() for word in words}


@click.command()
@click.option("--guard-words", is_flag=True, help="Fit only the guard's word model, in seconds.")
def main(guard_words: bool) -> None:
    case = load_case()
    knowledge, language = case.knowledge, parse_language(case.folder)
    messages, persons = guard_examples()
    ordinary = [text for meaning in language.meanings.values() for text in meaning.examples]
    words = fit_words(
        messages, ordinary, persons, lambda t: knowledge.splitter.split(t, (), knowledge.typist)[0]
    )
    replace(DANGER_WORDS, msgspec.json.encode(words), private=False)
    if not guard_words:
        from parry.recognition.tuning.tune import tune

        files = find_encoder(None)
        examples = [(literal_key(clause), name) for clause, name in read_examples(language)]
        tokens = Encoder(files, None).tokens
        adapter = tune(files.model.read_bytes(), tokens, examples, messages, ordinary)
        replace(ADAPTER, encode_adapter(adapter), private=False)


if __name__ == "__main__":
    main()
