"""Checking what the interviewer states: a false part is put right, and only a true whole agreed."""

from parry.case.meanings import within
from parry.language.forms import CLOSED, LONGEST_FRAGMENT, Clause
from parry.language.terms import FRAME, INTERVIEWER, OR, YOU
from parry.language.words import COMMA
from parry.mind.answers import answer, give_facts
from parry.mind.moment import Moment
from parry.mind.truth import Judged, Truth
from parry.mind.verdicts import assertions_in, judge, parts_of
from parry.mind.wording import join
from parry.records.reading import Reading

CHECK_SUMMARY = "check_summary"


def having(judged: list[Judged], *truths: Truth) -> list[Judged]:
    return [each for each in judged if each.truth in truths]


def doubted(judged: list[Judged]) -> list[Judged]:
    return [each for each in having(judged, Truth.UNSURE) if each.doubted]


def is_false(judged: Judged) -> bool:
    return judged.truth is Truth.NOT_SO or (judged.truth is Truth.UNSURE and judged.doubted)


def check_summary(moment: Moment, reading: Reading) -> str:
    """A bare "have I got that right?" asks about the turn before."""
    judged = judge(moment, assertions_in(moment, moment.text))
    if judged and all(
        each.part.terms <= moment.repertoire.checker.reader.people for each in judged
    ):
        moment.decided.response = answer.__name__  # "Was he right?" sums nothing up
        return answer(moment, reading)
    is_reflection = within(reading.meaning, moment.roles.reflections)
    if not judged or (is_reflection and not is_factual(judged)):
        earlier = [] if judged else judge(moment, assertions_in(moment, moment.memory.last_text))
        if not any(each.claims and each.part.names_subject for each in earlier):
            return answer(moment, reading)
        judged = earlier
    return verdict_on_summary(moment, judged)


def is_factual(judged: list[Judged]) -> bool:
    return bool(having(judged, Truth.NOT_SO)) or not having(judged, Truth.UNSURE)


def verdict_on_summary(moment: Moment, judged: list[Judged]) -> str:
    voice = moment.voice
    moment.decided.response = CHECK_SUMMARY
    wrong = having(judged, Truth.NOT_SO)
    # A number, or one more of a list, may belong to another part than the one it was read with.
    if sure := [e for e in wrong if len(judged) == 1 or not (e.by_number or e.part.after == OR)]:
        return join(moment.say(voice.summary_wrong), give_facts(moment, sure + doubted(judged)))
    if unsure := wrong + doubted(judged) or having(judged, Truth.UNSURE):
        if facts := give_facts(moment, [each for each in unsure if each.claims]):
            return join(moment.say(voice.summary_restated), facts)
        return moment.say(voice.summary_unsure)
    kept = having(judged, Truth.KEPT)
    if not having(judged, Truth.SO) or any(each.left or each.part.negated for each in kept):
        return moment.say(voice.summary_kept)  # "the rest" might be taken to cover what was added
    if kept:
        return join(moment.say(voice.summary_kept), moment.say(voice.summary_rest))
    return moment.say(voice.summary_right)


def is_question(moment: Moment, clause: Clause) -> bool:
    """Whether it is built as one. "So you live alone?" is a statement, put up for checking."""
    rules, words = moment.repertoire.knowledge.rules, clause.words
    is_polite = bool(rules.politeness.at(words, 0))
    if not clause.asks or (moment.text.rstrip().endswith(".") and not is_polite):
        return False
    parts = parts_of(moment, [words])
    is_framed = any(part.framed for part in parts)
    if is_framed and not any(part.terms for part in parts):
        return False  # "Have I got that right?"
    is_sentence = len(words) > LONGEST_FRAGMENT and not rules.statements.at(words, 0)
    is_led = sum(not each.lead_in for each in moment.heard.clauses) > 1
    if is_sentence and is_led and INTERVIEWER not in words and not is_framed:
        return True  # "You get headaches. Has a doctor seen to them?"
    first = next(moment.repertoire.checker.reader.terms.tokens(words))
    leads_in = first.term == FRAME or (is_framed and not parts[0].terms and COMMA in words)
    if (is_polite or rules.openers.at(words, 0)) and not leads_in:
        return True
    later = (words[at + 1 :] for at, word in enumerate(words) if word in rules.connectives)
    asked = (rest for rest in later if rules.openers.at(rest, 0))
    is_tagged = is_framed and parts[-1].framed and bool(parts[-1].after) and not parts[-1].terms
    return not is_tagged and any(not p.framed for rest in asked for p in parts_of(moment, [rest]))


