"""Typing profiles: learning them, storing them, and saying which one typed a text."""

import math
from pathlib import Path
from typing import Annotated

import msgspec

from parry.errors import ParryError
from parry.language.spelling import Speller
from parry.language.typist import Typist, count_strokes, letters
from parry.records.files import as_read, read_text
from parry.records.folders import data_folder
from parry.records.formats import Stamp, read_json
from parry.records.turn import check_length

FORMAT = 1
SUFFIX = ".json"

Pairs = list[tuple[str, str]]  # what was meant, and what was typed


class Profile(Stamp):
    name: str
    counts: dict[str, Annotated[int, msgspec.Meta(ge=0, le=10**15)]]


class Verdict(msgspec.Struct, frozen=True):
    typist: str
    log_likelihood: float
    posterior: float


def profiles_folder() -> Path:
    return data_folder() / "typists"


def encode_profile(typist: Typist) -> bytes:
    return msgspec.json.encode(Profile(FORMAT, typist.name, dict(sorted(typist.counts.items()))))


def read_profile(name: str | Path) -> Typist:
    """A profile by its file, or by the name under which it was saved."""
    path = Path(name) if Path(name).is_file() else profiles_folder() / f"{name}{SUFFIX}"
    if not path.is_file():
        raise ParryError(f"there is no typist {str(name)!r}; `parry typist learn` makes one")
    profile = read_json(path, Profile, FORMAT, "a typist's profile")
    return Typist(profile.name, profile.counts)


def read_lines(path: Path) -> list[str]:
    lines = as_read(read_text(path)).splitlines()
    for number, line in enumerate(lines, 1):
        check_length(line, path, number)
    if not any(map(letters, lines)):
        raise ParryError("the file has no words", path)
    return [line for line in lines if line.strip()]


def read_pairs(intended: Path, typed: Path) -> Pairs:
    meant, got = read_lines(intended), read_lines(typed)
    if len(meant) != len(got):
        raise ParryError(f"it has {len(got)} lines, but {intended} has {len(meant)}", typed)
    return list(zip(meant, got, strict=True))


def learn(name: str, pairs: Pairs) -> Typist:
    return Typist(name, count_strokes(pairs))


def guess_intended(typed: list[str], typist: Typist, speller: Speller) -> Pairs:
    """What this typist would have meant, when the intended text is not known."""
    return [
        (word if speller.is_word(word) else " ".join(speller.correct(word, typist)), word)
        for line in typed
        for word in letters(line).split()
    ]


def who_typed(texts: list[tuple[Typist, Pairs]]) -> list[Verdict]:
    """Each typist's log-likelihood, and the posterior from an even prior, likeliest first."""
    scores = [
        (typist.name, sum(typist.log_likelihood(letters(a), letters(b)) for a, b in pairs))
        for typist, pairs in texts
    ]
    top = max(score for _, score in scores)
    total = sum(math.exp(score - top) for _, score in scores)
    verdicts = (Verdict(name, score, math.exp(score - top) / total) for name, score in scores)
    return sorted(verdicts, key=lambda verdict: -verdict.log_likelihood)
