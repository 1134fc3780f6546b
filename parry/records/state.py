"""Where an interview stands after a turn. Each turn stores this, so resuming only restores it."""

import msgspec

from parry.records.reading import Reading


class Part(msgspec.Struct, frozen=True, omit_defaults=True):
    """A part of the state. What is still at its default is not stored."""


class Subject(Part, frozen=True):
    """Something that the patient has spoken of, from which "why?" and "go on" lead."""

    meaning: str
    rule: str | None = None  # in named.toml, if it was a named thing and not the meaning's answer
    entry: str = ""  # of a scene, if it was that
    reached_from: tuple[str, ...] = ()  # the subjects whose follow-ups led here, and still hold

    @property
    def key(self) -> str:
        return self.entry or self.meaning


class Focus(Part, frozen=True):
    """What the next turn may lean on."""

    subject: Subject | None = None
    aside: Subject | None = None  # a reply to a remark, which keeps the subject alive
    people: dict[str, str] = {}  # whom "he" and "she" last stood for
    reach: dict[str, float] = {}  # the scenes within reach, each with how near it is
    asked: tuple[str, ...] = ()  # the last question


class Pending(Part, frozen=True):
    """What the last reply left open. It lasts for one turn."""

    question: str = ""  # the patient's own
    doubt: Reading | None = None  # a guess at what was meant, put to the interviewer
    flare: str | None = None  # being told, or hinted at
    hinted: bool = False
    telling: bool = False
    tangent: str = ""  # the end of the reply, where that wandered off the question


class Course(Part, frozen=True):
    """How the interview has gone."""

    interviewer: str = ""  # their name, once given
    introduced: int = 0  # the turn at which it was
    closed_questions: int = 0  # in a row
    furthest: int = 0  # the weight of the heaviest flare that has come up
    hints: int = 0  # dropped so far, on the way to a secret
    secret_told: bool = False
    last_initiative: int = -1  # the turn at which the patient last added something unasked
    last_preface: int = -100  # and at which a feeling last showed before an answer
    last_shown: int = -100  # or in their manner
    last_wandered: int = -100
    gone: bool = False


class Tasks(Part, frozen=True):
    """The bedside tasks in hand."""

    items: tuple[str, ...] = ()
    spelled: str = ""
    count: tuple[int, int] | None = None  # serial subtraction: the last number, and the step


class State(Part, frozen=True):
    floors: dict[str, float] = {}  # the level to which each feeling can now fall
    focus: Focus = Focus()
    pending: Pending = Pending()
    course: Course = Course()
    tasks: Tasks = Tasks()
