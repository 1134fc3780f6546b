"""A typist: the chance of typing each character when another was meant.

The same table says who typed a text, and is the channel of the spelling corrector.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, permutations
from string import ascii_lowercase

from rapidfuzz.distance import Levenshtein

from parry.case.language import Keyboard

NOTHING = "_"  # what is meant by an extra key, and typed by a missed one
DOUBLE = "="  # the second of a doubled letter, missed or added
SWAP = "~"  # two letters typed in the wrong order
SYMBOLS = ascii_lowercase + " " + NOTHING + DOUBLE + SWAP

Stroke = str  # two symbols: the one meant and the one typed


def strokes(meant: str, typed: str) -> Iterator[Stroke]:
    """Align a text with what was typed for it, key by key."""
    for block in Levenshtein.opcodes(meant, typed):
        wanted, got = (
            meant[block.src_start : block.src_end],
            typed[block.dest_start : block.dest_end],
        )
        if block.tag == "delete":
            for at in range(block.src_start, block.src_end):
                yield (DOUBLE if is_doubled(meant, at) else meant[at]) + NOTHING
        elif block.tag == "insert":
            for at in range(block.dest_start, block.dest_end):
                yield NOTHING + (DOUBLE if is_doubled(typed, at) else typed[at])
        else:
            yield from map(str.__add__, wanted, got)


def is_doubled(text: str, at: int) -> bool:
    return text[at] in (text[at - 1 : at], text[at + 1 : at + 2])


def unswapped(meant: str, typed: str) -> tuple[str, int]:
    """The typed text with swapped neighbours put back in order, and how many were."""
    swaps = 0
    distance = Levenshtein.distance(meant, typed)
    for at in range(len(typed) - 1):
        if distance < 2:
            break
        pair = typed[at + 1] + typed[at]
        if pair in meant[max(at - 2, 0) : at + 4]:
            trial = typed[:at] + pair + typed[at + 2 :]
            if Levenshtein.distance(meant, trial) == distance - 2:
                typed, distance, swaps = trial, distance - 2, swaps + 1
    return typed, swaps


def keystrokes(meant: str, typed: str) -> list[Stroke]:
    typed, swaps = unswapped(meant, typed)
    return [*strokes(meant, typed), *[NOTHING + SWAP] * swaps]


def letters(text: str) -> str:
    return " ".join("".join(c if c in ascii_lowercase else " " for c in text.lower()).split())


def count_strokes(pairs: Iterable[tuple[str, str]]) -> Counter[Stroke]:
    """How often each character was typed as each other one, in (meant, typed) texts."""
    counts: Counter[Stroke] = Counter()
    for meant, typed in pairs:
        meant = letters(meant)
        counts.update(keystrokes(meant, letters(typed)))
        # Every key is a chance for an extra one, and every doubled letter a chance to miss one.
        counts[NOTHING * 2] += len(meant)
        counts[DOUBLE * 2] += sum(a == b for a, b in pairwise(meant))
    return counts


@dataclass(frozen=True)
class Typist:
    name: str
    counts: Mapping[Stroke, int]

    @cached_property
    def log_chances(self) -> dict[Stroke, float]:
        """log P(typed | meant), with every count started at one."""
        table: dict[Stroke, float] = {}
        for meant in SYMBOLS:
            row = {meant + typed: self.counts.get(meant + typed, 0) + 1 for typed in SYMBOLS}
            total = sum(row.values())
            table |= {stroke: math.log(count / total) for stroke, count in row.items()}
        return table

    def log_likelihood(self, meant: str, typed: str) -> float:
        """Of typing one text for another. Both hold only the letters a to z, and spaces."""
        return sum(map(self.log_chances.__getitem__, keystrokes(meant, typed)))


def ordinary_typist(keyboard: Keyboard) -> Typist:
    """The typist assumed when none is named: counts per 100,000 strokes of each key."""
    counts = Counter({symbol * 2: 100_000 for symbol in SYMBOLS})
    places = {
        key: (y, x + y / 2) for y, row in enumerate(keyboard.rows) for x, key in enumerate(row)
    }
    for (one, here), (other, there) in permutations(places.items(), 2):
        counts[one + other] += 60 if math.dist(here, there) < 1.2 else 3
    for group in keyboard.sound_alike:
        counts.update({one + other: 200 for one, other in permutations(group, 2)})
    for letter in ascii_lowercase:
        vowel = letter in "aeiou"
        counts[letter + NOTHING] += 700 if vowel else 400
        counts[NOTHING + letter] += 80 if vowel else 25
    counts.update({DOUBLE + NOTHING: 4000, NOTHING + DOUBLE: 500, NOTHING + SWAP: 500})
    counts[" " + NOTHING] += 200
    return Typist("", counts)
