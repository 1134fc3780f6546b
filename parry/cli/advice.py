"""What `parry check` tells the writer of a workbook, found by putting her own questions to it."""

from collections.abc import Callable, Iterator

from parry.case.meanings import within
from parry.case.parse_language import parse_meanings, typical
from parry.cli.unanswered import is_unanswered
from parry.models import LoadedCase, draft_of
from parry.patient import Patient
from parry.records.transcript import Transcript
from parry.records.turn import Turn
from parry.workbook.questions import ANSWERS, is_written
from parry.workbook.sheets import AFTER, ANSWER, CHECKLIST, ITEM, MUST, QUESTIONS, Book, read_book

Earns = Callable[[LoadedCase, Transcript, str], bool]  # an item, by its title


def asked(case: LoadedCase, text: str) -> Turn:
    return Patient(case=case).ask(text, guard=False)


def left_to_nobody(case: LoadedCase, book: Book) -> Iterator[str]:
    """Rows that were never answered, and then the common questions that have no row."""
    grammar, meanings = case.knowledge.language.grammar, parse_meanings(case.folder)
    blank = [row for row in book.rows[QUESTIONS] if row.wordings and not is_written(row)]
    common = [name for name in grammar.commonest if not within(name, grammar.roles.asides)]
    marked = (row.wordings[0] for row in book.rows[CHECKLIST] if row.wordings and not row[AFTER])
    questions = {row.wordings[0]: row.place for row in blank}
    for text in (*(typical(meanings[name].examples) for name in common), *marked):
        questions.setdefault(text, f"sheet {QUESTIONS.name}, a row to add")
    seen: set[str | None] = set()
    for text, place in questions.items():
        if is_unanswered(turn := asked(case, text), case) and turn.meaning not in seen - {None}:
            seen.add(turn.meaning)
            yield f'{place}: "{text}" gets "{turn.reply}"'


def confused(case: LoadedCase, book: Book) -> Iterator[str]:
    """Wordings that get another row's answer. A shipped patient's rows have been tried already."""
    places = draft_of(book.path).places.get(ANSWERS, {})
    scenes = (scene for scene in case.case.scenes.values() if scene.always and not scene.after)
    own = {places[entry.meaning] for scene in scenes for entry in scene.entries.values()}
    rows = {row.place: row for row in book.rows[QUESTIONS]}
    for row in (row for place, row in rows.items() if place in own):
        for text in row.wordings:
            turn = asked(case, text)
            reached = [rows[places[name]] for name in turn.answered if name in places]
            if all(other[ANSWER] != row[ANSWER] for other in reached):
                other = f"the answer of row {reached[0].number}, " if reached else ""
                yield f'{row.place}: "{text}" gets {other}"{turn.reply}"'


def unearned(case: LoadedCase, book: Book, earns: Earns) -> Iterator[str]:
    for row in (row for row in book.rows[CHECKLIST] if row.is_ticked(MUST) and not row[AFTER]):
        for text in row.wordings:
            patient = Patient(case=case)
            transcript = Transcript(patient.header(), (patient.ask(text, guard=False),))
            if not earns(case, transcript, row[ITEM]):
                yield f'{row.place}: "{text}" would not earn it'


def advice(case: LoadedCase, earns: Earns) -> dict[str, list[str]]:
    book = read_book(case.folder.path)
    return {
        "ordinary": list(left_to_nobody(case, book)),
        "confused": list(confused(case, book)),
        "unearned": list(unearned(case, book, earns)),
    }


HEADINGS = {
    "ordinary": "These get no answer of yours. Write one, unless what is said is true:",
    "confused": "These get the wrong row. Reword them, or join the two rows:",
    "unearned": "These must-asks would be missed. Say what 'it' is, on both sheets:",
}
