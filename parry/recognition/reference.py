"""Reading one clause in its context: what its pronouns stand for, and whom it asks about."""

from collections.abc import Mapping

from msgspec.structs import replace

from parry.case.meanings import asked_of, broad, topic_of, within
from parry.language.forms import ANY, Clause
from parry.language.phrases import Phrases
from parry.recognition.context import Context, Recogniser
from parry.recognition.knowledge import Knowledge
from parry.records.reading import LEAD_IN, Match, Reading

LONGEST_ELLIPSIS = 4  # "what about your mother"


class ClauseReader:
    def __init__(self, knowledge: Knowledge, recogniser: Recogniser) -> None:
        grammar = knowledge.language.grammar
        self.rules, self.recogniser = knowledge.rules, recogniser
        self.meanings, self.pronouns = knowledge.language.meanings, grammar.pronouns
        self.about_others = frozenset(grammar.about_others)
        self.remarks = frozenset(grammar.remarks)
        self.dummies = Phrases.of(grammar.dummies)
        self.vague, self.parents = grammar.roles.vague, grammar.roles.parents
        self.family, self.kin = (topic_of(grammar.roles.family[0]),), grammar.kin
        self.weak = self.remarks.union(self.vague)

    def read(self, clause: Clause, context: Context) -> Reading:
        resolved = None
        if clause.lead_in:
            match = Match(clause.lead_in, "exact", 1.0, LEAD_IN)
        else:
            match = self.recognise(clause, context)
            if not match.entry and (found := self.with_referent(clause, match, context)):
                if match.meaning:
                    resolved = found[1].meaning  # a follow-up keeps its own name
                else:
                    clause, match = found
        whose = None
        if clause.relative and (clause.about_relative or within(match.meaning, self.family)):
            whose = self.kin.get(clause.relative, clause.relative.rpartition(".")[2])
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
        )

    def with_referent(
        self, clause: Clause, match: Match, context: Context
    ) -> tuple[Clause, Match] | None:
        """A clause that means nothing by itself, with its pronoun filled in, and its match."""
        is_empty = not match.meaning or within(match.meaning, self.vague)
        if not (is_empty and (filled := self.fill(clause, context.refers))):
            return None
        fuller = self.recognise(filled, context.alone())
        is_new = fuller.meaning and fuller.meaning != context.subject
        return (filled, fuller) if is_new and not within(fuller.meaning, self.weak) else None

    def fill(self, clause: Clause, refers: Mapping[str, str]) -> Clause | None:
        """The clause with its first pronoun replaced by whoever the last reply spoke of."""
        if not clause.relative and not self.pronouns.keys().isdisjoint(clause.words):
            empty = {
                at for start, end, _ in self.dummies.find(clause.words) for at in range(start, end)
            }
            for at, word in enumerate(clause.words):
                if (
                    word in self.pronouns
                    and at not in empty
                    and (referent := refers.get(self.pronouns[word]))
                ):
                    words = (*clause.words[:at], *referent.lower().split(), *clause.words[at + 1 :])
                    return self.rules.clause(words, bool(clause.asks))
        return None

    def recognise(self, clause: Clause, context: Context) -> Match:
        match = self.recogniser.recognise(clause, context)
        if match.entry or not clause.relative:
            return match
        if moved := self.move_to_relative(clause, match.meaning, context.subject):
            route = "fuzzy" if match.route == "default" else match.route
            return replace(match, meaning=moved, route=route)
        return match

    def move_to_relative(
        self, clause: Clause, meaning: str | None, subject: str | None
    ) -> str | None:
        """A relative moves the question to that person. None, if it is theirs already."""
        relative, words = clause.relative, clause.words
        assert relative
        is_bare = len(words) <= LONGEST_ELLIPSIS and (
            clause.asks == ANY or words[1:2] == ("about",)
        )
        changes_parent = relative in self.parents and within(subject, {*self.parents} - {relative})
        if is_bare and changes_parent and meaning in (*self.parents, None):
            meaning = subject  # "And your mother?" asks the same again
        if meaning and relative in self.parents and broad(meaning) in self.parents:
            same_question = asked_of(relative, meaning)
            return same_question if same_question in self.meanings else relative
        if meaning and clause.about_relative and not within(meaning, self.about_others):
            return relative
        return None
