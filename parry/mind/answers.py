"""Answering a question from the case: the thing named, the aspect asked, and yes or no."""

from msgspec.structs import replace

from parry.case.data import Texts
from parry.case.meanings import broad, topic_of, within
from parry.case.schema import pointer
from parry.language.assertions import OR, Assertion
from parry.language.forms import CLOSED
from parry.language.phrases import Words
from parry.language.words import COMMA
from parry.mind.moment import Moment
from parry.mind.repertoire import WORD
from parry.mind.truth import Judged, Truth
from parry.mind.verdicts import (
    asked_in,
    cued_verdict,
    is_closed,
    is_plain,
    judge,
    say_verdict,
    stands_alone,
    verdictless,
    without_verdict,
)
from parry.mind.wording import join
from parry.records.reading import CLEAR, Reading
from parry.records.state import Subject

MOST_THINGS = 3


def answer(moment: Moment, reading: Reading) -> str:
    """The usual response function."""
    assert reading.meaning
    roots = moment.repertoire.knowledge.lexicon.roots(reading.words)
    asks_fact = is_closed(reading) and not within(reading.meaning, moment.roles.asides)
    parts = asked_in(moment, reading) if asks_fact else []
    judged = judge(moment, parts, is_question=True) if needs_claims(moment, parts) else []
    said = pick_up(moment, reading, roots) or answer_by_claim(moment, reading, judged)
    said = said or answer_meaning(moment, reading, roots)
    return join(said, other_items(moment, reading.meaning, judged, said))


def needs_claims(moment: Moment, parts: list[Assertion]) -> bool:
    """Only a list, a number or an act is held against the claims, which takes a while."""
    acts = moment.repertoire.checker.reader.acts if parts else ()
    is_list = len(moment.heard.readings) == 1 and any(part.after == OR for part in parts[1:])
    return is_list or any(part.amounts or not part.terms.isdisjoint(acts) for part in parts)


def answer_meaning(moment: Moment, reading: Reading, roots: Words) -> str:
    assert reading.meaning
    meaning = moment.repertoire.answered_as(reading.meaning)
    if not meaning:
        return tell(moment, reading.meaning)
    is_aside = within(meaning, moment.roles.asides)
    usual = moment.repertoire.knowledge.compiled.usual_aspects.get(meaning, ())
    follow_ups, aspect = moment.case.answers[meaning].follow_ups, reading.asks
    if aspect not in follow_ups and meaning != reading.meaning:
        aspect = moment.repertoire.grammar.kindred_follow_ups.get(aspect, "")
    if aspect in follow_ups and reading.asks not in usual and not is_aside:
        return answer_aspect(moment, meaning, aspect)
    verdict = cued_verdict(moment, meaning, reading, roots)
    # To a doubtful reading, "I told you" would be both rude and wrong.
    reminds = not (is_news(moment, meaning) or is_aside) and reading.confidence >= CLEAR
    reminder = moment.say(moment.voice.told_already) if reminds else ""
    fact = tell(moment, meaning)
    return join(verdict, reminder, fact if is_aside else without_verdict(moment, fact))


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
        moment.focus = replace(
            moment.focus, subject=subject, aside=None, people=moment.focus.people | people
        )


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
    decided.seen = decided.seen or answer.seen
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


def give_facts(moment: Moment, judged: list[Judged]) -> str:
    """What is so of each part, in the patient's own words."""
    claims = list({each.claims[0].say: each.claims[0] for each in judged}.values())[:MOST_THINGS]
    for claim in claims:
        if claim.about:
            turn_to(moment, claim.about)
    return join(*(moment.say(moment.sayable(claim.say)) for claim in claims))


def answer_by_claim(moment: Moment, reading: Reading, judged: list[Judged]) -> str:
    """Cues know nothing of numbers, or of who did what to whom. A claim does."""
    if len(judged) != 1 or not judged[0].whole or judged[0].truth not in (Truth.SO, Truth.NOT_SO):
        return ""
    part, is_so = judged[0].part, judged[0].truth is Truth.SO
    claim, meaning = judged[0].claims[0], moment.repertoire.answered_as(reading.meaning or "")
    if meaning and moment.case.answers[meaning].confide:
        return ""
    is_act = not part.terms.isdisjoint(moment.repertoire.checker.reader.acts)
    if not (part.amounts or (is_act and not is_so)):
        return ""
    if meaning and claim.about and topic_of(meaning) == topic_of(claim.about):
        moment.decided.answered.append(meaning)
    is_clear = stands_alone(moment, reading) and not part.negated
    return join(say_verdict(moment, is_so, reading) if is_clear else "", give_facts(moment, judged))


def other_items(moment: Moment, meaning: str, judged: list[Judged], said: str) -> str:
    """An item of a list that the answer passes over, and first of all one that is so."""
    if len(moment.heard.readings) > 1 or not any(each.part.after == OR for each in judged[1:]):
        return ""
    items = [each for each in judged if each.part.after in (OR, COMMA) or each is judged[0]]
    known = [
        e for t in (Truth.SO, Truth.NOT_SO) for e in items if e.truth is t and not e.part.negated
    ]
    missed = [each for each in known if broad(each.claims[0].about or meaning) != broad(meaning)]
    unsaid = [each for each in missed if not adds_nothing(each.claims[0].say[0], said)]
    return give_facts(moment, unsaid[:1])


def pick_up(moment: Moment, reading: Reading, roots: Words) -> str:
    """Answer about the very things named, if the case has words for their kind."""
    if reading.asks not in (*CLOSED, "") and not is_what_about(reading.words):
        return ""
    assert reading.meaning
    named: dict[tuple[int, int], tuple[str, str]] = {}
    for rule, each in moment.repertoire.named(reading.meaning).items():
        for start, end, thing in moment.repertoire.knowledge.things[each.kind].find(roots):
            if not any(start < until and since < end for since, until in named):
                named[start, end] = rule, thing
    if not named:
        return ""
    things = list(dict.fromkeys(named.values()))
    cued = [root for start, end in named for root in roots[start:end]]
    is_sure = len(things) == 1 and is_plain(moment, reading, reading.meaning, cued)
    return answer_about(moment, reading.meaning, things, is_sure)


def is_what_about(words: Words) -> bool:
    return words[1:2] == ("about",) or (words[0] == "how" and words[2:3] == ("your",))


def answer_about(moment: Moment, meaning: str, things: list[tuple[str, str]], is_sure: bool) -> str:
    """Each thing comes with its rule. Those that are so are spoken of, and the rest passed over."""
    rules = moment.case.named
    known = [rules[r].known[t.lower()] for r, t in things if t.lower() in rules[r].known]
    if any(not each or within(meaning, (pointer(each) or "",)) for each in known):
        return ""  # the meaning's own answer speaks of it
    rule = things[0][0]
    subject = Subject(meaning, "" if known else rule)
    moment.focus = replace(moment.focus, subject=subject, aside=None)
    if known:
        lines = (
            tell(moment, target) if (target := pointer(each)) else moment.wording.filled(each)
            for each in list(dict.fromkeys(known))[:MOST_THINGS]
        )
        return join(*(line if is_sure else without_verdict(moment, line) for line in lines))
    moment.decided.answered.append(meaning)
    names = [thing for each, thing in things if each == rule][:MOST_THINGS]
    wordings = rules[rule].say if is_sure else verdictless(moment, rules[rule].say)
    return moment.say(wordings, thing=f" {moment.voice.either} ".join(names))
