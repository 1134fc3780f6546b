"""Tuning one encoder to tell meanings apart, follow a conversation, and notice a user in danger."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from parry.case.meanings import FOLLOW_UP, topic_of
from parry.cli.terminal import progress
from parry.mind.repertoire import Repertoire
from parry.recognition.adapter import Adapter
from parry.recognition.encoder import Tokens
from parry.tuning.answers import Answers
from parry.tuning.lessons import Batch, Labelled, batches, guard_lesson, varied_examples
from parry.tuning.network import WIDTH, Network
from parry.tuning.threads import Thread

EPOCHS = 3
GUARD_LESSONS = 2  # in an epoch, as it has fewer examples than the meanings
TEXT_BATCH, THREAD_BATCH, GUARD_BATCH = 96, 64, 48
CUED = 0.2  # the share of examples that come after some reply, as a change of subject does
ORDINARY_SHARE = 0.4
STEP, WARM_UP = 1.2e-3, 60
GUARD_GAIN, GUARD_WEIGHT, GUARD_DOUBT = 10.0, 2.0, 0.01

Loss = Callable[[Tensor, Batch], Tensor]


class Material(NamedTuple):
    repertoire: Repertoire
    examples: Sequence[tuple[str, str]]  # each with its meaning
    wordings: Sequence[tuple[str, str]]  # each with its entry
    threads: Sequence[Thread]
    messages: Sequence[Labelled]  # 1 for danger, and 0 for a look-alike
    ordinary: Sequence[str]  # an interviewer's usual turns, as they were typed


def tune(model: bytes, tokens: Callable[[str, str], Tokens], material: Material) -> Adapter:
    torch.manual_seed(0)
    chance, network, guard = Random(0), Network(model), nn.Linear(WIDTH, 1)
    texts, threads = [*material.examples, *material.wordings], material.threads
    plain = [(tokens(text, ""), at) for at, (text, _) in enumerate(texts)]
    untuned = torch.zeros(len(texts), WIDTH)
    with torch.no_grad():
        for batch in progress(list(batches(plain, TEXT_BATCH, chance)), "Reading the examples"):
            untuned[batch.labels] = network(batch.tokens)
    answers = Answers(material.repertoire, [key for _, key in texts], untuned, threads)

    def text_loss(vectors: Tensor, batch: Batch) -> Tensor:
        is_plain = torch.tensor([not each.cue for each in batch.tokens])
        return answers.text_loss(vectors, torch.tensor(batch.labels), is_plain)

    def thread_loss(vectors: Tensor, batch: Batch) -> Tensor:
        return answers.thread_loss(vectors, torch.tensor(batch.labels))

    def guard_loss(vectors: Tensor, batch: Batch) -> Tensor:
        wanted = torch.tensor(batch.labels) * (1 - 2 * GUARD_DOUBT) + GUARD_DOUBT
        scores = guard(GUARD_GAIN * vectors)[:, 0]
        return GUARD_WEIGHT * functional.binary_cross_entropy_with_logits(scores, wanted)

    def cue_for(meaning: str) -> str:
        is_cued = chance.random() < CUED and topic_of(meaning) != FOLLOW_UP
        return chance.choice(threads).cue if is_cued else ""

    def lessons() -> Iterator[tuple[Sequence[tuple[Tokens, int]], int, Loss]]:
        varied = enumerate(varied_examples(material.examples, chance))
        yield [(tokens(text, cue_for(m)), at) for at, (text, m) in varied], TEXT_BATCH, text_loss
        yield plain[len(material.examples) :], TEXT_BATCH, text_loss
        yield (
            [(tokens(t.text, t.cue), at) for at, t in enumerate(threads)],
            THREAD_BATCH,
            thread_loss,
        )
        for _ in range(GUARD_LESSONS):
            lesson = guard_lesson(material.messages, material.ordinary, ORDINARY_SHARE, chance)
            yield [(tokens(text, ""), label) for text, label in lesson], GUARD_BATCH, guard_loss

    course = []
    for _ in range(EPOCHS):
        epoch = [(b, loss) for rows, size, loss in lessons() for b in batches(rows, size, chance)]
        course += chance.sample(epoch, len(epoch))
    learned = [*network.parameters(), *guard.parameters()]
    optimiser = torch.optim.AdamW(learned, STEP, fused=True)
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
    return Adapter(hashlib.sha256(model).hexdigest(), network.changes(), head)
