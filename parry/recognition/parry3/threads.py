"""Threads: what interviewers ask next on hearing each reply, and the answers that it should get.

A thread is kept as the signs of its vector, a bit each, which loses next to nothing.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from parry.case.subjects import Subjects
from parry.recognition.adapter import Vectors, packed
from parry.recognition.parry3.centres import directions_of, unit

MOST_ANSWERS = 3
SHORTLIST = 300  # threads, found by their bits alone and then compared in full
UNLIKE = 0.3  # a cosine below which a thread says nothing
IN_BITS = 0.8  # what is left of a cosine when one vector is cut down to its signs
WORDINGS_WORTH = 5.0  # threads: what an answer's own wordings count for beside them
SHARPNESS = 20.0
FEWEST_LEADS, LEADS_DOUBTED = 0.3, 30  # these smooth the count of leads from subject to subject

Rows = NDArray[np.int16]


def encode_threads(
    after: Sequence[str], answers: Sequence[Sequence[str]], vectors: Vectors
) -> bytes:
    keys = ["", *sorted({*after, *(key for own in answers for key in own)})]
    rows = {key: row for row, key in enumerate(keys)}
    padded = ((*own, *[""] * MOST_ANSWERS)[:MOST_ANSWERS] for own in answers)
    return packed(
        compress=True,
        keys=np.array(keys, dtype="S"),
        after=np.array([rows[key] for key in after], dtype=np.int16),
        answers=np.array([[rows[key] for key in own] for own in padded], dtype=np.int16),
        bits=np.packbits(vectors > 0, axis=1),
    )


def unpacked(bits: NDArray[np.uint8]) -> Vectors:
    return unit(np.unpackbits(bits, axis=1).view(np.int8) * 2 - 1)


def compile_threads(content: bytes, labels: Sequence[str], wordings: Sequence[Vectors]) -> bytes:
    """The threads of one revision of a case. An answer that it lacks gets a spare last row."""
    rows = {label: row for row, label in enumerate(labels)}
    with np.load(BytesIO(content)) as arrays:
        keys = arrays["keys"].astype(str).tolist()
        moved = np.array([rows.get(key, len(labels)) for key in keys], dtype=np.int16)
        after, answers, bits = moved[arrays["after"]], moved[arrays["answers"]], arrays["bits"]
    order = np.argsort(answers, axis=None, kind="stable")
    ends = np.searchsorted(answers.ravel()[order], np.arange(1, len(labels) + 1))
    blends = WORDINGS_WORTH * np.concatenate(wordings)
    for blend, own in zip(blends, np.split(order // MOST_ANSWERS, ends), strict=False):
        blend += unpacked(bits[own]).sum(axis=0)
    return packed(after=after, answers=answers, bits=bits, blends=directions_of(blends))


class Threads:
    def __init__(self, compiled: memoryview, labels: Sequence[str], subjects: Subjects) -> None:
        with np.load(BytesIO(compiled)) as arrays:
            self.after, self.answers, self.bits = (arrays[n] for n in ("after", "answers", "bits"))
            self.directions = arrays["blends"]
        self.words = self.bits.view(np.uint64).T.copy()
        self.rows = {label: row for row, label in enumerate(labels)}
        titles: dict[str, int] = {}
        own = [titles.setdefault(subjects.title(label), len(titles)) for label in labels]
        self.titles = np.array([*own, len(titles)])
        self.threaded = frozenset(self.titles[self.after].tolist()) - {len(titles)}
        counts = self.counts(self.answers)
        # An entry that no thread knows of, such as an author's new one, stands on its own wordings.
        self.is_new = (counts == 0) & np.array([label in subjects.entries for label in labels])
        self.commonness = np.log1p(np.where(self.is_new, np.median(counts), counts))
        self.leads = lru_cache(32)(self.find_leads)

    @cached_property
    def blends(self) -> Vectors:
        """For each answer, the centre of its wordings and its threads."""
        return unit(self.directions)

    def counts(self, answers: Rows) -> Vectors:
        return np.bincount(answers.ravel(), minlength=len(self.titles))[:-1].astype(np.float32)

    def follow(self, after: Sequence[str]) -> bool:
        """Whether there are threads on the subject of the last answer."""
        row = self.rows.get(after[0]) if after else None
        return row is not None and self.titles.item(row) in self.threaded

    def find_leads(self, title: int) -> dict[str, Vectors]:
        """Where a subject's threads lead: to which answers, and how often to each subject."""
        counts = self.counts(self.answers[self.titles[self.after] == title])
        counts += self.is_new & (self.titles[:-1] == title)
        by_title = np.bincount(self.titles[:-1], counts).astype(np.float32)
        share = (by_title + FEWEST_LEADS) / (by_title.sum() + LEADS_DOUBTED)
        return {
            "after_subject": np.sign(counts),
            "subject_follows": np.log(share)[self.titles[:-1]],
        }

    def nearest(self, vector: Vectors) -> Vectors:
        """For each answer, the cosine of the nearest thread that leads to it."""
        asked = np.packbits(vector > 0).view(np.uint64)
        apart = np.bitwise_count(self.words ^ asked[:, None]).sum(axis=0, dtype=np.uint16)
        limit = np.searchsorted(np.bincount(apart).cumsum(), SHORTLIST)
        near = np.flatnonzero(apart <= limit)
        cosines = np.einsum("ij,j->i", unpacked(self.bits[near]), vector)
        best = np.full(len(self.titles), UNLIKE, dtype=np.float32)
        np.maximum.at(best, self.answers[near].ravel(), cosines.repeat(MOST_ANSWERS))
        return best[:-1]

    def signs(self, vector: Vectors, after: Sequence[str]) -> dict[str, Vectors]:
        blend = np.einsum("ij,j->i", self.blends, vector)
        nearest = np.where(self.is_new, IN_BITS * blend, self.nearest(vector))
        signs = {
            "thread": SHARPNESS * nearest,
            # Where threads are few, it says little that none is near.
            "thread_or_blend": SHARPNESS * np.maximum(nearest, IN_BITS * blend),
            "blend": SHARPNESS * blend,
            "common": self.commonness,
        }
        if rows := [self.rows[key] for key in after if key in self.rows]:
            signs["after_answer"] = np.sign(self.counts(self.answers[np.isin(self.after, rows)]))
            signs |= self.leads(self.titles.item(rows[0]))
        return signs
