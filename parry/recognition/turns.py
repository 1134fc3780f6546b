"""Reading a whole turn: each clause in the light of his last reply, and which is the question."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from parry.language.clauses import FAMILY, Clause
from parry.meanings import FOLLOW_UP, PARENTS, asked_of, broad, topic_of, within
from parry.recognition.knowledge import Knowledge
from parry.recognition.reading import EXAMPLE, LEAD_IN, Match, Reading, Recogniser

MAX_CLAUSES = 12  # of a longer turn, the end is read
LONGEST_ELLIPSIS = 4  # "what about your mother"
# Degrees of confidence.
DOUBTFUL, CLEAR, CERTAIN = 0.55, 0.75, 0.97
TELLING = ("stance.empathy", "social.introduce")  # the remarks that most deserve a reply
SUMMARY = "social.summary"
VAGUE = frozenset((FOLLOW_UP, "talk.and_you"))


class Context(NamedTuple):
    """What his last reply was about, and what its pronouns stand for."""

    subject: str | None = None
    refers: Mapping[str, str] = {}


class TurnReader:
    def __init__(self, knowledge: Knowledge, recogniser: Recogniser) -> None:
        grammar = knowledge.language.grammar
        self.rules, self.recogniser = knowledge.rules, recogniser
        self.meanings, self.pronouns = knowledge.language.meanings, grammar.pronouns
        self.about_others = frozenset(grammar.about_others)
        self.remarks = frozenset(grammar.remarks)
        self.anaphors = frozenset((*grammar.pronouns, *grammar.anaphors))
        self.joint = frozenset(grammar.joint)
        self.weak = self.remarks | VAGUE

    def read(self, clauses: list[Clause], context: Context) -> list[Reading]:
        readings: list[Reading] = []
        earlier: Clause | None = None  # the last clause, if it set up a subject of its own
        for clause in clauses[-MAX_CLAUSES:]:
            reading = self.read_clause(clause, context)
            if earlier and self.leans_back(clause, reading, earlier):
                # "Some people hear voices. Has that happened to you?" is one question.
                joined = self.rules.whole([earlier, clause])
                both = self.read_clause(joined, context)
                surer = within(reading.meaning, VAGUE) or both.confidence > reading.confidence
                if both.meaning and surer and not within(both.meaning, self.weak):
                    readings[-1], earlier = both, joined
                    continue
            readings += self.read_list(clause, reading, context) or [reading]
            is_remark = within(reading.meaning, self.remarks) and reading.confidence >= DOUBTFUL
            earlier = None if is_remark or clause.lead_in else clause
            if earlier and reading.meaning and not within(reading.meaning, self.weak):
                context = Context(reading.meaning)
        return readings

    def leans_back(self, clause: Clause, reading: Reading, earlier: Clause) -> bool:
        """Whether a clause may need the one before it to make sense."""
        if clause.lead_in:
            return False
        if within(reading.meaning, VAGUE):
            return not earlier.asks
        if not earlier.asks and not self.anaphors.isdisjoint(clause.words):
            return reading.confidence < CERTAIN
        return reading.meaning is None or (reading.question and reading.confidence < DOUBTFUL)

    def read_list(self, clause: Clause, whole: Reading, context: Context) -> list[Reading]:
        """The items of "your sleep and appetite?", if each is clearly a question of its own."""
        if not clause.asks or (whole.confidence >= CERTAIN and whole.trace.stage != EXAMPLE):
            return []
        items: dict[str, Reading] = {}
        for part in self.rules.coordinated(clause):
            item = self.read_clause(part, context)
            if not item.meaning or item.confidence < CLEAR or within(item.meaning, self.weak):
                return []
            items[broad(item.meaning)] = item
        if len(items) < 2 or (whole.meaning and broad(whole.meaning) not in items):
            return []
        return [] if within(whole.meaning, self.joint) else list(items.values())

    def read_clause(self, clause: Clause, context: Context) -> Reading:
        resolved = None
        if clause.lead_in:
            match = Match(clause.lead_in, "exact", 1.0, LEAD_IN)
        else:
            match = self.recognise(clause, context.subject)
            open_to_it = (
                match.confidence < CLEAR
                or (within(match.meaning, VAGUE) and len(clause.words) > 2)
                or within(context.subject, ("family",))
            )
            if open_to_it and (filled := self.fill_pronouns(clause, context.refers)):
                fuller = self.recognise(filled, context.subject)
                if fuller.meaning and not within(fuller.meaning, self.weak):
                    if within(match.meaning, VAGUE):
                        resolved = fuller.meaning
                    elif not within(match.meaning, self.remarks) and (
                        (filled.relative and within(context.subject, ("family",)))
                        or fuller.confidence > match.confidence
                    ):
                        clause, match = filled, fuller
        whose = None
        if clause.relative and (clause.about_relative or within(match.meaning, ("family",))):
            whose = "family" if clause.relative == FAMILY else clause.relative.rpartition(".")[2]
        return Reading(
            clause.words,
            match.meaning,
            whose,
            clause.negated,
            match.confidence,
            clause.asks,
            clause.question,
            match,
            resolved,
            self.read_claims(clause) if match.meaning == SUMMARY else (),
        )

    def read_claims(self, summary: Clause) -> tuple[Reading, ...]:
        parts = self.rules.items(summary.words)[:MAX_CLAUSES]
        claims = (self.rules.clause(part, False) for part in parts if part != summary.words)
        return tuple(self.read_clause(claim, Context()) for claim in claims)

    def fill_pronouns(self, clause: Clause, refers: Mapping[str, str]) -> Clause | None:
        """The clause with its first pronoun replaced by whoever his last reply spoke of."""
        if refers and not clause.relative and not self.pronouns.keys().isdisjoint(clause.words):
            for at, word in enumerate(clause.words):
                if word in self.pronouns and (referent := refers.get(self.pronouns[word])):
                    words = (*clause.words[:at], *referent.lower().split(), *clause.words[at + 1 :])
                    return self.rules.clause(words, bool(clause.asks))
        return None

    def recognise(self, clause: Clause, subject: str | None) -> Match:
        match = self.recogniser.recognise(clause, subject and topic_of(subject))
        if clause.relative and (moved := self.move_to_relative(clause, match.meaning, subject)):
            route = "fuzzy" if match.route == "default" else match.route
            return replace(match, meaning=moved, route=route)
        return match

    def move_to_relative(
        self, clause: Clause, meaning: str | None, subject: str | None
    ) -> str | None:
        """A relative moves the question to that person. None, if it is theirs already."""
        relative = clause.relative
        assert relative
        is_ellipsis = len(clause.words) <= LONGEST_ELLIPSIS and meaning in (relative, None)
        if is_ellipsis and within(subject, PARENTS) and not within(subject, (relative,)):
            meaning = subject  # "And your mother?" asks the same again
        if meaning and relative in PARENTS and broad(meaning) in PARENTS:
            same_question = asked_of(relative, meaning)
            return same_question if same_question in self.meanings else relative
        if meaning and clause.about_relative and not within(meaning, self.about_others):
            return relative
        return None

    def main(self, readings: list[Reading]) -> Reading | None:
        """The question rather than its lead-in, and the last of several."""
        if len(readings) < 2:
            return readings[0] if readings else None
        return max(reversed(readings), key=self.weight)

    def weight(self, reading: Reading) -> int:
        """How strong a claim a clause has to be what the turn is about."""
        if reading.trace.stage == LEAD_IN:
            return 0 if within(reading.meaning, ("talk",)) else 2
        if within(reading.meaning, self.remarks):
            return 5 if reading.asks else 4 if within(reading.meaning, TELLING) else 3
        if reading.meaning is None:
            return 7 if reading.asks else 1
        if within(reading.meaning, VAGUE):
            # After a question it only adds to it: "Did you go to college? Where?"
            return 8 if reading.asks else 1
        if reading.asks:
            return 9
        return 6 if reading.confidence >= DOUBTFUL else 2
