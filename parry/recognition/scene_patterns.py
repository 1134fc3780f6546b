"""`parry2` in a conversation: the scenes within reach have patterns of their own."""

from collections.abc import Mapping
from functools import cache

from msgspec.structs import replace

from parry.case.meanings import within
from parry.case.schema import Scene
from parry.language.forms import Clause
from parry.recognition.context import IN_FOCUS, MENTIONED, Context
from parry.recognition.knowledge import Knowledge, example_reader
from parry.recognition.parry2.patterns import Patterns, compile_tables
from parry.records.reading import Match


class ScenePatterns:
    def __init__(self, knowledge: Knowledge, shared: Patterns, scenes: Mapping[str, Scene]) -> None:
        self.knowledge, self.shared, self.scenes = knowledge, shared, scenes
        self.grammar = knowledge.language.grammar
        self.read = cache(lambda: example_reader(self.grammar))
        self.patterns = cache(self.compile)

    def compile(self, name: str) -> Patterns:
        """A scene is compiled when it first comes within reach, which takes a few milliseconds."""
        entries, lexicon = self.scenes[name].entries.items(), self.knowledge.lexicon
        examples = [(self.read()(text), key) for key, entry in entries for text in entry.asked]
        return Patterns(compile_tables(examples, lexicon, self.grammar), lexicon, self.grammar)

    def recognise(self, clause: Clause, context: Context) -> Match:
        """A whole match in the nearest scene wins, and one with a drop only as a last resort."""
        shared = self.shared.recognise(clause, context)
        if shared.meaning in context.follow_ups or within(shared.meaning, self.grammar.remarks):
            return shared
        is_weak = shared.route != "exact" or within(shared.meaning, self.grammar.roles.vague)
        if not is_weak and self.grammar.pronouns.keys().isdisjoint(clause.words):
            return shared
        nearness = {**context.reach, **dict.fromkeys(context.named, IN_FOCUS)}
        near = [name for name in nearness if nearness[name] >= (MENTIONED if is_weak else IN_FOCUS)]
        for name in sorted(near, key=lambda name: -nearness[name]):
            match = self.patterns(name).recognise(clause, context)
            entry = self.scenes[name].entries.get(match.meaning or "")
            if entry and (match.route == "exact" or not shared.meaning):
                return replace(match, meaning=entry.meaning, entry=match.meaning or "")
        return shared
