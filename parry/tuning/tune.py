"""Tuning one encoder for two jobs: telling meanings apart, and noticing a user in danger."""

import hashlib
from collections.abc import Callable, Sequence
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from parry.case.meanings import broad
from parry.cli.terminal import progress
from parry.recognition.adapter import Adapter
from parry.tuning.lessons import Batch, Labelled, batches, guard_lesson, meaning_lesson
from parry.tuning.network import WIDTH, Network

EPOCHS, GUARD_LESSONS = 4, 2  # the guard has fewer examples, so it has more lessons in an epoch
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


def tune(
    model: bytes,
    tokens: Callable[[str], list[int]],
    examples: Sequence[tuple[str, str]],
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

    def epoch() -> list[Batch]:
        every = list(
            batches(meaning_lesson(numbered, chance), False, MEANING_BATCH, tokens, chance)
        )
        for _ in range(GUARD_LESSONS):
            lesson = guard_lesson(messages, ordinary, ORDINARY_SHARE, chance)
            every += batches(lesson, True, GUARD_BATCH, tokens, chance)
        return chance.sample(every, len(every))

    def loss(batch: Batch) -> Tensor:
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
    for batch in progress(course, "Tuning"):
        torch.autograd.backward(loss(batch))
        nn.utils.clip_grad_norm_(learned, 2.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    head = torch.cat([GUARD_GAIN * guard.weight[0], guard.bias]).detach().numpy()
    return Adapter(hashlib.sha256(model).hexdigest(), network.changes(), head)
