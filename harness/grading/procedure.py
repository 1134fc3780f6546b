"""The procedure model: a hidden Markov model of steps in order, with several ways through."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from harness.grading.marks import Mark
from harness.grading.schema import Procedure

Steps = tuple[str, ...]


@dataclass(frozen=True)
class Model:
    ways: Mapping[Steps, float]  # each with its prior chance
    wrong: float  # the weight of an observation that is not its step's own; a right one weighs 1
    stay: float = 0.0
    skip: float = 0.0


@dataclass(frozen=True)
class Order:
    """How well an interview kept to the procedure."""

    way: str  # the nearest
    observed: int
    log_likelihood: float
    best_log_likelihood: float  # of the same items, asked in that way's order
    out_of_place: float  # the gap between the two, counted in wrong observations
    orderliness: float
    phases_reached: int
    phases: int

    @property
    def share(self) -> float:
        return self.orderliness * self.phases_reached / max(self.phases, 1)


def forward(model: Model, way: Steps, observed: Sequence[str]) -> float:
    """The log-likelihood of the observations along one way, summed exactly over all its paths."""
    weights, entering, log_scale = [0.0] * len(way), 1.0, 0.0
    for seen in observed:
        moving, entering = entering, 0.0
        for at, step in enumerate(way):
            was = weights[at]
            arrived = was * model.stay + moving * (1 - model.skip)
            weights[at] = arrived * (1 if step == seen else model.wrong)
            moving = moving * model.skip + was * (1 - model.stay)
        if not (total := sum(weights)):
            return -math.inf
        weights = [weight / total for weight in weights]  # or a long interview would underflow
        log_scale += math.log(total)
    return log_scale


def log_joints(model: Model, observed: Sequence[str]) -> dict[Steps, float]:
    return {way: math.log(p) + forward(model, way, observed) for way, p in model.ways.items()}


def log_likelihood(model: Model, observed: Sequence[str]) -> float:
    """Unnormalised, so that nonsense scores low: a posterior would have to explain it somehow."""
    joints = log_joints(model, observed).values()
    if (top := max(joints)) == -math.inf:
        return top
    return top + math.log(sum(math.exp(joint - top) for joint in joints))


def posterior(model: Model, observed: Sequence[str]) -> dict[Steps, float]:
    """Which way was being followed. It says nothing of how well."""
    total = log_likelihood(model, observed)
    return {way: math.exp(joint - total) for way, joint in log_joints(model, observed).items()}


def judge_order(marks: Sequence[Mark], procedure: Procedure) -> Order:
    """Each item is observed once, when it is earned, so small talk and repeats change nothing."""
    phases = {mark.item.phase for mark in marks}
    earned = [mark for mark in marks if mark.status == "earned"]
    ordered = phases - {*procedure.anywhere}
    timed = sorted((mark for mark in earned if mark.turn), key=lambda mark: mark.turn or 0)
    observed = [mark.item.phase for mark in timed if mark.item.phase in ordered]
    names = {
        tuple(step for step in steps if step in ordered): name
        for name, steps in reversed(procedure.ways.items())
    }
    wrong = procedure.false_negative * procedure.false_positive
    model = Model(dict.fromkeys(names, 1 / len(names)), wrong, procedure.stay, procedure.skip)
    chances = posterior(model, observed)
    way = max(reversed(chances), key=chances.__getitem__)
    found = log_likelihood(model, observed)
    best = log_likelihood(model, sorted(observed, key=way.index))
    out_of_place = max(0.0, (found - best) / math.log(wrong))
    orderliness = max(0.0, 1 - out_of_place / max(len(observed), 1) / procedure.scrambled)
    reached = len({mark.item.phase for mark in earned})
    return Order(
        names[way], len(observed), found, best, out_of_place, orderliness, reached, len(phases)
    )
