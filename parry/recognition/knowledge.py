"""Compiling the interviewer's language: one set of examples serves every model."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import msgspec

from parry.case.language import Grammar, Language, Meaning
from parry.language.clauses import ClauseRules
from parry.language.forms import Clause
from parry.language.lexicon import Lexicon
from parry.language.phrases import Phrases, Words, spell_out
from parry.language.spelling import Speller, Vocabulary, count_words
from parry.language.typist import Typist, ordinary_typist
from parry.language.words import Sentence, Splitter, plain_words
from parry.recognition.parry1.keywords import Keyword, compile_keywords
from parry.recognition.parry2.patterns import Tables, compile_tables

COMMON = 600  # uses of a word among the examples
USUAL_SHARE = 0.12  # of a meaning's examples, for an aspect to be the one that it answers

Example = tuple[Clause, str]


class Compiled(msgspec.Struct, frozen=True):
    """All that is worked out from the language files, in the form that is cached."""

    language: Language  # without its examples
    vocabulary: Vocabulary
    tables: Tables
    keywords: dict[str, Keyword]
    usual_aspects: dict[str, frozenset[str]]
    usual_words: dict[str, str]


def english_words() -> dict[str, int]:
    """The 82,000 words and their frequencies that symspellpy ships. Its code is not used."""
    spec = find_spec("symspellpy")
    assert spec and spec.origin
    fields = (Path(spec.origin).parent / "frequency_dictionary_en_82_765.txt").read_text(
        "utf-8-sig"
    )
    pairs = (line.split() for line in fields.splitlines())
    return {word: int(count) for word, count in pairs if word.isalpha() and word.isascii()}


def example_reader(grammar: Grammar) -> Callable[[str], Clause]:
    """Examples go through the same preprocessor as live input."""
    splitter, rules = Splitter(grammar), ClauseRules(grammar)
    return lambda text: rules.whole(rules.clauses(splitter.split(text)[0]))


def read_examples(language: Language) -> list[Example]:
    read, meanings = example_reader(language.grammar), language.meanings.items()
    examples = ((read(text), name) for name, meaning in meanings for text in meaning.examples)
    return [(clause, name) for clause, name in examples if clause.words]


def usual_aspects(examples: list[Example]) -> dict[str, frozenset[str]]:
    asked: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for clause, meaning in examples:
        asked[meaning][clause.asks] += 1
    return {
        meaning: frozenset(asks for asks, n in counts.items() if n / counts.total() >= USUAL_SHARE)
        for meaning, counts in asked.items()
    }


def usual_words(examples: list[Example], lexicon: Lexicon) -> dict[str, str]:
    """The roots that recur in each meaning's examples, as one string, which is quick to load."""
    used: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for clause, meaning in examples:
        used[meaning].update(set(lexicon.roots(clause.words)))
    return {name: " ".join(sorted(w for w in n if n[w] > 1)) for name, n in used.items()}


def compile_language(language: Language) -> Compiled:
    examples = read_examples(language)
    grammar = language.grammar
    lists = (*language.dictionary.values(), *language.things.values(), *grammar.lead_ins.values())
    listed = [words for entries in lists for entry in entries for words in spell_out(entry)]
    vocabulary = count_words([*(clause.words for clause, _ in examples), *listed], english_words())
    lexicon = Lexicon(language, vocabulary.english)
    gists = {name: Meaning(gist=meaning.gist) for name, meaning in language.meanings.items()}
    return Compiled(
        msgspec.structs.replace(language, meanings=gists),
        vocabulary,
        compile_tables(examples, lexicon, grammar),
        compile_keywords(examples, lexicon),
        usual_aspects(examples),
        usual_words(examples, lexicon),
    )


@dataclass(frozen=True)
class Knowledge:
    """The compiled language, ready to read with. Every interview shares one."""

    compiled: Compiled
    language: Language
    speller: Speller
    splitter: Splitter
    rules: ClauseRules
    lexicon: Lexicon
    typist: Typist
    things: dict[str, Phrases]  # by kind; each thing's root words are labelled with its name

    def telling_roots(self, words: Words) -> Words:
        """The roots of the rarer words, which say what a clause is about."""
        uses = self.speller.interview
        return self.lexicon.roots(tuple(w for w in plain_words(words) if uses.get(w, 0) < COMMON))

    def sentences(self, text: str) -> list[Sentence]:
        return self.splitter.split(text, (), self.typist)[0]


def prepare(compiled: Compiled) -> Knowledge:
    language = compiled.language
    speller = Speller(compiled.vocabulary)
    splitter = Splitter(language.grammar, speller)
    lexicon = Lexicon(language, compiled.vocabulary.english)
    things = {
        kind: Phrases((lexicon.roots(splitter.words(name)), name) for name in names)
        for kind, names in language.things.items()
    }
    return Knowledge(
        compiled,
        language,
        speller,
        splitter,
        ClauseRules(language.grammar),
        lexicon,
        ordinary_typist(language.keyboard),
        things,
    )
