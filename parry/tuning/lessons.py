"""What the encoder is taught: examples, roughened as people type, in batches of like length."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from parry.recognition.encoder import Tokens

Labelled = tuple[str, int]

BATCHES_SORTED = 20  # so many are drawn at once, and sorted by length to save padding
# The share of the guard's examples that is changed in each way.
SLIP, BARE, BURIED, QUOTED = 0.15, 0.25, 0.15, 0.04
# And of the meanings' examples.
DOUBLED, THINNED, PADDED = 0.08, 0.25, 0.2
SHORTEST_CHANGED = 5  # words


class Batch(NamedTuple):
    tokens: list[Tokens]
    labels: list[int]


def with_slip(text: str, chance: Random) -> str:
    at, letter = chance.randrange(len(text)), chance.choice(ascii_lowercase)
    slip = chance.choice(["", text[at] + letter, letter, text[at : at + 2][::-1]])
    return text[:at] + slip + text[at + 1 + (slip == text[at : at + 2][::-1]) :]


def roughened(text: str, ordinary: Sequence[str], chance: Random) -> str:
    """A message with perhaps a slip, no punctuation, or ordinary talk around it."""
    if chance.random() < BURIED:
        around = [text, *chance.sample(ordinary, chance.randint(1, 4))]
        chance.shuffle(around)
        text = " ".join(part if part[-1] in ".?!" else f"{part}." for part in around)
    elif chance.random() < QUOTED:
        text = f'"{text}"'  # quotation marks around all of it quote nobody
    if chance.random() < SLIP:
        text = with_slip(text, chance)
    if chance.random() < BARE:
        text = "".join(each for each in text if each not in ".,?!'\"")
    return text


def guard_lesson(
    messages: Sequence[Labelled], ordinary: Sequence[str], share: float, chance: Random
) -> list[Labelled]:
    """The guard's examples, and for each of them this share of an interviewer's usual turn."""
    usual = [(text, 0) for text in chance.sample(ordinary, round(share * len(messages)))]
    return [(roughened(text, ordinary, chance), label) for text, label in (*messages, *usual)]


def varied_examples(examples: Sequence[tuple[str, str]], chance: Random) -> list[tuple[str, str]]:
    """Real questions ramble more than the examples do, so some are doubled, padded or thinned."""
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for text, label in examples:
        alike[label].append(text)

    def varied(text: str, label: str) -> str:
        if chance.random() < DOUBLED:
            text = f"{text} {chance.choice(alike[label])}"
        words = text.split()
        if len(words) >= SHORTEST_CHANGED and chance.random() < THINNED:
            del words[chance.randrange(len(words))]
        if len(words) >= SHORTEST_CHANGED and chance.random() < PADDED:
            stray = chance.choice(chance.choice(examples)[0].split())
            words.insert(chance.randint(0, len(words)), stray)
        return " ".join(words)

    return [(varied(text, label), label) for text, label in examples]


def batches(lesson: Sequence[tuple[Tokens, int]], size: int, chance: Random) -> Iterator[Batch]:
    rows = chance.sample(lesson, len(lesson))
    for start in range(0, len(rows), size * BATCHES_SORTED):
        drawn = sorted(rows[start : start + size * BATCHES_SORTED], key=lambda row: row[0].length)
        for at in range(0, len(drawn), size):
            texts, labels = zip(*drawn[at : at + size], strict=True)
            yield Batch(list(texts), list(labels))
