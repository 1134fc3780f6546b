"""Resolving "why?", "who?" or "go on" against the patient's last reply."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from parry.case.meanings import within
from parry.mind import bedside
from parry.mind.answers import answer, follow, is_news, tell
from parry.mind.entries import give_entry
from parry.mind.flares import tell_flare
from parry.mind.focus import more_of_scene
from parry.mind.moment import Moment
from parry.records.reading import Reading
from parry.records.state import Subject

BARE = 6  # words: a longer follow-up has its own subject in mind
MOST_REACHED = 4

Way = Callable[[Moment, Reading], str]


def aspect_of(reading: Reading) -> str:
    return (reading.meaning or "").split(".")[1]


def goes_on(moment: Moment, reading: Reading) -> bool:
    """Whether any further line would satisfy it."""
    return within(reading.meaning, moment.roles.going_on)


def count_on(moment: Moment, reading: Reading) -> str:
    subject, serial = moment.focus.subject, moment.roles.serial
    counting = moment.tasks.count and subject and within(subject.meaning, moment.roles.sums)
    if counting and goes_on(moment, reading):
        return bedside.count_down(moment, replace(reading, meaning=serial[0]))
    return ""


def take_hint(moment: Moment, reading: Reading) -> str:
    before, roles = moment.before, moment.roles
    takes_hint = before.hinted and len(reading.words) <= BARE
    if (takes_hint and within(reading.meaning, roles.taking_hints)) or (
        before.telling and within(reading.meaning, roles.hearing_more)
    ):
        return tell_flare(moment, before.flare)
    return ""


def open_up(moment: Moment, reading: Reading) -> str:
    """The last answer again, if the patient has since come to trust the interviewer with more."""
    subject = None if moment.focus.aside else moment.focus.subject
    if not (subject and goes_on(moment, reading)):
        return ""
    if entry := moment.repertoire.entries.get(subject.entry):
        is_kept = bool(entry.confide) and moment.wording.unsaid(entry.confide) == entry.confide
        tells = is_kept and moment.would_tell(entry.finding)
        return give_entry(moment, subject.entry, entry.finding) if tells else ""
    told = subject.rule is None and moment.has_told(subject.meaning)
    return tell(moment, subject.meaning) if told and is_news(moment, subject.meaning) else ""


def subjects_in_reach(moment: Moment, reading: Reading) -> Iterator[Subject]:
    focus = moment.focus
    if focus.aside and len(reading.words) <= BARE and aspect_of(reading) != "then":
        yield focus.aside
    if focus.subject:
        yield focus.subject
    elif opening := moment.repertoire.answered_as(moment.voice.opening_subject):
        yield Subject(opening)


def give_detail(moment: Moment, reading: Reading) -> str:
    return detail_of(moment, reading, aspect_of(reading))


def give_kindred_detail(moment: Moment, reading: Reading) -> str:
    kindred = moment.repertoire.grammar.kindred_follow_ups.get(aspect_of(reading), "")
    return detail_of(moment, reading, kindred)


def detail_of(moment: Moment, reading: Reading, aspect: str) -> str:
    was = moment.focus
    for subject in subjects_in_reach(moment, reading):
        wordings = moment.leads(subject).follow_ups.get(aspect, ())
        if reply := follow(moment, wordings, again=not goes_on(moment, reading)):
            now = moment.focus.subject
            if now and now != was.subject and subject != was.aside:  # a pointer was followed
                trail = (*subject.reached_from, subject.meaning)[-MOST_REACHED:]
                moment.focus = replace(moment.focus, subject=replace(now, reached_from=trail))
            return reply
    return ""


def answer_in_full(moment: Moment, reading: Reading) -> str:
    """The question that it is with its pronouns filled in."""
    meaning = reading.resolved and moment.repertoire.answered_as(reading.resolved)
    if meaning and is_news(moment, meaning):
        return answer(moment, replace(reading, meaning=meaning, resolved=None))
    return ""


def say_more(moment: Moment, reading: Reading) -> str:
    """Something more on the subject: its story, or whatever of it has yet to be said."""
    if not goes_on(moment, reading):
        return ""
    follow_ups = moment.leads(moment.focus.subject).follow_ups if moment.focus.subject else {}
    aspects = (name.split(".")[1] for name in moment.roles.saying_more)
    lines = (follow(moment, follow_ups.get(aspect, ()), again=False) for aspect in aspects)
    said = tell_flare(moment, moment.before.flare) or next(filter(None, lines), "")
    return said or more_of_scene(moment)


WAYS: tuple[Way, ...] = (
    count_on,
    open_up,
    take_hint,
    give_detail,
    answer_in_full,
    give_kindred_detail,
    say_more,
)


def follow_up(moment: Moment, reading: Reading) -> str:
    """The first way that has something to say, or else the follow-up's own general answer."""
    assert reading.meaning
    moment.pending = replace(moment.pending, flare=moment.before.flare)
    replies = (way(moment, reading) for way in WAYS)
    return next(filter(None, replies), "") or tell(moment, reading.meaning)
