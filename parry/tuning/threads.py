"""Reading a shipped case's threads/: the turns that follow each reply, and their right answers."""

from collections.abc import Iterator
from typing import NamedTuple

from parry.case.data import Data
from parry.case.folder import read_sources
from parry.case.parse import parse_whole
from parry.language.forms import Clause
from parry.language.words import Splitter
from parry.models import LoadedCase
from parry.recognition.context import led_on
from parry.recognition.parry2.patterns import literal_key

FILES = "threads/*.toml"
ANSWERED_BY = " -> "


class Exchange(Data, frozen=True):
    next: str  # a line for each turn: its text, and the keys of the answers that it may get
    after: str = ""  # the key of an answer; without one, the turns open an interview
    said: str = ""  # its words, as they were heard


class Thread(NamedTuple):
    after: str
    cue: str
    text: str  # as a live turn would be read
    answers: tuple[str, ...]


def thread_of(after: str, cue: str, clauses: list[Clause], answers: list[str]) -> Thread:
    """A turn is known by its last question, or else by its last statement."""
    clauses = [each for each in clauses if not each.lead_in] or clauses
    last = max(range(len(clauses)), key=lambda at: (bool(clauses[at].asks), at))
    lead = tuple(word for clause in clauses[:last] for word in clause.words)
    return Thread(after, led_on(cue, lead), literal_key(clauses[last]), tuple(answers))


def read_threads(case: LoadedCase) -> Iterator[Thread]:
    knowledge, subjects = case.knowledge, case.repertoire.subjects
    splitter, known = (
        Splitter(knowledge.language.grammar),
        {"", *subjects.entries, *case.repertoire.meanings},
    )
    for source in read_sources(case.folder.path, FILES).values():
        for each in parse_whole(source, dict[str, list[Exchange]])["exchanges"]:
            for line in each.next.splitlines():
                text, _, keys = line.rpartition(ANSWERED_BY)
                for key in {each.after, *keys.split()} - known:
                    raise source.fault(f"no such answer: {key!r}", each.after)
                if clauses := knowledge.rules.clauses(splitter.split(text)[0]):
                    cue = each.after and subjects.cue(each.after, each.said)
                    clauses = clauses if cue else [knowledge.rules.whole(clauses)]
                    yield thread_of(each.after, cue, clauses, keys.split())
