"""PARRY1's recogniser: word classes in a fixed order of concern, and no sentence patterns."""

from collections import Counter, defaultdict

from parry.case.language import Grammar
from parry.case.meanings import OTHER, broad, topic_of
from parry.language.forms import Clause
from parry.language.lexicon import UNKNOWN, Lexicon
from parry.recognition.context import Context
from parry.records.reading import Match

# The share of a word class's uses that lie in one topic, for a strong keyword and a weak one.
STRONG = 0.5
WEAK = 0.25
UNLISTED = "*"  # in the order of concern, it stands for a case's own topics

Keyword = tuple[str, float]  # the meaning that a word class stands for, and how surely


def compile_keywords(examples: list[tuple[Clause, str]], lexicon: Lexicon) -> dict[str, Keyword]:
    """The word classes that belong to one topic, each with its commonest meaning there."""
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for clause, meaning in examples:
        for name in dict.fromkeys(lexicon.classes(clause.words)):
            uses[name][broad(meaning)] += 1
    keywords = {}
    for name, meanings in uses.items():
        topics: Counter[str] = Counter()
        for meaning, count in meanings.items():
            topics[topic_of(meaning)] += count
        topic, count = topics.most_common(1)[0]
        if name != UNKNOWN and topic != OTHER and count / topics.total() >= WEAK:
            meaning = next(each for each, _ in meanings.most_common() if topic_of(each) == topic)
            keywords[name] = (meaning, count / topics.total())
    return keywords


class Keywords:
    """The `parry1` recogniser."""

    def __init__(self, keywords: dict[str, Keyword], lexicon: Lexicon, grammar: Grammar) -> None:
        self.keywords, self.lexicon = keywords, lexicon
        self.concern = {topic: rank for rank, topic in enumerate(grammar.concerns)}

    def rank(self, name: str) -> tuple[bool, int, float]:
        meaning, share = self.keywords[name]
        return (
            share < STRONG,
            self.concern.get(topic_of(meaning), self.concern.get(UNLISTED, len(self.concern))),
            -share,
        )

    def recognise(self, clause: Clause, context: Context) -> Match:
        classes = tuple(self.lexicon.classes(clause.words))
        keyword = min(
            (name for name in classes if name in self.keywords), key=self.rank, default=""
        )
        if not keyword:
            return Match(stage="keyword", classes=classes)
        meaning, share = self.keywords[keyword]
        return Match(meaning, "keyword", share, "keyword", classes, pattern=keyword)
