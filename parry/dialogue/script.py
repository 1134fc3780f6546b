"""A script: the interviewer's side of an interview, a turn a line."""

import sys
from collections.abc import Iterator
from pathlib import Path

from parry.dialogue import DOCTOR, labelled, meaningful_lines
from parry.errors import ParryError
from parry.records.files import read_text
from parry.records.turn import MAX_TURN_CHARACTERS, check_length


def read_script(path: Path) -> list[str]:
    """The turns, without blank lines, # comments, numbering, labels or the patient's lines."""
    lines = [(number, *labelled(line)) for number, line in meaningful_lines(read_text(path))]
    has_labels = any(speaker for _, speaker, _ in lines[:3])
    if has_labels:  # what stands above the first label is a title
        lines = lines[next(at for at, (_, speaker, _) in enumerate(lines) if speaker) :]
    turns = []
    for number, speaker, text in lines:
        if text and speaker in (DOCTOR, None):
            check_length(text, path, number)
            turns.append(text)
    if not turns:
        raise ParryError("the script has no turns", path)
    return turns


def piped_turns() -> Iterator[str]:
    """Standard input's lines as they come, so that another program can converse with him."""
    lines = iter(lambda: sys.stdin.readline(MAX_TURN_CHARACTERS + 3), "")
    for number, line in enumerate(lines, 1):
        line = line.removeprefix("\ufeff").rstrip("\r\n")
        check_length(line, "standard input", number)
        if line.strip():
            yield line.strip()
