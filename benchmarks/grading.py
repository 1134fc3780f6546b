"""Grading: agreement with model-labelled marks, the pass mark's errors, and speed.

python benchmarks/grading.py [--disagreements]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from measuring import milliseconds, table

from harness.grading.grade import grade_interview
from harness.grading.passmark import tried
from harness.grading.rubric import Rubric, load_rubric
from harness.grading.simulate import GROUP, UNSOUND, groups, simulate, sound
from parry import Patient
from parry.dialogue.script import read_script
from parry.models import load_case
from parry.records.tables import read_table
from parry.records.transcript import Transcript, as_text, write_transcript

MARKED = Path(__file__).parent / "marked"
NEW_SEEDS = 10_000  # far from those that set the marks
CLASS = 300


def interview(name: str) -> Transcript:
    patient = Patient(seed=1)
    turns = tuple(map(patient.ask, read_script(MARKED / f"{name}.txt")))
    return Transcript(patient.header(), turns)


def agreement(rubric: Rubric, show: bool) -> None:
    """On every item that was labelled, even one that does not count for this patient."""
    rubric = replace(rubric, items=rubric.files.checklist.items | rubric.items)
    rows = [
        row for _, row in read_table(MARKED / "marks.csv", ("interview", "item", "asked")).rows()
    ]
    names = {row["interview"] for row in rows}
    grades = {name: grade_interview(interview(name), rubric) for name in names}
    marks = {(name, mark.name): mark for name in names for mark in grades[name].marks}
    pairs = [(r["interview"], marks[r["interview"], r["item"]], r["asked"] == "1") for r in rows]
    musts = [(mark, asked) for _, mark, asked in pairs if mark.item.must]
    wrong = [pair for pair in pairs if (pair[1].status == "earned") != pair[2]]

    def of_musts(status: str, truth: bool) -> str:
        statuses = [mark.status for mark, asked in musts if asked == truth]
        return f"{statuses.count(status)} of {len(statuses)}"

    figures = [
        ("Items that agree", f"{1 - len(wrong) / len(pairs):.1%} of {len(pairs)}"),
        ("Must-asks not asked, but credited", of_musts("earned", False)),
        ("Must-asks not asked, but left for review", of_musts("review", False)),
        ("Must-asks asked, but left for review", of_musts("review", True)),
        ("Must-asks asked, but marked as missed", of_musts("missed", True)),
    ]
    table(f"Against model-labelled marks, {len(names)} interviews", ("", "Result"), figures)
    if show:
        found = (
            (name, m.name, m.status, grades[name].turns[m.turn].text if m.turn else "")
            for name, m, _ in wrong
        )
        table("Disagreements", ("Interview", "Item", "Marked", "Turn"), found)


def pass_marks(whole: Rubric) -> None:
    rows = []
    for station in (None, *whole.files.stations):
        rubric = load_rubric(whole.case, station)
        found = tried(rubric.pass_mark.mark, *groups(rubric, GROUP, NEW_SEEDS))
        rows.append((station or "whole", found.mark, found.sound_not_passed, found.unsound_passed))
    header = ("Checklist", "Mark", f"Of {GROUP} sound, not passed", f"Of {GROUP} unsound, passed")
    table("The pass mark, on new simulated interviews", header, rows)


def seconds_to_grade(folder: Path) -> str:
    command = [sys.executable, "-m", "parry", "grade", str(folder), "--json"]
    apart = os.environ | {"PARRY_DATA": str(folder)}
    taken = milliseconds(
        lambda: subprocess.run(command, check=True, capture_output=True, env=apart)
    )
    return f"{taken / 1000:.1f}"


def speed(rubric: Rubric) -> None:
    manners = zip(range(CLASS), cycle((*[sound] * len(UNSOUND), *UNSOUND)), strict=False)
    transcripts = [simulate(rubric, manner, seed) for seed, manner in manners]
    with tempfile.TemporaryDirectory() as saved, tempfile.TemporaryDirectory() as plain:
        for number, transcript in enumerate(transcripts):
            write_transcript(Path(saved, f"{number}.jsonl"), transcript)
            Path(plain, f"{number}.txt").write_text(as_text(transcript), "utf-8")
        rows = [("Saved", seconds_to_grade(Path(saved))), ("Plain", seconds_to_grade(Path(plain)))]
    turns = sum(len(transcript.turns) for transcript in transcripts)
    table(f"`parry grade` on {CLASS} transcripts, {turns:,} turns", ("Kind", "Seconds"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--disagreements", action="store_true", help="list the marks that differ")
    rubric = load_rubric(load_case())
    agreement(rubric, parser.parse_args().disagreements)
    pass_marks(rubric)
    speed(rubric)


if __name__ == "__main__":
    main()
