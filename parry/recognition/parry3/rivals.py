"""Weighing a clause in a conversation, where the scenes' entries compete with the shared meanings.

Each rival has some signs, such as that its scene is in focus, and each sign adds to its log odds.
`benchmarks/focus.py` fits how much, from live turns whose right answers were labelled.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np

from parry.case.meanings import FOLLOW_UP, narrowest, topic_of, within
from parry.case.schema import Case
from parry.case.subjects import Subjects
from parry.language.forms import Clause
from parry.language.words import plain_words
from parry.recognition.adapter import Vectors
from parry.recognition.context import Context
from parry.recognition.knowledge import Knowledge
from parry.recognition.parry3.likeness import SENSE_WEIGHT, WORDS_WEIGHT, Likeness
from parry.recognition.parry3.profiles import Profiles
from parry.recognition.parry3.threads import Threads

# There are odds for a subject that has threads, one that has only its scene, and no subject yet.
THREADED, PLAIN, OPENING = "threaded", "plain", "opening"

Signs = dict[str, Vectors]


class Rivals:
    """A row for each meaning, and then one for each entry."""

    def __init__(
        self,
        knowledge: Knowledge,
        subjects: Subjects,
        meanings: Likeness,
        entries: Likeness | None,
        threads: Threads | None,
        case: Case,
        replies: Profiles,
    ) -> None:
        self.subjects, self.entries, self.threads = subjects, entries, threads
        self.replies = replies
        self.leans = knowledge.rules.leans
        own = entries.labels if entries else []
        self.labels = [*meanings.labels, *own]
        self.meanings = [*meanings.labels, *(subjects.entries[key].meaning for key in own)]
        self.rows = {label: row for row, label in enumerate(self.labels)}
        self.is_entry = self.marking(own)
        self.is_follow_up = self.marking(m for m in meanings.labels if topic_of(m) == FOLLOW_UP)
        asides = knowledge.language.grammar.roles.asides
        self.is_aside = self.marking(m for m in meanings.labels if within(m, asides))
        self.is_unanswered = self.marking(
            m for m in meanings.labels if not narrowest(m, case.answers)
        )
        self.is_inherited = self.marking(m for m in meanings.labels if m not in case.answers)
        usual = (name for name, answer in case.answers.items() if answer.as_usual)
        self.is_ordinary = self.marking((*case.ordinary, *usual))
        self.is_all_in_reach = not threads and any(each.always for each in case.scenes.values())
        self.is_unwritten = np.maximum(self.is_inherited, self.is_ordinary) * (1 - self.is_aside)
        self.in_scene: dict[str, list[int]] = {}
        for row, label in enumerate(self.labels):
            for scene in subjects.scenes_of(label):
                self.in_scene.setdefault(scene, []).append(row)
        self.of_scenes = lru_cache(16)(self.find_of_scenes)

    def marking(self, labels: Iterable[str | None]) -> Vectors:
        marks = np.zeros(len(self.labels), dtype=np.float32)
        marks[[self.rows[label] for label in labels if label in self.rows]] = 1
        return marks

    def nearness(self, reach: Mapping[str, float]) -> Vectors:
        """A meaning whose answer opens a scene is as near as that scene."""
        near = np.zeros(len(self.labels), dtype=np.float32)
        for scene in sorted(reach, key=reach.__getitem__):
            near[self.in_scene.get(scene, [])] = reach[scene]
        return near

    def find_of_scenes(self, scenes: frozenset[str]) -> Vectors:
        return self.nearness(dict.fromkeys(scenes, 1.0))

    def of_meanings(self, scores: Vectors) -> Vectors:
        return np.concatenate([scores, np.zeros(len(self.labels) - len(scores), np.float32)])

    def of_entries(self, scores: Vectors) -> Vectors:
        return np.concatenate([np.zeros(len(self.labels) - len(scores), np.float32), scores])

    def kind(self, context: Context) -> str:
        """Which odds apply. None do to a clause that is read alone."""
        if self.threads and context.is_opening:
            return OPENING
        if self.threads and self.threads.follow(context.after):
            return THREADED
        return PLAIN if context.cue or context.named else ""

    def barred(self, context: Context) -> Vectors:
        """Only threads can lead to an entry whose scene is out of reach."""
        barred = self.of_scenes(context.closed)
        if self.kind(context) == PLAIN:
            barred = np.maximum(barred, 1 - self.of_scenes(context.named.union(context.reach)))
        return barred * self.is_entry

    def signs(
        self, clause: Clause, vector: Vectors, alone: Vectors, sure: str | None, context: Context
    ) -> Signs:
        """`alone` holds the meanings' log odds as if there were no conversation."""
        near, named = self.nearness(context.reach), self.of_scenes(context.named)
        leans = self.leans(clause)
        placed = {
            "near": near,
            "in_reach": np.sign(near),
            "named": named,
            "leaned_on": near * leans,
            "given": self.marking(context.given),
            "just_given": self.marking(context.after),
        }
        signs = {f"entry_{name}": sign * self.is_entry for name, sign in placed.items()}
        signs |= {f"meaning_{name}": sign * (1 - self.is_entry) for name, sign in placed.items()}
        is_sure = self.marking([sure]) * (1 - self.is_follow_up)
        signs |= {
            "meaning": self.of_meanings(alone),
            "reply_words": self.of_meanings(
                WORDS_WEIGHT * self.replies.cosines(plain_words(clause.words))
            ),
            "inherited": self.is_inherited,
            "ordinary": self.is_ordinary,
            "entry": self.is_entry,
            "entry_unasked": self.is_entry * (not clause.asks),
            "aside": self.is_aside * bool(clause.asks),
            "aside_unasked": self.is_aside * (not clause.asks),
            "sure": is_sure * (not leans),
            "sure_but_leaning": is_sure * leans,
            "follow_up": self.is_follow_up,
            "follow_up_worded": self.marking(context.follow_ups),
        }
        kind = self.kind(context)
        if self.entries:
            words = WORDS_WEIGHT * self.entries.in_words(plain_words(clause.words))
            signs["entry_words"] = self.of_entries(words)
        if self.entries and kind != THREADED:  # there the threads' blend stands for it
            signs["entry_sense"] = self.of_entries(SENSE_WEIGHT * self.entries.in_sense(vector))
        if self.threads and kind != PLAIN:
            signs |= self.threads.signs(vector, context.after)
        return signs
