"""A sure pattern settles a clause. Otherwise the likeliest answer does, unless it is in doubt."""

import math
from collections.abc import Mapping
from concurrent.futures import Future
from functools import cache

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from parry.case.meanings import FOLLOW_UP, OTHER, broad, narrowest, topic_of, within
from parry.language.forms import LONGEST_FRAGMENT, Clause
from parry.language.words import plain_words
from parry.recognition.adapter import Vectors
from parry.recognition.context import Context, led_on
from parry.recognition.encoder import Encoder
from parry.recognition.knowledge import Knowledge
from parry.recognition.parry2.patterns import Patterns
from parry.recognition.parry3.likeness import Likeness
from parry.recognition.parry3.rivals import OPENING, Rivals, Signs
from parry.records.reading import CONTEXT, EXAMPLE, Match

ENCODER, SCENE = "encoder", "scene"
# Below these the patient asks what was meant. In a conversation, several answers are often right.
SURE, SURE_IN_CONTEXT = 0.3, 0.2
HIGH_STAKES_DOUBT = 0.2  # and also if this much is left for a question on risk
OPENING_ODDS = 0.25  # of a follow-up, when there is nothing yet to follow
RULED_OUT = -50.0
UNANSWERED = -2.0  # log odds: in a scene, for a meaning to which the case has no answer
UNWRITTEN = -3.0  # and among an author's few rows, for one that has none of them
LONGEST_BARE = 3  # words: a scene may well have a better answer to a longer follow-up
RUNNERS_UP = 3

Ranked = tuple[tuple[str, float], ...]


