"""A case arranged for answering. It is built once, and every interview shares it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from parry.case.data import Texts
from parry.case.meanings import FOLLOW_UP, lineage
from parry.case.schema import ANY_QUESTION, Answer, Case, Named, Question
from parry.case.slots import in_general
from parry.case.subjects import Subjects
from parry.language.phrases import Phrases, Words
from parry.language.words import plain_words
from parry.mind.claims import Checker
from parry.recognition.context import FADING, IN_FOCUS, Context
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
        scenes = case.scenes.items()
        self.subjects = Subjects(case.scenes)
        self.entries = self.subjects.entries
        self.always = frozenset(name for name, scene in scenes if scene.always)
        self.gated_scenes = {name: scene for name, scene in scenes if scene.after or scene.until}
        self.mentioning: defaultdict[Words, list[str]] = defaultdict(list)
        for name, scene in scenes:
            for words in self.phrases({name: scene.mentions}).labels:
                self.mentioning[words].append(name)
        self.mentions = Phrases((words, "") for words in self.mentioning)
        self.leads = cache(self.find_leads)
        self.named = cache(self.find_named)
        self.cues = cache(self.find_cues)

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.case, self.knowledge)

    def phrases(self, labelled: Mapping[str, Iterable[str]]) -> Phrases:
        """Phrases that match whatever their inflection."""
        roots, words = self.knowledge.lexicon.roots, self.knowledge.splitter.words
        return Phrases(
            (roots(words(p)), label) for label, listed in labelled.items() for p in listed
        )

    def flares_in(self, reply: str) -> list[str]:
        roots = self.knowledge.lexicon.roots(tuple(WORD.findall(reply.lower())))
        return [name for _, _, name in self.flare_words.find(roots)]

    def scenes_named(self, words: Words) -> list[str]:
        roots = self.knowledge.lexicon.roots(words)
        spans = self.mentions.find(roots)
        return [name for start, end, _ in spans for name in self.mentioning[roots[start:end]]]

    def scenes_in(self, reply: str) -> list[str]:
        return self.scenes_named(self.words_of(reply)) if self.mentioning else []

    def context_after(self, key: str, context: Context) -> Context:
        entry = self.entries.get(key)
        subject = Subject(entry.meaning, entry=key) if entry else Subject(key)
        answer = entry or self.case.answers.get(self.answered_as(key) or "")
        scenes = (scene for scene in self.subjects.scenes_of(key) if scene not in context.closed)
        faded = {scene: near * FADING for scene, near in context.reach.items()}
        aspects = self.leads(subject, False).follow_ups
        return context._replace(
            subject=subject.meaning,
            reach=faded | dict.fromkeys(scenes, IN_FOCUS),
            follow_ups=frozenset(f"{FOLLOW_UP}.{aspect}" for aspect in aspects),
            after=(key,),
            is_opening=False,
            cue=self.subjects.cue(key, in_general(answer.say[0]) if answer else ""),
        )

    def words_of(self, reply: str) -> Words:
        return self.knowledge.splitter.words(reply)

    def roots_of(self, reply: str) -> frozenset[str]:
        return frozenset(self.knowledge.lexicon.roots(plain_words(self.words_of(reply))))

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
        if entry := self.entries.get(subject.entry):
            return Leads(entry.follow_ups, entry.refers)  # its scene has the rest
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
