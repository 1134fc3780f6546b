"""Faults in a language: meanings that nothing reaches, and names that point to nothing."""

import re

from msgspec.structs import asdict

from parry.case.faults import Faults, refuse, unknown, with_topics
from parry.case.folder import TOPICS, Folder
from parry.case.language import RESPONSES, Language
from parry.case.meanings import lineage
from parry.case.parse_language import GRAMMAR, entries, parse_language, tables_of


def meaning_faults(folder: Folder, language: Language) -> Faults:
    for source in folder.under(TOPICS):
        for name, _ in source.meanings():
            if not re.fullmatch(r"\w+(\.\w+){0,2}", name):
                yield source.fault(f"{name!r} is not in the form topic.meaning.refinement", name)
            elif not language.meanings[name].examples:
                yield source.fault(f"nothing reaches {name}: it has no examples", name)
            elif name.count(".") == 2:
                yield from unknown(source, "meaning", lineage(name)[1:2], language.meanings)


def grammar_faults(folder: Folder, language: Language) -> Faults:
    grammar, source = language.grammar, folder.optional(GRAMMAR)
    known = with_topics(language.meanings)
    keys = ("lead_ins", "relatives", "opposites", "remarks", "about_others", "responses")
    named = {
        key: getattr(grammar, key) for key in (*keys, "high_stakes", "joint", "lists", "commonest")
    }
    for key, names in (named | asdict(grammar.roles)).items():
        yield from unknown(source, "meaning", names, known, key)
    yield from unknown(source, "meaning", grammar.opposites.values(), known, "opposites")
    responses = grammar.responses.values()
    yield from unknown(source, "response function", responses, RESPONSES, "responses")


def word_faults(folder: Folder, language: Language) -> Faults:
    classes: dict[str, str] = {}
    for source, table in tables_of(folder, "dictionary"):
        for name, text in table.items():
            for word in entries(text, None):
                if (first := classes.setdefault(word.lower(), name)) != name:
                    yield source.fault(f"{word!r} is already in the class {first!r}", name, word)
    words = {*classes, *language.dictionary}
    for source, table in tables_of(folder, "idioms"):
        for idiom, to in table.items():
            if to.lower() not in language.idioms:
                yield from unknown(source, "word", to.lower().split(), words, idiom)


def checked_language(folder: Folder) -> Language:
    language = parse_language(folder)
    checks = (meaning_faults, grammar_faults, word_faults)
    refuse(filter(folder.answers_for, (f for check in checks for f in check(folder, language))))
    return language
