"""Reading the language that a case hears: the shipped one, and whatever the case adds."""

import math
import re
from collections import Counter
from graphlib import CycleError, TopologicalSorter

from parry.case.data import Texts
from parry.case.folder import LANGUAGE, TOPICS, Folder
from parry.case.language import Additions, ClaimWords, Grammar, Keyboard, Language, Meaning
from parry.case.parse import assemble, by_meaning, lines_of, parse_over, parse_whole
from parry.case.source import Source, Table

GRAMMAR, ADDITIONS = f"{LANGUAGE}grammar.toml", f"{LANGUAGE}words.toml"
LONGEST_PLAIN = 10  # words
RETIRED_KEYS = ("particular", "neighbours")  # an older case may hold them


def parse_meaning(source: Source, name: str, table: Table) -> Meaning:
    return source.convert(table | {"examples": lines_of(table.get("examples", []))}, Meaning, name)


def meaning_tables(folder: Folder) -> list[tuple[str, Meaning]]:
    """Each file's table for each meaning. Several files may give one meaning examples."""
    return [(name, table) for _, name, table in by_meaning(folder.under(TOPICS), parse_meaning)]


def parse_meanings(folder: Folder) -> dict[str, Meaning]:
    """Meanings with all their examples. A case's own gist comes later, and wins."""
    meanings: dict[str, Meaning] = {}
    for name, table in meaning_tables(folder):
        earlier = meanings.get(name, Meaning())
        examples = tuple(sorted({*earlier.examples, *table.examples}))
        meanings[name] = Meaning(examples=examples, gist=table.gist or earlier.gist)
    return meanings


def typical(examples: Texts) -> str:
    """A whole question, in the words that the examples use most."""
    words = {text: re.findall(r"[\w']+", text.lower()) for text in examples}
    uses = Counter(word for own in words.values() for word in set(own))

    def plainness(text: str) -> tuple[bool, bool, float]:
        usual = sum(math.log(uses[word]) for word in words[text]) / (len(words[text]) + 1)
        return text.endswith("?"), text[0].isupper() and len(words[text]) <= LONGEST_PLAIN, usual

    return max(examples, key=plainness)


def tables_of(folder: Folder, name: str) -> list[tuple[Source, dict[str, str]]]:
    """The shipped dictionary, idioms or things, and the case's additions to them."""
    source, more = folder.optional(f"{LANGUAGE}{name}.toml"), folder.optional(ADDITIONS)
    added = getattr(parse_whole(more, Additions), name)
    return [(source, parse_whole(source, dict[str, str])), (more, added)]


def entries(text: str, separator: str | None) -> Texts:
    return tuple(" ".join(each.split()) for each in text.split(separator) if each.strip())


def parse_lists(folder: Folder, name: str, separator: str | None) -> dict[str, Texts]:
    """Names, each with a list of entries written as one string."""
    lists: dict[str, Texts] = {}
    for _, table in tables_of(folder, name):
        for key, text in table.items():
            lists[key] = tuple(dict.fromkeys(lists.get(key, ()) + entries(text, separator)))
    return lists


def parse_idioms(folder: Folder) -> dict[str, str]:
    """Idioms, refused if any is rewritten, through others, back to itself."""
    (source, shipped), (more, added) = tables_of(folder, "idioms")
    idioms = shipped | added
    try:
        TopologicalSorter({idiom: [to.lower()] for idiom, to in idioms.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        where = more if cycle[0] in added else source
        raise where.fault(f"a rewrite loop: {' -> '.join(cycle)}", cycle[0]) from None
    return idioms


def parse_grammar(folder: Folder) -> Grammar:
    return parse_over(folder.language[GRAMMAR], folder.optional(GRAMMAR), Grammar, RETIRED_KEYS)


def parse_language(folder: Folder) -> Language:
    return assemble(
        Language,
        meanings=lambda: parse_meanings(folder),
        grammar=lambda: parse_grammar(folder),
        dictionary=lambda: parse_lists(folder, "dictionary", None),
        idioms=lambda: parse_idioms(folder),
        things=lambda: parse_lists(folder, "things", ","),
        keyboard=lambda: parse_whole(folder.optional(f"{LANGUAGE}keyboard.toml"), Keyboard),
        claims=lambda: parse_whole(folder.optional(f"{LANGUAGE}claims.toml"), ClaimWords),
    )
