"""Checking what the interviewer states: a false part is put right, and only a true whole agreed."""

from parry.case.meanings import within
from parry.language.assertions import Assertion
from parry.language.forms import ANY, CLOSED
from parry.language.phrases import Words
from parry.language.terms import FRAME, INTERVIEWER, OR, YOU
from parry.language.words import COMMA
from parry.mind.answers import answer, give_facts
from parry.mind.moment import Moment
from parry.mind.truth import Judged, Truth
from parry.mind.verdicts import assertions_in, judge, parts_of
from parry.mind.wording import join
from parry.records.reading import CLEAR, DOUBTFUL, EXAMPLE, Reading

CHECK_SUMMARY = "check_summary"
LONGEST_BRIEF = 3  # parts
LONGEST_CHECKED_RISK = 2  # parts: "no thoughts of suicide, right?" is still a question
LONGEST_TAG = 8  # words


def having(judged: list[Judged], *truths: Truth) -> list[Judged]:
    return [each for each in judged if each.truth in truths]


def doubted(judged: list[Judged]) -> list[Judged]:
    return [each for each in having(judged, Truth.UNSURE) if each.doubted]


def is_false(judged: Judged) -> bool:
    return judged.truth is Truth.NOT_SO or (judged.truth is Truth.UNSURE and judged.doubted)


def is_stated(judged: Judged) -> bool:
    return YOU in judged.part.words or judged.part.names_subject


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
        so = having(judged, Truth.SO)
        if len(judged) > LONGEST_BRIEF and len(so) > 1 and not any(map(is_false, judged)):
            # With nothing to put right in a long summary, it is told back as a whole.
            told = [so[0], *[each for each in unsure if each.found][:1], *so[:0:-1]]
            return join(moment.say(voice.summary_partly), give_facts(moment, told))
        if facts := give_facts(moment, [each for each in unsure if each.claims]):
            return join(moment.say(voice.summary_restated), facts)
        return moment.say(voice.summary_unsure)
    kept = having(judged, Truth.KEPT)
    if not having(judged, Truth.SO) or any(each.left or each.part.negated for each in kept):
        return moment.say(voice.summary_kept)  # "the rest" might be taken to cover what was added
    if kept:
        return join(moment.say(voice.summary_kept), moment.say(voice.summary_rest))
    return moment.say(voice.summary_right)


def is_tag(moment: Moment, clause: Words, start: int) -> bool:
    """Whether the rest of a clause only asks for agreement: "have I got that right?"."""
    rules, words = moment.repertoire.knowledge.rules, clause[start:]
    parts = parts_of(moment, [words])
    opener = rules.openers.at(words, 0)
    is_about_someone = not {*words}.isdisjoint(moment.repertoire.checker.words.pointing)
    is_open = opener is not None and opener[1] not in CLOSED
    is_empty = len(words) <= LONGEST_TAG and not any(part.terms - {YOU} for part in parts)
    is_check = is_empty and any(part.framed for part in parts)
    if start and len(words) <= LONGEST_TAG and YOU not in words:  # it is plainer in its place
        is_check = is_check or any(
            p.framed and not p.terms for p in parts_of(moment, [clause])[-1:]
        )
    return is_check and not (is_open or is_about_someone)


def opens_with_frame(moment: Moment, words: Words) -> bool:
    return next(moment.repertoire.checker.reader.terms.tokens(words)).term == FRAME


def is_question(moment: Moment, reading: Reading) -> bool:
    """Whether it asks for something. "So you live alone?" is only put up for checking."""
    rules, words = moment.repertoire.knowledge.rules, reading.words
    if not reading.asks or within(reading.meaning, (*moment.roles.summaries, *moment.roles.tags)):
        return False
    if opens_with_frame(moment, words):
        return False  # "Am I right that..."
    parts = parts_of(moment, [words])
    is_led = len(parts) > 1 and parts[0].framed and not parts[0].terms  # "Let me check, you..."
    later = [at + 1 for at, word in enumerate(words) if word in (COMMA, *rules.connectives)]
    if is_put_up(parts_of(moment, [each.words for each in moment.heard.readings])):
        # "..., any noise wakes you, is that right?"
        later = [at for at in later if (rules.openers.at(words, at) or (0, ""))[1] != ANY]
    starts = [0] * (not is_led) + later * (not moment.text.rstrip().endswith("."))
    asked = [at for at in starts if rules.openers.at(words, at) or rules.politeness.at(words, at)]
    # "Has all this put you off food?" has no listed opener, but is turned round like a question.
    asked += [0] * (not is_led and words[0] in moment.repertoire.checker.words.inverting)
    return not all(is_tag(moment, words, at) for at in asked)


