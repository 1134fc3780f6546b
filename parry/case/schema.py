"""What the files of a case hold. docs/cases.md describes each key for authors."""

from typing import Annotated, Literal, get_args

import msgspec

FORMAT = 1
POINTER = "->"
ANY_QUESTION = "*"

Emotion = Literal["fear", "anger", "mistrust", "shame"]
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
Texts = tuple[str, ...]
Wordings = Annotated[Texts, msgspec.Meta(min_length=1)]
Chance = Annotated[float, msgspec.Meta(gt=0, le=1)]
Share = Annotated[float, msgspec.Meta(ge=-1, le=1)]
Level = Annotated[float, msgspec.Meta(ge=0, le=20)]


class Data(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A table of a case's file. A key that is not listed is a fault."""


# What interviewers say: patterns/language/


class Meaning(Data, frozen=True):
    examples: Texts = ()
    gist: str = ""


class Grammar(Data, frozen=True):
    expansions: dict[str, str]
    irregular: dict[str, str]
    suffixes: tuple[tuple[str, str], ...]
    titles: dict[str, str]
    not_contractions: Texts
    name_checks: Texts
    not_names: Texts
    hesitations: Texts
    asides: Texts
    closing_asides: Texts
    fillers: Texts
    lead_ins: dict[str, Texts]
    openers: dict[str, Texts]
    politeness: Texts
    statements: Texts
    frames: Texts
    embedding: Texts
    addressees: Texts
    riders: Texts
    connectives: Texts
    conjunctions: Texts
    negations: Texts
    denials: Texts
    idle_negations: Texts
    relatives: dict[str, Texts]
    pronouns: dict[str, str]
    dummies: Texts
    anaphors: Texts
    segment_openers: Texts
    segment_closers: Texts
    never_dropped: Texts
    opposites: dict[str, str]
    remarks: Texts
    opinions: Texts
    about_him: Texts
    about_others: Texts
    high_stakes: Texts
    joint: Texts
    neighbours: tuple[Texts, ...]
    particular: Texts
    commonest: Texts
    concerns: Texts
    responses: dict[str, str]
    kindred_follow_ups: dict[str, str]
    reflections: dict[str, str]
    introductions: Texts
    honorifics: dict[str, str]
    numbers: dict[str, int]
    operators: dict[str, Texts]
    backwards: Texts
    instructions: Texts
    farewells: Texts = ()
    after_farewell: Texts = ()
    reporting: Texts = ()


class Keyboard(Data, frozen=True):
    rows: Texts
    sound_alike: Texts


class Language(Data, frozen=True):
    meanings: dict[str, Meaning]
    grammar: Grammar
    dictionary: dict[str, Texts]
    idioms: dict[str, str]
    things: dict[str, Texts]
    keyboard: Keyboard


# What this patient answers: the rest of patterns/


class Question(Data, frozen=True):
    """Something that he asks, and what he makes of the answer."""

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


class Named(Data, frozen=True):
    """How he answers when a thing of some kind is named in a question."""

    kind: str
    meanings: Texts
    say: Wordings
    known: dict[str, str] = {}
    follow_ups: dict[str, Texts] = {}


class Finding(Data, frozen=True):
    about: str
    variants: Annotated[tuple[dict[str, str], ...], msgspec.Meta(min_length=1)] = ({},)


class Flare(Data, frozen=True):
    weight: int
    words: Texts
    lines: Wordings
    meanings: Texts = ()
    hints: Texts = ()
    leads_to: str = ""
    secret: bool = False
    subject: str = ""


class Temperament(Data, frozen=True):
    sensitivity: Annotated[float, msgspec.Meta(ge=0)]
    start: dict[Emotion, Level] = {}
    tells_secrets: bool = True


class Move(Data, frozen=True):
    """Something that an interviewer does: how it feels, and what it is evidence of."""

    meanings: Texts = ()
    stirs: dict[Emotion, Share] = {}
    likelihood: dict[str, Chance] = {}


class Mind(Data, frozen=True):
    temperaments: dict[str, Temperament]
    decay: dict[Emotion, Level]
    fear_decay_on_flare: Level
    guarded_above: Level
    overwrought_above: Level
    walks_out_above: Level
    confides_above: Chance
    beliefs: dict[str, Chance]
    moves: dict[str, Move]


class Voice(Data, frozen=True):
    """What he says whatever the subject."""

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
    summary_wrong: Wordings
    wont_say: Wordings
    afraid: Wordings
    angry: Wordings
    ashamed: Wordings
    walks_out: Wordings
    gone: Wordings
    no_task: Wordings
    reflect: Wordings
    stranger: str
    either: str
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
    temperament: str = "mild"
    help_line: str = (
        "In danger yourself? Call 988 (US), 116 123 (UK and Ireland) or emergency services."
    )


class Case(Data, frozen=True):
    person: Person
    facts: dict[str, str]
    findings: dict[str, Finding]
    answers: dict[str, Answer]
    named: tuple[Named, ...]
    flares: dict[str, Flare]
    mind: Mind
    voice: Voice


def pointer(wording: str) -> str | None:
    """The meaning that a wording points to, if it is a pointer."""
    return wording.removeprefix(POINTER).strip().lower() if wording.startswith(POINTER) else None
