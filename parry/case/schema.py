"""What one patient answers. docs/cases.md describes each key for authors."""

from typing import Annotated

import msgspec

from parry.case.data import Data, Texts, Wordings
from parry.case.mind import Gate, Mind

POINTER = "->"
ANY_QUESTION = "*"


class Question(Data, frozen=True):
    """Something that the patient asks, and the replies to its answer."""

    ask: str = ""
    if_yes: Texts = ()
    if_no: Texts = ()


class Answer(Question, frozen=True, kw_only=True):
    say: Wordings
    confide: Texts = ()
    finding: str = ""
    yes: Texts = ()
    no: Texts = ()
    refers: dict[str, str] = {}
    follow_ups: dict[str, Texts] = {}
    confided: dict[str, Texts] = {}
    seen: str = ""  # what the interviewer would see as it is said
    as_usual: bool = False  # nothing is wrong here, so the ordinary answers near it still hold


class Entry(Answer, frozen=True, kw_only=True):
    """One follow-up in a scene: several ways to ask it, and its answer."""

    asked: Wordings
    meaning: str  # the nearest one, by which it is marked


class Scene(Data, frozen=True):
    """One subject, and all that might be asked next on hearing of it."""

    meaning: str
    entries: dict[str, Entry]
    opens: Texts = ()  # the meanings whose answers put it in focus
    mentions: Texts = ()  # the words that bring it within reach
    always: bool = False  # it is within reach whatever has been said
    more: Texts = ()  # for "go on", once the last answer has nothing further
    after: str | None = None  # it applies only once this finding is told,
    until: str | None = None  # or only before


class Named(Data, frozen=True):
    """The answer when a thing of some kind is named in a question."""

    kind: str
    meanings: Texts
    say: Wordings
    known: dict[str, str] = {}
    follow_ups: dict[str, Texts] = {}


class Finding(Data, frozen=True):
    about: str
    variants: Annotated[tuple[dict[str, str], ...], msgspec.Meta(min_length=1)] = ({},)
    after: Texts = ()  # it is told only once one of these has come up, itself perhaps
    confides: Gate | None = None  # in place of the mind's


class Flare(Data, frozen=True):
    weight: int
    words: Texts
    lines: Wordings
    meanings: Texts = ()
    hints: Texts = ()
    leads_to: str = ""
    secret: bool = False
    by_way_of: Texts = ()  # the flares that are told instead, while this secret is kept
    subject: str = ""


class Claim(Data, frozen=True):
    """One fact, the ways in which it may be put rightly or wrongly, and the patient's own."""

    say: Wordings
    so: Texts = ()
    not_so: Texts = ()
    also: str = ""
    truly: str = ""
    falsely: str = ""
    ended: str = ""
    numbers: Texts = ()
    joins: bool = False
    vague: bool = False
    about: str = ""
    finding: str = ""
    only: str = ""  # the one variant under which it holds


class Claims(Data, frozen=True):
    """claims.toml."""

    same: dict[str, str] = {}
    people: dict[str, Texts] = {}
    claims: dict[str, Claim] = {}


class Voice(Data, frozen=True):
    """What is said whatever the subject."""

    yes: Wordings
    no: Wordings
    not_understood: Wordings
    noncommittal: Wordings
    unanswered: Wordings
    clarify: Wordings
    misheard: Wordings
    told_already: Wordings
    repeating: Wordings
    fillers: Wordings
    summary_right: Wordings
    summary_wrong: Wordings
    summary_restated: Wordings
    summary_partly: Wordings
    summary_unsure: Wordings
    summary_kept: Wordings
    summary_rest: Wordings
    wont_say: Wordings
    gone: Wordings
    no_task: Wordings
    forgotten: Wordings
    reflect: Wordings
    stranger: str
    either: str
    pause: str
    opening_subject: str
    acknowledge: dict[str, Wordings] = {}
    initiative: tuple[Question, ...] = ()


class Person(Data, frozen=True):
    """case.toml."""

    format: int
    name: Annotated[str, msgspec.Meta(pattern=r"\S")]
    age: Annotated[int, msgspec.Meta(ge=0, le=120)]
    birthday: tuple[int, int]
    setting: str
    crisis: str
    help_line: str
    temperament: str
    id: Annotated[str, msgspec.Meta(pattern=r"^[\w-]{1,80}$")]
    based_on: str = ""  # the shipped patient of whom it is a copy, and whose threads it uses


class Case(Data, frozen=True):
    person: Person
    facts: dict[str, str]
    findings: dict[str, Finding]
    answers: dict[str, Answer]
    named: dict[str, Named]
    scenes: dict[str, Scene]
    flares: dict[str, Flare]
    claims: Claims
    mind: Mind
    voice: Voice
    revision: str
    ordinary: frozenset[str] = frozenset()  # the answers that are not the case's own


def variant_names(case: Case) -> set[str]:
    variants = (each for finding in case.findings.values() for each in finding.variants)
    return {value for each in variants for value in each.values()}


def pointer(wording: str) -> str | None:
    """The meaning that a wording points to, if it is a pointer."""
    return wording.removeprefix(POINTER).strip().lower() if wording.startswith(POINTER) else None