def ends_in_tag(moment: Moment) -> bool:
    """Whether statements are followed by a sentence that only asks for agreement."""
    *earlier, _ = moment.heard.clauses
    if not earlier or any(each.asks and each.asks not in CLOSED for each in moment.heard.clauses):
        return False
    return any(p.framed and not p.terms for p in assertions_in(moment, moment.text)[-1:])


def check_statements(moment: Moment, main: Reading) -> str:
    """The reply to a turn that states facts, whatever meaning it was given. Most turns get none."""
    roles, heard = moment.roles, moment.heard
    if not heard.clauses:
        return ""
    telling = (heard.clauses[-1], *(each for each in heard.clauses if each.words == main.words))
    if any(is_question(moment, each) for each in telling) and not ends_in_tag(moment):
        return ""  # any statement only goes with the question
    parts = assertions_in(moment, moment.text)
    judged = judge(moment, parts)
    is_framed = any(part.framed for part in parts)
    if within(main.meaning, roles.tasks) and not (is_framed and having(judged[:1], Truth.SO)):
        return ""
    contends = any(within(each.meaning, roles.contending) for each in heard.readings)
    wrong = having(judged, Truth.NOT_SO) + doubted(judged)
    if contends and not is_framed and not having(judged[:1], Truth.SO):
        return ""
    if parts and within(main.meaning, roles.assenting) and not is_framed:
        # Sympathy is accepted, unless it is for something that is not so.
        if wrong:
            return verdict_on_summary(moment, wrong)
        is_sympathy = within(main.meaning, roles.telling) and not parts[0].names_subject
        is_sympathy = is_sympathy or (len(judged) < 2 and within(main.meaning, roles.telling))
        if is_sympathy or not all(each.whole for each in judged):
            return ""
    is_brief = len(judged) == 1 and bool(main.trace.entry) and not is_framed
    if is_brief and wrong and wrong[0].by_number and moment.focus.subject:
        return ""  # "after that one" holds no number, and the scene has the very answer
    return verdict_on_summary(moment, judged) if is_summary(moment, judged, is_framed) else ""


def is_summary(moment: Moment, judged: list[Judged], is_framed: bool) -> bool:
    """Several facts are a summary. One is so if it is put up for checking, or is false."""
    facts = [each for each in judged if each.claims and each.part.subject != INTERVIEWER]
    followed = [each for each in facts if each.whole or each.doubted]
    is_asked = moment.text.rstrip().endswith("?")
    is_stated = any(each.part.names_subject or YOU in each.part.terms for each in facts)
    if not facts or (is_framed and (followed or len(judged) > 1 or is_stated)):
        return bool(facts)
    if is_asked and not is_framed and moment.focus.subject and not any(map(is_false, facts)):
        return False  # "No brothers or sisters?" follows something up
    if len(judged) > 1:
        is_list = any(each.part.after == OR and not each.part.negated for each in judged)
        if is_asked and (is_list or not is_stated):
            return not is_list and len(followed) > 1
        return len(facts) + len(followed) >= len(judged) + is_asked and bool(
            followed or not is_asked
        )
    is_sentence = is_stated or len(facts[0].part.words) > LONGEST_FRAGMENT
    if is_asked or not is_sentence or (moment.focus.subject and not is_stated):
        return False
    # While a subject is in hand, a true remark on it is a reflection, and has its own answer.
    is_kept = facts[0].truth is Truth.KEPT
    return is_false(facts[0]) or not (is_kept or moment.focus.subject or not facts[0].found)
