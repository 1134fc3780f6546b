"""What he believes of the interviewer, by Bayes' rule over what they do."""

from collections.abc import Mapping

Beliefs = dict[str, float]

HELPFUL = "helpful"
OPEN_MIND = 0.01  # the chance, each move, that he has misjudged them: no verdict is final


def normalised(weights: Mapping[str, float]) -> Beliefs:
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def update(beliefs: Beliefs, prior: Beliefs, likelihood: Mapping[str, float]) -> Beliefs:
    return normalised(
        {
            name: ((1 - OPEN_MIND) * chance + OPEN_MIND * prior[name]) * likelihood[name]
            for name, chance in beliefs.items()
        }
    )
