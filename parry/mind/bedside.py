"""The tasks of a bedside mental-state test."""

import calendar
import operator
import re
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from parry.language.phrases import Phrases, Words
from parry.language.spelling import LONGEST_WORD
from parry.language.words import COMMA, straighten
from parry.mind.answers import tell
from parry.mind.moment import Moment
from parry.records.reading import Reading

FEWEST_ITEMS, MOST_ITEMS = 3, 8
SERIAL_STEPS = 5
SWAPPED = 0.5  # the share of slips that swap two steps
LONGEST_NUMBER = 7
FIGURES = rf"\d{{1,{LONGEST_NUMBER}}}"
ARITHMETIC = re.compile(rf"{FIGURES}(?:\.{FIGURES})?|[a-z]+|[-+*/]")
DIGIT_SPAN = re.compile(rf"\d(?:[\s,.-]*(?:and )?\d){{{FEWEST_ITEMS - 1},}}")
OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "from": lambda taken, whole: whole - taken,
    "times": operator.mul,
    "divided": operator.truediv,
}


def perform(moment: Moment, reading: Reading, **slots: str) -> str:
    """Give the task's result in the case's words, or ask what the task is."""
    assert reading.meaning
    if not all(slots.values()):
        return moment.say(moment.voice.no_task)
    return tell(moment, reading.meaning, **slots)


def slips(moment: Moment, *step: object) -> bool:
    return moment.wording.draw("slip", *step) < moment.case.mind.manner.slips


def with_slips(moment: Moment, steps: Sequence[str]) -> str:
    """A slip leaves a step out, or swaps it with the one before. The first is always right."""
    said = list(steps[:1])
    for at, step in enumerate(steps[1:], 1):
        if not slips(moment, steps, at):
            said.append(step)
        elif at > 1 and moment.wording.draw(step, at) < SWAPPED:
            said.insert(-1, step)
    return ", ".join(said)


def numbers_in(tokens: Words, names: Mapping[str, int]) -> list[float]:
    numbers: list[float] = []
    for before, token in zip(("", *tokens), tokens, strict=False):
        if token[-1].isdecimal():
            numbers.append(float(token))
        elif token in names and before in names and names[token] == 100:
            numbers[-1] *= 100
        elif token in names and names.get(before, 0) >= 20 and names[token] < names[before]:
            numbers[-1] += names[token]
        elif token in names:
            numbers.append(names[token])
    return numbers


def tokens_of(text: str) -> Words:
    return tuple(ARITHMETIC.findall(re.sub(r"(?<=[a-z])-", " ", straighten(text).lower())))


def wants_reverse(moment: Moment) -> bool:
    return bool(Phrases.of(moment.repertoire.grammar.backwards).find(tokens_of(moment.text)))


def items_given(moment: Moment) -> Words:
    """The digits or words to remember: a list if there is one, or else what is no instruction."""
    if spans := DIGIT_SPAN.findall(moment.text):
        return tuple(re.findall(r"\d", max(spans, key=len))[-MOST_ITEMS:])
    instructions = Phrases.of(moment.repertoire.grammar.instructions)
    counts = moment.repertoire.grammar.numbers
    runs: list[list[str]] = [[]]
    for sentence in moment.repertoire.knowledge.splitter.split(
        moment.text, moment.repertoire.names
    )[0]:
        for word in sentence.words:
            if word not in (COMMA, "and", "a"):
                if instructions.at((word,), 0) or word.isdecimal() or word in counts:
                    runs.append([])
                else:
                    runs[-1].append(word)
    longest = max(reversed(runs), key=len)
    return tuple(longest[-MOST_ITEMS:]) if len(longest) >= FEWEST_ITEMS else ()


def learn_items(moment: Moment, reading: Reading) -> str:
    moment.tasks = replace(moment.tasks, items=items_given(moment) or moment.tasks.items)
    return perform(moment, reading, items=", ".join(moment.tasks.items))


def recall_items(moment: Moment, reading: Reading) -> str:
    if not (items := moment.tasks.items) and COMMA in reading.words:
        return learn_items(moment, reading)  # "remember these words" can be heard either way
    kept = sorted(items, key=moment.wording.draw)[: moment.case.mind.manner.recalls]
    if items and not kept:
        return moment.say(moment.voice.forgotten)
    return perform(moment, reading, items=", ".join(item for item in items if item in kept))


def reverse_items(moment: Moment, reading: Reading) -> str:
    items = items_given(moment) or moment.tasks.items
    return perform(moment, reading, items=with_slips(moment, items[::-1]))


def calculate(moment: Moment, reading: Reading) -> str:
    tokens, grammar = tokens_of(moment.text), moment.repertoire.grammar
    numbers = numbers_in(tokens, grammar.numbers)
    signs = [sign for _, _, sign in Phrases.of(grammar.operators).find(tokens)]
    result = ""
    if len(numbers) == 1 and moment.tasks.count:  # "and seven from that?"
        numbers, signs = [moment.tasks.count[0], *numbers], ["minus"]
    if len(numbers) > 1 and signs and (numbers[-1] or signs[-1] != "divided"):
        value = OPERATIONS[signs[-1]](*numbers[-2:])
        value += slips(moment, *numbers)
        result = f"{round(value, 2):.15g}"
        counts_down = signs[-1] in ("minus", "from") and all(n == int(n) for n in numbers[-2:])
        count = (int(value), int(min(numbers[-2:]))) if counts_down else None
        moment.tasks = replace(moment.tasks, count=count)
    return perform(moment, reading, result=result)


def count_down(moment: Moment, reading: Reading) -> str:
    numbers = numbers_in(tokens_of(" ".join(reading.words)), moment.repertoire.grammar.numbers)
    start = max((int(number) for number in numbers if number >= 10), default=None)
    step = next((int(number) for number in numbers if 1 < number < 10), None)
    if start or not moment.tasks.count:
        moment.tasks = replace(moment.tasks, count=(start or 100, step or (1 if start else 7)))
    return perform(moment, reading, result=keep_counting(moment))


def keep_counting(moment: Moment) -> str:
    assert moment.tasks.count
    start, step = moment.tasks.count
    numbers: list[int] = []
    while (
        len(numbers) < SERIAL_STEPS and (start := start - max(step, 1) - slips(moment, start)) >= 0
    ):
        numbers.append(start)
    moment.tasks = replace(moment.tasks, count=(numbers[-1], step) if numbers else None)
    return ", ".join(map(str, numbers))


def spell(moment: Moment, reading: Reading) -> str:
    instructions = Phrases.of(moment.repertoire.grammar.instructions)
    tokens = tokens_of(moment.text)
    start = next((at for at, token in enumerate(tokens) if token.startswith("spell")), 0)
    words = (w for w in tokens[start:] + tokens[:start] if w.isalpha() and len(w) > 1)
    named = (w for w in words if not instructions.at((w,), 0) and w not in moment.repertoire.names)
    word = next(named, moment.tasks.spelled)[:LONGEST_WORD]
    moment.tasks = replace(moment.tasks, spelled=word)
    word = word[::-1] if wants_reverse(moment) else word
    return perform(moment, reading, result=with_slips(moment, word.upper()))


def reverse_calendar(moment: Moment, reading: Reading) -> str:
    days = any(token.startswith(("day", "week")) for token in tokens_of(moment.text))
    names = list(calendar.day_name if days else calendar.month_name[1:])
    return perform(moment, reading, result=with_slips(moment, names[::-1]))
