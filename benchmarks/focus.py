"""Fit the odds that weigh a scene's entries against the shared meanings, and write them.

python benchmarks/focus.py

focus.jsonl holds live follow-ups to Frank, each with its context and the entries and meanings that
would have answered it. A language model wrote the questions, and the answers are model-labelled.
Live chains seldom leave their subject, so in each context a shared example changes it as well.
"""

import json
from pathlib import Path
from random import Random

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from parry.case.meanings import FOLLOW_UP, OTHER, broad, topic_of
from parry.case.parse_language import parse_meanings
from parry.language.words import plain_words
from parry.models import ODDS, load_case, load_model
from parry.recognition.context import Context
from parry.recognition.knowledge import example_reader

LABELLED = Path(__file__).with_name("focus.jsonl")
RIVALS_KEPT = 60  # of the meanings; the rest have no chance
CAUTION = 0.5  # how firmly each weight is held to where it starts
START = {"entry_sense": 1.0, "entry_words": 1.0}
FOLDS = 5


class Example(msgspec.Struct):
    interview: int
    words: tuple[str, ...]
    asks: str
    context: dict
    right: list[str]


def context_of(stored: dict) -> Context:
    sets = {name: frozenset(v) for name, v in stored.items() if isinstance(v, list)}
    return Context(**stored | sets)


def changes_of_subject(live: list[Example]) -> list[Example]:
    """Each is answered by its own meaning, or by an entry that has that meaning."""
    case, chance = load_case(), Random(0)
    read, meanings = example_reader(case.knowledge.language.grammar), parse_meanings(case.folder)
    answers = [(name, name) for name in meanings] + [
        (key, entry.meaning)
        for scene in case.case.scenes.values()
        for key, entry in scene.entries.items()
    ]
    asked = [
        (name, text)
        for name, meaning in meanings.items()
        if topic_of(name) not in (FOLLOW_UP, OTHER)
        for text in meaning.examples
    ]
    changes = []
    for each, (name, text) in zip(live, chance.sample(asked, len(live)), strict=True):
        clause = read(text)
        named = case.repertoire.scenes_named(clause.words)
        right = [key for key, meaning in answers if broad(meaning) == broad(name)]
        context = each.context | {"named": list(named)}
        changes.append(Example(each.interview, clause.words, clause.asks, context, right))
    return changes


def rivals_of(words: tuple[str, ...], asks: str, context: Context) -> tuple[list, list, list]:
    """Each rival's name, its odds before any sign, and its signs."""
    cascade = load_model(load_case(), "parry3", None).reader.turns.clause_reader.recogniser
    clause = msgspec.structs.replace(cascade.rules.clause(words, bool(asks)), asks=asks)
    vector = cascade.encoder.result().embed(" ".join(plain_words(words)))
    scenes, sure = cascade.scenes, cascade.patterns.recognise_surely(clause).meaning
    base = cascade.meaning_odds(clause, vector, context)
    rivals = {scenes.labels[row]: (float(base[row]), {}) for row in np.argsort(-base)[:RIVALS_KEPT]}
    for labels, groups in (
        (scenes.labels, scenes.meaning_rivals(clause, sure, context)),
        (scenes.entries.labels, scenes.entry_rivals(clause, vector, context)),
    ):
        for rows, signs in groups:
            spread = {name: np.broadcast_to(value, len(rows)) for name, value in signs.items()}
            for at, row in enumerate(rows):
                before = float(base[row]) if labels is scenes.labels else 0.0
                own = rivals.setdefault(labels[row], (before, {}))[1]
                own |= {name: float(values[at]) for name, values in spread.items()}
    return list(rivals), *map(list, zip(*rivals.values(), strict=True))


def fit(problems: list[tuple], start: np.ndarray) -> np.ndarray:
    """Make the right answers, between them, as likely as they can be."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = CAUTION * ((weights - start) ** 2).sum() / 2, CAUTION * (weights - start)
        for base, signs, right in problems:
            chances = softmax(base + signs @ weights) + 1e-12
            total -= np.log(chances[right].sum())
            slope = slope + signs.T @ (chances - chances * right / chances[right].sum())
        return total, slope

    return minimize(loss, start, jac=True, method="L-BFGS-B").x


def main() -> None:
    live = msgspec.json.Decoder(Example).decode_lines(LABELLED.read_bytes())
    examples = live + changes_of_subject(live)
    found = [rivals_of(each.words, each.asks, context_of(each.context)) for each in examples]
    names = sorted({name for _, _, signs in found for own in signs for name in own})
    problems = [
        (
            np.array(base),
            np.array([[own.get(name, 0.0) for name in names] for own in signs]),
            np.isin(rivals, example.right),
        )
        for example, (rivals, base, signs) in zip(examples, found, strict=True)
    ]
    start, hits = np.array([START.get(name, 0.0) for name in names]), 0
    folds = [(e.interview % FOLDS, p) for e, p in zip(examples, problems, strict=True)]
    usable = [(own, problem) for own, problem in folds if problem[2].any()]
    for fold in range(FOLDS):
        weights = fit([problem for own, problem in usable if own != fold], start)
        held = (problem for own, problem in folds[: len(live)] if own == fold)
        hits += sum(right[(base + signs @ weights).argmax()] for base, signs, right in held)
    print(f"Cross-validated, {hits} of {len(live)} live turns get a right answer.")
    weights = fit([problem for _, problem in usable], start).round(2).tolist()
    ODDS.write_text(json.dumps(dict(zip(names, weights, strict=True)), indent=1) + "\n")


if __name__ == "__main__":
    main()
