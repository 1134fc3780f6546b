"""Fitting linear models. Each returns a row of weights for each input, and a last row of biases.

The two large ones are softmax regressions written out here. With hundreds of classes,
scikit-learn's solvers take five times as long, and an author waits for them after every edit.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from parry.recognition.adapter import Vectors
from parry.recognition.learned import softmax

Labels = NDArray[np.intp]


def batches(
    examples: int, epochs: int, size: int, chance: Generator
) -> Iterator[tuple[Labels, float]]:
    """Shuffled rows, each batch with the share of the work that is left."""
    order = np.concatenate([chance.permutation(examples) for _ in range(epochs)])
    for start in range(0, len(order), size):
        yield order[start : start + size], 1 - start / len(order)


def dropped_out(values: Vectors, share: float, chance: Generator) -> Vectors:
    kept = chance.random(values.shape, dtype=np.float32) > share
    return values * kept / np.float32(1 - share)


def errors_of(scores: Vectors, labels: Labels) -> Vectors:
    errors = softmax(scores)
    errors[np.arange(len(labels)), labels] -= 1
    return errors


def fit_sparse(features: csr_matrix, labels: Labels, step: float = 2.5) -> Vectors:
    """By Adagrad, which moves only the rows of the features that a batch has."""
    chance = np.random.default_rng(0)
    weights = np.zeros((features.shape[1] + 1, labels.max() + 1), dtype=np.float32)
    power = np.full(len(weights), 1e-6, dtype=np.float32)
    for rows, _ in batches(len(labels), epochs=5, size=256, chance=chance):
        batch = features[rows]
        seen, columns = np.unique(batch.indices, return_inverse=True)
        values = dropped_out(batch.data.astype(np.float32), 0.3, chance)
        inputs = csr_matrix((values, columns, batch.indptr), (len(rows), len(seen)))
        gradient = inputs.T @ errors_of(inputs @ weights[seen], labels[rows])
        power[seen] += np.einsum("ij,ij->i", gradient, gradient)
        weights[seen] -= gradient * (step / np.sqrt(power[seen]))[:, None]
    return weights


def fit_dense(vectors: Vectors, labels: Labels, step: float = 0.006) -> Vectors:
    """By Adam, on centred vectors."""
    mean = vectors.mean(axis=0)
    spread = (vectors - mean).std()
    inputs, chance = (vectors - mean) / spread, np.random.default_rng(0)
    weights = np.zeros((inputs.shape[1], labels.max() + 1), dtype=np.float32)
    momentum, power = np.zeros_like(weights), np.zeros_like(weights)
    for rows, left in batches(len(labels), epochs=4, size=1024, chance=chance):
        batch = dropped_out(inputs[rows], 0.15, chance)
        gradient = batch.T @ errors_of(batch @ weights, labels[rows])
        momentum += 0.1 * (gradient - momentum)
        power += 0.01 * (gradient**2 - power)
        weights -= step * left * momentum / (np.sqrt(power) + 1e-6)
    return np.vstack([weights / spread, -mean @ weights / spread])


def fit_margins(features: csr_matrix, labels: Labels) -> Vectors:
    """A linear SVM, for a few classes with few examples."""
    model = LinearSVC(tol=0.1, dual=True, random_state=0).fit(features, labels)
    weights = np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)
    return weights if weights.shape[1] > 1 else np.hstack([-weights, weights])
