"""`parry3`: trustworthy patterns, then a cheap learned model, and the encoder only when unsure."""

import math
from concurrent.futures import Future
from functools import cache

import numpy as np
from msgspec.structs import replace

from parry.case.meanings import FOLLOW_UP, OTHER, narrowest, topic_of, within
from parry.language.forms import Clause
from parry.language.phrases import Words
from parry.language.words import plain_words
from parry.recognition.adapter import Vectors
from parry.recognition.encoder import Encoder
from parry.recognition.knowledge import Knowledge
from parry.recognition.learned import Learned, softmax
from parry.recognition.parry2.patterns import Patterns
from parry.records.reading import Match

# These turn scores into calibrated chances. docs/recognition.md says how they were chosen.
WORDS_ALONE = 1.2
WORDS_WEIGHT, SENTENCE_WEIGHT = 0.62, 0.57
REFINEMENT_WORDS_WEIGHT = 3.5

WORDS_SURE = 0.74  # from here the encoder is not asked
REFINEMENT_SURE = 0.15  # a margin
SURE = 0.4  # below this he asks what was meant
HIGH_STAKES_DOUBT = 0.2  # he also asks if this much is left for a question on risk
NEIGHBOUR_ODDS = 1.7
TOPIC_ODDS = 3.0  # how much likelier a meaning is for being on the topic under discussion
OPENING_ODDS = 0.5  # of a follow-up, when there is nothing yet to follow
RULED_OUT = -50.0
RUNNERS_UP = 3


class Cascade:
    def __init__(
        self, knowledge: Knowledge, patterns: Patterns, learned: Learned, encoder: Future[Encoder]
    ) -> None:
        grammar = knowledge.language.grammar
        self.rules, self.opposites = knowledge.rules, grammar.opposites
        self.patterns, self.learned, self.encoder = patterns, learned, encoder
        self.about_others = frozenset((*grammar.about_others, OTHER))
        self.is_word = knowledge.speller.is_word
        self.neighbours = grammar.neighbours
        self.high_stakes = frozenset(grammar.high_stakes)
        self.log_prior = cache(self.find_log_prior)

    def find_log_prior(self, topic: str | None, about_relative: bool) -> Vectors:
        """The topic under discussion is likelier, and a relative's affairs are never his own."""
        odds = {
            near: NEIGHBOUR_ODDS for group in self.neighbours if topic in group for near in group
        }
        odds |= (
            {topic: TOPIC_ODDS, FOLLOW_UP: NEIGHBOUR_ODDS} if topic else {FOLLOW_UP: OPENING_ODDS}
        )
        return np.array(
            [
                math.log(odds.get(topic_of(meaning), 1))
                + RULED_OUT * (about_relative and not within(meaning, self.about_others))
                for meaning in self.learned.meanings
            ],
            dtype=np.float32,
        )

    def recognise(self, clause: Clause, topic: str | None) -> Match:
        match = self.patterns.recognise_surely(clause)
        if match.stage or not any(map(self.is_word, clause.words)):
            return match
        match = self.infer(clause, plain_words(clause.words), match, topic)
        opposite = clause.negated and match.meaning and narrowest(match.meaning, self.opposites)
        # If a denial reads just as the thing that it denies, the models have missed its "not".
        affirmative = self.rules.affirmative(clause) if opposite else None
        if affirmative and self.recognise(affirmative, topic).meaning == match.meaning:
            return replace(match, meaning=opposite)
        return match

    def infer(self, clause: Clause, words: Words, match: Match, topic: str | None) -> Match:
        learned, prior = self.learned, self.log_prior(topic, clause.about_relative)
        by_words, found, length = learned.by_words(words, match.classes, clause.asks)
        chances = softmax(WORDS_ALONE * by_words + prior)
        best = int(chances.argmax())
        if chances[best] >= WORDS_SURE:
            within_best = learned.refinements_by_words(best, found, length).tolist()
            first, second, *_ = sorted([*within_best, -math.inf], reverse=True)
            if first - second >= REFINEMENT_SURE:
                label = learned.labels[learned.spans[best].start + within_best.index(first)]
                return self.verdict(match, "words", label, chances)
        by_sentence, by_label = learned.by_sentence(self.encoder.result().embed(" ".join(words)))
        chances = softmax(WORDS_WEIGHT * by_words + SENTENCE_WEIGHT * by_sentence + prior)
        best = int(chances.argmax())
        span = learned.spans[best]
        scores = by_label[span] + REFINEMENT_WORDS_WEIGHT * learned.refinements_by_words(
            best, found, length
        )
        return self.verdict(
            match, "encoder", learned.labels[span.start + int(scores.argmax())], chances
        )

    def verdict(self, match: Match, stage: str, label: str, chances: Vectors) -> Match:
        """The label, unless it is too unsure to act on."""
        order = chances.argsort()[: -RUNNERS_UP - 1 : -1].tolist()
        names = (label, *(self.learned.meanings[at] for at in order[1:]))
        ranked = tuple(
            (name, round(chances.item(at), 3)) for name, at in zip(names, order, strict=True)
        )
        confidence = ranked[0][1]
        risks = [each for each in ranked if within(each[0], self.high_stakes)]
        if risks and risks[0] != ranked[0] and risks[0][1] >= HIGH_STAKES_DOUBT:
            ranked = (risks[0], *(each for each in ranked if each != risks[0]))  # he asks about it
        elif label != OTHER and confidence >= SURE:
            match = replace(match, meaning=label, route="inferred")
        return replace(match, confidence=confidence, stage=stage, runners_up=ranked)
