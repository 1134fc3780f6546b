"""What a study keeps in the user's data folder, so that its own folder can be published."""

import hashlib
import json
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

import msgspec

from harness.sittings.links import SECRET_FILE, secret_in
from harness.study.store import Study
from parry.cli.terminal import plain
from parry.records.cache import fingerprint
from parry.records.files import read_bytes, replace
from parry.records.folders import data_folder

FAILURES_FILE = "failures.jsonl"
# What no rating or live interview changes, and so tells apart studies that have no `id`.
FIXED = (
    "SELECT json FROM settings",
    "SELECT name FROM raters WHERE details IS NULL ORDER BY name",
    "SELECT name, seed FROM interviewers ORDER BY name",
    """SELECT script, model, item, text, reply FROM pairs JOIN interviews ON interview = id
       WHERE script NOT IN (SELECT name FROM interviewers) ORDER BY item""",
)


def new_id() -> str:
    return token_hex(16)


def private_folder(study: Study) -> Path:
    """Named after what the study holds and not where it is, so that it can be moved."""
    digest = hashlib.sha256()
    with study.reading() as db:
        (known,) = db.execute("SELECT json_extract(json, '$.id') FROM settings").fetchone()
        for rows in [[known]] if known else (db.execute(query) for query in FIXED):
            for row in rows:
                digest.update(json.dumps(row).encode())
    return data_folder() / "studies" / digest.hexdigest()[:32]


def made_folder(study: Study) -> Path:
    (folder := private_folder(study)).mkdir(0o700, parents=True, exist_ok=True)
    return folder


def lock_path(study: Study, interviewer: str) -> Path:
    return made_folder(study) / f"{fingerprint([interviewer.encode()])}.lock"


def move_secret_out(study: Study) -> None:
    """A secret in the study's own folder goes to the data folder, and its links still work."""
    secret, path = secret_in(study.folder), made_folder(study) / SECRET_FILE
    if path.exists() and read_bytes(path).strip() != secret:  # a twin study has that place
        with study.writing() as db:
            db.execute("UPDATE settings SET json = json_set(json, '$.id', ?)", [new_id()])
        path = made_folder(study) / SECRET_FILE
    replace(path, secret)
    try:
        (study.folder / SECRET_FILE).unlink()
        note = f"Moved {SECRET_FILE} out of the study's folder, to {path}. Its links still work."
    except OSError:
        note = f"Delete {study.folder / SECRET_FILE} before you publish; it is copied to {path}."
    print(plain(note), file=sys.stderr)


def secret_of(study: Study, renew: bool = False) -> bytes:
    """The secret behind the study's links. To renew it withdraws them all."""
    if (study.folder / SECRET_FILE).exists():
        if renew:
            (study.folder / SECRET_FILE).unlink()
        else:
            move_secret_out(study)
    folder = made_folder(study)
    if renew:
        (folder / SECRET_FILE).unlink(missing_ok=True)
    return secret_in(folder)


def note_failure(study: Study, model: str, cause: str) -> None:
    """An outside system's complaint may quote a key, or the paths of this machine."""
    with suppress(OSError), (made_folder(study) / FAILURES_FILE).open("ab") as file:
        file.write(json.dumps([model, cause]).encode() + b"\n")


def failures_of(study: Study) -> Counter[tuple[str, str]]:
    """How often each model failed for each cause, as far as this machine saw."""
    failures: Counter[tuple[str, str]] = Counter()
    with suppress(OSError):
        for line in (private_folder(study) / FAILURES_FILE).read_bytes().splitlines():
            with suppress(msgspec.DecodeError):
                failures[msgspec.json.decode(line, type=tuple[str, str])] += 1
    return failures
