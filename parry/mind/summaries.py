"""Checking what the interviewer states: a false part is put right, and only a true whole agreed."""

from parry.case.meanings import within
from parry.language.assertions import INTERVIEWER, OR, YOU
from parry.language.forms import LONGEST_FRAGMENT, Clause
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


def check_summary(moment: Moment, reading: Reading) -> str:
    """A bare "have I got that right?" asks about the turn before."""
    judged = judge(moment, assertions_in(moment, moment.text))
    is_reflection = within(reading.meaning, moment.roles.reflections)
    if not judged or (is_reflection and not is_factual(judged)):
        earlier = [] if judged else judge(moment, assertions_in(moment, moment.memory.last_text))
        if not any(each.claims and each.part.names_subject for each in earlier):
            return answer(moment, reading)
        judged = earlier
    return verdict_on_summary(moment, judged)


def is_factual(judged: list[Judged]) -> bool:
    return bool(having(judged, Truth.NOT_SO)) or not having(judged, Truth.UNSURE)


def relevant(moment: Moment, judged: list[Judged]) -> list[Judged]:
    """Each part with only those of its claims that speak to it, if it has any."""
    speaks_to, kept = moment.repertoire.checker.speaks_to, []
    for each in judged:
        is_bare = each.part.after and len(each.part.terms - {YOU}) < 2  # "..., nine of them"
        is_plain = each.doubted or (each.whole and not is_bare)
        if claims := tuple(c for c in each.claims if is_plain or speaks_to(c, each.part)):
            kept.append(each._replace(claims=claims))
    return kept


def verdict_on_summary(moment: Moment, judged: list[Judged]) -> str:
    voice = moment.voice
    moment.decided.response = CHECK_SUMMARY
    wrong = having(judged, Truth.NOT_SO)
    # A number, or one more of a list, may belong to another part than the one it was read with.
    if sure := [e for e in wrong if len(judged) == 1 or not (e.by_number or e.part.after == OR)]:
        return join(moment.say(voice.summary_wrong), give_facts(moment, sure + doubted(judged)))
    if unsure := wrong + sorted(having(judged, Truth.UNSURE), key=lambda each: not each.doubted):
        if facts := give_facts(moment, relevant(moment, unsure)):
            return join(moment.say(voice.summary_restated), facts)
        return moment.say(voice.summary_unsure)
    if not having(judged, Truth.SO):
        return moment.say(voice.summary_kept)
    if having(judged, Truth.KEPT):
        return join(moment.say(voice.summary_kept), moment.say(voice.summary_rest))
    return moment.say(voice.summary_right)


def is_question(moment: Moment, clause: Clause) -> bool:
    """Whether it is built as one. "So you live alone?" is a statement, put up for checking."""
    rules, words = moment.repertoire.knowledge.rules, clause.words
    is_polite = bool(rules.politeness.at(words, 0))
    if not clause.asks or (moment.text.rstrip().endswith(".") and not is_polite):
        return False
    is_sentence = len(words) > LONGEST_FRAGMENT and not rules.statements.at(words, 0)
    if is_sentence and len(moment.heard.clauses) > 1 and INTERVIEWER not in words:
        return True  # "You get headaches. Has a doctor seen to them?"
    starts = (0, *(at + 1 for at, word in enumerate(words) if word == COMMA))
    opens = is_polite or any(rules.openers.at(words, at) for at in starts)
    return opens and not any(part.framed for part in parts_of(moment, [words])[-1:])


def check_statements(moment: Moment, main: Reading) -> str:
    """The reply to a turn that states facts, whatever meaning it was given. Most turns get none."""
    roles, heard = moment.roles, moment.heard
    if main.meaning in roles.summaries or within(main.meaning, roles.tasks) or not heard.clauses:
        return ""
    is_tag = within(heard.readings[-1].meaning, (*roles.tags, *roles.summaries))
    if is_question(moment, heard.clauses[-1]) and not is_tag:
        return ""  # any statement only leads up to the question
    parts = assertions_in(moment, moment.text)
    judged = judge(moment, parts)
    is_framed = any(part.framed for part in parts)
    is_framed = is_framed or any(each.meaning in roles.summaries for each in heard.readings)
    contends = any(within(each.meaning, roles.contending) for each in heard.readings)
    wrong = having(judged, Truth.NOT_SO) + doubted(judged)
    if contends and not is_framed and not having(judged[:1], Truth.SO):
        return ""
    if parts and within(main.meaning, roles.assenting) and not is_framed:
        # Sympathy is accepted, unless it is for something that is not so.
        if wrong:
            return verdict_on_summary(moment, wrong)
        is_sympathy = within(main.meaning, roles.telling) and not parts[0].names_subject
        if is_sympathy or len(judged) < 2 or not all(each.whole for each in judged):
            return ""
    if main.trace.entry and wrong and all(each.by_number for each in wrong) and not is_framed:
        return ""  # "after that one" holds no number, and the scene has the very answer
    return verdict_on_summary(moment, judged) if is_summary(moment, judged, is_framed) else ""


def is_summary(moment: Moment, judged: list[Judged], is_framed: bool) -> bool:
    """Several facts in one turn are a summary, and so is one that has no answer of its own."""
    meaning = moment.heard.main.meaning if moment.heard.main else None
    facts = [each for each in judged if each.claims and each.part.subject != INTERVIEWER]
    followed = [each for each in facts if each.whole or each.doubted]
    if not any(each.part.names_subject or YOU in each.part.terms for each in facts):
        return False
    if len(judged) > 1:
        return is_framed or len(facts) + len(followed) >= max(len(judged), 2)
    return bool(followed) and (not meaning or within(meaning, moment.roles.vague))
