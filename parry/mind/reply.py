"""One reply to a whole turn: he feels it, answers its questions, and sometimes adds his own."""

from collections.abc import Iterator

from msgspec.structs import replace

from parry.case.meanings import FOLLOW_UP, broad, narrowest, within
from parry.language.names import introduced_name
from parry.mind.answers import ASIDES, join
from parry.mind.feelings import feel
from parry.mind.flares import heaviest, tell_flare
from parry.mind.initiative import initiative
from parry.mind.responses import respond_to
from parry.mind.state import State
from parry.recognition.turns import TAGS
from parry.records.reading import CLEAR, DOUBTFUL, Reading

MOST_ANSWERS = 3
ASKS_BACK_ABOVE = 0.15  # the confidence from which a guess is worth putting to the interviewer
ACKNOWLEDGE_CHANCE = 0.6
FRESH_TRIES = 8
TASKS = ("cognition.recall", "cognition.arithmetic")  # these are set, and need not be asked
INTRODUCTION = ("social.introduce", "social.hello")


def reply_to(state: State, readings: list[Reading], main: Reading | None) -> str:
    if state.gone:
        state.notes.response, state.notes.ended = "stay_away", True
        return fresh(state, state.say(state.voice.gone))
    feel(state, readings, main)
    note_name(state, readings)
    if state.affect.arousal > state.case.mind.walks_out_above:
        state.gone = state.notes.ended = True
        state.notes.response = "walk_out"
        reply = state.say(state.voice.walks_out)
    elif not main or not main.meaning:
        reply = default(state, readings, main)
    elif state.affect.arousal > state.case.mind.overwrought_above and not within(
        main.meaning, ASIDES
    ):
        reply = lash_out(state, main.meaning)
    else:
        opening = acknowledge(state, readings, main)
        reply = join(opening, *answers(state, questions(state, readings, main)))
        if not state.notes.ended and state.calm:
            reply = join(reply, initiative(state, heaviest(state, readings), reply))
    if state.notes.response != "say_again":
        state.recent.append(reply)
    return fresh(state, reply)


def note_name(state: State, readings: list[Reading]) -> None:
    if state.turns == 1 or any(within(reading.meaning, INTRODUCTION) for reading in readings):
        speller = state.script.knowledge.speller
        text, grammar = state.notes.text, state.script.grammar
        if name := introduced_name(text, grammar, speller.interview, speller.english):
            state.slots["interviewer"] = name


def questions(state: State, readings: list[Reading], main: Reading) -> list[Reading]:
    """The parts of the turn that get an answer: the main one, and any other real question."""
    if len(readings) == 1:
        return readings
    chosen: dict[str, Reading] = {}
    for reading in readings:
        is_task = within(reading.meaning, TASKS) and reading.confidence >= CLEAR
        asked = is_task or (reading.asks and reading.confidence >= DOUBTFUL)
        # A follow-up that comes before the real question, or is a mere tag, asks for nothing.
        is_idle = within(reading.meaning, (FOLLOW_UP,)) and (
            within(reading.meaning, TAGS)
            or (main.meaning not in chosen and reading.confidence < CLEAR)
        )
        idle = is_idle or within(reading.meaning, state.script.remarks)
        if reading.meaning and (reading is main or (asked and not idle)):
            chosen[reading.meaning] = reading
    # Asked both broadly and narrowly, he answers the narrow question.
    refined = {broad(meaning) for meaning in chosen if meaning != broad(meaning)}
    kept = [reading for meaning, reading in chosen.items() if meaning not in refined]
    return kept[-MOST_ANSWERS:]


def answers(state: State, asked: list[Reading]) -> Iterator[str]:
    """An answer to each question, but no "I couldn't say" tacked on to a real answer."""
    for at, reading in enumerate(asked):
        said = respond_to(state, reading)
        if not (
            at
            and state.notes.answered[-1:] == [reading.meaning]
            and within(reading.meaning, (FOLLOW_UP,))
        ):
            yield said


def acknowledge(state: State, readings: list[Reading], main: Reading) -> str:
    """A word for the lead-in: always for an answer to his own question, or else now and then."""
    for reading in readings:
        if reading is main or not reading.meaning:
            continue
        if state.before.asked and reading.meaning in ("talk.yes", "talk.no"):
            asked = state.before.asked
            if wordings := asked.if_yes if reading.meaning == "talk.yes" else asked.if_no:
                return state.say(wordings)
    for reading in reversed(readings):
        alike = within(main.meaning, ("stance", "social.hello", "social.introduce"))
        if reading is not main and reading.meaning and reading.confidence >= CLEAR and not alike:
            wordings = narrowest(reading.meaning, state.voice.acknowledge) or ()
            first_time = len(state.unsaid(wordings)) == len(wordings)
            if state.unsaid(wordings) and (
                first_time or state.chance.random() < ACKNOWLEDGE_CHANCE
            ):
                return state.say(wordings)
    return ""


def lash_out(state: State, meaning: str) -> str:
    """When overwrought he meets even a neutral question with fear or hostility."""
    state.notes.response = "lash_out"
    levels, voice = state.affect.levels, state.voice
    wordings = voice.afraid if levels["fear"] > levels["anger"] else voice.angry
    if levels["shame"] > state.case.mind.guarded_above and state.unsaid(voice.ashamed):
        wordings = voice.ashamed
    return state.say(wordings, gist=state.gist(meaning))


def default(state: State, readings: list[Reading], main: Reading | None) -> str:
    """He has not understood: he asks about his guess, carries on his story, or says so."""
    is_statement = bool(main and not main.question and len(main.words) > 2)
    if main and main.trace.runners_up and not state.before.doubt:
        guess, chance = main.trace.runners_up[0]
        worth_asking = not is_statement or within(guess, state.script.grammar.high_stakes)
        if worth_asking and chance >= ASKS_BACK_ABOVE and state.script.answered_as(guess):
            state.notes.response, state.notes.doubt = "clarify", replace(main, meaning=guess)
            return state.say(state.voice.clarify, gist=state.gist(guess))
    flare = heaviest(state, readings) or (state.before.lead if is_statement else None)
    if line := tell_flare(state, flare):
        state.notes.response = "tell_flare"
        return line
    return state.say(state.voice.noncommittal if is_statement else state.voice.not_understood)


def fresh(state: State, reply: str) -> str:
    """He does not repeat himself word for word, while he can find another way to start."""
    candidate = reply
    for attempt in range(FRESH_TRIES):
        if candidate not in state.replies:
            break
        starts = state.chance.sample(
            state.voice.fillers, min(1 + attempt // 3, len(state.voice.fillers))
        )
        candidate = join(*starts, reply)
    state.replies.add(candidate)
    return candidate
