"""Marking the checklist: which turn earned each item, and which came too near to call."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from harness.grading.credit import Candidate, candidates_in, doubt_about
from harness.grading.hearing import Turns
from harness.grading.rubric import Rubric
from harness.grading.schema import Item
from parry.case.language import Roles
from parry.case.meanings import FOLLOW_UP, within

Status = Literal["earned", "review", "missed"]

CLOSING_TURNS = 3


@dataclass(frozen=True)
class Mark:
    name: str
    item: Item
    status: Status
    turn: int | None = None
    doubt: str = ""  # why it needs review
    correction: str = ""  # a teacher's reason for overruling the program


def following_up(
    item: Item, heard: list[Candidate], disclosed: int, roles: Roles
) -> list[Candidate]:
    """Fresh questions on a finding since it was told, and a bare "where?" straight after."""
    before = {each.evidence.words for each in heard if each.number <= disclosed}
    return [
        each
        for each in heard
        if (each.number > disclosed and item.covers(each.meaning))
        and each.evidence.words not in before
    ] + [
        each
        for each in heard
        if each.number == disclosed + 1 and not each.guess and within(each.meaning, (FOLLOW_UP,))
        if not within(each.meaning, roles.tags)
    ]


def is_closing(number: int, turns: Turns, roles: Roles) -> bool:
    said = turns[number].evidence or ()
    asking = (e.form != "statement" and not within(e.meaning, roles.courtesies) for e in said)
    return number > max(len(turns) - CLOSING_TURNS, 1) and not any(asking)


def mark_item(
    name: str, item: Item, bearing: list[Candidate], turns: Turns, rubric: Rubric
) -> Mark:
    doubts = []
    for heard in sorted(bearing, key=lambda each: each.number):
        if heard.evidence.about == "relative" and item.own:
            continue
        if item.last and not is_closing(heard.number, turns, rubric.roles):
            continue
        doubt = doubt_about(heard, item, rubric.files.scoring.credit)
        if not doubt:
            return Mark(name, item, "earned", heard.number)
        doubts.append((heard.confidence, -heard.number, doubt))
    if item.must and doubts:
        _, number, doubt = max(doubts)
        return Mark(name, item, "review", -number, doubt)
    return Mark(name, item, "missed")


def came_late(mark: Mark, marks: list[Mark], phases: list[str]) -> bool:
    """Whether something of a later phase was asked before an item that should come first."""
    later = phases[phases.index(mark.item.phase) + 1 :]
    return any(
        other.status == "earned" and other.item.phase in later and not other.item.stated
        for other in marks
        if other.turn and mark.turn and other.turn < mark.turn
    )


def first_disclosures(turns: Turns) -> dict[str, int]:
    return {name: number for number in reversed(turns) for name in turns[number].disclosed}


def mark_checklist(turns: Turns, rubric: Rubric, drawn: Collection[str] = ()) -> list[Mark]:
    """A mark for each item that applies, given the findings told and the variants drawn."""
    holding = {"", *rubric.files.particulars.traits, *drawn}
    credit, disclosed = rubric.files.scoring.credit, first_disclosures(turns)
    heard, marks = list(candidates_in(turns, credit)), []
    meanings = {each.meaning for each in heard}
    for name, item in rubric.items.items():
        if item.only_if not in holding:
            continue
        if not item.after:
            covered = set(filter(item.covers, meanings))
            bearing = [each for each in heard if each.meaning in covered]
        elif item.after in disclosed:
            bearing = following_up(item, heard, disclosed[item.after], rubric.roles)
        else:
            continue
        marks.append(mark_item(name, item, bearing, turns, rubric))
    phases = list(dict.fromkeys(mark.item.phase for mark in marks))
    return [
        Mark(m.name, m.item, "missed") if m.item.first and came_late(m, marks, phases) else m
        for m in marks
    ]
