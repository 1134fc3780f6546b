"""Reading a whole turn: which clauses belong together, and which is the question."""

from collections.abc import Sequence
from enum import IntEnum, auto

from msgspec.structs import replace

from parry.case.meanings import FOLLOW_UP, broad, within
from parry.language.forms import ANY, LONGEST_FRAGMENT, Clause
from parry.language.phrases import Words
from parry.language.words import plain_words
from parry.recognition.context import Context, Recogniser, Story
from parry.recognition.knowledge import Knowledge
from parry.recognition.reference import ClauseReader
from parry.records.reading import (
    CERTAIN,
    CLEAR,
    CONTEXT,
    DOUBTFUL,
    EXAMPLE,
    LEAD_IN,
    Reading,
)

MAX_CLAUSES = 40  # of a longer turn, the end is read
UNSURE = 0.4  # a statement is no follow-up below this
SECOND_LOOK, CLEARER = 0.6, 0.35  # a question in doubt is read alone, and must gain this much
ECHOED = 0.6  # the share of its telling words that an echo takes from the last reply


class Claim(IntEnum):
    """A clause's claim to be what its turn is about, from the weakest to the strongest."""

    MURMUR = auto()  # "ok", "I see"
    NOISE = auto()  # a statement that was not understood, or a tag: "..., is it?"
    IN_PASSING = auto()  # "thanks", a lone word, or a doubtful statement
    REMARK = auto()
    TELLING_REMARK = auto()  # empathy or an introduction, which most deserve a reply
    ASKED_REMARK = auto()  # "may I ask you some questions?"
    STATEMENT = auto()
    UNCLEAR_QUESTION = auto()
    FOLLOW_UP = auto()  # after a question it only adds to it: "Did you go to college? Where?"
    DOUBTFUL_QUESTION = auto()
    QUESTION = auto()


