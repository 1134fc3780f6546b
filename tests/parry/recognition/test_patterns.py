"""The paper's algorithm, on a language small enough to follow by eye."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from parry.case.language import Meaning
from parry.language.clauses import ClauseRules
from parry.language.lexicon import Lexicon
from parry.language.words import Splitter
from parry.models import load_case
from parry.recognition.context import Context
from parry.recognition.knowledge import read_examples
from parry.recognition.parry2.patterns import Patterns, compile_tables

WORDS = "you have sleep well kill yourself think crazy because work quit tired today believe i"
EXAMPLES = {
    "body.sleep": ["do you sleep", "you sleep well"],
    "mood.energy": ["you tired", "you sleep well today"],
    "risk.harm_others": ["you kill"],
    "stance.call_ill": ["you crazy"],
    "stance.believe": ["i believe you"],
    "work.history": ["you quit work because you tired"],
    "insight.ill": ["you think you crazy"],
    "work.job": ["you work", "you have work", "have work"],
    "work.hours": ["have work"],
}


def build(order=None):
    shipped = load_case().knowledge.language
    meanings = {name: Meaning(examples=tuple(EXAMPLES[name])) for name in order or EXAMPLES}
    dictionary = dict.fromkeys(WORDS.split(), ()) | {"empty": ("do", "are")}
    language = replace(shipped, meanings=meanings, dictionary=dictionary, idioms={}, things={})
    lexicon = Lexicon(language, {})
    tables = compile_tables(read_examples(language), lexicon, language.grammar)
    return Patterns(tables, lexicon, language.grammar), language.grammar


def recognise(text):
    patterns, grammar = build()
    (clause,) = ClauseRules(grammar).clauses(Splitter(grammar).split(text)[0])
    return patterns.recognise(clause, Context())


@pytest.mark.parametrize(
    ("text", "meaning", "route", "dropped"),
    [
        ("do you sleep", "body.sleep", "exact", ()),
        ("do you zzz sleep", "body.sleep", "exact", ("zzz",)),
        ("do you work today", "work.job", "fuzzy", ("today",)),
        ("do you work well today", None, "default", ()),
        ("do you think you are crazy", "insight.ill", "exact", ()),
        ("i think you quit work because you are tired", "work.history", "fuzzy", ("i think",)),
        ("i think you work", "work.job", "fuzzy", ("i think",)),
        ("do you kill yourself", None, "default", ()),
        ("i do not believe you", "stance.disbelieve", "exact", ()),
        ("have work", None, "default", ()),
    ],
)
def test_exact_then_one_element_then_one_segment_then_the_default(text, meaning, route, dropped):
    match = recognise(text)
    assert (match.meaning, match.route, match.dropped) == (meaning, route, dropped)


def test_a_pattern_without_a_clear_majority_is_advice_and_is_not_stored():
    tables = build()[0].tables
    assert tables.conflicts == {"have work": {"work.job": 1, "work.hours": 1}}
    assert "have work" not in tables.simple


@given(st.permutations(list(EXAMPLES)))
def test_order_never_decides_a_match(order):
    assert build(order)[0].tables == build()[0].tables