def is_summed_up(moment: Moment) -> bool:
    """Whether any part of the turn was recognised as summing up."""
    roles = moment.roles
    meanings = (each.meaning for each in moment.heard.readings if each.confidence >= DOUBTFUL)
    return any(within(m, roles.summaries) and not within(m, roles.reflections) for m in meanings)


def is_put_up(parts: list[Assertion]) -> bool:
    """Whether some words of checking stand among the parts, or at either end."""
    has_frame = any(token.term == FRAME for part in parts for token in part.run)
    return has_frame or any(part.framed and not part.terms for part in (*parts[:1], *parts[-1:]))


def is_own_business(moment: Moment) -> bool:
    """Whether the interviewer greets, offers or takes leave. After "I", a guess will do."""
    return any(
        each.confidence >= DOUBTFUL or each.words[:1] == (INTERVIEWER,)
        for each in moment.heard.readings
        if within(each.meaning, moment.roles.not_summaries)
    )


def check_statements(moment: Moment, main: Reading) -> str:
    """The reply to a turn that states facts, whatever meaning it was given. Most turns get none."""
    roles, readings = moment.roles, moment.heard.readings
    if any(is_question(moment, each) for each in readings):
        return ""  # any statement only goes with the question
    is_risk = within(main.meaning, moment.repertoire.grammar.high_stakes)
    is_taught = main.trace.stage == EXAMPLE and not within(main.meaning, roles.asides)
    parts = assertions_in(moment, moment.text)
    is_framed = is_put_up(parts)
    asks_risk = is_risk and main.asks and not (is_framed and len(parts) > LONGEST_CHECKED_RISK)
    if (is_taught or asks_risk) and len(readings) == 1 and not is_summed_up(moment):
        return ""  # however it is built, it is known for a question
    is_follow_up = moment.focus.subject and main.trace.entry and main.confidence >= CLEAR
    is_said_of_you = any(YOU in part.words[:2] for part in parts)
    if is_follow_up and main.asks and not (is_said_of_you or is_summed_up(moment)):
        return ""  # a fragment that a scene answers is a question, and no note to agree to
    if is_own_business(moment) and not (
        is_framed or is_summed_up(moment) or within(main.meaning, roles.assenting)
    ):
        return ""
    judged = judge(moment, parts)
    facts = [
        each
        for each in judged
        if each.claims and (each.part.subject != INTERVIEWER or YOU in each.part.terms)
    ]
    is_task = within(main.meaning, roles.tasks) and not having(judged[:1], Truth.SO)
    if not facts or is_task:
        return ""
    is_open = main.confidence < CLEAR or any(map(is_false, judged))
    if is_summed_up(moment) or (is_open and opens_with_frame(moment, main.words)):
        return verdict_on_summary(moment, judged)
    is_sympathy = within(main.meaning, roles.assenting) and main.confidence >= CLEAR
    wrong = [each for each in having(facts, Truth.NOT_SO) if is_stated(each)]
    wrong = [each for each in wrong if INTERVIEWER not in each.part.words]
    if is_sympathy and wrong:
        return verdict_on_summary(moment, wrong)  # sympathy for something that is not so
    is_followed = any(each.truth is Truth.SO or is_false(each) for each in judged)
    if not is_followed and main.meaning and not within(main.meaning, roles.assenting):
        return ""  # its own answer is more use than "I did not follow", and agrees to nothing
    return verdict_on_summary(moment, judged) if is_summary(moment, judged, is_framed) else ""


def is_summary(moment: Moment, judged: list[Judged], is_framed: bool) -> bool:
    """A turn that was given another meaning is a summary only if its words make that plain."""
    stated = list(filter(is_stated, judged))
    followed = [each for each in judged if each.whole or each.doubted]
    is_whole = all(each.whole for each in judged)
    is_several = len(followed) >= max(2, len(judged) / 2)
    if is_own_business(moment) or any(INTERVIEWER in each.part.terms for each in judged):
        return is_several and (is_whole or is_framed) and bool(stated)
    is_asked = moment.text.rstrip().endswith("?")
    if is_asked and not is_framed and not (stated and is_whole):
        return False  # "Hearing voices?"
    if len(judged) > 1:
        if moment.focus.subject and not is_framed:
            return bool(stated) and (
                is_several or any(each.truth is Truth.NOT_SO and each in stated for each in judged)
            )
        return 2 * len(followed) >= len(judged) and (is_framed or bool(stated) or is_whole)
    if not (stated or is_framed):
        return False
    # While a subject is in hand, a remark on it has its own answer, unless it is false.
    if moment.focus.subject and not is_framed:
        return is_false(judged[0]) and not (
            judged[0].by_number and moment.heard.readings[-1].trace.entry
        )
    return judged[0].truth is not Truth.KEPT and (is_framed or not is_asked)
