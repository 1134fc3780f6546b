"""Text to sentences of words: contractions expanded, names set aside, slips mended."""

import re
import unicodedata
from collections.abc import Container
from itertools import takewhile
from typing import NamedTuple

from parry.case.language import Grammar
from parry.language.phrases import Words
from parry.language.spelling import Speller
from parry.language.typist import Typist

COMMA = ","
NAME = "<name>"
STAND_IN = "john"  # for whatever name is being checked
# NFKC leaves the punctuation that phones type as it is.
STRAIGHTEN = str.maketrans("‘’ʼ`´“”–—", "'''''\"\",,")
TOKEN = re.compile(r"\b(?:[a-z]\.){2,}|[^\W_]+(?:'[^\W_]+)*|(?:[?!;\n]|\.(?!\d))+|[,:(]", re.I)
MAX_RESPELLINGS = 40  # in one turn: past that it is not typing


class Sentence(NamedTuple):
    words: Words
    question_mark: bool
    stopped: bool  # it ends in a full stop or the like


def plain_words(words: Words) -> Words:
    return tuple(word for word in words if word != COMMA) if COMMA in words else words


def straighten(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(STRAIGHTEN))


class Splitter:
    """Splits text into words. Without a speller, every word is taken as it stands."""

    def __init__(self, grammar: Grammar, speller: Speller | None = None) -> None:
        self.speller, self.titles = speller, grammar.titles
        self.not_names = frozenset(grammar.not_names)
        self.name_checks = {tuple(phrase.split()) for phrase in grammar.name_checks}
        expansions = {word: tuple(full.split()) for word, full in grammar.expansions.items()}
        bare = {word.replace("'", ""): full for word, full in expansions.items()}
        self.known: dict[str, Words] = {w: (w,) for w in (speller.interview if speller else ())}
        self.known |= {w: full for w, full in bare.items() if w not in grammar.not_contractions}
        self.known |= expansions | dict.fromkeys(grammar.hesitations, ())
        self.known |= dict.fromkeys(",:(", (COMMA,))
        for title in self.titles:
            self.known.pop(title, None)

    def split(
        self, text: str, names: Container[str] = (), typist: Typist | None = None
    ) -> tuple[list[Sentence], dict[str, str]]:
        """A turn's sentences, and what was respelled as what. `names` are left out."""
        text = straighten(text)
        tokens = TOKEN.findall(text)
        sentences: list[Sentence] = []
        respelled: dict[str, str] = {}
        words: list[str] = []
        known, after_title = self.known, False
        for at, token in enumerate(tokens):
            word = token.lower()
            if after_title:
                after_title = word == "."
                if after_title:
                    continue
                word = NAME if self.is_name(token, text) else word
            if word in names or word == NAME:
                words += [STAND_IN] * self.checks_name(words)
                continue
            if word in known:
                words += known[word]
            elif word[0] in ".?!;\n":
                end_sentence(sentences, words, word)
                words = []
            elif word in self.titles:
                words += self.titles[word].split()
                after_title = True
            elif "'" in word or "." in word:
                word = word.removesuffix("'s").replace("'", "").replace(".", "")
                words += () if word in names else known.get(word, (word,))
            elif self.speller and typist and self.may_be_slip(token, text, words, respelled):
                after = tokens[at + 1].lower() if at + 1 < len(tokens) else ""
                meant = self.speller.correct(word, typist, words[-1] if words else "", after)
                respelled[word] = " ".join(meant)
                words += (w for m in meant if m not in names for w in known.get(m, (m,)))
            else:
                words.append(word)
        end_sentence(sentences, words, "")
        return sentences, {typed: meant for typed, meant in respelled.items() if typed != meant}

    def words(self, phrase: str) -> Words:
        """A listed phrase, as it would be read in a turn."""
        return tuple(word for sentence in self.split(phrase)[0] for word in sentence.words)

    def checks_name(self, words: list[str]) -> bool:
        """Whether the words since the last comma are such as "are you", with a name to come."""
        return tuple(takewhile(COMMA.__ne__, reversed(words[-4:])))[::-1] in self.name_checks

    def is_name(self, token: str, text: str) -> bool:
        """Whether the token after a title is a name, and not the sentence going on."""
        capitalised = token[0].isupper() and not text.isupper()
        return token[0].isalpha() and (capitalised or token.lower() not in self.not_names)

    def may_be_slip(self, token: str, text: str, words: list[str], mended: dict[str, str]) -> bool:
        """A real word is never respelled, and nor is a name."""
        assert self.speller
        named = bool(words) and token.istitle() and not text.istitle()
        named = named or words[-2:] == ["name", "is"]
        return not (named or len(mended) >= MAX_RESPELLINGS or self.speller.is_word(token.lower()))


def end_sentence(sentences: list[Sentence], words: list[str], stop: str) -> None:
    if COMMA in words:
        # Setting names and hesitations aside leaves their commas behind.
        words = [
            w for w, last in zip(words, [COMMA, *words], strict=False) if not w == last == COMMA
        ]
        if words and words[-1] == COMMA:
            words.pop()
    if words:
        sentences.append(Sentence(tuple(words), "?" in stop, bool(stop.strip())))
