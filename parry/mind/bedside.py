"""The tasks of a bedside mental-state test."""

import calendar
import operator
import re
from collections.abc import Callable, Mapping

from parry.language.phrases import Phrases, Words
from parry.language.spelling import LONGEST_WORD
from parry.language.words import COMMA, straighten
from parry.mind.answers import tell
from parry.mind.state import State
from parry.records.reading import Reading

FEWEST_ITEMS, MOST_ITEMS = 3, 8
SERIAL_STEPS = 5
LONGEST_NUMBER = 7
ARITHMETIC = re.compile(rf"\d{{1,{LONGEST_NUMBER}}}|[a-z]+|[-+*/]")
OPERATIONS: dict[str, Callable[[int, int], float]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "from": lambda taken, whole: whole - taken,
    "times": operator.mul,
    "divided": operator.truediv,
}


def perform(state: State, reading: Reading, **slots: str) -> str:
    """Give the task's result in the case's words, or ask what the task is."""
    assert reading.meaning
    if not all(slots.values()):
        return state.say(state.voice.no_task)
    return tell(state, reading.meaning, **slots)


def numbers_in(tokens: Words, names: Mapping[str, int]) -> list[int]:
    numbers: list[int] = []
    for before, token in zip(("", *tokens), tokens, strict=False):
        if token.isdecimal():
            numbers.append(int(token))
        elif token in names and before in names and names[token] == 100:
            numbers[-1] *= 100
        elif token in names and names.get(before, 0) >= 20 and names[token] < names[before]:
            numbers[-1] += names[token]
        elif token in names:
            numbers.append(names[token])
    return numbers


def tokens_of(text: str) -> Words:
    return tuple(ARITHMETIC.findall(re.sub(r"(?<=[a-z])-", " ", straighten(text).lower())))


def wants_reverse(state: State) -> bool:
    return bool(Phrases.of(state.script.grammar.backwards).find(tokens_of(state.notes.text)))


def items_given(state: State) -> Words:
    """The digits or words to remember: a list if there is one, or else what is no instruction."""
    if len(digits := re.findall(r"\d", state.notes.text)) >= FEWEST_ITEMS:
        return tuple(digits[-MOST_ITEMS:])
    instructions = Phrases.of(state.script.grammar.instructions)
    runs: list[list[str]] = [[]]
    for sentence in state.script.knowledge.splitter.split(state.notes.text, state.script.names)[0]:
        for word in sentence.words:
            if word not in (COMMA, "and", "a"):
                if instructions.at((word,), 0):
                    runs.append([])
                else:
                    runs[-1].append(word)
    longest = max(reversed(runs), key=len)
    return tuple(longest[-MOST_ITEMS:]) if len(longest) >= FEWEST_ITEMS else ()


def learn_items(state: State, reading: Reading) -> str:
    state.items = items_given(state) or state.items
    return recall_items(state, reading)


def recall_items(state: State, reading: Reading) -> str:
    return perform(state, reading, items=", ".join(state.items))


def reverse_items(state: State, reading: Reading) -> str:
    return perform(state, reading, items=", ".join(reversed(items_given(state) or state.items)))


def calculate(state: State, reading: Reading) -> str:
    tokens, grammar = tokens_of(state.notes.text), state.script.grammar
    numbers = numbers_in(tokens, grammar.numbers)
    signs = [sign for _, _, sign in Phrases.of(grammar.operators).find(tokens)]
    result = ""
    if len(numbers) == 1 and state.count:  # "and seven from that?"
        numbers, signs = [state.count[0], *numbers], ["minus"]
    if len(numbers) > 1 and signs and (numbers[-1] or signs[-1] != "divided"):
        value = OPERATIONS[signs[-1]](*numbers[-2:])
        result = f"{round(value, 2):.15g}"
        state.count = (int(value), min(numbers[-2:])) if signs[-1] in ("minus", "from") else None
    return perform(state, reading, result=result)


def count_down(state: State, reading: Reading) -> str:
    numbers = numbers_in(tokens_of(" ".join(reading.words)), state.script.grammar.numbers)
    start = max((number for number in numbers if number >= 10), default=None)
    step = next((number for number in numbers if 1 < number < 10), None)
    if start or not state.count:
        state.count = (start or 100, step or (1 if start else 7))
    return perform(state, reading, result=keep_counting(state))


def keep_counting(state: State) -> str:
    assert state.count
    start, step = state.count
    numbers = range(start - step, -1, -max(step, 1))[:SERIAL_STEPS]
    state.count = (numbers[-1], step) if numbers else None
    return ", ".join(map(str, numbers))


def spell(state: State, reading: Reading) -> str:
    instructions = Phrases.of(state.script.grammar.instructions)
    tokens = tokens_of(state.notes.text)
    start = next((at for at, token in enumerate(tokens) if token.startswith("spell")), 0)
    words = (w for w in tokens[start:] + tokens[:start] if w.isalpha() and len(w) > 1)
    named = (w for w in words if not instructions.at((w,), 0) and w not in state.script.names)
    state.spelled = next(named, state.spelled)[:LONGEST_WORD]
    word = state.spelled[::-1] if wants_reverse(state) else state.spelled
    return perform(state, reading, result=", ".join(word.upper()))


def reverse_calendar(state: State, reading: Reading) -> str:
    days = any(token.startswith(("day", "week")) for token in tokens_of(state.notes.text))
    names = list(calendar.day_name if days else calendar.month_name[1:])
    return perform(state, reading, result=", ".join(reversed(names)))
