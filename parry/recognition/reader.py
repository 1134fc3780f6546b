"""The one seam of recognition: a turn and its context go in, and readings come out."""

from collections.abc import Container

import msgspec

from parry.language.forms import Clause
from parry.language.typist import Typist
from parry.recognition.context import Context, Recogniser, Story
from parry.recognition.evidence import evidence_in
from parry.recognition.knowledge import Knowledge
from parry.recognition.repairs import Repairs
from parry.recognition.turns import TurnReader
from parry.records.evidence import Evidence
from parry.records.reading import Reading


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
    def __init__(self, knowledge: Knowledge, recogniser: Recogniser | None, story: Story) -> None:
        """The controls have no recogniser, and get no further than clauses."""
        self.knowledge, self.story = knowledge, story
        self.repairs = Repairs(knowledge.language.grammar, knowledge.rules)
        self.turns = TurnReader(knowledge, recogniser, story) if recogniser else None

    def read(self, text: str, context: Context, names: Container[str], typist: Typist) -> Heard:
        rules, signs = self.knowledge.rules, self.knowledge.language.grammar.signs
        sentences, respelled = self.knowledge.splitter.split(text, names, typist)
        clauses = tuple(rules.clauses(sentences))
        if not self.turns:
            return Heard(text, respelled, clauses)
        clauses = tuple(
            self.repairs.mended(sentences[0].words if sentences else (), clauses, context.asked)
        )
        named = {name for clause in clauses for name in self.story.scenes_named(clause.words)}
        readings = self.turns.read(
            clauses, context._replace(named=(self.story.always | named) - context.closed)
        )
        return Heard(
            text,
            respelled,
            clauses,
            readings,
            self.turns.main(readings),
            rules.says_farewell(sentences),
            evidence_in(text, readings, signs),
        )
