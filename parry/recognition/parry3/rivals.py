"""Weighing a clause in its scene: the entries within reach compete with the shared meanings.

Each rival has some signs, such as that its scene is in focus, and each sign adds to its log odds.
`benchmarks/focus.py` fits how much, from live follow-ups whose right answers were labelled.
"""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parry.case.meanings import FOLLOW_UP, lineage, topic_of
from parry.case.schema import Scene
from parry.language.forms import Clause
from parry.language.words import plain_words
from parry.recognition.adapter import Vectors
from parry.recognition.context import IN_FOCUS, MENTIONED, Context
from parry.recognition.knowledge import Knowledge
from parry.recognition.parry3.likeness import SENSE_WEIGHT, WORDS_WEIGHT, Likeness

SHORT = 4  # words: so short a question seldom stands alone

Rows = NDArray[np.intp]
Signs = dict[str, Vectors | float]


class Rivals(NamedTuple):
    """Some rows of the entries or of the meanings, and each sign's value for them."""

    rows: Rows
    signs: Signs

    def odds(self, weights: Mapping[str, float]) -> Vectors:
        total = sum(weights[name] * value for name, value in self.signs.items())
        return np.zeros(len(self.rows), dtype=np.float32) + total


class Scenes:
    def __init__(
        self,
        knowledge: Knowledge,
        scenes: Mapping[str, Scene],
        entries: Likeness,
        labels: Sequence[str],
    ) -> None:
        self.entries, self.knowledge, self.labels = entries, knowledge, labels
        grammar = knowledge.language.grammar
        self.anaphors = frozenset((*grammar.pronouns, *grammar.anaphors))
        own = {key: (name, entry) for name in scenes for key, entry in scenes[name].entries.items()}
        self.meanings = [own[key][1].meaning for key in entries.labels]
        by_scene = groupby(range(len(self.meanings)), lambda at: own[entries.labels[at]][0])
        self.rows = {name: np.array(list(rows)) for name, rows in by_scene}
        self.opening = opening_rows(scenes, labels)
        self.follow_ups = [at for at, label in enumerate(labels) if topic_of(label) == FOLLOW_UP]

    def leaning(self, clause: Clause, context: Context) -> dict[str, float]:
        """The signs that a clause depends on what came before it."""
        return {
            "pronoun": not self.anaphors.isdisjoint(clause.words),
            "short": len(clause.words) <= SHORT,
            "echo": not context.said.isdisjoint(self.knowledge.telling_roots(clause.words)),
            "statement": not clause.asks,
        }

    def of_scene(
        self, name: str, leaning: Mapping[str, float], context: Context
    ) -> dict[str, float]:
        nearness = context.reach.get(name, 0.0)
        in_focus = float(nearness == IN_FOCUS)
        return {
            "in_focus": in_focus,
            "near": (1 - in_focus) * nearness / MENTIONED,
            "named": name in context.named,
            "passed_over": in_focus * bool(context.named and name not in context.named),
            **{sign: nearness * value for sign, value in leaning.items()},
        }

    def entry_rivals(self, clause: Clause, vector: Vectors, context: Context) -> list[Rivals]:
        leaning, entries = self.leaning(clause, context), self.entries
        sense = SENSE_WEIGHT * entries.in_sense(vector)
        words = WORDS_WEIGHT * entries.in_words(plain_words(clause.words))
        prompted = WORDS_WEIGHT * entries.in_words(tuple(sorted(context.said)))
        rivals = []
        for name in sorted({*context.reach, *context.named} & self.rows.keys()):
            rows = self.rows[name]
            spent = [entries.labels[row] in context.spent for row in rows.tolist()]
            signs: Signs = {"sense": sense[rows], "words": words[rows], "prompted": prompted[rows]}
            signs |= {"spent": np.array(spent, dtype=np.float32), "base": 1.0}
            signs |= self.of_scene(name, leaning, context)
            rivals.append(Rivals(rows, {f"entry_{sign}": value for sign, value in signs.items()}))
        return rivals

    def meaning_rivals(self, clause: Clause, sure: str | None, context: Context) -> list[Rivals]:
        """The meanings that gain or lose here. Their own answers are part of a scene as well."""
        leaning, rivals, taken = self.leaning(clause, context), [], set[int]()
        near = {*context.reach, *context.named} & self.opening.keys()
        for name in sorted(near, key=lambda name: (-context.reach.get(name, MENTIONED), name)):
            rows = [row for row in self.opening[name] if row not in taken]
            taken.update(rows)
            signs = self.of_scene(name, leaning, context).items()
            rivals.append(
                Rivals(np.array(rows, dtype=np.intp), {f"meaning_{n}": v for n, v in signs})
            )
        worded = np.array([self.labels[row] in context.follow_ups for row in self.follow_ups])
        follow_up: Signs = {"worded": worded.astype(np.float32), "base": 1.0, **leaning}
        rivals.append(
            Rivals(np.array(self.follow_ups), {f"follow_up_{n}": v for n, v in follow_up.items()})
        )
        if sure and sure in self.labels and topic_of(sure) != FOLLOW_UP:
            rivals.append(Rivals(np.array([self.labels.index(sure)]), {"sure_pattern": 1.0}))
        return rivals


def opening_rows(scenes: Mapping[str, Scene], labels: Sequence[str]) -> dict[str, list[int]]:
    """For each scene, the meanings whose answers open it."""
    listed: dict[str, list[str]] = {}
    for name, scene in scenes.items():
        for meaning in scene.opens:
            listed.setdefault(meaning, []).append(name)
    rows: dict[str, list[int]] = {}
    for row, label in enumerate(labels):
        for name in next(filter(None, map(listed.get, lineage(label))), ()):
            rows.setdefault(name, []).append(row)
    return rows
