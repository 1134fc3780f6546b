"""The feelings that a case declares, each from 0 to 20, and its beliefs about the interviewer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from parry.case.mind import TOP, Condition, Mind, Move, Temperament

Levels = dict[str, float]

OPEN_MIND = 0.01  # the chance, each move, of having misjudged them: no verdict is final
MOST_ENLARGED = 0.5  # how much larger a rise is, when a feeling that enlarges it is at the top


def normalised(weights: Mapping[str, float]) -> Levels:
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def toward(level: float, goal: float, share: float) -> float:
    return level + share * (goal - level)


@dataclass(frozen=True)
class Affect:
    mind: Mind
    temperament: Temperament
    levels: Levels
    floors: Levels
    beliefs: Levels

    @classmethod
    def at_start(cls, mind: Mind, temperament: Temperament) -> "Affect":
        levels, floors = {}, {}
        for name, feeling in mind.feelings.items():
            levels[name] = temperament.start.get(name, feeling.start)
            floors[name] = levels[name] if feeling.rest is None else min(feeling.rest, levels[name])
        return cls(mind, temperament, levels, floors, normalised(mind.beliefs)).rounded()

    def restored(self, levels: Levels, floors: Levels, beliefs: Levels) -> "Affect":
        """As a turn stored it. A feeling that the case has gained since then is at its start."""
        levels = {name: levels.get(name, start) for name, start in self.levels.items()}
        floors = {n: floors.get(n, min(floor, levels[n])) for n, floor in self.floors.items()}
        same_beliefs = beliefs.keys() == self.beliefs.keys()
        return replace(
            self, levels=levels, floors=floors, beliefs=beliefs if same_beliefs else self.beliefs
        )

    def rounded(self) -> "Affect":
        """As it is stored, so that a resumed interview goes on exactly as an unbroken one."""
        return Affect(
            self.mind,
            self.temperament,
            {name: round(level, 2) for name, level in self.levels.items()},
            {name: round(floor, 2) for name, floor in self.floors.items()},
            {name: round(chance, 3) for name, chance in self.beliefs.items()},
        )

    def faded(self, on_flare: bool) -> "Affect":
        """A turn later."""
        levels = {}
        for name, feeling in self.mind.feelings.items():
            fall = feeling.fades_on_flare if on_flare else None
            fall = feeling.fades if fall is None else fall
            levels[name] = max(self.levels[name] - fall, self.floors[name])
        return Affect(self.mind, self.temperament, levels, self.floors, self.beliefs)

    def moved(self, move: Move) -> "Affect":
        """Each feeling goes its share of the way to 20 or, for a negative share, to its floor."""
        levels, floors, feelings = dict(self.levels), dict(self.floors), self.mind.feelings
        for name, share in move.stirs.items():
            if share < 0:
                levels[name] = toward(levels[name], floors[name], -share)
                continue
            share = min(share * self.temperament.sensitivity * self.enlargement(name), 1)
            levels[name] = toward(levels[name], TOP, share)
            for other, feeling in feelings.items():
                levels[other] = toward(levels[other], TOP, feeling.follows * share)
                floors[other] = min(
                    toward(floors[other], TOP, feeling.scars * share), levels[other]
                )
        return Affect(self.mind, self.temperament, levels, floors, self.believed(move.likelihood))

    def enlargement(self, name: str) -> float:
        by = (other for other, feeling in self.mind.feelings.items() if name in feeling.enlarges)
        return 1 + MOST_ENLARGED * sum(self.levels[other] for other in by) / TOP

    def believed(self, likelihood: Mapping[str, float]) -> Levels:
        """By Bayes' rule."""
        if not likelihood:
            return self.beliefs
        prior = normalised(self.mind.beliefs)
        return normalised(
            {n: toward(p, prior[n], OPEN_MIND) * likelihood[n] for n, p in self.beliefs.items()}
        )

    def meets(self, condition: Condition) -> bool:
        levels = self.levels
        return (
            all(levels[name] <= most for name, most in condition.at_most.items())
            and all(levels[name] > least for name, least in condition.above.items())
            and all(self.beliefs[name] >= least for name, least in condition.believes.items())
            and (
                not condition.any_above
                or any(levels[name] > least for name, least in condition.any_above.items())
            )
        )
