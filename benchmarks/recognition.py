"""Recognition on real questions, beside baselines and peers.

python benchmarks/recognition.py QUESTIONS.csv MISSPELLINGS.csv [--plot docs/examples.png]
"""

import argparse
import zlib
from importlib.resources import files
from pathlib import Path
from random import Random
from string import ascii_lowercase

from baselines import Baselines
from measuring import table
from msgspec.structs import replace
from peers import compare_speed
from symspellpy import SymSpell, Verbosity

from parry import Patient
from parry.case.meanings import OTHER, within
from parry.cli.scoring import Marked, Question, by_genre, mark, read_questions, tally
from parry.models import load_case
from parry.records.tables import read_table

MUST_ASKS = Path(__file__).with_name("must_asks.csv")


def is_studied(question: Question) -> bool:
    """The half whose errors were read while the recogniser was built."""
    return zlib.crc32(question.text.encode()) % 2 == 0


def with_typo(question: Question, chance: Random) -> Question:
    """One letter dropped, added, changed or swapped, in a word of at least three letters."""
    words = question.text.split()
    places = [at for at, word in enumerate(words) if sum(map(str.isalpha, word)) >= 3]
    if not places:
        return question
    place = chance.choice(places)
    word, letter = words[place], chance.choice(ascii_lowercase)
    at = chance.choice([at for at, each in enumerate(word) if each.isalpha()][:-1])
    head, here, tail = word[:at], word[at], word[at + 1 :]
    slips = [
        head + tail,
        head + here + letter + tail,
        head + letter + tail,
        head + tail[0] + here + tail[1:],
    ]
    words[place] = chance.choice(slips)
    return replace(question, text=" ".join(words))


def halves(marked: list[Marked]) -> list[str]:
    parts = ([m for m in marked if is_studied(m.question) == studied] for studied in (False, True))
    return [" / ".join(tally(part).shares()) for part in parts]


def must_asks(questions: list[Question]) -> None:
    counts: dict[str, list[int]] = {}
    for question in questions:
        turn = Patient("parry3").ask(question.text)
        heard = any(within(reading.meaning, question.meanings) for reading in turn.readings)
        outcome = 0 if heard else 1 if turn.response == "clarify" else 2
        for name in (question.meanings[0], "All"):
            counts.setdefault(name, [0, 0, 0])[outcome] += 1
    counts["All"] = counts.pop("All")
    rows = ([name, *each, f"{1 - each[2] / sum(each):.1%}"] for name, each in counts.items())
    table("Must-asks", ["", "Recognised", "Clarifying question", "Missed", "Not missed"], rows)


def spelling(path: Path) -> None:
    knowledge = load_case().knowledge
    speller, peer = knowledge.speller, SymSpell()
    peer.load_dictionary(str(files("symspellpy") / "frequency_dictionary_en_82_765.txt"), 0, 1)
    correctors = {
        "PARRY": lambda w: (
            w if speller.is_word(w) else " ".join(speller.correct(w, knowledge.typist))
        ),
        "symspellpy": lambda w: peer.lookup(w, Verbosity.TOP, include_unknown=True)[0].term,
    }
    pairs = [
        (row["wrong"].lower(), row["right"].lower())
        for _, row in read_table(path, ("wrong", "right")).rows()
    ]
    rows = (
        [name, f"{sum(fix(a) == b for a, b in pairs) / len(pairs):.1%}"]
        for name, fix in correctors.items()
    )
    table(f"Spelling ({len(pairs):,} misspellings)", ["", "Corrected"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("misspellings", type=Path)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    meanings = load_case().knowledge.language.meanings
    questions = [q for q in read_questions(arguments.questions, meanings) if q.meanings != (OTHER,)]
    Patient("parry3")
    compare_speed([question.text for question in questions if not is_studied(question)])

    own = {
        name: mark(questions, lambda name=name: Patient(name))
        for name in ("parry3", "parry2", "parry1")
    }
    chance = Random(0)
    mistyped = mark([with_typo(q, chance) for q in questions], lambda: Patient("parry3"))
    mistyped = [
        Marked(question, each.heard) for question, each in zip(questions, mistyped, strict=True)
    ]
    baselines = Baselines(questions)
    ordinary = baselines.marks()
    results = own | {"parry3, one typo each": mistyped} | ordinary
    studied = sum(map(is_studied, questions))
    header = ["", f"Unstudied ({len(questions) - studied})", f"Studied ({studied})"]
    table(
        "Right / wrong / abstained",
        header,
        ([name, *halves(marked)] for name, marked in results.items()),
    )
    genres = {
        genre: [m for m in own["parry3"] if m.question.genre == genre]
        for genre in by_genre(own["parry3"])
    }
    table(
        "parry3 by genre",
        ["", "Unstudied", "Studied"],
        ([name, *halves(part)] for name, part in genres.items()),
    )
    must_asks(read_questions(MUST_ASKS, meanings))
    spelling(arguments.misspellings)
    if arguments.plot:
        baselines.plot(arguments.plot, ordinary, {name: own[name] for name in ("parry3", "parry2")})


if __name__ == "__main__":
    main()
