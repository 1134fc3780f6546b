"""The guard's word model, which works alone where there is no encoder."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from parry.language.words import Sentence
from parry.recognition.guard.danger import WordModel, features
from parry.tuning.lessons import Labelled, guard_lesson

LESSONS, ORDINARY_SHARE = 3, 0.8
FEWEST_USES = 5
FREEDOM = 8.0


def fit_words(
    messages: Sequence[Labelled],
    ordinary: Sequence[str],
    persons: Mapping[str, str],
    split: Callable[[str], list[Sentence]],
) -> WordModel:
    chance = Random(0)
    lessons = (guard_lesson(messages, ordinary, ORDINARY_SHARE, chance) for _ in range(LESSONS))
    texts, labels = zip(*(example for lesson in lessons for example in lesson), strict=True)
    vectorizer = TfidfVectorizer(
        analyzer=lambda text: features(split(text), persons),
        min_df=FEWEST_USES,
        binary=True,
        use_idf=False,
    )
    fitted = LogisticRegression(C=FREEDOM, max_iter=500).fit(
        vectorizer.fit_transform(texts), labels
    )
    names, weights = vectorizer.get_feature_names_out().tolist(), fitted.coef_[0].round(2).tolist()
    bias = round(float(fitted.intercept_[0]), 2)
    return WordModel(dict(persons), dict(zip(names, weights, strict=True)), bias)
