"""Fear, anger, mistrust and shame, each from 0 to 20."""

from collections.abc import Mapping

from parry.case.schema import EMOTIONS, Emotion, Mind, Temperament

TOP = 20.0
MISTRUST_SHARE = 0.5  # of every rise
FLOOR_SHARE = 0.1


class Affect:
    def __init__(self, mind: Mind, temperament: Temperament) -> None:
        self.mind, self.sensitivity = mind, temperament.sensitivity
        self.levels = {emotion: temperament.start.get(emotion, 0.0) for emotion in EMOTIONS}
        self.floors = dict(self.levels)

    def stir(self, stirs: Mapping[Emotion, float]) -> None:
        """Move each emotion its share of the way to 20, or, for a negative share, to its floor."""
        levels, shame = self.levels, self.levels["shame"]
        for emotion, share in stirs.items():
            if share < 0:
                levels[emotion] += share * (levels[emotion] - self.floors[emotion])
                continue
            share *= self.sensitivity
            if emotion in ("fear", "anger"):
                share *= 1 + shame / (2 * TOP)
            share = min(share, 1)
            levels[emotion] += share * (TOP - levels[emotion])
            levels["mistrust"] += MISTRUST_SHARE * share * (TOP - levels["mistrust"])
            self.floors["mistrust"] += FLOOR_SHARE * share * (TOP - self.floors["mistrust"])

    def settle(self, on_flare: bool) -> None:
        """Let a turn pass."""
        for emotion, fall in self.mind.decay.items():
            if on_flare and emotion == "fear":
                fall = self.mind.fear_decay_on_flare
            self.levels[emotion] = max(self.levels[emotion] - fall, self.floors[emotion])

    @property
    def arousal(self) -> float:
        return max(self.levels["fear"], self.levels["anger"])