class Cascade:
    def __init__(
        self,
        knowledge: Knowledge,
        patterns: Patterns,
        likeness: Likeness,
        rivals: Rivals,
        odds: Mapping[str, Mapping[str, float]],
        encoder: Future[Encoder],
    ) -> None:
        self.rivals, self.odds = rivals, odds
        self.grammar, self.rules = knowledge.language.grammar, knowledge.rules
        self.patterns, self.likeness, self.encoder = patterns, likeness, encoder
        self.is_word = knowledge.speller.is_word
        self.parents = np.unique(list(map(broad, rivals.meanings)), return_inverse=True)[1]
        roles = self.grammar.roles
        self.settled = frozenset((*self.grammar.remarks, *roles.tags, *roles.tasks))
        self.log_prior = cache(self.find_log_prior)

    def find_log_prior(self, is_opening: bool, about_relative: bool) -> Vectors:
        """A relative's affairs are their own."""
        about_others = {*self.grammar.about_others, OTHER}
        return np.array(
            [
                math.log(OPENING_ODDS) * (is_opening and topic_of(label) == FOLLOW_UP)
                + RULED_OUT * (about_relative and not within(label, about_others))
                for label in self.likeness.labels
            ],
            dtype=np.float32,
        )

    def warm_up(self) -> None:
        """Unpack what the first turn would otherwise wait for."""
        self.signs(Clause(()), None, Context(is_opening=True))

    def recognise(self, clause: Clause, context: Context) -> Match:
        sure = self.patterns.recognise_surely(clause)
        if not any(map(self.is_word, clause.words)) or (
            sure.stage and self.settles(clause, sure, context)
        ):
            return sure
        match = self.likeliest(clause, sure, context)
        if match is sure:
            return sure
        opposite = (
            clause.negated and match.meaning and narrowest(match.meaning, self.grammar.opposites)
        )
        # If a denial reads just as the thing that it denies, its "not" has been missed.
        affirmative = self.rules.affirmative(clause) if opposite else None
        if affirmative and self.recognise(affirmative, context).meaning == match.meaning:
            return replace(match, meaning=opposite, entry="")
        return match

    def settles(self, clause: Clause, sure: Match, context: Context) -> bool:
        """Even a sure pattern may mean something else after a reply: "have you made a plan?"."""
        is_settled = not sure.meaning or within(sure.meaning, self.settled)
        if self.rivals.is_all_in_reach and not is_settled:
            return False  # an author's own entry may well be nearer
        is_bare = len(clause.words) <= LONGEST_BARE and not context.lead
        is_worded = is_bare and sure.meaning in context.follow_ups
        # An example, word for word, stands alone. On risk it takes brevity to put that in doubt.
        is_risk = within(sure.meaning, self.grammar.high_stakes)
        leans = len(clause.words) <= LONGEST_FRAGMENT if is_risk else self.rules.leans(clause)
        is_taught = sure.stage == EXAMPLE and not (leans or within(sure.meaning, (FOLLOW_UP,)))
        return is_settled or is_worded or is_taught or not context.cue

    def signs(self, clause: Clause, sure: str | None, context: Context) -> tuple[Vectors, Signs]:
        """The meanings' log odds as if there were no conversation, and the rivals' signs."""
        words, cue = plain_words(clause.words), context.cue and led_on(context.cue, context.lead)
        vector = self.encoder.result().embed(" ".join(words), cue)
        alone = self.likeness.scores(words, vector)
        kind = self.rivals.kind(context)
        signs = self.rivals.signs(clause, vector, alone, sure, context) if kind else {}
        return alone + self.log_prior(not cue, clause.about_relative), signs

    def prior(self, clause: Clause, context: Context) -> Vectors:
        """Each rival's log odds before any sign."""
        scores = RULED_OUT * self.rivals.barred(context)
        scores[: len(self.likeness.labels)] = self.log_prior(not context.cue, clause.about_relative)
        if self.rivals.is_all_in_reach:
            return scores + UNWRITTEN * self.rivals.is_unwritten
        return scores + UNANSWERED * bool(context.reach) * self.rivals.is_unanswered

    def likeliest(self, clause: Clause, sure: Match, context: Context) -> Match:
        alone, signs = self.signs(clause, sure.meaning, context)
        scores = alone
        if kind := self.rivals.kind(context):
            scores = self.prior(clause, context)
            for name, sign in signs.items():
                scores += self.odds[kind][name] * sign
        # With no reply to lean on, the meaning comes first, and then the detail within it.
        deciding = (alone + scores[: len(alone)]) / 2 if kind == OPENING else scores
        likeliest = int(self.chances(deciding).argmax())
        best = int(scores.argmax()) if context.cue else self.best_of(scores, likeliest)
        if sure.stage and self.rivals.labels[best] == sure.meaning:
            return sure
        return self.verdict(sure, best, self.ranked(deciding, best), context)

    def chances(self, scores: Vectors) -> NDArray[np.float64]:
        """Of each meaning, together with its refinements and the entries that have it."""
        odds = np.exp(scores - scores.max())
        return np.bincount(self.parents[: len(scores)], odds / odds.sum()).astype(np.float64)

    def best_of(self, scores: Vectors, parent: int) -> int:
        return int(np.where(self.parents[: len(scores)] == parent, scores, -np.inf).argmax())

    def ranked(self, scores: Vectors, best: int) -> Ranked:
        """The meaning of the best rival, and then the likeliest others."""
        chances, first = self.chances(scores), self.parents.item(best)
        others = [at for at in chances.argsort()[::-1][:RUNNERS_UP].tolist() if at != first]
        rows = (best, *(self.best_of(scores, at) for at in others[: RUNNERS_UP - 1]))
        return tuple(
            (self.rivals.meanings[row], round(chances.item(self.parents[row]), 3)) for row in rows
        )

    def verdict(self, match: Match, best: int, ranked: Ranked, context: Context) -> Match:
        """The best rival, unless it is too unsure to act on."""
        (label, confidence), high_stakes = ranked[0], self.grammar.high_stakes
        entry = self.rivals.labels[best] if self.rivals.is_entry[best] else ""
        stage = SCENE if entry else CONTEXT if context.cue else ENCODER
        match = replace(match, meaning=None, route="default", stage=stage, pattern="")
        risks = [each for each in ranked[1:] if within(each[0], high_stakes)]
        # Once risk is the subject, or near it in a scene, its questions are all much alike.
        is_raised = within(label, high_stakes) or within(context.subject, high_stakes)
        is_raised = is_raised or bool(entry and context.cue)
        if risks and risks[0][1] >= HIGH_STAKES_DOUBT and not is_raised:
            ranked = (risks[0], *(each for each in ranked if each != risks[0]))  # it is asked about
        elif label != OTHER and confidence >= (SURE_IN_CONTEXT if context.cue else SURE):
            match = replace(match, meaning=label, route="inferred", entry=entry)
        return replace(match, confidence=confidence, runners_up=ranked)
