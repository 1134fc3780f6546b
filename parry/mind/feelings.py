"""What the interviewer's turn does to the patient: its moves stir feelings and shift beliefs."""

from msgspec.structs import replace

from parry.case.meanings import narrowest, topic_of, within
from parry.case.mind import HELPFUL, Move
from parry.language.forms import CLOSED, WHAT
from parry.language.words import plain_words
from parry.mind.moment import Moment
from parry.records.reading import CLEAR, DOUBTFUL, Reading


def feel(moment: Moment) -> tuple[str, ...]:
    """Let a turn pass, and be moved by each of its moves once. It returns their names."""
    declared = moment.case.mind.moves
    names = moves_by_meaning(moment)
    count_closed_questions(moment, any(is_kind(declared[name]) for name in names))
    names += moves_by_form(moment, alone=not names)
    affect = moment.affect.faded(on_flare=moment.before.flare is not None)
    for name in names:
        affect = affect.moved(declared[name])
    moment.affect = affect.rounded()
    return tuple(names)


def moves_by_meaning(moment: Moment) -> list[str]:
    names = (
        name
        for reading in moment.heard.readings
        if reading.meaning and (name := narrowest(reading.meaning, moment.repertoire.moves))
        if is_felt(moment, moment.case.mind.moves[name], reading)
    )
    felt, moves = list(dict.fromkeys(names)), moment.case.mind.moves
    # Kind words count for nothing beside unkind ones.
    is_soured = any(is_unkind(moves[name]) for name in felt)
    return [name for name in felt if not (is_soured and is_kind(moves[name]))]


def is_felt(moment: Moment, move: Move, reading: Reading) -> bool:
    """Kind words count only when fresh, and nobody takes offence at what they may have misheard."""
    subject = moment.focus.subject
    if move.when_raised and subject and within(reading.meaning, (topic_of(subject.meaning),)):
        return False
    if is_kind(move):
        return reading.words not in moment.memory.heard and not is_exclamation(moment, reading)
    least = DOUBTFUL if reading is moment.heard.main else CLEAR
    # Doubt between two unkind readings is no doubt that it was unkind.
    rivals = ((narrowest(m, moment.repertoire.moves), p) for m, p in reading.trace.runners_up)
    unkind = sum(p for name, p in rivals if name and is_unkind(moment.case.mind.moves[name]))
    return reading.trace.route != "inferred" or max(reading.confidence, unkind) >= least


def is_unkind(move: Move) -> bool:
    return bool(move.likelihood) and not is_kind(move)


def is_exclamation(moment: Moment, reading: Reading) -> bool:
    words = plain_words(reading.words)
    is_guess = len(words) == 1 and reading.trace.route == "inferred"
    return is_guess or all(word in moment.repertoire.grammar.interjections for word in words)


def is_kind(move: Move) -> bool:
    return bool(move.likelihood) and move.likelihood[HELPFUL] == max(move.likelihood.values())


def main_question(moment: Moment) -> Reading | None:
    main = moment.heard.main
    if main and main.meaning and main.asks:
        return None if within(main.meaning, moment.repertoire.grammar.remarks) else main
    return None


def count_closed_questions(moment: Moment, after_kindness: bool) -> None:
    run = 0 if after_kindness else moment.course.closed_questions
    if question := main_question(moment):
        run = run + 1 if question.asks in CLOSED else 0
    moment.course = replace(moment.course, closed_questions=run)


def moves_by_form(moment: Moment, alone: bool) -> list[str]:
    """The moves that lie in the form of a question, whatever it means."""
    if not (question := main_question(moment)):
        return []
    is_open = alone and question.asks == WHAT and question.words not in moment.memory.heard
    return [
        name
        for name, move in moment.case.mind.moves.items()
        if (move.open_question and is_open)
        or 0 < move.closed_questions <= moment.course.closed_questions
    ]
