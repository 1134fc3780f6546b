"""Tuning one encoder to tell meanings apart, follow scenes, and notice a user in danger."""

import hashlib
from collections.abc import Callable, Sequence
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from parry.case.meanings import FOLLOW_UP, broad, topic_of
from parry.cli.terminal import progress
from parry.recognition.adapter import Adapter
from parry.tuning.lessons import (
    Batch,
    Labelled,
    Scene,
    SceneBatch,
    batches,
    guard_lesson,
    meaning_lesson,
    scene_batch,
)
from parry.tuning.network import WIDTH, Network

EPOCHS = 3
GUARD_LESSONS = 2  # in an epoch, as it has fewer examples than the meanings
SCENE_LEAD = 0.2  # in cosines: the start that an entry in focus has over a meaning
MEANING_BATCH, GUARD_BATCH = 128, 48
ORDINARY_SHARE = 0.4
STEP, WARM_UP = 1.2e-3, 60
SHARPNESS = 20.0  # scores are this many times a cosine
GUARD_GAIN, GUARD_WEIGHT, GUARD_DOUBT = 10.0, 2.0, 0.01
MEMORY = 0.9  # the share of a meaning's centre that is kept at each new example of it


class Meanings:
    """Each meaning is the centre of its examples, just as it is when the encoder is used."""

    def __init__(self, names: Sequence[str]) -> None:
        parents = {name: at for at, name in enumerate(dict.fromkeys(map(broad, names)))}
        self.parents = torch.tensor([parents[broad(name)] for name in names])
        self.names = {name: at for at, name in enumerate(names)}
        self.topics = [topic_of(name) for name in names]
        self.sums = torch.zeros(len(names), WIDTH)

    def remember(self, vectors: Tensor, labels: Tensor) -> None:
        self.sums[labels] *= MEMORY
        self.sums.index_add_(0, labels, vectors.detach())

    def loss(self, vectors: Tensor, labels: Tensor) -> Tensor:
        """Missing the refinement costs once, and missing the meaning that it refines twice."""
        chances = (SHARPNESS * vectors @ functional.normalize(self.sums).T).log_softmax(dim=1)
        kin = self.parents == self.parents[labels, None]
        broadly = chances.masked_fill(~kin, -torch.inf).logsumexp(dim=1)
        self.remember(vectors, labels)
        return functional.nll_loss(chances, labels) - broadly.mean()

    def scene_loss(self, vectors: Tensor, batch: SceneBatch) -> Tensor:
        """Each question must find its entry from the entry's other texts, among all its rivals."""
        entries, asks = torch.tensor(batch.entries), ~torch.tensor(batch.answers)
        sums = torch.zeros(len(batch.meanings), WIDTH).index_add(0, entries, vectors)
        vectors, entries = vectors[asks], entries[asks]
        own = (vectors * functional.normalize(sums[entries] - vectors)).sum(dim=1, keepdim=True)
        in_scene = (vectors @ functional.normalize(sums).T).scatter(1, entries[:, None], own)
        # Its own meaning and the bare follow-ups are no rivals: they would be right as well.
        parents = self.parents[[self.names[name] for name in batch.meanings]][entries]
        fair = (self.parents != parents[:, None]) & torch.tensor(
            [t != FOLLOW_UP for t in self.topics]
        )
        shared = (vectors @ functional.normalize(self.sums).T - SCENE_LEAD).masked_fill(~fair, -1)
        return functional.cross_entropy(SHARPNESS * torch.cat([in_scene, shared], dim=1), entries)


def tune(
    model: bytes,
    tokens: Callable[[str], list[int]],
    examples: Sequence[tuple[str, str]],
    scenes: Sequence[Scene],
    messages: Sequence[Labelled],
    ordinary: Sequence[str],
) -> Adapter:
    """`examples` have a meaning each, and `messages` are 1 for danger and 0 for a look-alike."""
    torch.manual_seed(0)
    chance, network, guard = Random(0), Network(model), nn.Linear(WIDTH, 1)
    numbers = {name: at for at, name in enumerate(sorted({name for _, name in examples}))}
    numbered = [(text, numbers[name]) for text, name in examples]
    meanings = Meanings(list(numbers))
    with torch.no_grad():
        first = list(batches(numbered, False, MEANING_BATCH, tokens, chance))
        for batch in progress(first, "Reading the examples"):
            meanings.remember(network(batch.tokens), torch.tensor(batch.labels))

    def epoch() -> list[Batch | SceneBatch]:
        every: list[Batch | SceneBatch] = [scene_batch(each, tokens) for each in scenes]
        every += list(
            batches(meaning_lesson(numbered, chance), False, MEANING_BATCH, tokens, chance)
        )
        for _ in range(GUARD_LESSONS):
            lesson = guard_lesson(messages, ordinary, ORDINARY_SHARE, chance)
            every += batches(lesson, True, GUARD_BATCH, tokens, chance)
        return chance.sample(every, len(every))

    def loss(batch: Batch | SceneBatch) -> Tensor:
        if isinstance(batch, SceneBatch):  # in parts, as the answers are longer than the questions
            parts = (
                batch.tokens[at : at + GUARD_BATCH]
                for at in range(0, len(batch.tokens), GUARD_BATCH)
            )
            return meanings.scene_loss(torch.cat(list(map(network, parts))), batch)
        vectors, labels = network(batch.tokens), torch.tensor(batch.labels)
        if not batch.guard:
            return meanings.loss(vectors, labels)
        wanted = labels * (1 - 2 * GUARD_DOUBT) + GUARD_DOUBT
        scores = guard(GUARD_GAIN * vectors)[:, 0]
        return GUARD_WEIGHT * functional.binary_cross_entropy_with_logits(scores, wanted)

    course = [batch for _ in range(EPOCHS) for batch in epoch()]
    learned = [*network.parameters(), *guard.parameters()]
    optimiser = torch.optim.AdamW(learned, STEP)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP, 1 - step / len(course))
    )
    for lesson in progress(course, "Tuning"):
        torch.autograd.backward(loss(lesson))
        nn.utils.clip_grad_norm_(learned, 2.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    head = torch.cat([GUARD_GAIN * guard.weight[0], guard.bias]).detach().numpy()
    return Adapter(hashlib.sha256(model).hexdigest(), network.changes(), head)
