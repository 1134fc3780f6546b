"""The response functions. Each meaning points to one, which decides what the patient does."""

from collections.abc import Callable

from parry.case.data import Texts
from parry.case.meanings import narrowest
from parry.case.schema import Question
from parry.mind import bedside
from parry.mind.answers import answer, follow
from parry.mind.entries import answer_in_scene
from parry.mind.flares import tell_flare
from parry.mind.focus import more_of_scene
from parry.mind.follow_ups import follow_up
from parry.mind.moment import Moment
from parry.mind.summaries import check_summary
from parry.mind.wording import join
from parry.records.reading import Reading

Response = Callable[[Moment, Reading], str]


def open_question(moment: Moment) -> Question:
    """What the patient asked in the last reply."""
    return moment.repertoire.questions.get(moment.before.question, Question())


def hear_yes(moment: Moment, reading: Reading) -> str:
    if doubt := moment.before.doubt:
        moment.decided.confirmed = doubt.meaning
        return respond_to(moment, doubt)
    return hear_answer(moment, reading, open_question(moment).if_yes)


def hear_no(moment: Moment, reading: Reading) -> str:
    if moment.before.doubt:
        return moment.say(moment.voice.misheard)
    return hear_answer(moment, reading, open_question(moment).if_no)


def hear_answer(moment: Moment, reading: Reading, expected: Texts) -> str:
    return follow(moment, expected, again=False) or answer(moment, reading)


def carry_on(moment: Moment, reading: Reading) -> str:
    """A listener's "I see" lets the patient go on."""
    line, focus = tell_flare(moment, moment.before.flare), moment.focus
    if not line and focus.subject and not focus.aside:
        line = follow(moment, moment.leads(focus.subject).follow_ups.get("more", ()), again=False)
        line = line or more_of_scene(moment)
    return line or answer(moment, reading)


def say_again(moment: Moment, reading: Reading) -> str:
    if not moment.memory.recent:
        return answer(moment, reading)
    return join(moment.say(moment.voice.repeating), moment.memory.recent[-1])


def leave(moment: Moment, reading: Reading) -> str:
    """Good wishes and "that's all on that" are heard as goodbyes too, and end nothing."""
    moment.decided.ended = moment.heard.farewell
    if not moment.heard.farewell:
        moment.decided.response = answer.__name__
    return answer(moment, reading)


RESPONSES: dict[str, Response] = {
    function.__name__: function
    for function in (
        *(answer, follow_up, hear_yes, hear_no, carry_on, say_again, leave, check_summary),
        *(bedside.learn_items, bedside.recall_items, bedside.reverse_items),
        *(bedside.calculate, bedside.count_down, bedside.spell, bedside.reverse_calendar),
    )
}


def respond_to(moment: Moment, reading: Reading) -> str:
    assert reading.meaning
    if reading.trace.entry in moment.repertoire.entries:
        moment.decided.response = answer_in_scene.__name__
        return answer_in_scene(moment, reading)
    name = narrowest(reading.meaning, moment.repertoire.grammar.responses) or answer.__name__
    moment.decided.response = name
    return RESPONSES[name](moment, reading)
