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
from parry.tuning.network import WIDTH
from parry.tuning.threads import Thread

# In log odds: the start that a rival has for its place, so that the encoder need not learn that.
OWN_SCENE, IN_FOCUS, MENTIONED, OTHER_SCENE, BARRED = 4.0, 3.0, 1.5, -1.0, -1e4


def loss_of(scores: Tensor, right: Tensor) -> Tensor:
    """Any of the right answers will do."""
    return -scores.log_softmax(dim=1).masked_fill(~right, BARRED).logsumexp(dim=1).mean()


class Answers:
    def __init__(
        self,
        repertoire: Repertoire,
        owners: Sequence[str],
        vectors: Tensor,
        threads: Sequence[Thread],
    ) -> None:
        """Each example and wording comes with the key of its answer, and its untuned vector."""
        self.repertoire, self.threads, entries = repertoire, threads, repertoire.entries
        self.keys = list(dict.fromkeys(owners))
        self.rows = {key: row for row, key in enumerate(self.keys)}
        self.owners = torch.tensor([self.rows[key] for key in owners])
        meanings = [broad(entries[key].meaning if key in entries else key) for key in self.keys]
        numbers = {name: at for at, name in enumerate(dict.fromkeys(meanings))}
        self.parents = torch.tensor([numbers[name] for name in meanings])
        self.is_entry = torch.tensor([key in entries for key in self.keys])
        self.is_follow_up = torch.tensor([topic_of(key) == FOLLOW_UP for key in self.keys])
        scenes = repertoire.case.scenes.items()
        self.in_scene = {name: [self.rows[key] for key in own.entries] for name, own in scenes}
        self.vectors, self.thread_vectors = vectors, torch.zeros(len(threads), WIDTH)
        self.sums = torch.zeros(len(self.keys), WIDTH).index_add(0, self.owners, vectors)
        self.thread_sums = torch.zeros_like(self.sums)

    def text_loss(self, vectors: Tensor, texts: Tensor, is_plain: Tensor) -> Tensor:
        """For a meaning, missing the refinement costs once and missing what it refines twice."""
        rows = self.owners[texts]
        own = functional.normalize(self.sums[rows] - self.vectors[texts])
        cosines = vectors @ functional.normalize(self.sums).T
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
        texts, fresh = texts[is_plain], vectors.detach()[is_plain]
        self.sums.index_add_(0, rows[is_plain], fresh - self.vectors[texts])
        self.vectors[texts] = fresh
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

    def thread_loss(self, vectors: Tensor, numbers: Tensor) -> Tensor:
        threads = [self.threads[number] for number in numbers.tolist()]
        right = torch.zeros(len(threads), len(self.keys), dtype=torch.bool)
        for at, thread in enumerate(threads):
            right[at, [self.rows[key] for key in thread.answers]] = True
        places, rows = right.nonzero().T
        self.thread_sums.index_add_(0, rows, -self.thread_vectors[numbers][places])
        blends = WORDINGS_WORTH * functional.normalize(self.sums) + self.thread_sums
        self.thread_vectors[numbers] = vectors.detach()
        self.thread_sums.index_add_(0, rows, vectors.detach()[places])
        starts = torch.stack(list(map(self.starts_after, threads)))
        return loss_of(SHARPNESS * vectors @ functional.normalize(blends).T + starts, right)
