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

from parry.case.folder import read_folder
from parry.case.meanings import broad, topic_of
from parry.case.parse import parse_language
from parry.cli.terminal import progress
from parry.language.lexicon import Lexicon
from parry.language.words import plain_words
from parry.recognition.adapter import Vectors
from parry.recognition.download import EncoderFiles, NoEncoder
from parry.recognition.encoder import Encoder
from parry.recognition.fitting import Labels, fit_dense, fit_margins, fit_sparse
from parry.recognition.knowledge import Example, english_words, read_examples
from parry.recognition.learned import (
    Matrix,
    Refiner,
    Trained,
    phrase_features,
    word_features,
)
from parry.recognition.parry2.patterns import literal_key
from parry.recognition.trained import start_encoder
from parry.records.cache import cached, fingerprint

EMBEDDED_TOPICS_KEPT = 150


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


def folded(weights: Vectors, rarity: Vectors) -> Vectors:
    """Weights with each feature's rarity multiplied in, so that predicting only adds rows."""
    weights[:-1] *= rarity[:, None]
    return weights


def fit_refiner(features: csr_matrix, labels: Labels, rarity: Vectors) -> Refiner:
    seen = np.unique(features.indices)
    weights = folded(fit_margins(features[:, seen], labels), rarity[seen])
    return Refiner(seen.astype("<i4").tobytes(), Matrix.of(weights))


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
        weights = folded(fit_sparse(features, coarse), rarity)
        return Matrix.of(np.column_stack([weights, [*rarity**2, 0]]))

    def fit_refiners() -> dict[str, Refiner]:
        own = {str(meaning): coarse == at for at, meaning in enumerate(meanings)}
        refined = {name: rows for name, rows in own.items() if len(set(fine[rows])) > 1}
        return {
            name: fit_refiner(features[rows], fine[rows], rarity) for name, rows in refined.items()
        }

    with (
        ThreadPoolExecutor(1) as pool,
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        by_sentence = pool.submit(fit_dense, vectors, fine)
        steps: list[Callable[[], Any]] = [fit_refiners, fit_words, by_sentence.result]
        refiners, words, sentences = (step() for step in progress(steps, "Learning from them"))
    names = vectorizer.get_feature_names_out().tolist()
    return Trained(labels, names, words, refiners, Matrix.of(sentences))


def main(case: str, model: str, tokenizer: str, encoder_hash: str) -> None:
    language = parse_language(read_folder(Path(case)))
    examples = read_examples(language)
    encoder = start_encoder(EncoderFiles(Path(model), Path(tokenizer))).result()
    vectors = embed_examples(examples, encoder, encoder_hash)
    trained = train(examples, vectors, Lexicon(language, english_words()))
    sys.stdout.buffer.write(msgspec.msgpack.encode(trained))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, NoEncoder):  # the parent reports these
        main(*sys.argv[1:])
