"""Answering from a scene: the very detail that was asked for."""

from msgspec.structs import replace

from parry.case.schema import Entry, pointer
from parry.mind.answers import tell
from parry.mind.moment import Moment
from parry.mind.wording import join
from parry.records.reading import Reading
from parry.records.state import Subject


def answer_in_scene(moment: Moment, reading: Reading) -> str:
    """No entry keeps back a finding or a secret that its meaning's own answer would now tell."""
    key, repertoire = reading.trace.entry, moment.repertoire
    entry, scene = repertoire.entries[key], moment.case.scenes[repertoire.subjects.scene_of[key]]
    meaning = repertoire.answered_as(entry.meaning) or ""
    answer = moment.case.answers.get(meaning)
    evades = bool(answer and answer.finding == scene.until)
    if evades and not entry.confide and moment.will_confide(meaning):
        return tell(moment, meaning)
    untold = moment.tells_secrets and not moment.course.secret_told
    has_secret = untold and answer and any(map(repertoire.secret.search, answer.say))
    detail = give_entry(moment, key, entry.finding or (scene.until if evades else None))
    return join(detail, tell(moment, entry.meaning) if has_secret or not detail else "")


def give_entry(moment: Moment, key: str, finding: str | None) -> str:
    entry, decided = moment.repertoire.entries[key], moment.decided
    confides = bool(entry.confide) and moment.would_tell(finding)
    wordings = moment.sayable(entry.confide if confides else entry.say)
    if not wordings:
        return ""
    decided.answered.append(entry.meaning)
    if finding:
        (decided.disclosed if confides else decided.withheld).append(finding)
    moment.focus = replace(moment.focus, subject=Subject(entry.meaning, entry=key), aside=None)
    if moment.wording.unsaid(wordings):
        decided.seen = decided.seen or entry.seen
        return moment.say(wordings)
    return again(moment, entry, moment.say(wordings))


def again(moment: Moment, entry: Entry, said: str) -> str:
    """A question on what was only just said wants more. On something older, it wants a reminder."""
    further = (wording for own in entry.follow_ups.values() for wording in own)
    unsaid = moment.wording.unsaid(moment.sayable(tuple(w for w in further if not pointer(w))))
    just_said = bool(moment.memory.recent) and said in moment.memory.recent[-1]
    return join(said, moment.wording.filled(unsaid[0]) if unsaid and just_said else "")
