"""Evidence: what the interviewer did in one part of a turn. It is all that grading reads of it."""

from typing import Literal

import msgspec

Form = Literal["open", "closed", "statement"]
Asked = Literal["yes", "perhaps", "no"]  # "perhaps" is a fragment with no mark of a question
About = Literal["patient", "relative", "another"]


class Evidence(msgspec.Struct, frozen=True, omit_defaults=True):
    words: tuple[str, ...]  # in lower case, with contractions and slips mended
    meaning: str | None  # None if it was not understood
    confidence: float
    form: Form
    asked: Asked
    about: About = "patient"
    deferred: bool = False  # "can I ask about drugs later?"
    resolved: str | None = None  # for a follow-up, its meaning with the pronouns filled in
    guesses: tuple[tuple[str, float], ...] = ()  # what it may have meant, each with its chance
    taught: bool = False  # it is one of the meaning's own examples, word for word
