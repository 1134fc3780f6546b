"""Finding listed phrases in a run of words, whole words only and longest first."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product

Words = tuple[str, ...]


def spell_out(phrase: str) -> Iterator[Words]:
    """Each phrase that "do|did you" stands for."""
    return product(*(slot.split("|") for slot in phrase.lower().split()))


class Phrases:
    """Phrases, each with a label."""

    def __init__(self, labelled: Iterable[tuple[Words, str]]) -> None:
        self.labels = {words: label for words, label in labelled if words}
        lengths: dict[str, set[int]] = {}
        for words in self.labels:
            lengths.setdefault(words[0], set()).add(len(words))
        self.lengths = {word: sorted(each, reverse=True) for word, each in lengths.items()}

    @classmethod
    def of(cls, phrases: Mapping[str, Iterable[str]] | Iterable[str]) -> "Phrases":
        """From lists of phrases by label, or from one list."""
        lists = phrases if isinstance(phrases, Mapping) else {"": phrases}
        return cls(
            (words, label)
            for label, listed in lists.items()
            for phrase in listed
            for words in spell_out(phrase)
        )

    def at(self, words: Words, start: int) -> tuple[int, str] | None:
        """The end and label of the longest phrase that starts here."""
        if start < len(words):
            for length in self.lengths.get(words[start], ()):
                phrase = words[start : start + length]
                if phrase in self.labels:
                    return start + len(phrase), self.labels[phrase]
        return None

    def find(self, words: Words) -> list[tuple[int, int, str]]:
        """The start, end and label of each phrase, left to right and without overlap."""
        spans: list[tuple[int, int, str]] = []
        lengths, reached = self.lengths, 0
        if lengths.keys().isdisjoint(words):
            return spans
        for start, word in enumerate(words):
            if word in lengths and start >= reached and (found := self.at(words, start)):
                reached = found[0]
                spans.append((start, reached, found[1]))
        return spans

    def rewrite(self, words: Words) -> Words:
        """The words with each phrase replaced by its label."""
        for start, end, label in reversed(self.find(words)):
            words = (*words[:start], *label.split(), *words[end:])
        return words
