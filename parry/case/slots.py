"""The braces in a wording, and what they stand for in one interview."""

import calendar
import re
from collections.abc import Mapping
from datetime import date, timedelta
from random import Random

from parry.case.schema import Case

SLOT = re.compile(r"\{(\w+)\}")
VARIED = re.compile(r"\{(\w+): ?((?:[^{}]|\{\w+\})*)\}")  # said under one variant alone
SEASONS = ("winter", "spring", "summer", "fall")


def fill(wording: str, slots: Mapping[str, str]) -> str:
    """Fill the braces. What is put in is never read as braces itself."""
    if "{" not in wording:
        return wording
    if VARIED.search(wording):
        wording = " ".join(VARIED.sub(lambda m: m[2] * (m[1] in slots.values()), wording).split())

    def value(slot: re.Match[str]) -> str:
        text = slots.get(slot[1], slot[0])
        starts_sentence = wording[: slot.start()][-2:] in ("", ". ", "? ")
        return text[:1].upper() + text[1:] if starts_sentence else text

    return SLOT.sub(value, wording)


def in_general(wording: str) -> str:
    """A wording with the words of every variant, and nothing filled in."""
    return SLOT.sub("it", VARIED.sub(r"\2 ", wording)).strip()


def case_slots(case: Case, seed: int, today: date) -> dict[str, str]:
    """What the braces stand for in one interview: the date, and a variant of each finding."""
    person, believed = case.person, today - timedelta(case.mind.manner.days_behind)
    slots = {
        "name": person.name,
        "age": str(person.age),
        "interviewer": case.voice.stranger,
        "birth_year": str(today.year - person.age - ((today.month, today.day) < person.birthday)),
        "weekday": calendar.day_name[believed.weekday()],
        "month": calendar.month_name[believed.month],
        "day": str(believed.day),
        "year": str(believed.year),
        "season": SEASONS[believed.month % 12 // 3],
    }
    chance = Random(f"findings {seed}")
    for finding in case.findings.values():
        slots |= chance.choice(finding.variants)
    return slots
