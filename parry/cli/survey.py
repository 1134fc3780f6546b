"""What a sound case holds, and what it has yet to answer."""

import msgspec

from parry.case.folder import Folder
from parry.case.meanings import OTHER, broad, within
from parry.case.parse import parse_meanings
from parry.mind.repertoire import Script


class Survey(msgspec.Struct, frozen=True):
    counts: dict[str, int]
    unanswered: dict[str, str]  # each meaning with a question of its own, commonest first


def survey(folder: Folder, script: Script) -> Survey:
    language, tables = script.knowledge.language, script.knowledge.compiled.tables
    meanings = {n: m for n, m in parse_meanings(folder).items() if n != OTHER}
    broad_ones = [name for name in meanings if name == broad(name)]
    counts = {
        "meanings": len(broad_ones),
        "refinements": len(meanings) - len(broad_ones),
        "examples": sum(len(meaning.examples) for meaning in meanings.values()),
        "dictionary_entries": sum(map(len, language.dictionary.values())),
        "idioms": len(language.idioms),
        "simple_patterns": len(tables.simple),
        "complex_patterns": len(tables.complex),
        "conflicting_patterns": len(tables.conflicts),
        "answers": len(script.case.answers),
    }
    broad_ones = [name for name in broad_ones if not within(name, language.grammar.particular)]
    rank = {name: at for at, name in enumerate(language.grammar.commonest)}
    unanswered = sorted(
        (name for name in broad_ones if not script.answered_as(name)),
        key=lambda name: (rank.get(name, len(rank)), -len(meanings[name].examples)),
    )
    return Survey(counts, {name: typical(meanings[name].examples) for name in unanswered})


def typical(examples: tuple[str, ...]) -> str:
    """A plain question of about six words."""
    return min(examples, key=lambda text: (not text.endswith("?"), abs(len(text.split()) - 6)))
