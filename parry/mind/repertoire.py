"""A case arranged for answering. It is built once, and every interview shares it."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from parry.case.data import Texts
from parry.case.meanings import lineage
from parry.case.schema import ANY_QUESTION, Answer, Case, Named, Question
from parry.language.phrases import Phrases
from parry.recognition.knowledge import Knowledge
from parry.records.state import Subject

WORD = re.compile(r"[a-z]+")


class Leads(NamedTuple):
    """Where "why?", "who?" and "go on" lead from a subject, and what its pronouns stand for."""

    follow_ups: Mapping[str, Texts] = {}
    refers: Mapping[str, str] = {}


class Repertoire:
    def __init__(self, case: Case, knowledge: Knowledge) -> None:
        self.case, self.knowledge = case, knowledge
        self.grammar, self.meanings = knowledge.language.grammar, knowledge.language.meanings
        self.names = frozenset(case.person.name.lower().split())
        self.moves = {m: name for name, move in case.mind.moves.items() for m in move.meanings}
        self.flare_words = self.phrases({name: flare.words for name, flare in case.flares.items()})
        self.flare_meanings = {
            m: name for name, flare in case.flares.items() for m in flare.meanings
        }
        secrets = [word for flare in case.flares.values() if flare.secret for word in flare.words]
        self.secret = re.compile("|".join(rf"\b{re.escape(w)}\b" for w in secrets) or "(?!)", re.I)
        asking: list[Question] = [*case.answers.values(), *case.voice.initiative]
        self.questions = {question.ask: question for question in asking if question.ask}
        self.leads = cache(self.find_leads)
        self.named = cache(self.find_named)
        self.cues = cache(self.find_cues)

    def phrases(self, labelled: Mapping[str, Iterable[str]]) -> Phrases:
        """Phrases that match whatever their inflection."""
        roots, words = self.knowledge.lexicon.roots, self.knowledge.splitter.words
        return Phrases(
            (roots(words(p)), label) for label, listed in labelled.items() for p in listed
        )

    def flares_in(self, reply: str) -> list[str]:
        roots = self.knowledge.lexicon.roots(tuple(WORD.findall(reply.lower())))
        return [name for _, _, name in self.flare_words.find(roots)]

    def answered_as(self, meaning: str) -> str | None:
        """The meaning itself, or else the one that it refines, if the case answers either."""
        return next((name for name in lineage(meaning) if name in self.case.answers), None)

    def find_leads(self, subject: Subject, confided: bool) -> Leads:
        """A refinement inherits the follow-ups and pronouns of what it refines."""
        if subject.rule is not None:
            named = self.case.named.get(subject.rule)
            return Leads(named.follow_ups) if named else Leads()
        answers = self.case.answers
        inherited = [answers[name] for name in lineage(subject.meaning) if name in answers]
        follow_ups: dict[str, Texts] = {}
        refers: dict[str, str] = {}
        for answer in reversed(inherited):
            follow_ups |= answer.follow_ups
            if confided and answer.finding == inherited[0].finding:
                follow_ups |= answer.confided
            refers |= answer.refers
        return Leads(follow_ups, refers)

    def find_named(self, meaning: str) -> dict[str, Named]:
        """The rules for things named in a question of this very meaning."""
        return {rule: each for rule, each in self.case.named.items() if meaning in each.meanings}

    def find_cues(self, meaning: str) -> tuple[Phrases, str | None]:
        """The words that make the answer a yes or a no, and which it is when none is there."""
        answer: Answer = self.case.answers[meaning]
        cues = {"yes": answer.yes, "no": answer.no}
        usual = next((verdict for verdict, listed in cues.items() if ANY_QUESTION in listed), None)
        return self.phrases(cues), usual
