"""From readings to evidence: whether each part of a turn was really asked, how, and about whom."""

from collections.abc import Sequence

from parry.case.language import Signs
from parry.language.forms import ANY, WHAT
from parry.language.phrases import Words
from parry.records.evidence import About, Asked, Evidence, Form
from parry.records.reading import EXAMPLE, Reading

LONGEST_BARE = 2  # words: "street drugs" asks something even without its question mark
# "How long?", "when?" and "how much?" are as closed as a question for yes or no.
OPEN = (WHAT, "why")  # "what" takes in "how" and "tell me"


def form_of(reading: Reading) -> Form:
    return "open" if reading.asks in OPEN else "closed" if reading.asks else "statement"


def how_asked(reading: Reading, text: str, comes_first: bool, signs: Signs) -> Asked:
    """A clause with no verb of asking needs its punctuation, or its brevity, to be a question."""
    if reading.asks not in ("", ANY) or "?" in text:
        return "yes" if reading.asks else "no"
    full_stop = text.rstrip().endswith((".", "!"))
    if reading.words[:1] and reading.words[0] in signs.asking:
        # "I will cover your mood, and any thoughts of suicide." only lists it.
        return "yes" if reading.asks and (comes_first or not full_stop) else "no"
    if reading.asks and len(reading.words) <= LONGEST_BARE and not full_stop:
        return "yes"
    return "perhaps" if reading.asks or (reading.question and not full_stop) else "no"


def is_about_another(words: Words, signs: Signs) -> bool:
    """Whether someone else is the subject before the patient is: "do you think they drink"."""
    bare = ["", *(word for word in words if word not in signs.determiners), ""]
    for before, word, after in zip(bare, bare[1:], bare[2:], strict=False):
        if word in signs.patient and after not in signs.opining:
            return False
        is_subject = before in signs.opining + signs.before_subject
        if word in signs.others and (is_subject if before else word not in signs.everyone):
            return True
    return False


def whom_about(reading: Reading, signs: Signs) -> About:
    if reading.whose:
        return "relative"
    return "another" if is_about_another(reading.words, signs) else "patient"


def is_deferred(words: Words, signs: Signs) -> bool:
    padded = f" {' '.join(words)} "
    return any(f" {phrase} " in padded for phrase in signs.deferring)


def evidence_in(text: str, readings: Sequence[Reading], signs: Signs) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(
            reading.words,
            reading.meaning,
            reading.confidence,
            form_of(reading),
            how_asked(reading, text, not at, signs),
            whom_about(reading, signs),
            is_deferred(reading.words, signs),
            reading.resolved,
            reading.trace.runners_up,
            reading.trace.stage == EXAMPLE,
        )
        for at, reading in enumerate(readings)
    )
