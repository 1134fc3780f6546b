"""Training `parry3` from the examples.

It runs as a process of its own, which writes the result to standard output: scikit-learn and the
training data would otherwise stay in the memory of the chat.
"""

import os
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from parry.cache import cached, fingerprint
from parry.case.folder import read_folder
from parry.case.parse import parse_language
from parry.language.lexicon import Lexicon
from parry.language.words import plain_words
from parry.meanings import broad, topic_of
from parry.recognition.encoder import Encoder, Vectors
from parry.recognition.knowledge import Example, english_words, read_examples
from parry.recognition.learned import (
    Matrix,
    Refiner,
    Trained,
    phrase_features,
    softmax,
    word_features,
)
from parry.recognition.patterns import literal_key
from parry.terminal import progress

EMBEDDED_TOPICS_KEPT = 150
EPOCHS, BATCH, STEP, DROPOUT = 5, 512, 0.0045, 0.2


def embed_examples(examples: list[Example], encoder: Encoder, encoder_hash: str) -> Vectors:
    """Each example's vector. They are cached by topic, so an edit embeds only its own topic."""

    def embed(texts: list[str]) -> Vectors:
        key = fingerprint([encoder_hash.encode(), "\n".join(texts).encode()])
        stored = cached(
            "embeddings",
            key,
            lambda: encoder.embed_all(texts).astype("<f2").tobytes(),
            EMBEDDED_TOPICS_KEPT,
        )
        return np.frombuffer(stored, dtype="<f2").reshape(len(texts), -1).astype(np.float32)

    topics = [
        [literal_key(clause) for clause, _ in group]
        for _, group in groupby(examples, lambda each: topic_of(each[1]))
    ]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        vectors = pool.map(embed, topics)
        return np.concatenate(list(progress(vectors, "Reading the examples (once)", len(topics))))


def fit_margins(features: csr_matrix, labels: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    """A linear SVM's weights with each feature's rarity folded in, and a last row of biases."""
    model = LinearSVC(tol=0.1, dual=True, random_state=0).fit(features, labels)
    weights = np.vstack([model.coef_.T * rarity[:, None], model.intercept_])
    return weights if weights.shape[1] > 1 else np.hstack([-weights, weights])


def fit_refiner(features: csr_matrix, labels: np.ndarray, rarity: np.ndarray) -> Refiner:
    seen = np.unique(features.indices)
    weights = fit_margins(features[:, seen], labels, rarity[seen])
    return Refiner(seen.astype("<i4").tobytes(), Matrix.of(weights))


def fit_softmax(vectors: Vectors, labels: np.ndarray) -> np.ndarray:
    """Softmax regression by Adam, with dropout. Returns the weights, with a last row of biases.

    scikit-learn's solvers take several times as long on a thousand classes, which an author
    would wait for after every edit.
    """
    mean = vectors.mean(axis=0)
    spread = (vectors - mean).std()
    inputs, chance = (vectors - mean) / spread, np.random.default_rng(0)
    weights = np.zeros((inputs.shape[1], labels.max() + 1), dtype=np.float32)
    momentum, power = np.zeros_like(weights), np.zeros_like(weights)
    order = np.concatenate([chance.permutation(len(inputs)) for _ in range(EPOCHS)])
    for start in range(0, len(order), BATCH):
        rows = order[start : start + BATCH]
        batch = inputs[rows] / np.float32(1 - DROPOUT)
        batch *= chance.random(batch.shape, dtype=np.float32) > DROPOUT
        errors = softmax(batch @ weights)
        errors[np.arange(len(rows)), labels[rows]] -= 1
        gradient = batch.T @ errors
        momentum += 0.1 * (gradient - momentum)
        power += 0.01 * (gradient**2 - power)
        weights -= STEP * (1 - start / len(order)) * momentum / (np.sqrt(power) + 1e-6)
    return np.vstack([weights / spread, -mean @ weights / spread])


def train(examples: list[Example], vectors: Vectors, lexicon: Lexicon) -> Trained:
    def features_of(example: Example) -> list[str]:
        words = example[0].words
        roots = lexicon.roots(plain_words(words))
        pieces = (feature for root in roots for feature in word_features(root))
        return [*pieces, *phrase_features(roots, lexicon.classes(words), example[0].asks)]

    labels = sorted({label for _, label in examples}, key=lambda label: (broad(label), label))
    place = {label: at for at, label in enumerate(labels)}
    fine = np.array([place[label] for _, label in examples])
    meanings, coarse = np.unique([broad(label) for _, label in examples], return_inverse=True)
    vectorizer = TfidfVectorizer(analyzer=features_of, min_df=2, binary=True)
    features = vectorizer.fit_transform(examples)
    rarity = vectorizer.idf_

    def fit_words() -> Matrix:
        return Matrix.of(np.column_stack([fit_margins(features, coarse, rarity), [*rarity**2, 0]]))

    def fit_refiners() -> dict[str, Refiner]:
        own = {str(meaning): coarse == at for at, meaning in enumerate(meanings)}
        refined = {name: rows for name, rows in own.items() if len(set(fine[rows])) > 1}
        return {
            name: fit_refiner(features[rows], fine[rows], rarity) for name, rows in refined.items()
        }

    # The SVMs take turns, because liblinear has one random generator for all threads.
    with (
        ThreadPoolExecutor(1) as pool,
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        softmax_weights = pool.submit(fit_softmax, vectors, fine)
        steps: list[Callable[[], Any]] = [fit_words, fit_refiners, softmax_weights.result]
        words, refiners, sentences = (step() for step in progress(steps, "Learning from them"))
    names = vectorizer.get_feature_names_out().tolist()
    return Trained(labels, names, words, refiners, Matrix.of(sentences))


def main(case: str, model: str, tokenizer: str, encoder_hash: str) -> None:
    language = parse_language(read_folder(Path(case)))
    examples = read_examples(language)
    vectors = embed_examples(examples, Encoder(Path(model), Path(tokenizer)), encoder_hash)
    trained = train(examples, vectors, Lexicon(language, english_words()))
    sys.stdout.buffer.write(msgspec.msgpack.encode(trained))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):  # the parent reports it
        main(*sys.argv[1:])
