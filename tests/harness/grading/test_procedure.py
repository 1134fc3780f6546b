import math
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.grading.procedure import Model, forward, log_likelihood, posterior

WAYS = {"ABCD": 1 / 3, "AxyD": 1 / 3, "AGCD": 1 / 6, "AGCF": 1 / 6}
TOY = Model({tuple(way): chance for way, chance in WAYS.items()}, wrong=0.25 * 0.25)


def test_the_toy_example_has_the_exact_posterior():
    found = [round(100 * chance, 1) for chance in posterior(TOY, "AGCD").values()]
    assert found == [10.5, 0.7, 83.7, 5.2]


def test_unnormalised_likelihood_ranks_a_near_miss_above_nonsense():
    right, near, nonsense = (forward(TOY, tuple("AGCD"), seen) for seen in ("AGCD", "AGCF", "HHHH"))
    assert right > near > nonsense
    assert posterior(TOY, "HHHH")[tuple("AGCD")] > posterior(TOY, "AGCF")[tuple("AGCD")]


@given(st.text("ABCx", min_size=1, max_size=5), st.floats(0.1, 0.9), st.floats(0.1, 0.9))
def test_forward_equals_the_sum_over_every_path(observed, stay, skip):
    model, way, total = Model({}, 0.05, stay, skip), tuple("ABC"), 0.0
    for path in product(range(3), repeat=len(observed)):
        weight, was = 1.0, -1
        for at, seen in zip(path, observed, strict=True):
            moving = (1 - stay if was >= 0 else 1) * (1 - skip) * skip ** (at - was - 1)
            weight *= stay if at == was else moving * (at > was)
            weight, was = weight * (1 if way[at] == seen else model.wrong), at
        total += weight
    assert forward(model, way, observed) == pytest.approx(math.log(total))


def test_a_long_interview_does_not_underflow():
    assert math.isfinite(log_likelihood(Model({("A", "B"): 1}, 0.01, 0.7, 0.2), "x" * 5000))
