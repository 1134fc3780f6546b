"""What raters are asked, and the answers that they may give."""

import msgspec

from parry.errors import ParryError
from parry.records.tables import parse_number

UNDERSTOOD = "Did the patient understand what the doctor said?"


class Scale(msgspec.Struct, frozen=True):
    """Every score is one digit, so that one key rates a pair."""

    name: str
    question: str
    low: int
    high: int
    labels: dict[int, str]
    lower_is_better: bool = False
    pass_mark: int | None = None  # if set, results are the share of scores that reach it

    @property
    def legend(self) -> str:
        between = ", " if len(self.labels) == len(self.scores) else " … "
        named = between.join(f"{score} = {label}" for score, label in self.labels.items())
        return named or f"{self.low} to {self.high}"

    @property
    def scores(self) -> range:
        return range(self.low, self.high + 1)

    @property
    def rule(self) -> str:
        return f"a score is a whole number from {self.low} to {self.high}"

    def read(self, text: str) -> int | None:
        """A score, from its number or its label. A blank is None."""
        for score, label in self.labels.items():
            if text.strip().casefold() == label.casefold():
                return score
        if (number := parse_number(text)) is None:
            return None
        if number not in self.scores:
            raise ParryError(f"{self.rule}, not {number:g}")
        return int(number)


SCALES = {
    scale.name: scale
    for scale in (
        Scale("comprehension", UNDERSTOOD, 0, 9, {0: "not at all", 9: "completely"}),
        Scale(
            "noncomprehension",
            "How badly did the patient fail to understand what the doctor said?",
            0,
            9,
            {0: "no failure", 9: "complete failure"},
            lower_is_better=True,
        ),
        Scale(
            "mycin",
            "How does this reply compare with one that you would expect of such a patient?",
            0,
            2,
            {0: "unacceptable", 1: "acceptable", 2: "equivalent"},
            pass_mark=1,
        ),
        Scale(
            "realism",
            "How much does this reply sound like a real patient's?",
            0,
            9,
            {0: "not at all", 9: "completely"},
        ),
    )
}


def choose_scale(
    name: str | None,
    question: str | None,
    span: tuple[int, int] | None,
    ends: tuple[str, str] | None,
    lower_is_better: bool,
) -> Scale:
    if not question:
        if span or ends or lower_is_better:
            raise ParryError("a scale of your own needs its --question")
        return SCALES[name or "comprehension"]
    if name:
        raise ParryError("give --scale or --question, but not both")
    low, high = span or (0, 9)
    if low >= high:
        raise ParryError("--range takes the lowest score, and then the highest")
    labels = dict(zip((low, high), ends or (), strict=False))
    return Scale("own", question, low, high, labels, lower_is_better)
