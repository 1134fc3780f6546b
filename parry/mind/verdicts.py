"""Yes and no, which are said only when they are known to be true."""

import re
from collections.abc import Iterable

from parry.case.data import Texts
from parry.case.meanings import within
from parry.language.amounts import figures_spelled
from parry.language.assertions import Assertion
from parry.language.forms import CLOSED
from parry.language.phrases import Words
from parry.language.terms import YOU
from parry.mind.ellipsis import Weigher
from parry.mind.moment import Moment
from parry.mind.truth import Judged, Truth
from parry.records.reading import DOUBTFUL, Reading

YES = "yes"


def is_closed(reading: Reading) -> bool:
    return reading.asks in CLOSED or (not reading.asks and reading.words[0] == YOU)


def assertions_in(moment: Moment, text: str) -> list[Assertion]:
    repertoire = moment.repertoire
    text = figures_spelled(text, repertoire.checker.words)
    sentences, _ = repertoire.knowledge.splitter.split(text, repertoire.names, None)
    mended = moment.heard.respelled
    return parts_of(
        moment, [tuple(" ".join(mended.get(w, w) for w in s.words).split()) for s in sentences]
    )


def parts_of(moment: Moment, sentences: list[Words]) -> list[Assertion]:
    return moment.repertoire.checker.reader.read(sentences, moment.refers)


def asked_in(moment: Moment, reading: Reading) -> list[Assertion]:
    """The parts of one question. Only the text still has the marks in "$3,000"."""
    if any(map(str.isdecimal, reading.words)) and len(moment.heard.clauses) == 1:
        return assertions_in(moment, moment.text)
    return parts_of(moment, [reading.words])


def judge(moment: Moment, parts: list[Assertion], is_question: bool = False) -> list[Judged]:
    """What is so of each part, as far as the patient is willing to show."""

    def as_shown(judged: Judged) -> Judged:
        told = moment.memory.disclosed
        shown = tuple(c for c in judged.claims if not c.finding or c.finding in told)
        shown = tuple(claim for claim in shown if moment.sayable(claim.say))
        guesses = judged.truth is Truth.SO and not may_confirm(moment, judged.part.words)
        is_doubted = judged.truth is Truth.NOT_SO or judged.doubted
        is_refuted = is_doubted and shown[:1] == judged.claims[:1]
        if shown and shown != judged.claims and not (judged.whole or is_refuted):
            return judged._replace(claims=shown, doubted=False)
        if guesses or (shown != judged.claims and not is_refuted):
            return judged._replace(truth=Truth.KEPT)
        return judged

    weigher = Weigher(moment.repertoire.checker, moment.wording.slots, is_question)
    return list(map(as_shown, weigher.weigh_all(parts)))


def may_confirm(moment: Moment, words: Words) -> bool:
    """A yes to a guess at a secret gives it away."""
    return bool(moment.sayable((" ".join(words),)))


def stands_alone(moment: Moment, reading: Reading) -> bool:
    """Whether a yes or no could be taken to answer this question and nothing else in the turn."""
    idle = (*moment.repertoire.grammar.remarks, *moment.roles.tags)
    others = (each for each in moment.heard.readings if each.words != reading.words)
    rivals = [each for each in others if not within(each.meaning, idle)]
    return is_closed(reading) and not reading.negated and not rivals


def is_plain(moment: Moment, reading: Reading, meaning: str, cued: Iterable[str]) -> bool:
    """Whether a question asks one thing, and only in words that this meaning is known to cover."""
    if reading.confidence < DOUBTFUL or not stands_alone(moment, reading):
        return False
    reader, knowledge = moment.repertoire.checker.reader, moment.repertoire.knowledge
    parts = [part for part in parts_of(moment, [reading.words]) if part.terms]
    if len(parts) != 1 or parts[0].negated:
        return False
    if parts[0].subject != YOU and not parts[0].terms.isdisjoint(reader.acts):
        return False  # cues cannot tell who did it to whom
    words = knowledge.language.claims
    left = tuple(root for root in knowledge.lexicon.roots(reading.words) if root not in cued)
    if any(reader.terms.amounts.at(left, at) for at in range(len(left))):
        return False
    usual = {*knowledge.compiled.usual_words.get(meaning, "").split(), *words.little}
    return all(root in usual and root not in words.qualifiers for root in left)


def verdict_on(moment: Moment, meaning: str, roots: Words) -> tuple[str, set[str]]:
    """The verdict of an answer's cues where they leave no doubt, and the words that gave it."""
    cues, usual = moment.repertoire.cues(meaning)
    found = cues.find(roots)
    verdicts = {verdict for _, _, verdict in found} or {usual or ""}
    cued = {root for start, end, _ in found for root in roots[start:end]}
    return verdicts.pop() if len(verdicts) == 1 else "", cued


def cued_verdict(moment: Moment, meaning: str, reading: Reading, roots: Words) -> str:
    verdict, cued = verdict_on(moment, meaning, roots)
    if not verdict or not is_plain(moment, reading, meaning, cued):
        return ""
    # Cues cannot tell "did you call them" from "did they call you", and a claim can.
    judged = judge(moment, asked_in(moment, reading), is_question=True) if verdict == YES else []
    is_denied = any(each.truth is Truth.NOT_SO or each.doubted for each in judged)
    return "" if is_denied else say_verdict(moment, verdict == YES, reading)


def say_verdict(moment: Moment, is_so: bool, reading: Reading) -> str:
    if not is_so:
        return moment.say(moment.voice.no)
    return moment.say(moment.voice.yes) if may_confirm(moment, reading.words) else ""


def without_verdict(moment: Moment, wording: str) -> str:
    """A wording less the yes or no that was written at its start, if anything else is left."""
    bare = "|".join(map(re.escape, moment.repertoire.knowledge.language.claims.verdicts))
    rest = re.sub(rf"(?i)^(?:{bare})[.,] +(?=\S)", "", wording)
    return rest[:1].upper() + rest[1:]


def verdictless(moment: Moment, wordings: Texts) -> Texts:
    """The wordings with no bare yes or no in them, or else all of them with it cut off."""
    bare = "|".join(map(re.escape, moment.repertoire.knowledge.language.claims.verdicts))
    free = tuple(w for w in wordings if not re.search(rf"(?i)(^|[.,?] )({bare})[.,]", w))
    return free or tuple(without_verdict(moment, wording) for wording in wordings)
