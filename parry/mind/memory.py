"""What has been said. It is gathered from the turns alone, so a transcript restores it."""

import re
from collections import deque
from functools import lru_cache

from parry.language.phrases import Words
from parry.records.turn import Turn

RECENT_REPLIES = 20
SAY_AGAIN = "say_again"
SENTENCE_END = re.compile(r"(?<=[.?!])\s+")


@lru_cache(4096)
def sentences_of(words: str) -> frozenset[str]:
    return frozenset(SENTENCE_END.split(words.strip()))


class Memory:
    def __init__(self, span: int | None = None) -> None:
        """With a span, the words of all earlier turns are forgotten, and may be said anew."""
        self.kept: deque[Turn] | None = deque(maxlen=span) if span else None
        self.turns = 0
        self.last_text = ""
        self.heard: set[Words] = set()
        self.answered: set[str] = set()
        self.given: set[str] = set()  # the keys of the answers that have been the subject
        self.disclosed: set[str] = set()
        self.withheld: set[str] = set()
        self.replies: set[str] = set()
        self.sentences: set[str] = set()
        self.recent: deque[str] = deque(maxlen=RECENT_REPLIES)

    def add(self, turn: Turn) -> None:
        self.turns += 1
        self.last_text = turn.text
        self.heard.update(reading.words for reading in turn.readings)
        self.answered.update(turn.answered)
        if turn.state and turn.state.focus.subject:
            self.given.add(turn.state.focus.subject.key)
        self.disclosed.update(turn.disclosed)
        self.withheld.update(turn.withheld)
        if self.kept is not None:
            self.kept.append(turn)
            self.replies, self.sentences = set(), set()
        for each in self.kept or (turn,):
            self.replies.add(each.reply)
            self.sentences.update(SENTENCE_END.split(each.reply), [each.seen])
        if turn.response != SAY_AGAIN:
            self.recent.append(turn.reply)

    def has_said(self, words: str) -> bool:
        return sentences_of(words) <= self.sentences
