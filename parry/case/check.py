"""Faults that only the whole case shows: pointers to nothing, and what nothing reaches."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from datetime import date
from graphlib import CycleError, TopologicalSorter

from parry.case.folder import LANGUAGE, Folder
from parry.case.meanings import lineage, narrowest
from parry.case.parse import INNER_TABLES, REPLIES, TOPICS, CaseError, parse_case, parse_language
from parry.case.schema import Case, Language, Texts, pointer
from parry.case.source import Source, suggestion
from parry.errors import ParryError
from parry.mind.beliefs import HELPFUL
from parry.mind.responses import RESPONSES
from parry.mind.state import SLOT, case_slots

Faults = Iterator[ParryError]

LEAP_YEAR = 2000
# The braces that only some response functions fill.
RESPONSE_SLOTS = {
    **dict.fromkeys(("learn_items", "recall_items", "reverse_items"), "items"),
    **dict.fromkeys(("calculate", "count_down", "spell", "reverse_calendar"), "result"),
}


def unknown(
    source: Source, what: str, names: Iterable[str], known: Iterable[str], *keys: str
) -> Faults:
    for name in names:
        if name not in known:
            cause = f"{name!r} points to nothing: there is no such {what}{suggestion(name, known)}"
            yield source.fault(cause, *keys, name)


def with_topics(meanings: Iterable[str]) -> set[str]:
    return {name for meaning in meanings for name in lineage(meaning)}


def language_faults(folder: Folder, language: Language) -> Faults:
    for source in folder.under(TOPICS):
        for name, _ in source.meanings():
            if not re.fullmatch(r"\w+(\.\w+){0,2}", name):
                yield source.fault(f"{name!r} is not in the form topic.meaning.refinement", name)
            elif not language.meanings[name].examples:
                yield source.fault(f"nothing reaches {name}: it has no examples", name)
            elif name.count(".") == 2:
                yield from unknown(source, "meaning", lineage(name)[1:2], language.meanings)
    grammar, source = language.grammar, folder.required(f"{LANGUAGE}grammar.toml")
    known = with_topics(language.meanings)
    for key in ("lead_ins", "relatives", "opposites", "remarks", "about_others", "responses"):
        yield from unknown(source, "meaning", getattr(grammar, key), known, key)
    yield from unknown(source, "meaning", grammar.opposites.values(), known, "opposites")
    yield from unknown(
        source, "response function", grammar.responses.values(), RESPONSES, "responses"
    )
    source = folder.required(f"{LANGUAGE}dictionary.toml")
    classes: dict[str, str] = {}
    for name, words in language.dictionary.items():
        for word in words:
            if classes.setdefault(word.lower(), name) != name:
                yield source.fault(
                    f"{word!r} is already in the class {classes[word.lower()]!r}", name, word
                )
    source = folder.required(f"{LANGUAGE}idioms.toml")
    for idiom, to in language.idioms.items():
        if to.lower() not in language.idioms:
            yield from unknown(
                source, "word", to.lower().split(), {*classes, *language.dictionary}, idiom
            )


def slot_faults(
    source: Source, wordings: Iterable[str], slots: Container[str], *keys: str
) -> Faults:
    for wording in wordings:
        if not wording.strip():
            yield source.fault("a wording is empty", *keys)
        for slot in SLOT.findall(wording):
            if slot not in slots:
                yield source.fault(f"nothing fills {{{slot}}} here", *keys, f"{{{slot}}}")


def pointer_faults(source: Source, entries: Mapping[str, Texts], case: Case, *keys: str) -> Faults:
    for key, wordings in entries.items():
        targets = filter(None, map(pointer, wordings))
        yield from unknown(source, "answer", targets, case.answers, *keys, key)


def answer_faults(
    source: Source, name: str, case: Case, language: Language, slots: set[str]
) -> Faults:
    answer = case.answers[name]
    if name not in language.meanings:
        cause = f"nothing reaches this reply: there is no meaning {name!r}"
        yield source.fault(cause + suggestion(name, language.meanings), name)
    if answer.finding:
        yield from unknown(source, "finding", [answer.finding], case.findings, name, "finding")
    inherits = any(case.answers[each].confide for each in lineage(name) if each in case.answers)
    for key, needs, has in (
        ("finding", "confide", answer.confide),
        ("confided", "confide", answer.confide or inherits),
        ("if_yes", "ask", answer.ask),
        ("if_no", "ask", answer.ask),
    ):
        if getattr(answer, key) and not has:
            yield source.fault(f"nothing reaches {key!r}, as there is no {needs!r}", name, key)
    pronouns = set(language.grammar.pronouns.values())
    yield from unknown(source, "pronoun", answer.refers, pronouns, name, "refers")
    for key in ("say", "confide"):
        if any(map(pointer, getattr(answer, key))):
            yield source.fault(f"{key!r} must be his own words, not a pointer", name, key)
    # A guarded wording must not be able to give a finding away.
    open_slots = slots - {
        slot for finding in case.findings.values() for slot in finding.variants[0]
    }
    task = RESPONSE_SLOTS.get(narrowest(name, language.grammar.responses) or "", "")
    yield from slot_faults(source, answer.say, {*open_slots, task}, name, "say")
    yield from slot_faults(source, answer.confide, slots, name, "confide")
    replies = {"if_yes": answer.if_yes, "if_no": answer.if_no}
    for entries, allowed in ((answer.follow_ups | replies, open_slots), (answer.confided, slots)):
        yield from pointer_faults(source, entries, case, name)
        for key, wordings in entries.items():
            yield from slot_faults(source, wordings, allowed, name, key)


def mind_faults(folder: Folder, case: Case, known: set[str]) -> Faults:
    source, mind = folder.required("mind.toml"), case.mind
    if HELPFUL not in mind.beliefs:
        yield source.fault(f"one belief must be named {HELPFUL!r}", "beliefs")
    for name, move in mind.moves.items():
        yield from unknown(source, "meaning", move.meanings, known, name)
        if move.likelihood and move.likelihood.keys() != mind.beliefs.keys():
            yield source.fault(
                f"it must give each of {', '.join(mind.beliefs)}", name, "likelihood"
            )
    source = folder.required("case.toml")
    yield from unknown(source, "temperament", [case.person.temperament], mind.temperaments)
    try:
        date(LEAP_YEAR, *case.person.birthday)
    except (ValueError, OverflowError):
        yield source.fault("a birthday is [month, day]", "birthday")


def flare_faults(source: Source, case: Case, known: set[str]) -> Faults:
    for name, flare in case.flares.items():
        yield from unknown(source, "meaning", flare.meanings, known, name)
        yield from unknown(source, "flare", filter(None, [flare.leads_to]), case.flares, name)
        yield from unknown(source, "answer", filter(None, [flare.subject]), case.answers, name)
        if flare.hints and all(other.leads_to != name for other in case.flares.values()):
            yield source.fault("nothing reaches these hints: no flare leads here", name, "hints")
    try:
        TopologicalSorter({name: [flare.leads_to] for name, flare in case.flares.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        yield source.fault(f"these flares lead in a circle: {' -> '.join(cycle)}", cycle[0])


def case_faults(folder: Folder, case: Case, language: Language) -> Faults:
    known = with_topics(language.meanings)
    slots = set(case_slots(case, 0, date.today()))
    for source in folder.under(REPLIES):
        for name, _ in source.meanings(INNER_TABLES):
            yield from answer_faults(source, name, case, language, slots)
    source = folder.optional("named.toml")
    for key, named in zip(source.table, case.named, strict=True):
        yield from unknown(source, "kind of thing", [named.kind], language.things, key)
        yield from unknown(source, "meaning", named.meanings, language.meanings, key)
        things = [thing.lower() for thing in language.things.get(named.kind, named.known)]
        yield from unknown(source, named.kind, named.known, things, key)
        yield from slot_faults(source, named.say, {*slots, "thing"}, key)
        known_things = {thing: (wording,) for thing, wording in named.known.items()}
        yield from pointer_faults(source, named.follow_ups | known_things, case, key)
    source = folder.optional("findings.toml")
    for name, finding in case.findings.items():
        if all(answer.finding != name for answer in case.answers.values()):
            yield source.fault(f"nothing reaches the finding {name!r}: no reply confides it", name)
        if any(variant.keys() != finding.variants[0].keys() for variant in finding.variants):
            yield source.fault("every variant must fill the same braces", name, "variants")
    source = folder.required("voice.toml")
    yield from unknown(
        source, "meaning", [*case.voice.acknowledge, case.voice.opening_subject], known
    )
    yield from flare_faults(folder.optional("flares.toml"), case, known)
    yield from mind_faults(folder, case, known)


def refuse(faults: Iterable[ParryError]) -> None:
    if found := list(faults):
        raise CaseError(found)


def checked_language(folder: Folder) -> Language:
    language = parse_language(folder)
    refuse(language_faults(folder, language))
    return language


def checked_case(folder: Folder, language: Language) -> Case:
    case = parse_case(folder)
    refuse(case_faults(folder, case, language))
    return case
