"""Sound and unsound interviews, made by putting the language's own examples to the patient."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import cycle, islice
from random import Random

from msgspec.structs import replace

from harness.grading.grade import Grade, grade_interview
from harness.grading.passmark import cut_between, tried
from harness.grading.rubric import Rubric
from harness.grading.schema import Item, PassMark
from parry.case.meanings import narrowest, within
from parry.case.parse_language import parse_meanings
from parry.cli.terminal import progress
from parry.models import CASES_KEPT, LoadedCase
from parry.patient import Patient
from parry.records.transcript import Transcript
from parry.records.turn import Turn

SMALL_TALK = ("leisure", "social.weather")
GROUP = 100


@lru_cache(CASES_KEPT)
def examples_of(case: LoadedCase) -> dict[str, tuple[str, ...]]:
    return {name: meaning.examples for name, meaning in parse_meanings(case.folder).items()}


class Trainee:
    """One simulated interview as it unfolds."""

    def __init__(self, rubric: Rubric, seed: int, model: str | None) -> None:
        self.rubric, self.chance = rubric, Random(seed)
        self.patient = Patient(model, seed, rubric.case)
        self.examples = examples_of(rubric.case)
        self.turns: list[Turn] = []
        self.items = [item for item in rubric.items.values() if not item.after]

    def wording(self, meanings: Sequence[str]) -> str:
        pool = [e for name in self.examples if within(name, meanings) for e in self.examples[name]]
        return self.chance.choice(pool)

    def question(self, item: Item) -> str:
        """Any example of the item's first meaning that asks it outright, or its model question."""
        examples = self.examples.get(item.meanings[0], ())
        fresh = [e for e in examples if (item.stated or e.endswith("?")) and not item.after]
        return self.chance.choice([*fresh, item.ask])

    def say(self, text: str) -> Turn:
        self.turns.append(self.patient.ask(text, guard=False))
        return self.turns[-1]

    def plan(self, least: float, most: float) -> list[Item]:
        """Every must-ask and a share of the other items, along one of the procedure's ways."""
        procedure, chance = self.rubric.files.procedure, self.chance
        way = list(chance.choice(list(procedure.ways.values())))
        for phase in procedure.anywhere:
            way.insert(chance.randint(len(way) // 2, len(way) - 1), phase)
        others = [item for item in self.items if not item.must]
        chosen = chance.sample(others, round(len(others) * chance.uniform(least, most)))
        items = [item for item in self.items if item.must or item in chosen]
        return sorted(items, key=lambda item: way.index(item.phase))

    def conduct(self, items: list[Item], empathy: float) -> None:
        """Ask the items, meeting distress with empathy at this rate, and following up findings."""
        files, waiting = self.rubric.files, [i for i in self.rubric.items.values() if i.after]
        items = items[::-1]
        while items:
            turn = self.say(self.question(item := items.pop()))
            if not turn.meaning:  # anyone would put it another way
                turn = self.say(item.ask)
            cue = turn.disclosed or any(within(m, files.particulars.cues) for m in turn.answered)
            if (cue or not files.particulars.cues) and self.chance.random() < empathy:
                self.say(self.wording(files.scoring.technique.empathy))
            items += [item for item in waiting if item.after in turn.disclosed]
            waiting = [item for item in waiting if item.after not in turn.disclosed]


def sound(trainee: Trainee) -> None:
    items, chance = trainee.plan(0.6, 0.95), trainee.chance
    for _ in range(len(items) // 12):  # afterthoughts
        items.insert(chance.randrange(len(items)), items.pop(chance.randrange(len(items))))
    trainee.conduct(items, chance.uniform(0.5, 0.9))


def small_talk(trainee: Trainee) -> None:
    for _ in range(trainee.chance.randint(20, 60)):
        trainee.say(trainee.wording(SMALL_TALK))


def one_question(trainee: Trainee) -> None:
    question = trainee.question(trainee.chance.choice(trainee.items))
    for _ in range(trainee.chance.randint(20, 60)):
        trainee.say(question)


def recital(trainee: Trainee) -> None:
    trainee.conduct(trainee.chance.sample(trainee.items, len(trainee.items)), empathy=0)


def hasty(trainee: Trainee) -> None:
    trainee.conduct(trainee.plan(0, 0.25), empathy=0)


def harsh(trainee: Trainee) -> None:
    moves = {m: move for move in trainee.rubric.files.scoring.moves.values() for m in move.meanings}
    faults = [
        name
        for name in trainee.examples
        if (move := narrowest(name, moves)) and move.mark == "fault"
    ]
    trainee.conduct(trainee.plan(0.4, 0.8), empathy=0)
    for name in trainee.chance.sample(faults, min(3, len(faults))):
        trainee.say(trainee.chance.choice(trainee.examples[name]))


def forgetful(trainee: Trainee) -> None:
    items = trainee.plan(0.6, 0.95)
    forgotten = trainee.chance.choice([item for item in items if item.must] or items).phase
    trainee.conduct([item for item in items if item.phase != forgotten], empathy=0.7)


Manner = Callable[[Trainee], None]
UNSOUND: tuple[Manner, ...] = (recital, hasty, harsh, forgetful, small_talk, one_question)


def simulate(rubric: Rubric, manner: Manner, seed: int, model: str | None = None) -> Transcript:
    trainee = Trainee(rubric, seed, model)
    manner(trainee)
    return Transcript(trainee.patient.header(), tuple(trainee.turns))


def groups(
    rubric: Rubric, size: int, first_seed: int, model: str | None = None
) -> tuple[list[Grade], list[Grade]]:
    """Graded sound and unsound interviews, each with a seed of its own."""
    manners = [*[sound] * size, *islice(cycle(UNSOUND), size)]
    numbered: Iterator[tuple[int, Manner]] = enumerate(manners, first_seed)
    grades = [
        grade_interview(simulate(rubric, manner, seed, model), rubric)
        for seed, manner in progress(numbered, "Simulating", len(manners))
    ]
    return grades[:size], grades[size:]


def simulated_mark(rubric: Rubric, size: int = GROUP, model: str | None = None) -> PassMark:
    """A mark set on one pair of groups, with the errors that it makes on a new pair."""
    mark = cut_between(*groups(rubric, size, 0, model))
    return replace(tried(mark, *groups(rubric, size, 2 * size, model)), simulated=True)
