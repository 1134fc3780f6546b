"""Ordinary recognisers, trained on the same examples, and accuracy against their number."""

from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
from matplotlib.figure import Figure
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from parry.case.meanings import OTHER, broad
from parry.case.parse_language import parse_meanings
from parry.cli.scoring import Marked, Question, tally
from parry.models import load_case
from parry.recognition.download import find_encoder
from parry.recognition.encoder import Encoder

SIZES = (6, 12, 25, 50, 100)


class Baselines:
    def __init__(self, questions: list[Question]) -> None:
        meanings = parse_meanings(load_case().folder)
        pairs = [
            (text, broad(name))
            for name, m in meanings.items()
            for text in m.examples
            if name != OTHER
        ]
        Random(0).shuffle(pairs)
        self.texts, self.labels = (np.array(column) for column in zip(*pairs, strict=True))
        self.questions, self.asked = questions, [question.text for question in questions]
        encoder = Encoder(find_encoder(None), None, threads=2)
        self.vectors = encoder.embed_all(self.texts.tolist())
        self.asked_vectors = encoder.embed_all(self.asked)

    def rows(self, per_meaning: int | None) -> list[int]:
        by_label = defaultdict(list)
        for row, label in enumerate(self.labels):
            by_label[label].append(row)
        return [row for rows in by_label.values() for row in rows[:per_meaning]]

    def marks(self, per_meaning: int | None = None) -> dict[str, list[Marked]]:
        """Each baseline's top answer to each question. None of them abstains."""
        rows = self.rows(per_meaning)
        texts, labels, dense = self.texts[rows], self.labels[rows], self.vectors[rows]
        tfidf = make_union(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True),
        )
        sparse, asked = tfidf.fit_transform(texts), tfidf.transform(self.asked)
        both = (
            hstack([sparse, csr_matrix(2 * dense)]),
            hstack([asked, csr_matrix(2 * self.asked_vectors)]),
        )

        def svm(train: object, test: object) -> np.ndarray:
            return (
                LinearSVC(C=0.5, dual=True, tol=0.01, random_state=0)
                .fit(train, labels)
                .predict(test)
            )

        bayes = make_pipeline(CountVectorizer(), MultinomialNB(alpha=0.1)).fit(texts, labels)
        answers = {
            "Naive Bayes": bayes.predict(self.asked),
            "TF-IDF": svm(sparse, asked),
            "MiniLM": svm(dense, self.asked_vectors),
            "TF-IDF + MiniLM": svm(*both),
        }
        return {
            name: list(map(Marked, self.questions, heard.tolist()))
            for name, heard in answers.items()
        }

    def plot(
        self, path: Path, whole: dict[str, list[Marked]], own: dict[str, list[Marked]]
    ) -> None:
        """The baselines as their examples grow, and our own models at the full number."""
        most = round(len(self.labels) / len(set(self.labels)))
        points = [*map(self.marks, SIZES), whole]
        figure = Figure(figsize=(7, 4.2), layout="constrained")
        axes = figure.subplots()
        for name in whole:
            axes.plot(
                [*SIZES, most], [percent_right(point[name]) for point in points], "o-", label=name
            )
        for name, marked in own.items():
            axes.plot(
                [most], [percent_right(marked)], "*", markersize=13, label=f"{name} (may abstain)"
            )
        axes.set_xscale("log")
        axes.set_xticks([*SIZES, most], [*map(str, SIZES), f"all ({most})"])
        axes.minorticks_off()
        axes.set(xlabel="Examples per meaning", ylabel="Real questions right (%)")
        axes.grid(alpha=0.3)
        axes.legend(fontsize=8, loc="lower right")
        figure.savefig(path, dpi=110)


def percent_right(marked: list[Marked]) -> float:
    return 100 * tally(marked).right / len(marked)
