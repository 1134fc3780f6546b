"""Answering a question from the case: the thing named, the aspect asked, and yes or no."""

from parry.case.meanings import within
from parry.case.schema import Named, Texts, pointer
from parry.language.forms import CLOSED
from parry.language.phrases import Words
from parry.mind.repertoire import WORD, Subject
from parry.mind.state import State
from parry.records.reading import CLEAR, DOUBTFUL, Reading

# His replies to these do not change the subject.
ASIDES = frozenset(("social", "talk", "stance", "meta", "followup"))
MOST_THINGS = 3


def join(*parts: str) -> str:
    return " ".join(filter(None, parts))


def answer(state: State, reading: Reading) -> str:
    """The usual response function."""
    assert reading.meaning
    roots = state.script.knowledge.lexicon.roots(reading.words)
    if picked_up := pick_up(state, reading, roots):
        return picked_up
    meaning = state.script.answered_as(reading.meaning)
    if not meaning:
        return tell(state, reading.meaning)
    follow_ups = state.case.answers[meaning].follow_ups
    usual = state.script.knowledge.compiled.usual_aspects.get(meaning, ())
    if reading.asks in follow_ups and reading.asks not in usual and not within(meaning, ASIDES):
        # "Since when have you smoked?" wants the answer's `when`, after the fact if that is news.
        fact = tell(state, meaning) if is_news(state, meaning) else ""
        subject = turn_to(state, meaning)
        detail = follow(state, subject.follow_ups[reading.asks], again=True)
        return fact if adds_nothing(detail, fact) else join(fact, detail)
    verdict = yes_or_no(state, meaning, reading, roots)
    # To a doubtful reading, "I told you" would be both rude and wrong.
    reminder = (
        not (is_news(state, meaning) or within(meaning, ASIDES)) and reading.confidence >= CLEAR
    )
    return join(
        verdict, state.say(state.voice.told_already) if reminder else "", tell(state, meaning)
    )


def adds_nothing(detail: str, said: str) -> bool:
    words = {word for word in WORD.findall(detail.lower()) if len(word) > 3}
    return bool(said) and len(words & set(WORD.findall(said.lower()))) * 2 >= len(words) > 0


def is_news(state: State, meaning: str) -> bool:
    return meaning not in state.told or (will_confide(state, meaning) and not state.told[meaning])


def will_confide(state: State, meaning: str) -> bool:
    """What he has once confided he does not go back on, while he is calm."""
    answer = state.case.answers[meaning]
    known = state.told.get(meaning, False) or answer.finding in state.disclosed
    return bool(answer.confide) and (state.confiding or (known and state.calm))


def turn_to(state: State, meaning: str) -> Subject:
    subject = state.script.subject(meaning, state.told.get(meaning, False))
    if within(meaning, ASIDES):
        state.aside = subject
    else:
        state.subject, state.aside = subject, None
        state.people |= {word: who for word, who in subject.refers.items() if word in ("he", "she")}
    return subject


def tell(state: State, meaning: str, **slots: str) -> str:
    """Give a meaning's answer: the confiding one if he trusts them, or else the guarded one."""
    answered = state.script.answered_as(meaning)
    if not answered:
        return state.say(state.voice.unanswered, gist=state.gist(meaning))
    answer = state.case.answers[answered]
    confides = will_confide(state, answered)
    wordings = state.sayable(answer.confide if confides else answer.say)
    if not wordings:
        return state.say(state.voice.wont_say, gist=state.gist(meaning))
    state.told[answered] = confides
    state.notes.answered.append(answered)
    if answer.finding:
        (state.notes.disclosed if confides else state.notes.withheld).append(answer.finding)
        state.disclosed.update(state.notes.disclosed)
    turn_to(state, answered)
    return state.say(wordings, **slots)


def follow(state: State, wordings: Texts, again: bool) -> str:
    """The next of a follow-up's wordings. With `again`, one that he has said before will do."""
    wordings = state.sayable(wordings)
    for wording in wordings:
        target = pointer(wording)
        answered = target and state.script.answered_as(target)
        if answered and is_news(state, answered):
            return tell(state, answered)
        if not target and wording not in state.used:
            return state.use(wording)
    if not (again and wordings):
        return ""
    target = pointer(wordings[0])
    if target in state.notes.answered:
        return ""
    return join(
        state.say(state.voice.told_already),
        tell(state, target) if target else state.use(wordings[0]),
    )


def verdict_on(state: State, meaning: str, roots: Words, usually: bool = True) -> str | None:
    """Whether the words are true of him ("yes") or not ("no"), where their cues leave no doubt."""
    cues, usual = state.script.cues(meaning)
    verdicts = {verdict for _, _, verdict in cues.find(roots)}
    if not verdicts:
        return usual if usually else None
    return verdicts.pop() if len(verdicts) == 1 else None


def yes_or_no(state: State, meaning: str, reading: Reading, roots: Words) -> str:
    is_closed = reading.asks in CLOSED or (not reading.asks and reading.words[0] == "you")
    verdict = (
        verdict_on(state, meaning, roots) if is_closed and reading.confidence >= DOUBTFUL else None
    )
    if verdict == "no":
        return state.chance.choice(state.voice.no)
    if verdict == "yes" and not reading.negated:  # "yes" to a negative question is ambiguous
        return state.chance.choice(state.voice.yes)
    return ""


def pick_up(state: State, reading: Reading, roots: Words) -> str:
    """Answer about the very things named, if the case has words for their kind."""
    if reading.asks not in (*CLOSED, "") and not is_what_about(reading.words):
        return ""
    for named in state.script.named(reading.meaning or ""):
        found = state.script.knowledge.things[named.kind].find(roots)
        if things := list(dict.fromkeys(thing for _, _, thing in found)):
            return answer_about(state, named, things, reading)
    return ""


def is_what_about(words: Words) -> bool:
    return words[1:2] == ("about",) or (words[0] == "how" and words[2:3] == ("your",))


def answer_about(state: State, named: Named, things: list[str], reading: Reading) -> str:
    assert reading.meaning
    if known := [named.known[thing.lower()] for thing in things if thing.lower() in named.known]:
        target = pointer(known[0])
        if not known[0] or (target and within(reading.meaning, (target,))):
            return ""  # the meaning's own answer speaks of it
        state.subject, state.aside = Subject(reading.meaning, {}), None
        return tell(state, target) if target else state.use(known[0])
    state.subject, state.aside = Subject(reading.meaning, named.follow_ups), None
    state.notes.answered.append(reading.meaning)
    return state.say(named.say, thing=f" {state.voice.either} ".join(things[:MOST_THINGS]))
