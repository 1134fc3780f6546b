"""How a turn was read, in words for a person."""

from parry.records.reading import Reading
from parry.records.turn import Turn

Row = tuple[str, str]


def reading_rows(reading: Reading) -> list[Row]:
    match = reading.trace
    flags = [f"asks {reading.asks}"] * bool(reading.asks) + ["negated"] * reading.negated
    flags += [f"about the patient's {reading.whose}"] * bool(reading.whose)
    others = [f"{name} {chance:.2f}" for name, chance in match.runners_up if name != match.meaning]
    meaning = reading.meaning or "not understood"
    return [
        ("words", " ".join(reading.words)),
        ("classes", " ".join(name.upper() for name in match.classes if name not in ("", "empty"))),
        ("segments", " ".join(f"({' '.join(segment).upper()})" for segment in match.segments)),
        ("dropped", ", ".join(match.dropped)),
        ("pattern", match.pattern),
        ("scene", match.entry.partition("#")[0]),
        ("flags", ", ".join(flags)),
        ("stage", match.stage),
        ("meaning", f"{meaning} ({match.route}, confidence {reading.confidence:.2f})"),
        ("resolved", reading.resolved or ""),
        ("runners-up", ", ".join(others)),
    ]


def describe(turn: Turn) -> list[str]:
    """One line for each step from the words to the reply, leaving out steps that did nothing."""
    respelled = ", ".join(f"{typed} -> {meant}" for typed, meant in turn.respelled.items())
    rows = [
        ("respelled", respelled),
        *(row for reading in turn.readings for row in reading_rows(reading)),
        ("moves", ", ".join(turn.moves)),
        ("response", turn.response or turn.route),
        ("answered", ", ".join(turn.answered)),
    ]
    return [f"{label:<11}{value}" for label, value in rows if value]
