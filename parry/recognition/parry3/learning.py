"""Learning a language's meanings: from the shipped centres, and by encoding any other examples."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from parry.case.data import Texts
from parry.case.language import Meaning
from parry.case.schema import Case, Entry, Scene
from parry.case.slots import in_general
from parry.language.phrases import Words
from parry.language.words import plain_words
from parry.recognition.adapter import packed
from parry.recognition.encoder import Encoder
from parry.recognition.knowledge import Knowledge, example_reader
from parry.recognition.parry3.centres import Centres, centres_of
from parry.recognition.parry3.likeness import compile_likeness
from parry.recognition.parry3.profiles import word_profiles
from parry.records.cache import fingerprint

WORD = re.compile(r"[a-z]+(?!\w|'t)")

Tables = Sequence[tuple[str, Meaning]]  # each file's examples of each meaning


def key_of(examples: Texts) -> str:
    return fingerprint(text.encode() for text in sorted(examples))


def read_tables(tables: Tables, knowledge: Knowledge) -> dict[str, list[Words]]:
    """Each table's examples, as a live turn would be read, by the table's key."""
    read = example_reader(knowledge.language.grammar)
    worded = {
        key_of(table.examples): [
            w for t in sorted(table.examples) if (w := plain_words(read(t).words))
        ]
        for _, table in tables
    }
    return {key: examples for key, examples in worded.items() if examples}


def encode_tables(
    worded: Mapping[str, Iterable[Words]], encoder: Encoder, together: bool = False
) -> dict[str, Centres]:
    """With `together`, each has one centre however many its texts."""
    texts = [[encoder.tokens(" ".join(words)) for words in own] for own in worded.values()]
    vectors = encoder.embed_all([text for own in texts for text in own])
    parts = np.split(vectors, np.cumsum(list(map(len, texts)))[:-1])
    return {key: centres_of(part, together) for key, part in zip(worded, parts, strict=True)}


def learn(
    tables: Tables,
    knowledge: Knowledge,
    shipped: Mapping[str, Centres],
    encoder: Callable[[], Encoder],
) -> bytes:
    worded = read_tables(tables, knowledge)
    new = {key: examples for key, examples in worded.items() if key not in shipped}
    known = {**shipped, **(encode_tables(new, encoder()) if new else {})}
    examples: defaultdict[str, list[Words]] = defaultdict(list)
    centres: defaultdict[str, list[Centres]] = defaultdict(list)
    for name, table in tables:
        if (key := key_of(table.examples)) in worded:
            examples[name] += worded[key]
            centres[name].append(known[key])
    return compile_likeness(examples, centres, knowledge.lexicon)


def entry_texts(entry: Entry) -> Texts:
    """An entry is what its questions and its answer have in common."""
    return (*entry.asked, in_general(entry.say[0]))


def read_entries(entries: Iterable[Entry], knowledge: Knowledge) -> dict[str, list[Words]]:
    read = example_reader(knowledge.language.grammar)
    texts = map(entry_texts, entries)
    return {key_of(own): [plain_words(read(text).words) for text in own] for own in texts}


def bare_words(text: str) -> Words:
    return tuple(WORD.findall(text.lower()))


def learn_replies(labels: Sequence[str], case: Case, knowledge: Knowledge) -> bytes:
    """The words of each meaning's answer. A question that names someone wants one that does."""
    own = (case.answers.get(label) if label not in case.ordinary else None for label in labels)
    texts = [[bare_words(in_general(each.say[0]))] if each else [] for each in own]
    return packed(False, **word_profiles(texts, knowledge.lexicon))


def learn_scenes(
    scenes: Mapping[str, Scene],
    knowledge: Knowledge,
    shipped: Mapping[str, Centres],
    encoder: Callable[[], Encoder],
) -> bytes:
    entries = {key: entry for scene in scenes.values() for key, entry in scene.entries.items()}
    keys = {name: key_of(entry_texts(entry)) for name, entry in entries.items()}
    new = read_entries((entries[name] for name in keys if keys[name] not in shipped), knowledge)
    known = {**shipped, **(encode_tables(new, encoder(), together=True) if new else {})}
    # Bare words will do for a profile, and spare an edit the reading of every scene.
    examples = {name: list(map(bare_words, entry_texts(entry))) for name, entry in entries.items()}
    centres = {name: [known[key]] for name, key in keys.items()}
    return compile_likeness(examples, centres, knowledge.lexicon)
