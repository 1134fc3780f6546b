"""Setting a pass mark by contrasting groups: sound interviews against unsound ones."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from msgspec import structs

from harness.grading.grade import Grade
from harness.grading.schema import PassMark


def best_cut(sound: Sequence[float], unsound: Sequence[float]) -> float:
    """The mark that missorts the least of the two groups, in the middle of the widest such gap."""
    sound, unsound = sorted(sound), sorted(unsound)

    def cost(gap: tuple[float, float]) -> tuple[int, float]:
        low, high = gap
        failed, passed = bisect_left(sound, high), len(unsound) - bisect_left(unsound, high)
        return failed * len(unsound) + passed * len(sound), low - high

    low, high = min(pairwise(sorted({0.0, *sound, *unsound, 100.0})), key=cost)
    middle = (low + high) / 2
    return round(middle) if low < round(middle) < high else round(middle, 2)


def tried(mark: float, sound: Sequence[Grade], unsound: Sequence[Grade]) -> PassMark:
    """How a mark sorts the groups, along with the rule that every must-ask is asked."""

    def passing(group: Sequence[Grade]) -> int:
        return sum(grade.score >= mark and not grade.missed_must_ask for grade in group)

    return PassMark(
        mark=mark,
        sound=len(sound),
        sound_not_passed=len(sound) - passing(sound),
        unsound=len(unsound),
        unsound_passed=passing(unsound),
    )


def cut_between(sound: Sequence[Grade], unsound: Sequence[Grade]) -> float:
    """An interview that lacks a must-ask fails at any mark, so it has no say while others do."""

    def scores(group: Sequence[Grade]) -> list[float]:
        return [g.score for g in group if not g.missed_must_ask] or [g.score for g in group]

    return best_cut(scores(sound), scores(unsound))


def as_toml(name: str, mark: PassMark) -> str:
    fields = structs.asdict(mark).items()
    return "\n".join([f"[{name}]", *(f"{key} = {str(value).lower()}" for key, value in fields)])
