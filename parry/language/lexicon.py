"""Words to word classes and segments, as in the paper's steps 1 to 4."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from parry.case.language import Language
from parry.language.phrases import Phrases, Words, spell_out
from parry.language.words import COMMA

EMPTY = "empty"  # the class of articles and other words that vanish
RELATIVE = "your_"
YOU = "you"
NUMBER = "number"
UNKNOWN = ""
REMEMBERED_WORDS = 30_000

Segment = tuple[str, ...]


class Lexicon:
    def __init__(self, language: Language, frequency: Mapping[str, int]) -> None:
        grammar = language.grammar
        self.frequency = frequency
        self.irregular, self.suffixes = grammar.irregular, grammar.suffixes
        # A named thing that the dictionary lacks has its kind for a class.
        self.dictionary = {
            n.lower(): kind for kind, names in language.things.items() for n in names
        }
        self.dictionary |= {name: name for name in language.dictionary}
        self.dictionary |= {
            w.lower(): name for name, words in language.dictionary.items() for w in words
        }
        self.root = lru_cache(REMEMBERED_WORDS)(self.find_root)
        self.word_class = lru_cache(REMEMBERED_WORDS)(self.look_up)
        self.openers = frozenset(grammar.segment_openers)
        self.closers = frozenset(grammar.segment_closers)
        self.vanishing = frozenset((EMPTY, UNKNOWN))
        self.dictionary |= dict.fromkeys(grammar.negations, EMPTY) | {COMMA: COMMA}

        def resolve(phrase: str) -> str:
            """The classes that an idiom stands for, through any idioms that it names."""
            if phrase.lower() in language.idioms:
                return resolve(language.idioms[phrase.lower()])
            return phrase.lower()

        # Both parents share a class, as a question about one can move to the other.
        kin = grammar.kin | dict.fromkeys(grammar.roles.parents, "parent")
        relatives = {
            phrase: RELATIVE + kin.get(meaning, meaning.rpartition(".")[2])
            for meaning, listed in grammar.relatives.items()
            for phrase in listed
        }
        self.relatives = frozenset(relatives.values())
        self.dictionary |= {name: name for name in self.relatives}
        idioms = {idiom: resolve(idiom) for idiom in language.idioms} | relatives
        self.idioms = Phrases(
            (self.roots(words), to)
            for idiom, to in sorted(idioms.items())
            for words in spell_out(idiom)
        )

    def stems(self, word: str) -> Iterator[str]:
        for ending, replacement in self.suffixes:
            stem = word.removesuffix(ending)
            if stem != word and len(stem) + (ending[0] != "i") > 2 and not word.endswith("ss"):
                yield stem + replacement
                if stem[-1] == stem[-2] and not replacement:
                    yield stem[:-1]  # "hitting"

    def find_root(self, word: str) -> str:
        """The word without its inflection: the commonest real word that it could be made from."""
        if word in self.irregular:
            return self.irregular[word]
        stems = (stem for stem in self.stems(word) if len(stem) > 2 and stem in self.frequency)
        return max(stems, key=self.frequency.__getitem__, default=word)

    def roots(self, words: Words) -> Words:
        return tuple(map(self.root, words))

    def look_up(self, word: str) -> str:
        if word[0].isdigit():
            return NUMBER
        forms = (word, self.root(word), *self.stems(word))
        return next((self.dictionary[form] for form in forms if form in self.dictionary), UNKNOWN)

    def classes(self, words: Words) -> list[str]:
        """Each word's class, with every idiom contracted to one."""
        classes = list(map(self.word_class, words))
        for start, end, idiom in reversed(self.idioms.find(self.roots(words))):
            classes[start:end] = map(self.word_class, idiom.split())
        return classes

    def segments(self, classes: Sequence[str]) -> list[Segment]:
        """Cut before each comma, conjunction or question word, and after verbs like "think"."""
        segments: list[Segment] = []
        current: list[str] = []
        for name in classes:
            if name in self.vanishing:
                continue
            if current and (name == COMMA or name in self.openers):
                segments.append(tuple(current))
                current = []
            if name != COMMA and name not in current:
                current.append(name)
            if name in self.closers:
                segments.append(tuple(current))
                current = []
        return [*segments, tuple(current)] if current else segments
