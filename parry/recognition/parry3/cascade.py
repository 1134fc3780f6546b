"""A sure pattern settles a clause. Otherwise the likeliest meaning does, unless it is in doubt."""

import math
from collections.abc import Mapping
from concurrent.futures import Future
from functools import cache
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from parry.case.meanings import FOLLOW_UP, OTHER, broad, narrowest, topic_of, within
from parry.language.forms import Clause
from parry.language.words import plain_words
from parry.recognition.adapter import Vectors
from parry.recognition.context import Context
from parry.recognition.encoder import Encoder
from parry.recognition.knowledge import Knowledge
from parry.recognition.parry2.patterns import Patterns
from parry.recognition.parry3.likeness import Likeness
from parry.recognition.parry3.scenes import Rivals, Scenes
from parry.records.reading import Match

STAGE, SCENE = "encoder", "scene"
SURE = 0.4  # below this the patient asks what was meant
HIGH_STAKES_DOUBT = 0.2  # and also if this much is left for a question on risk
NEIGHBOUR_ODDS = 1.7
TOPIC_ODDS = 3.0  # how much likelier a meaning is for being on the topic under discussion
OPENING_ODDS = 0.5  # of a follow-up, when there is nothing yet to follow
NEGLIGIBLE = 1e-4
RULED_OUT = -50.0
RUNNERS_UP = 3

Ranked = tuple[tuple[str, float], ...]


class Cascade:
    def __init__(
        self,
        knowledge: Knowledge,
        patterns: Patterns,
        likeness: Likeness,
        scenes: Scenes | None,
        odds: Mapping[str, float],
        encoder: Future[Encoder],
    ) -> None:
        self.scenes, self.odds = scenes, odds
        self.grammar, self.rules = knowledge.language.grammar, knowledge.rules
        self.patterns, self.likeness, self.encoder = patterns, likeness, encoder
        self.is_word = knowledge.speller.is_word
        parents = list(map(broad, likeness.labels))
        self.starts = [at for at, name in enumerate(parents) if not at or name != parents[at - 1]]
        self.spans = [slice(*ends) for ends in pairwise([*self.starts, len(parents)])]
        self.log_prior = cache(self.find_log_prior)

    def find_log_prior(self, topic: str | None, about_relative: bool) -> Vectors:
        """The topic under discussion is likelier, and a relative's affairs are their own."""
        groups = (group for group in self.grammar.neighbours if topic in group)
        odds = {near: NEIGHBOUR_ODDS for group in groups for near in group}
        odds |= (
            {topic: TOPIC_ODDS, FOLLOW_UP: NEIGHBOUR_ODDS} if topic else {FOLLOW_UP: OPENING_ODDS}
        )
        about_others = {*self.grammar.about_others, OTHER}
        return np.array(
            [
                math.log(odds.get(topic_of(label), 1))
                + RULED_OUT * (about_relative and not within(label, about_others))
                for label in self.likeness.labels
            ],
            dtype=np.float32,
        )

    def recognise(self, clause: Clause, context: Context) -> Match:
        match = self.patterns.recognise_surely(clause)
        if not any(map(self.is_word, clause.words)) or (
            match.stage and self.settles(match, context)
        ):
            return match
        vector = self.encoder.result().embed(" ".join(plain_words(clause.words)))
        scores = self.meaning_odds(clause, vector, context)
        if self.scenes and (context.reach or context.named):
            entries = self.scenes.entry_rivals(clause, vector, context)
            for rivals in self.scenes.meaning_rivals(clause, match.meaning, context):
                scores[rivals.rows] += rivals.odds(self.odds)
            if entries and (entry := self.in_scene(self.scenes, entries, scores)):
                key, meaning, confidence = entry
                if confidence < SURE:
                    return replace(
                        match,
                        meaning=None,
                        route="default",
                        confidence=confidence,
                        stage=SCENE,
                        pattern="",
                    )
                return replace(
                    match,
                    meaning=meaning,
                    route="inferred",
                    confidence=confidence,
                    stage=SCENE,
                    pattern="",
                    entry=key,
                )
            if match.stage and self.likeness.labels[int(scores.argmax())] == match.meaning:
                return match
        elif match.stage:
            return match
        return self.inferred(
            clause, replace(match, meaning=None, route="default", pattern=""), scores, context
        )

    def meaning_odds(self, clause: Clause, vector: Vectors, context: Context) -> Vectors:
        scores = self.likeness.scores(plain_words(clause.words), vector)
        return scores + self.log_prior(context.topic, clause.about_relative)

    def settles(self, sure: Match, context: Context) -> bool:
        """Even a sure pattern may mean something else in a scene: "have you made a plan?"."""
        is_remark = within(sure.meaning, (*self.grammar.remarks, *self.grammar.roles.tags))
        return is_remark or sure.meaning in context.follow_ups or not context.reach

    def in_scene(
        self, scenes: Scenes, rivals: list[Rivals], shared: Vectors
    ) -> tuple[str, str, float] | None:
        """The best entry if it beats every meaning, with its own meaning and the chance of that."""
        rows = np.concatenate([each.rows for each in rivals]).tolist()
        scores = np.concatenate([each.odds(self.odds) for each in rivals])
        if scores.max() < shared.max():
            return None
        best = rows[int(scores.argmax())]
        meaning = scenes.meanings[best]
        names = (*(scenes.meanings[row] for row in rows), *self.likeness.labels)
        odds = np.exp(np.concatenate([scores, shared]) - scores.max())
        odds /= odds.sum()
        alike = risk = 0.0
        for at in np.flatnonzero(odds > NEGLIGIBLE).tolist():
            if broad(names[at]) == broad(meaning):
                alike += odds.item(at)
            elif at >= len(rows) and within(names[at], self.grammar.high_stakes):
                risk += odds.item(at)
        if risk >= HIGH_STAKES_DOUBT:
            return None
        return scenes.entries.labels[best], meaning, round(alike, 3)

    def inferred(self, clause: Clause, match: Match, scores: Vectors, context: Context) -> Match:
        match = self.verdict(match, self.ranked(scores))
        opposite = (
            clause.negated and match.meaning and narrowest(match.meaning, self.grammar.opposites)
        )
        # If a denial reads just as the thing that it denies, its "not" has been missed.
        affirmative = self.rules.affirmative(clause) if opposite else None
        if affirmative and self.recognise(affirmative, context).meaning == match.meaning:
            return replace(match, meaning=opposite)
        return match

    def ranked(self, scores: Vectors) -> Ranked:
        """The likeliest meanings, each as its likeliest refinement, with the chance of them all."""
        odds = np.exp(scores - scores.max())
        chances = np.add.reduceat(odds, self.starts) / odds.sum()
        best = chances.argsort()[: -RUNNERS_UP - 1 : -1].tolist()
        labels = (self.spans[at].start + int(odds[self.spans[at]].argmax()) for at in best)
        return tuple(
            (self.likeness.labels[label], round(chances.item(at), 3))
            for label, at in zip(labels, best, strict=True)
        )

    def verdict(self, match: Match, ranked: Ranked) -> Match:
        """The likeliest meaning, unless it is too unsure to act on."""
        label, confidence = ranked[0]
        risks = [each for each in ranked if within(each[0], self.grammar.high_stakes)]
        if risks and risks[0] != ranked[0] and risks[0][1] >= HIGH_STAKES_DOUBT:
            ranked = (risks[0], *(each for each in ranked if each != risks[0]))  # it is asked about
        elif label != OTHER and confidence >= SURE:
            match = replace(match, meaning=label, route="inferred")
        return replace(match, confidence=confidence, stage=STAGE, runners_up=ranked)
