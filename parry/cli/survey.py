"""What a sound case holds, and what it has yet to answer."""

from dataclasses import replace

import msgspec

from parry.case.folder import CASES
from parry.case.meanings import OTHER, broad, within
from parry.case.parse_language import parse_meanings, typical
from parry.models import LoadedCase


class Survey(msgspec.Struct, frozen=True):
    """Meanings are listed commonest first, each with a question of its own."""

    counts: dict[str, int]
    unanswered: dict[str, str]
    ordinary: dict[str, str]  # questions of substance that get an ordinary person's answer


def survey(loaded: LoadedCase) -> Survey:
    language, tables = loaded.knowledge.language, loaded.knowledge.compiled.tables
    case, grammar = loaded.case, language.grammar
    meanings = {n: m for n, m in parse_meanings(loaded.folder).items() if n != OTHER}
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
        "answers": len(case.answers) - len(case.ordinary),
    }
    rank = {name: at for at, name in enumerate(grammar.commonest)}
    broad_ones.sort(key=lambda name: (rank.get(name, len(rank)), -len(meanings[name].examples)))
    # A case of format 1 hears the first case's meanings too, but need not answer them.
    unlent = {n: s for n, s in loaded.folder.language.items() if not s.path.is_relative_to(CASES)}
    expected = parse_meanings(replace(loaded.folder, language=unlent))
    asked = {name: typical(expected[name].examples) for name in broad_ones if name in expected}
    return Survey(
        counts,
        {name: text for name, text in asked.items() if not loaded.repertoire.answered_as(name)},
        {
            name: text
            for name, text in asked.items()
            if name in case.ordinary and not within(name, grammar.roles.asides)
        },
    )
