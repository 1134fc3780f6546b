"""Filling what a case leaves out with the answers of a person who has nothing wrong."""

from collections.abc import Callable, Collection, Mapping

from msgspec.structs import replace

from parry.case.data import Data, Texts
from parry.case.meanings import broad, within
from parry.case.schema import Answer, Named


class Limits(Data, frozen=True):
    """ordinary/limits.toml: when an ordinary answer could contradict the case's own."""

    together: tuple[Texts, ...]
    piecemeal: Texts


def left_open(own: Collection[str], limits: Limits) -> Callable[[str], bool]:
    """Whether the case says nothing that bears on a meaning."""
    spoken_for = {broad(name) for name in own if not within(name, limits.piecemeal)} | {*own}
    for group in limits.together:
        if any(within(name, group) for name in own):
            spoken_for.update(group)
    return lambda meaning: not within(meaning, spoken_for)


def open_answers(
    answers: Mapping[str, Answer], is_open: Callable[[str], bool]
) -> dict[str, Answer]:
    return {name: answer for name, answer in answers.items() if is_open(name)}


def open_rules(rules: Mapping[str, Named], is_open: Callable[[str], bool]) -> dict[str, Named]:
    return {
        f"ordinary {name}": replace(rule, meanings=tuple(filter(is_open, rule.meanings)))
        for name, rule in rules.items()
    }
