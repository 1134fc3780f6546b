"""One reply to a whole turn: a reaction, or answers to its questions and perhaps something more."""

from collections.abc import Iterator

from msgspec.structs import replace

from parry.case.meanings import FOLLOW_UP, broad, narrowest, within
from parry.mind.flares import heaviest, note_secret, tell_flare
from parry.mind.focus import refocus
from parry.mind.initiative import initiative
from parry.mind.manner import halting, run_on, wander
from parry.mind.moment import Moment
from parry.mind.reactions import preface, reaction, shown
from parry.mind.responses import open_question, respond_to
from parry.mind.summaries import check_statements
from parry.mind.wording import join
from parry.records.reading import CLEAR, DOUBTFUL, Reading
from parry.records.turn import STAY_AWAY, WALK_OUT

MOST_ANSWERS = 3
ASKS_BACK_ABOVE = 0.15  # the confidence from which a guess is worth putting to the interviewer
ACKNOWLEDGE_CHANCE = 0.6
LASH_OUT = "lash_out"


def respond(moment: Moment) -> str:
    reply = decide(moment)
    note_secret(moment, reply)
    refocus(moment, reply)
    moment.decided.seen = moment.decided.seen or shown(moment)
    return moment.wording.fresh(reply, moment.voice.fillers)


def decide(moment: Moment) -> str:
    main, decided = moment.heard.main, moment.decided
    if moment.course.gone:
        decided.response, decided.ended = STAY_AWAY, True
        return moment.say(moment.voice.gone)
    if leaving := reaction(moment, "leave"):
        decided.response, decided.ended = WALK_OUT, True
        moment.course = replace(moment.course, gone=True)
        return moment.say(leaving.say, gist=moment.gist(main.meaning or "" if main else ""))
    if main and not reaction(moment, "refuse") and (checked := check_statements(moment, main)):
        return checked
    if not main or not main.meaning:
        return default(moment, main)
    is_aside = within(main.meaning, moment.roles.asides)
    if not is_aside and (refusal := reaction(moment, "refuse", main.meaning)):
        decided.response = LASH_OUT
        return moment.say(refusal.say, gist=moment.gist(main.meaning))
    opening = acknowledge(moment, main) or ("" if is_aside else preface(moment, main.meaning))
    reply = join(opening, *answers(moment, questions(moment, main)))
    if decided.ended:
        return reply
    reply = halting(moment, reply if is_aside else join(reply, run_on(moment, reply)))
    added = wander(moment, main.meaning) or (initiative(moment, reply) if moment.calm else "")
    return join(reply, added)


def questions(moment: Moment, main: Reading) -> list[Reading]:
    """The parts of the turn that get an answer: the main one, and any other real question."""
    chosen: dict[str, Reading] = {}
    roles = moment.roles
    for reading in moment.heard.readings:
        is_task = within(reading.meaning, roles.tasks) and reading.confidence >= CLEAR
        asked = is_task or (reading.asks and reading.confidence >= DOUBTFUL)
        # A follow-up that comes before the real question, or is a mere tag, asks for nothing.
        is_idle = within(reading.meaning, (FOLLOW_UP,)) and (
            within(reading.meaning, roles.tags)
            or (main.meaning not in chosen and reading.confidence < CLEAR)
        )
        idle = is_idle or within(reading.meaning, moment.repertoire.grammar.remarks)
        if reading.meaning and (reading is main or (asked and not idle)):
            chosen[reading.trace.entry or reading.meaning] = reading
    # Asked both broadly and narrowly, the patient answers the narrow question.
    refined = {broad(meaning) for meaning in chosen if meaning != broad(meaning)}
    kept = [reading for meaning, reading in chosen.items() if meaning not in refined]
    return kept[-MOST_ANSWERS:]


def answers(moment: Moment, asked: list[Reading]) -> Iterator[str]:
    """An answer to each question, but no "I couldn't say" tacked on to a real answer."""
    for at, reading in enumerate(asked):
        said = respond_to(moment, reading)
        is_general = moment.decided.answered[-1:] == [reading.meaning]
        if not (at and is_general and within(reading.meaning, (FOLLOW_UP,))):
            yield said


def acknowledge(moment: Moment, main: Reading) -> str:
    """A word for the lead-in: always if it answers the patient's question, or else now and then."""
    lead_ins = [each for each in moment.heard.readings if each is not main and each.meaning]
    asked, responses = open_question(moment), moment.repertoire.grammar.responses
    expected = {"hear_yes": asked.if_yes, "hear_no": asked.if_no}
    for reading in lead_ins:
        if wordings := expected.get(responses.get(reading.meaning or "", "")):
            return moment.say(wordings)
    if within(main.meaning, moment.roles.acknowledging):
        return ""
    for reading in reversed(lead_ins):
        wordings = narrowest(reading.meaning or "", moment.voice.acknowledge) or ()
        unsaid = moment.wording.unsaid(wordings) if reading.confidence >= CLEAR else ()
        lucky = moment.wording.draw(reading.words, main.words) < ACKNOWLEDGE_CHANCE
        if unsaid and (unsaid == wordings or lucky):
            return moment.say(wordings)
    return ""


def default(moment: Moment, main: Reading | None) -> str:
    """Nothing was understood: ask about the best guess, carry on the story, or say so."""
    is_statement = bool(main and not main.question and len(main.words) > 2)
    if main and main.trace.runners_up and not moment.before.doubt:
        guess, chance = main.trace.runners_up[0]
        worth_asking = not is_statement or within(guess, moment.repertoire.grammar.high_stakes)
        if worth_asking and chance >= ASKS_BACK_ABOVE and moment.repertoire.answered_as(guess):
            moment.decided.response = "clarify"
            moment.pending = replace(moment.pending, doubt=replace(main, meaning=guess))
            return moment.say(moment.voice.clarify, gist=moment.gist(guess))
    flare = heaviest(moment) or (moment.before.flare if is_statement else None)
    if line := tell_flare(moment, flare):
        moment.decided.response = "tell_flare"
        return line
    return moment.say(moment.voice.noncommittal if is_statement else moment.voice.not_understood)
