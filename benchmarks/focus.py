"""Fit the odds that weigh a turn's rival answers in a conversation, and write them.

python benchmarks/focus.py

focus.jsonl holds live turns, each with its patient, its context, and the answers that would
have answered it. A language model wrote the turns, and the answers are model-labelled. They are not
among the threads. Live turns keep to a few subjects, so shared examples change the subject too.
"""

import json
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from parry.case.meanings import FOLLOW_UP, OTHER, broad, topic_of
from parry.case.parse_language import parse_meanings
from parry.models import ODDS, load_case, load_model
from parry.recognition.context import Context
from parry.recognition.knowledge import example_reader
from parry.recognition.parry3.cascade import RULED_OUT
from parry.recognition.parry3.rivals import OPENING, PLAIN, THREADED
from parry.records.transcript import FIRST_CASE

LABELLED = Path(__file__).with_name("focus.jsonl")
RIVALS_KEPT = 80  # the rest have no chance
CHANGES = 0.3  # of subject, for each live turn
CAUTION = 1.0  # how firmly each weight is held to where it starts
START = {
    OPENING: {"meaning": 0.3, "entry_sense": 0.3, "entry_words": 1, "blend": 0.5, "thread": 0.5},
    PLAIN: {"meaning": 1, "entry_sense": 1, "entry_words": 1, "entry_near": 4, "entry": 3},
    THREADED: {"meaning": 0.15, "entry": 1, "entry_words": 0.5, "blend": 0.5, "thread": 0.5},
}
FOLDS = 5


class Example(msgspec.Struct):
    interview: int
    words: tuple[str, ...]
    asks: str
    context: dict
    right: list[str]
    case: str = FIRST_CASE


class Problems(NamedTuple):
    """For each example and each of its likeliest rivals."""

    priors: np.ndarray
    signs: np.ndarray
    right: np.ndarray

    def where(self, chosen: np.ndarray) -> "Problems":
        return Problems(*(each[chosen] for each in self))


def context_of(stored: dict) -> Context:
    kinds = {name: type(default) for name, default in Context._field_defaults.items()}
    return Context(**{n: kinds[n](v) if isinstance(v, list) else v for n, v in stored.items()})


def cascade_of(case: str):
    return load_model(load_case(case), "parry3", None).reader.turns.clause_reader.recogniser


def changes_of_subject(name: str, live: list[Example]) -> list[Example]:
    """Each is answered by its own meaning, or by an entry that has that meaning."""
    case, rivals, chance = load_case(name), cascade_of(name).rivals, Random(name)
    read, meanings = example_reader(case.knowledge.language.grammar), parse_meanings(case.folder)
    entries = case.repertoire.entries.items()
    asked = [
        (name, text)
        for name, meaning in meanings.items()
        if topic_of(name) not in (FOLLOW_UP, OTHER)
        for text in meaning.examples
        if not rivals.leans(read(text))  # whether such a one stands alone is for live turns to say
    ]
    changes = []
    for name, text in chance.sample(asked, round(CHANGES * len(live))):
        each = chance.choice(live)
        clause = read(text)
        right = [name, *(key for key, entry in entries if broad(entry.meaning) == broad(name))]
        context = each.context | {"named": case.repertoire.scenes_named(clause.words), "lead": []}
        changes.append(
            Example(each.interview, clause.words, clause.asks, context, right, each.case)
        )
    return changes


def problems_of(examples: list[Example], start: dict) -> tuple[list[str], Problems]:
    rows = []
    for each in examples:
        cascade = cascade_of(each.case)
        clause = cascade.rules.clause(each.words, bool(each.asks))
        clause, context = msgspec.structs.replace(clause, asks=each.asks), context_of(each.context)
        sure = cascade.patterns.recognise_surely(clause).meaning
        _, signs = cascade.signs(clause, sure, context)
        prior = cascade.prior(clause, context)
        rough = prior + sum(weight * signs.get(name, 0) for name, weight in start.items())
        kept = np.argsort(-rough - 5 * signs["follow_up_worded"])[:RIVALS_KEPT]
        values = {name: sign[kept] for name, sign in signs.items()}
        rows.append((prior[kept], values, cascade.rivals.marking(each.right)[kept] > 0))
    priors, found, right = zip(*rows, strict=True)
    names, absent = sorted({name for own in found for name in own}), np.zeros(RIVALS_KEPT)
    signs = np.array([[own.get(name, absent) for name in names] for own in found])
    return names, Problems(np.array(priors), signs.transpose(0, 2, 1), np.array(right))


def fit(problems: Problems, start: np.ndarray) -> np.ndarray:
    """Make the right answers, between them, as likely as they can be."""
    priors, signs, right = problems.where(
        (problems.right & (problems.priors > RULED_OUT / 2)).any(axis=1)
    )

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = priors + signs @ weights
        wanted = np.where(right, scores, -np.inf)
        total = (logsumexp(scores, axis=1) - logsumexp(wanted, axis=1)).sum()
        slope = np.einsum("er,ers->s", softmax(scores, axis=1) - softmax(wanted, axis=1), signs)
        held = CAUTION * (weights - start)
        return total + held @ (weights - start) / 2, slope + held

    return minimize(loss, start, jac=True, method="L-BFGS-B").x


def fitted(kind: str, live: list[Example]) -> dict[str, float]:
    cases, examples = np.array([each.case for each in live]), list(live)
    for case in dict.fromkeys(cases.tolist()) if kind != OPENING else ():
        examples += changes_of_subject(case, [each for each in live if each.case == case])
    names, problems = problems_of(examples, START[kind])
    start, hits = np.array([START[kind].get(name, 0.0) for name in names]), np.zeros(len(examples))
    folds = np.array([each.interview % FOLDS for each in examples])
    for fold in range(FOLDS):
        weights = fit(problems.where(folds != fold), start)
        priors, signs, right = problems.where(folds == fold)
        hits[folds == fold] = right[
            np.arange(len(right)), (priors + signs @ weights).argmax(axis=1)
        ]
    shares = (
        f"{case} {hits[: len(live)][cases == case].mean():.1%}" for case in dict.fromkeys(cases)
    )
    print(f"{kind}: cross-validated, a right answer for", ", ".join(shares))
    return dict(zip(names, fit(problems, start).round(2).tolist(), strict=True))


def main() -> None:
    live = msgspec.json.Decoder(Example).decode_lines(LABELLED.read_bytes())
    kinds = [cascade_of(each.case).rivals.kind(context_of(each.context)) for each in live]
    odds = {
        kind: fitted(kind, [each for each, own in zip(live, kinds, strict=True) if own == kind])
        for kind in (OPENING, THREADED)
    }
    for case in {each.case for each in live}:
        cascade_of(case).rivals.threads = None
    # Half will do for these, which have fewer signs.
    odds[PLAIN] = fitted(PLAIN, [each for each in live[::2] if each.context.get("cue")])
    ODDS.write_text(json.dumps(odds, indent=1) + "\n")


if __name__ == "__main__":
    main()
