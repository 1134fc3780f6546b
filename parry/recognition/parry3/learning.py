"""Learning a language's meanings: from the shipped centres, and by encoding any other examples."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from parry.case.data import Texts
from parry.case.language import Meaning
from parry.language.phrases import Words
from parry.language.words import plain_words
from parry.recognition.encoder import Encoder
from parry.recognition.knowledge import Knowledge, example_reader
from parry.recognition.parry3.centres import Centres, centres_of
from parry.recognition.parry3.likeness import compile_likeness
from parry.records.cache import fingerprint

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


def encode_tables(worded: Mapping[str, Iterable[Words]], encoder: Encoder) -> dict[str, Centres]:
    texts = [[" ".join(words) for words in examples] for examples in worded.values()]
    vectors = encoder.embed_all([text for own in texts for text in own])
    parts = np.split(vectors, np.cumsum(list(map(len, texts)))[:-1])
    return dict(zip(worded, map(centres_of, parts), strict=True))


def learn(
    tables: Tables,
    knowledge: Knowledge,
    shipped: Mapping[str, Centres],
    encoder: Encoder,
) -> bytes:
    worded = read_tables(tables, knowledge)
    new = {key: examples for key, examples in worded.items() if key not in shipped}
    known = {**shipped, **(encode_tables(new, encoder) if new else {})}
    examples: defaultdict[str, list[Words]] = defaultdict(list)
    centres: defaultdict[str, list[Centres]] = defaultdict(list)
    for name, table in tables:
        if (key := key_of(table.examples)) in worded:
            examples[name] += worded[key]
            centres[name].append(known[key])
    return compile_likeness(examples, centres, knowledge.lexicon)
