"""What endpoints said of their own replies: which were not whole, and which version gave them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from harness.plurals import counted
from parry.records.turn import Turn

FLAWS = {
    "length": "cut off at the length limit",
    "content_filter": "stopped by a content filter",
    "refusal": "refused",
}


@dataclass(frozen=True)
class Served:
    flaws: dict[str, int]
    empty: int  # of the flawed replies
    models: list[str]
    fingerprints: list[str]

    @property
    def version(self) -> str:
        systems = f"system fingerprint {', '.join(self.fingerprints)}" if self.fingerprints else ""
        return ", ".join(filter(None, [" and ".join(self.models), systems]))


def served_in(turns: Sequence[Turn]) -> Served:
    return Served(
        dict(Counter(turn.flaw for turn in turns if turn.flaw)),
        sum(map(is_lost, turns)),
        sorted({turn.served_model for turn in turns if turn.served_model}),
        sorted({turn.system_fingerprint for turn in turns if turn.system_fingerprint}),
    )


def served_by_model(interviews: Iterable[tuple[str, Iterable[Turn]]]) -> dict[str, Served]:
    """For each model of which an endpoint said anything."""
    found: dict[str, list[Turn]] = {}
    for model, turns in interviews:
        found.setdefault(model, []).extend(turn for turn in turns if turn.flaw or names_in([turn]))
    return {model: served_in(turns) for model, turns in sorted(found.items()) if turns}


def is_lost(turn: Turn) -> bool:
    """Whether the reply was stopped before its first word."""
    return bool(turn.flaw) and not turn.reply


def names_in(turns: Iterable[Turn]) -> set[str]:
    return {name for turn in turns for name in (turn.served_model, turn.system_fingerprint) if name}


def flaws_in_words(flaws: Mapping[str, int]) -> str:
    return ", ".join(f"{counted(count, 'turn')} {FLAWS[flaw]}" for flaw, count in flaws.items())


def cautions(served: Mapping[str, Served]) -> list[str]:
    """What a study's researcher must know before trusting its scores."""
    lines = []
    for model, own in served.items():
        if own.flaws:
            empty = f", bar {own.empty} with no words at all" if own.empty else ""
            rated = f"Raters get these replies unmarked{empty}."
            lines.append(f"{model} had {flaws_in_words(own.flaws)}. {rated}")
        if len(own.models) > 1:
            lines.append(f"{model} was served in more than one version: {', '.join(own.models)}.")
    return lines
