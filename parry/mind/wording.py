"""Choosing words. A choice changes nothing, and depends only on the seed and what has been said.

So editing one reply of a case leaves the wording of every other as it was.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b

from parry.case.data import Texts
from parry.case.slots import fill
from parry.mind.memory import Memory

FRESH_TRIES = 3


def join(*parts: str) -> str:
    return " ".join(dict.fromkeys(filter(None, parts)))


@dataclass(frozen=True)
class Wording:
    seed: int
    slots: Mapping[str, str]
    memory: Memory

    def addressing(self, name: str) -> "Wording":
        return (
            Wording(self.seed, {**self.slots, "interviewer": name}, self.memory) if name else self
        )

    def draw(self, *about: object) -> float:
        """A number from 0 to 1, which is always the same for one seed and subject."""
        digest = blake2b(repr((self.seed, about)).encode(), digest_size=6).digest()
        return int.from_bytes(digest) / 2**48

    def filled(self, wording: str, **slots: str) -> str:
        return fill(wording, {**self.slots, **slots} if slots else self.slots)

    def is_said(self, wording: str) -> bool:
        return self.memory.has_said(self.filled(wording))

    def unsaid(self, wordings: Texts) -> Texts:
        return tuple(wording for wording in wordings if not self.is_said(wording))

    def choose(self, wordings: Texts, **slots: str) -> str:
        """One of the wordings, and one that has not been used while any is left."""
        filled = [self.filled(wording, **slots) for wording in wordings]
        if unsaid := [words for words in filled if not self.memory.has_said(words)]:
            return min(unsaid, key=self.draw)
        return min(filled, key=lambda words: self.draw(words, self.memory.turns))

    def fresh(self, reply: str, fillers: Texts) -> str:
        """Nobody repeats themselves word for word while there is another way to start."""
        if reply not in self.memory.replies:
            return reply
        starts = sorted(fillers, key=lambda filler: self.draw(filler, self.memory.turns))
        options = [join(start, reply) for start in starts]
        options += [join(*starts[:count], reply) for count in range(2, FRESH_TRIES + 1)]
        return next((each for each in options if each not in self.memory.replies), options[-1])
