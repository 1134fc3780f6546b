"""From a workbook to the folder that it stands for. The result is cached."""

import logging
from collections.abc import Callable
from pathlib import Path

import msgspec

from parry.case.folder import STARTER, Folder, locate, read_folder
from parry.case.parse_language import parse_grammar
from parry.records.cache import cache_key, cached, fingerprint
from parry.records.files import read_bytes
from parry.workbook.checklist import add_checklist
from parry.workbook.draft import Draft
from parry.workbook.lending import Lender
from parry.workbook.person import add_facts, add_findings, add_person, base_of
from parry.workbook.questions import Listen, Questions
from parry.workbook.sheets import read_book

log = logging.getLogger(__name__)


def lender_of(based_on: str) -> Lender:
    return Lender(read_folder(locate(based_on) if based_on else STARTER))


def drafted(path: Path, listener: Callable[[Folder], Listen]) -> Draft:
    log.info("Reading the workbook. This is done once, and again after it is edited.")
    book = read_book(path)
    draft = Draft(base_of(book))
    lender = lender_of(draft.based_on)
    add_person(draft, book)
    unwritten = draft.folder(path)
    add_facts(draft, book)
    add_findings(draft, book, lender.folder.optional("findings.toml").table)
    Questions(draft, book, lender).add_all(listener(unwritten), parse_grammar(unwritten))
    add_checklist(draft, book, lender, listener(draft.folder(path)))
    return draft


def read_draft(path: Path, listener: Callable[[Folder], Listen], hearing: str) -> Draft:
    """`hearing` stands for all that the listener's readings depend on."""
    code = (each.read_bytes() for each in sorted(Path(__file__).parent.glob("*.py")))
    key = cache_key(fingerprint([read_bytes(path), hearing.encode(), *code]))
    stored = cached("workbook", key, lambda: msgspec.json.encode(drafted(path, listener)), 12)
    return msgspec.json.decode(stored, type=Draft)
