"""What the interviewer's turn does to him: its moves stir his affect and shift his beliefs."""

from parry.case.meanings import narrowest, topic_of, within
from parry.language.forms import CLOSED, WHAT
from parry.mind import beliefs
from parry.mind.state import State
from parry.records.reading import CLEAR, DOUBTFUL, Reading

# Moves that lie in a question's form, whatever its meaning.
OPEN_QUESTION = "open_question"
INTERROGATE = "interrogate"
SORE_SUBJECT = "sore_subject"  # felt when it is raised, and not at each question on it
INTERROGATION = 6  # closed questions in a row


def moves_of(state: State, readings: list[Reading], main: Reading | None) -> list[str]:
    """Each move in a turn, once. Kind words count for nothing when they are merely repeated."""
    moves: dict[str, None] = {}
    for reading in readings:
        move = narrowest(reading.meaning, state.script.moves) if reading.meaning else None
        if (
            move == SORE_SUBJECT
            and state.subject
            and within(reading.meaning, (topic_of(state.subject.meaning),))
        ):
            continue
        if move and is_kind(state, move):
            if reading.words not in state.heard:
                moves[move] = None
        elif move and is_sure(reading, reading is main):
            moves[move] = None  # he takes no offence at what he may have misheard
    if any(is_kind(state, move) for move in moves):
        state.closed_questions = 0
    if main and main.meaning and main.asks and not within(main.meaning, state.script.remarks):
        state.closed_questions = state.closed_questions + 1 if main.asks in CLOSED else 0
        if state.closed_questions >= INTERROGATION:
            moves[INTERROGATE] = None
        elif main.asks == WHAT and not moves and main.words not in state.heard:
            moves[OPEN_QUESTION] = None
    state.heard.update(reading.words for reading in readings)
    return [move for move in moves if move in state.case.mind.moves]


def is_sure(reading: Reading, is_main: bool) -> bool:
    return reading.trace.route != "inferred" or reading.confidence >= (
        DOUBTFUL if is_main else CLEAR
    )


def is_kind(state: State, move: str) -> bool:
    likelihood = state.case.mind.moves[move].likelihood
    return bool(likelihood) and likelihood[beliefs.HELPFUL] == max(likelihood.values())


def feel(state: State, readings: list[Reading], main: Reading | None) -> None:
    state.affect.settle(on_flare=state.before.lead is not None)
    state.notes.moves = moves_of(state, readings, main)
    for name in state.notes.moves:
        move = state.case.mind.moves[name]
        state.affect.stir(move.stirs)
        if move.likelihood:
            state.beliefs = beliefs.update(state.beliefs, state.prior, move.likelihood)