class TurnReader:
    def __init__(self, knowledge: Knowledge, recogniser: Recogniser, story: Story) -> None:
        grammar = knowledge.language.grammar
        self.knowledge, self.rules, self.roles = knowledge, knowledge.rules, grammar.roles
        self.clause_reader = ClauseReader(knowledge, recogniser)
        self.read_clause = self.clause_reader.read
        self.remarks, self.weak = self.clause_reader.remarks, self.clause_reader.weak
        self.asides = frozenset(self.roles.asides) - {FOLLOW_UP}
        self.story, self.joint = story, frozenset(grammar.joint)

    def read(self, clauses: Sequence[Clause], context: Context) -> tuple[Reading, ...]:
        readings: list[Reading] = []
        earlier: Clause | None = None  # the last clause, if it set up a subject of its own
        lead: Words = ()
        has_question, ahead = any(each.asks for each in clauses), None
        for clause in clauses[-MAX_CLAUSES:]:
            if clause is not clauses[-1] and self.is_echo(clause, clauses[-1], context):
                lead += clause.words
                clause = replace(clause, asks="", question=False, lead_in=self.roles.echo[0])
            if clause.asks:
                # "Do you get headaches? What brings them on?" leans on its own first question.
                near = ahead if ahead and self.rules.leans(clause) else context
                reading, lead = self.read_question(clause, near._replace(lead=lead)), ()
                if clause is not clauses[-1] and self.claim_of(reading) == Claim.QUESTION:
                    key = reading.trace.entry or reading.meaning or ""
                    ahead = self.story.context_after(key, near)
            else:
                reading = self.read_statement(clause, context._replace(lead=lead), has_question)
                lead += () if clause.lead_in else clause.words
            raised = (
                earlier and self.rules.leans(clause) and self.raises_risk(readings[-1], context)
            )
            if earlier and (raised or self.leans_back(clause, reading, earlier, readings[-1])):
                # "Some people hear voices. Has that happened to you?" is one question.
                joined = self.rules.whole([earlier, clause])
                both = self.read_clause(joined, context.alone() if raised else context)
                surer = within(reading.meaning, self.roles.vague) or both.confidence > (
                    CLEAR if raised else reading.confidence
                )
                if both.meaning and surer and not within(both.meaning, self.weak):
                    readings[-1], earlier = both, joined
                    continue
            readings += self.read_list(clause, reading, context) or [reading]
            is_remark = within(reading.meaning, self.remarks) and reading.confidence >= DOUBTFUL
            sets_scene = not is_remark or within(reading.meaning, self.roles.scene_setting)
            earlier = clause if sets_scene and not clause.lead_in else None
            if earlier and len(clause.words) > 2 and not within(reading.meaning, self.roles.vague):
                # A pronoun now points into this turn, and not to the last reply.
                subject = context.subject if is_remark else reading.meaning or context.subject
                context = context._replace(subject=subject, refers={})
        return tuple(readings)

    def read_question(self, clause: Clause, context: Context) -> Reading:
        """One that is in doubt as a follow-up, or may be on risk, is read alone as well."""
        reading = self.read_clause(clause, context)
        guesses = (name for name, _ in reading.trace.runners_up[1:])
        may_be_risk = len(clause.words) > LONGEST_FRAGMENT and any(map(self.is_risk, guesses))
        if not (context.cue and (reading.confidence < SECOND_LOOK or may_be_risk)):
            return reading
        alone = self.read_clause(clause, context.alone())
        is_clearer = alone.confidence >= max(CLEAR, reading.confidence + CLEARER)
        is_missed = self.is_risk(alone.meaning) and not self.is_risk(reading.meaning)
        is_better = is_clearer or (is_missed and alone.confidence >= CERTAIN)
        return alone if is_better and not within(alone.meaning, self.weak) else reading

    def is_risk(self, meaning: str | None) -> bool:
        return within(meaning, self.knowledge.language.grammar.high_stakes)

    def raises_risk(self, statement: Reading, context: Context) -> bool:
        """ "Some people think of ending it. Have you?" asks afresh, whatever was last said."""
        is_risk = not statement.asks and self.is_risk(statement.meaning)
        return is_risk and broad(statement.meaning or "") not in map(broad, context.given)

    def read_statement(self, clause: Clause, context: Context, beside_question: bool) -> Reading:
        """It is a follow-up only if it is surely one, and no clear remark or part of a question."""
        alone = self.read_clause(clause, context.alone())
        is_remark = within(alone.meaning, self.asides) and alone.confidence >= CLEAR
        if is_remark or beside_question or not context.cue:
            return alone
        reading = self.read_clause(clause, context)
        return reading if reading.confidence >= UNSURE else alone

    def is_echo(self, clause: Clause, last: Clause, context: Context) -> bool:
        """Whether it only repeats the patient's words, on the way to a question."""
        if clause.asks not in ("", ANY) or clause.lead_in or not last.asks:
            return False
        knowledge, words = self.knowledge, plain_words(clause.words)
        roots = knowledge.telling_roots(words) or knowledge.lexicon.roots(words)
        if not sum(root in context.said for root in roots) >= ECHOED * len(roots) > 0:
            return False
        return not within(self.read_clause(clause, context.alone()).meaning, self.roles.felt)

    def leans_back(
        self, clause: Clause, reading: Reading, earlier: Clause, as_read: Reading
    ) -> bool:
        """Whether a clause may need the one before it to make sense."""
        if clause.lead_in or (not clause.asks and within(reading.meaning, self.remarks)):
            return False
        if reading.trace.entry or reading.trace.stage == CONTEXT:
            return False  # it has been read with what led up to it
        if within(reading.meaning, self.roles.vague):
            return not earlier.asks or as_read.meaning is None
        if not earlier.asks and not self.rules.anaphors.isdisjoint(clause.words):
            return reading.confidence < CERTAIN
        return reading.meaning is None or (reading.question and reading.confidence < DOUBTFUL)

    def read_list(self, clause: Clause, whole: Reading, context: Context) -> list[Reading]:
        """The items of "your sleep and appetite?", if each is clearly a question of its own."""
        is_certain = whole.confidence >= CERTAIN and whole.trace.stage != EXAMPLE
        is_certain &= not within(whole.meaning, self.knowledge.language.grammar.lists)
        if (
            whole.trace.entry
            or not (clause.asks and whole.meaning)
            or (is_certain and "and" not in clause.words)
        ):
            return []
        items: dict[str, Reading] = {}
        for part in self.rules.coordinated(clause):
            item = self.read_clause(part, context.alone())
            if not item.meaning or item.confidence < CLEAR or within(item.meaning, self.weak):
                return []
            items[broad(item.meaning)] = item
        if len(items) < 2 or broad(whole.meaning) not in items or within(whole.meaning, self.joint):
            return []
        if is_certain:  # it stays the main question, by coming last
            items[broad(whole.meaning)] = items.pop(broad(whole.meaning))
        return list(items.values())

    def main(self, readings: Sequence[Reading]) -> Reading | None:
        """The question rather than its lead-in, and the last of several."""
        return max(reversed(readings), key=self.claim_of, default=None)

    def claim_of(self, reading: Reading) -> Claim:
        meaning, roles = reading.meaning, self.roles
        if reading.trace.stage == LEAD_IN:
            return Claim.MURMUR if within(meaning, roles.murmurs) else Claim.IN_PASSING
        if within(meaning, self.remarks):
            stated = Claim.TELLING_REMARK if within(meaning, roles.telling) else Claim.REMARK
            return Claim.ASKED_REMARK if reading.asks else stated
        if meaning is None:
            return Claim.UNCLEAR_QUESTION if reading.asks else Claim.NOISE
        if within(meaning, roles.vague):
            asks = reading.asks and not within(meaning, roles.tags)
            return Claim.FOLLOW_UP if asks else Claim.NOISE
        if reading.asks:
            return Claim.QUESTION if reading.confidence >= CLEAR else Claim.DOUBTFUL_QUESTION
        is_exclamation = len(reading.words) == 1 and not within(meaning, roles.courtesies)
        is_slight = is_exclamation or reading.confidence < DOUBTFUL
        return Claim.IN_PASSING if is_slight else Claim.STATEMENT
