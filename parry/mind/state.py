"""All that changes in one interview, and the means of choosing his words."""

import calendar
import re
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from random import Random

from parry.case.meanings import lineage
from parry.case.schema import Case, Question, Temperament, Texts
from parry.mind.affect import Affect
from parry.mind.beliefs import HELPFUL, normalised
from parry.mind.repertoire import Script, Subject
from parry.records.reading import Reading

SLOT = re.compile(r"\{(\w+)\}")
RECENT_REPLIES = 20
SEASONS = ("winter", "spring", "summer", "fall")


def fill(wording: str, slots: Mapping[str, str]) -> str:
    """Fill the braces. What is put in is never read as braces itself."""
    if "{" not in wording:
        return wording

    def value(slot: re.Match[str]) -> str:
        text = slots.get(slot[1], slot[0])
        starts_sentence = wording[: slot.start()][-2:] in ("", ". ", "? ")
        return text[:1].upper() + text[1:] if starts_sentence else text

    return SLOT.sub(value, wording)


def case_slots(case: Case, seed: int, today: date) -> dict[str, str]:
    """What the braces stand for in one interview: the date, and a variant of each finding."""
    person = case.person
    slots = {
        "name": person.name,
        "age": str(person.age),
        "interviewer": case.voice.stranger,
        "birth_year": str(today.year - person.age - ((today.month, today.day) < person.birthday)),
        "weekday": calendar.day_name[today.weekday()],
        "month": calendar.month_name[today.month],
        "day": str(today.day),
        "year": str(today.year),
        "season": SEASONS[today.month % 12 // 3],
    }
    chance = Random(f"findings {seed}")
    for finding in case.findings.values():
        slots |= chance.choice(finding.variants)
    return slots


@dataclass
class Notes:
    """What happened in one turn: for the transcript, and for the next turn to lean on."""

    text: str = ""
    response: str = "default"
    farewell: bool = False  # the interviewer has said goodbye in so many words
    ended: bool = False
    confirmed: str | None = None
    moves: list[str] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)
    disclosed: list[str] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)
    asked: Question | None = None  # his own question
    doubt: Reading | None = None  # the guess that he has asked about
    lead: str | None = None  # the flare that he is on, or has hinted at
    hinted: bool = False
    telling: bool = False  # he is part of the way through that flare's lines


class State:
    def __init__(self, script: Script, temperament: Temperament, seed: int, today: date) -> None:
        case = script.case
        self.script, self.case, self.voice = script, case, case.voice
        self.temperament = temperament
        self.chance = Random(seed)
        self.slots = case_slots(case, seed, today)
        self.affect = Affect(case.mind, temperament)
        self.prior = self.beliefs = normalised(case.mind.beliefs)
        self.before = self.notes = Notes()
        self.turns = 0
        self.gone = False
        # Memory of the talk.
        self.heard: set[tuple[str, ...]] = set()
        self.used: set[str] = set()
        self.replies: set[str] = set()
        self.told: dict[str, bool] = {}  # each meaning answered, and whether he confided
        self.disclosed: set[str] = set()
        self.recent: deque[str] = deque(maxlen=RECENT_REPLIES)
        self.closed_questions = 0  # in a row
        # What the next turn may lean on.
        self.subject: Subject | None = None
        self.furthest = 0  # the weight of the heaviest flare that he has come to
        self.people: dict[str, str] = {}  # whom "he" and "she" last stood for
        self.aside: Subject | None = None  # his reply to a remark, which keeps the subject alive
        self.last_initiative = -1
        self.items: tuple[str, ...] = ()
        self.spelled = ""
        self.count: tuple[int, int] | None = None  # serial subtraction: where he is, and the step

    @property
    def trust(self) -> float:
        return self.beliefs[HELPFUL]

    @property
    def calm(self) -> bool:
        return self.affect.arousal <= self.case.mind.guarded_above

    @property
    def confiding(self) -> bool:
        return self.calm and self.trust >= self.case.mind.confides_above

    @property
    def tells_secrets(self) -> bool:
        return self.calm and self.temperament.tells_secrets

    def unsaid(self, wordings: Texts) -> list[str]:
        return [wording for wording in wordings if wording not in self.used]

    def use(self, wording: str, **slots: str) -> str:
        self.used.add(wording)
        return fill(wording, self.slots | slots if slots else self.slots)

    def say(self, wordings: Texts, **slots: str) -> str:
        """One of the wordings, and one that he has not used while any is left."""
        return self.use(self.chance.choice(self.unsaid(wordings) or wordings), **slots)

    def gist(self, meaning: str) -> str:
        """A meaning in a few words of his own, which never name a secret that he is keeping."""
        gists = (
            self.script.meanings[name].gist
            for name in lineage(meaning)
            if name in self.script.meanings
        )
        return next(iter(self.sayable(tuple(filter(None, gists)))), "that")

    def sayable(self, wordings: Texts) -> Texts:
        """The wordings that do not name his secret, when he is in no state to."""
        if self.tells_secrets:
            return wordings
        return tuple(each for each in wordings if not self.script.secret.search(each))
