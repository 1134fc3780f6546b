"""The answers that the encoder learns to choose among: each is the centre of its texts.

A text is left out of its own answer's centre, so that it must be found from the others.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from parry.case.meanings import FOLLOW_UP, broad, topic_of
from parry.mind.repertoire import Repertoire
from parry.recognition.parry3.threads import SHARPNESS, WORDINGS_WORTH
from parry.records.state import Subject
from parry.tuning.lessons import Batch
from parry.tuning.threads import Thread

# In log odds: the start that a rival has for its place, so that the encoder need not learn that.
OWN_SCENE, IN_FOCUS, MENTIONED, OTHER_SCENE, BARRED = 4.0, 3.0, 1.5, -1.0, -1e4
SHARED = ""

Owner = tuple[str, str]  # the id of a case, or SHARED, and the key of an answer


def loss_of(scores: Tensor, right: Tensor) -> Tensor:
    """Any of the right answers will do."""
    return -scores.log_softmax(dim=1).masked_fill(~right, BARRED).logsumexp(dim=1).mean()


class Sums:
    """The latest vector of every example and wording, and their sum for each answer."""

    def __init__(self, owners: Sequence[Owner], vectors: Tensor) -> None:
        self.rows = {owner: row for row, owner in enumerate(dict.fromkeys(owners))}
        self.owners, self.vectors = torch.tensor([self.rows[each] for each in owners]), vectors
        self.sums = torch.zeros(len(self.rows), vectors.shape[1]).index_add(0, self.owners, vectors)

    def renew(self, texts: Tensor, fresh: Tensor) -> None:
        self.sums.index_add_(0, self.owners[texts], fresh - self.vectors[texts])
        self.vectors[texts] = fresh


class Answers:
    """The rivals in one case: every meaning, and its own entries."""

    def __init__(self, repertoire: Repertoire, texts: Sums, threads: Sequence[Thread]) -> None:
        self.repertoire, self.threads, entries = repertoire, threads, repertoire.entries
        own = [each for each in texts.rows if each[0] in (SHARED, repertoire.case.person.id)]
        self.texts, self.columns = texts, torch.tensor([texts.rows[each] for each in own])
        self.keys = [key for _, key in own]
        self.rows = {key: row for row, key in enumerate(self.keys)}
        meanings = [broad(entries[key].meaning if key in entries else key) for key in self.keys]
        numbers = {name: at for at, name in enumerate(dict.fromkeys(meanings))}
        self.parents = torch.tensor([numbers[name] for name in meanings])
        self.is_entry = torch.tensor([key in entries for key in self.keys])
        self.is_follow_up = torch.tensor([topic_of(key) == FOLLOW_UP for key in self.keys])
        scenes = repertoire.case.scenes.items()
        self.in_scene = {name: [self.rows[key] for key in own.entries] for name, own in scenes}
        self.thread_vectors = torch.zeros(len(threads), texts.sums.shape[1])
        self.thread_sums = torch.zeros_like(texts.sums[self.columns])

    def text_loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        """For a meaning, missing the refinement costs once and missing what it refines twice."""
        texts, sums = torch.tensor(batch.labels), self.texts.sums[self.columns]
        rows = torch.searchsorted(self.columns, self.texts.owners[texts])
        own = functional.normalize(sums[rows] - self.texts.vectors[texts])
        cosines = vectors @ functional.normalize(sums).T
        cosines = cosines.scatter(1, rows[:, None], (vectors * own).sum(dim=1, keepdim=True))
        kin, is_entry = self.parents == self.parents[rows, None], self.is_entry[rows, None]
        starts = OTHER_SCENE * (self.is_entry & ~is_entry)
        # A meaning and an entry with that meaning are no rivals: either would be right.
        starts[(kin & (self.is_entry != is_entry)) | (self.is_follow_up & is_entry)] = BARRED
        for at, row in enumerate(rows.tolist()):
            if scene := self.repertoire.subjects.scene_of.get(self.keys[row]):
                starts[at, self.in_scene[scene]] = OWN_SCENE
        scores = SHARPNESS * cosines + starts
        right = torch.arange(len(self.keys)) == rows[:, None]
        is_plain = torch.tensor([not each.cue for each in batch.tokens])
        self.texts.renew(texts[is_plain], vectors.detach()[is_plain])
        broadly = 0 if is_entry.any() else loss_of(scores, kin)
        return loss_of(scores, right) + broadly

    def starts_after(self, thread: Thread) -> Tensor:
        repertoire, starts = self.repertoire, BARRED * self.is_follow_up
        for scene in repertoire.scenes_in(thread.cue):
            starts[self.in_scene[scene]] = MENTIONED
        for scene in repertoire.subjects.scenes_of(thread.after):
            starts[self.in_scene[scene]] = IN_FOCUS
        worded = repertoire.leads(Subject(thread.after, entry=thread.after), False).follow_ups
        for key in (*(f"{FOLLOW_UP}.{aspect}" for aspect in worded), *thread.answers):
            if topic_of(key) == FOLLOW_UP:
                starts[self.rows[key]] = 0
        return starts

    def thread_loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        numbers, threads = torch.tensor(batch.labels), [self.threads[at] for at in batch.labels]
        right = torch.zeros(len(threads), len(self.keys), dtype=torch.bool)
        for at, thread in enumerate(threads):
            right[at, [self.rows[key] for key in thread.answers]] = True
        places, rows = right.nonzero().T
        self.thread_sums.index_add_(0, rows, -self.thread_vectors[numbers][places])
        blends = WORDINGS_WORTH * functional.normalize(self.texts.sums[self.columns])
        blends += self.thread_sums
        self.thread_vectors[numbers] = vectors.detach()
        self.thread_sums.index_add_(0, rows, vectors.detach()[places])
        starts = torch.stack(list(map(self.starts_after, threads)))
        return loss_of(SHARPNESS * vectors @ functional.normalize(blends).T + starts, right)
