"""Answering a question from the case: the thing named, the aspect asked, and yes or no."""

from msgspec.structs import replace

from parry.case.data import Texts
from parry.case.meanings import within
from parry.case.schema import Named, pointer
from parry.language.forms import CLOSED
from parry.language.phrases import Words
from parry.mind.moment import Moment
from parry.mind.repertoire import WORD
from parry.mind.wording import join
from parry.records.reading import CLEAR, DOUBTFUL, Reading
from parry.records.state import Focus, Subject

MOST_THINGS = 3


def answer(moment: Moment, reading: Reading) -> str:
    """The usual response function."""
    assert reading.meaning
    roots = moment.repertoire.knowledge.lexicon.roots(reading.words)
    if picked_up := pick_up(moment, reading, roots):
        return picked_up
    meaning = moment.repertoire.answered_as(reading.meaning)
    if not meaning:
        return tell(moment, reading.meaning)
    is_aside = within(meaning, moment.roles.asides)
    usual = moment.repertoire.knowledge.compiled.usual_aspects.get(meaning, ())
    has_aspect = reading.asks in moment.case.answers[meaning].follow_ups
    if has_aspect and reading.asks not in usual and not is_aside:
        return answer_aspect(moment, meaning, reading.asks)
    verdict = yes_or_no(moment, meaning, reading, roots)
    # To a doubtful reading, "I told you" would be both rude and wrong.
    reminds = not (is_news(moment, meaning) or is_aside) and reading.confidence >= CLEAR
    reminder = moment.say(moment.voice.told_already) if reminds else ""
    return join(verdict, reminder, tell(moment, meaning))


def answer_aspect(moment: Moment, meaning: str, aspect: str) -> str:
    """ "Since when have you smoked?" wants the answer's `when`, after the fact if that is news."""
    fact = tell(moment, meaning) if is_news(moment, meaning) else ""
    turn_to(moment, meaning)
    detail = follow(moment, moment.leads(Subject(meaning)).follow_ups[aspect], again=True)
    return fact if adds_nothing(detail, fact) else join(fact, detail)


def adds_nothing(detail: str, said: str) -> bool:
    words = {word for word in WORD.findall(detail.lower()) if len(word) > 3}
    return bool(said) and len(words & set(WORD.findall(said.lower()))) * 2 >= len(words) > 0


def is_news(moment: Moment, meaning: str) -> bool:
    """Whether it is yet to be answered, or can now be answered more openly than it was."""
    if not moment.has_told(meaning):
        return True
    if moment.will_confide(meaning):
        return not moment.has_confided(meaning)
    say = moment.case.answers[meaning].say
    untold = moment.tells_secrets and not moment.course.secret_told
    return untold and any(map(moment.repertoire.secret.search, say))


def turn_to(moment: Moment, meaning: str) -> None:
    subject = Subject(meaning)
    if within(meaning, moment.roles.asides):
        moment.focus = replace(moment.focus, aside=subject)
    else:
        refers, lasting = moment.leads(subject).refers, moment.repertoire.grammar.lasting_pronouns
        people = {word: who for word, who in refers.items() if word in lasting}
        moment.focus = Focus(subject, None, moment.focus.people | people)


def tell(moment: Moment, meaning: str, **slots: str) -> str:
    """Give a meaning's answer: the confiding one to someone trusted, or else the guarded one."""
    answered = moment.repertoire.answered_as(meaning)
    if not answered:
        return moment.say(moment.voice.unanswered, gist=moment.gist(meaning))
    answer, decided = moment.case.answers[answered], moment.decided
    confides = moment.will_confide(answered)
    wordings = moment.sayable(answer.confide if confides else answer.say)
    if not wordings:
        return moment.say(moment.voice.wont_say, gist=moment.gist(meaning))
    decided.answered.append(answered)
    decided.confided += [answered] * confides
    if answer.finding:
        (decided.disclosed if confides else decided.withheld).append(answer.finding)
    turn_to(moment, answered)
    return moment.say(plainest(moment, wordings), **slots)


def plainest(moment: Moment, wordings: Texts) -> Texts:
    """Once a secret may be named, the wordings that only hint at it are not used."""
    return tuple(filter(moment.repertoire.secret.search, wordings)) or wordings


def follow(moment: Moment, wordings: Texts, again: bool) -> str:
    """The next of a follow-up's wordings. With `again`, one that has been said before will do."""
    wordings = moment.sayable(wordings)
    for wording in wordings:
        target = pointer(wording)
        answered = target and moment.repertoire.answered_as(target)
        if answered and is_news(moment, answered):
            return tell(moment, answered)
        if not target and not moment.wording.is_said(wording):
            return moment.wording.filled(wording)
    if not (again and wordings):
        return ""
    target = pointer(wordings[0])
    if target in moment.decided.answered:
        return ""
    repeated = tell(moment, target) if target else moment.wording.filled(wordings[0])
    return join(moment.say(moment.voice.told_already), repeated)


def verdict_on(moment: Moment, meaning: str, roots: Words, usually: bool = True) -> str | None:
    """Whether the words are true ("yes") or not ("no"), where their cues leave no doubt."""
    cues, usual = moment.repertoire.cues(meaning)
    verdicts = {verdict for _, _, verdict in cues.find(roots)}
    if not verdicts:
        return usual if usually else None
    return verdicts.pop() if len(verdicts) == 1 else None


def yes_or_no(moment: Moment, meaning: str, reading: Reading, roots: Words) -> str:
    is_closed = reading.asks in CLOSED or (not reading.asks and reading.words[0] == "you")
    if not is_closed or reading.confidence < DOUBTFUL:
        return ""
    verdict = verdict_on(moment, meaning, roots)
    if verdict == "no":
        return moment.say(moment.voice.no)
    # A yes to a negative question is ambiguous, and one to a guess at a secret gives it away.
    if verdict == "yes" and not reading.negated and moment.sayable((" ".join(reading.words),)):
        return moment.say(moment.voice.yes)
    return ""


def pick_up(moment: Moment, reading: Reading, roots: Words) -> str:
    """Answer about the very things named, if the case has words for their kind."""
    if reading.asks not in (*CLOSED, "") and not is_what_about(reading.words):
        return ""
    for rule, named in moment.repertoire.named(reading.meaning or "").items():
        found = moment.repertoire.knowledge.things[named.kind].find(roots)
        if things := list(dict.fromkeys(thing for _, _, thing in found)):
            return answer_about(moment, rule, named, things, reading)
    return ""


def is_what_about(words: Words) -> bool:
    return words[1:2] == ("about",) or (words[0] == "how" and words[2:3] == ("your",))


def answer_about(
    moment: Moment, rule: str, named: Named, things: list[str], reading: Reading
) -> str:
    assert reading.meaning
    known = [named.known[thing.lower()] for thing in things if thing.lower() in named.known]
    target = pointer(known[0]) if known else None
    if known and (not known[0] or (target and within(reading.meaning, (target,)))):
        return ""  # the meaning's own answer speaks of it
    moment.focus = Focus(Subject(reading.meaning, "" if known else rule), None, moment.focus.people)
    if known:
        return tell(moment, target) if target else moment.wording.filled(known[0])
    moment.decided.answered.append(reading.meaning)
    return moment.say(named.say, thing=f" {moment.voice.either} ".join(things[:MOST_THINGS]))
