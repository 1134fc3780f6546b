"""The one seam of recognition: a turn and its context go in, and readings come out."""

from collections.abc import Container

import msgspec

from parry.language.forms import Clause
from parry.language.typist import Typist
from parry.recognition.evidence import evidence_in
from parry.recognition.knowledge import Knowledge
from parry.recognition.reference import Context, Recogniser
from parry.recognition.turns import TurnReader
from parry.records.evidence import Evidence
from parry.records.reading import Reading

__all__ = ["Context", "Heard", "Reader"]


class Heard(msgspec.Struct, frozen=True):
    """All that was made of a turn."""

    text: str
    respelled: dict[str, str] = {}
    clauses: tuple[Clause, ...] = ()
    readings: tuple[Reading, ...] = ()
    main: Reading | None = None  # the question rather than its lead-in, and the last of several
    farewell: bool = False  # it takes leave in so many words
    evidence: tuple[Evidence, ...] = ()


class Reader:
    def __init__(self, knowledge: Knowledge, recogniser: Recogniser | None) -> None:
        """The controls have no recogniser, and get no further than clauses."""
        self.knowledge = knowledge
        self.turns = TurnReader(knowledge, recogniser) if recogniser else None

    def read(self, text: str, context: Context, names: Container[str], typist: Typist) -> Heard:
        rules, signs = self.knowledge.rules, self.knowledge.language.grammar.signs
        sentences, respelled = self.knowledge.splitter.split(text, names, typist)
        clauses = tuple(rules.clauses(sentences))
        if not self.turns:
            return Heard(text, respelled, clauses)
        readings = self.turns.read(clauses, context)
        return Heard(
            text,
            respelled,
            clauses,
            readings,
            self.turns.main(readings),
            rules.says_farewell(sentences),
            evidence_in(text, readings, signs),
        )
