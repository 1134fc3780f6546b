"""Tuning one encoder to tell meanings apart, follow a conversation, and notice a user in danger."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from parry.case.meanings import FOLLOW_UP, topic_of
from parry.cli.terminal import progress
from parry.mind.repertoire import Repertoire
from parry.recognition.adapter import Adapter
from parry.recognition.encoder import Tokens
from parry.tuning.answers import SHARED, Answers, Sums
from parry.tuning.lessons import Batch, Labelled, batches, guard_lesson, varied_examples
from parry.tuning.network import WIDTH, Network
from parry.tuning.threads import Thread

MOST_WORDINGS, MOST_THREADS = 10_000, 18_000  # of one patient in an epoch, or one would swamp
KEPT = 192  # dimensions
GUARD_LESSONS = 2  # in an epoch, as it has fewer examples than the meanings
TEXT_BATCH, THREAD_BATCH, GUARD_BATCH = 96, 64, 48
CUED = 0.2  # the share of examples that come after some reply, as a change of subject does
ORDINARY_SHARE = 0.4
STEP, FURTHER_STEP, WARM_UP = 1.2e-3, 8e-4, 60
GUARD_GAIN, GUARD_WEIGHT, GUARD_DOUBT = 10.0, 2.0, 0.01

Loss = Callable[[Tensor, Batch], Tensor]


class Patient(NamedTuple):
    repertoire: Repertoire
    wordings: Sequence[tuple[str, str]]  # each with its entry
    threads: Sequence[Thread]


class Material(NamedTuple):
    patients: Sequence[Patient]
    examples: Sequence[tuple[str, str]]  # each with its meaning
    messages: Sequence[Labelled]  # 1 for danger, and 0 for a look-alike
    ordinary: Sequence[str]  # an interviewer's usual turns, as they were typed
    words: Sequence[str]  # of general English, so that a vector keeps room for an author's subjects


def basis_of(vectors: Tensor) -> NDArray[np.float16]:
    """The main directions of some vectors, turned so that each one's sign tells as much."""
    _, directions = torch.linalg.eigh(vectors.T @ vectors)
    turn, _ = torch.linalg.qr(torch.randn(KEPT, KEPT))
    basis: NDArray[np.float16] = (directions[:, -KEPT:] @ turn).half().numpy()
    return basis


def tune(
    model: bytes,
    tokens: Callable[[str, str], Tokens],
    material: Material,
    epochs: int,
    start: Adapter | None,
) -> Adapter:
    """From the base as it came, or onwards from an adapter."""
    torch.manual_seed(0)
    chance, network, guard = Random(0), Network(model), nn.Linear(WIDTH, 1)
    if start:
        for matrix, change in zip(network.adapted(), start.changes, strict=True):
            matrix.resume(change)
        head = torch.tensor(start.danger)
        guard.weight.data, guard.bias.data = head[None, :-1] / GUARD_GAIN, head[-1:]
    texts = [(text, (SHARED, meaning)) for text, meaning in material.examples]
    for each in material.patients:
        texts += [(text, (each.repertoire.case.person.id, key)) for text, key in each.wordings]
    plain = [(tokens(text, ""), at) for at, (text, _) in enumerate(texts)]
    words = [(tokens(word, ""), at) for at, word in enumerate(material.words, len(texts))]
    first = torch.zeros(len(texts) + len(words), WIDTH)
    with torch.no_grad():
        for batch in progress(
            list(batches(plain + words, TEXT_BATCH, chance)), "Reading the examples"
        ):
            first[batch.labels] = network(batch.tokens)
    basis, first = basis_of(first), first[: len(texts)]
    kept = torch.tensor(basis).float()
    sums = Sums([owner for _, owner in texts], functional.normalize(first @ kept))
    cases = [Answers(each.repertoire, sums, each.threads) for each in material.patients]
    cues = [thread.cue for case in cases for thread in case.threads]

    def reduced(loss: Loss) -> Loss:
        return lambda vectors, batch: loss(functional.normalize(vectors @ kept), batch)

    def example_loss(vectors: Tensor, batch: Batch) -> Tensor:
        return chance.choice(cases).text_loss(vectors, batch)

    def guard_loss(vectors: Tensor, batch: Batch) -> Tensor:
        wanted = torch.tensor(batch.labels) * (1 - 2 * GUARD_DOUBT) + GUARD_DOUBT
        scores = guard(GUARD_GAIN * vectors)[:, 0]
        return GUARD_WEIGHT * functional.binary_cross_entropy_with_logits(scores, wanted)

    def cue_for(meaning: str) -> str:
        is_cued = chance.random() < CUED and topic_of(meaning) != FOLLOW_UP
        return chance.choice(cues) if is_cued else ""

    def lessons() -> Iterator[tuple[Sequence[tuple[Tokens, int]], int, Loss]]:
        varied = enumerate(varied_examples(material.examples, chance))
        yield (
            [(tokens(t, cue_for(m)), at) for at, (t, m) in varied],
            TEXT_BATCH,
            reduced(example_loss),
        )
        for case in cases:
            own = [row for row in plain if texts[row[1]][1][0] == case.repertoire.case.person.id]
            yield (
                chance.sample(own, min(len(own), MOST_WORDINGS)),
                TEXT_BATCH,
                reduced(case.text_loss),
            )
            drawn = chance.sample(
                list(enumerate(case.threads)), min(len(case.threads), MOST_THREADS)
            )
            yield (
                [(tokens(t.text, t.cue), at) for at, t in drawn],
                THREAD_BATCH,
                reduced(case.thread_loss),
            )
        for _ in range(GUARD_LESSONS):
            lesson = guard_lesson(material.messages, material.ordinary, ORDINARY_SHARE, chance)
            yield [(tokens(text, ""), label) for text, label in lesson], GUARD_BATCH, guard_loss

    course = []
    for _ in range(epochs):
        epoch = [(b, loss) for rows, size, loss in lessons() for b in batches(rows, size, chance)]
        course += chance.sample(epoch, len(epoch))
    learned = [*network.parameters(), *guard.parameters()]
    optimiser = torch.optim.AdamW(learned, FURTHER_STEP if start else STEP, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP, 1 - step / len(course))
    )
    for batch, loss in progress(course, "Tuning"):
        torch.autograd.backward(loss(network(batch.tokens), batch))
        nn.utils.clip_grad_norm_(learned, 2.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    head = torch.cat([GUARD_GAIN * guard.weight[0], guard.bias]).detach().numpy()
    changes = [each.change() for each in network.adapted()]
    return Adapter(hashlib.sha256(model).hexdigest(), changes, head, basis)
