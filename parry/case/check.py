"""Faults in what a patient says and feels: pointers to nothing, and what nothing reaches."""

from collections.abc import Container, Iterable, Mapping
from datetime import date
from graphlib import CycleError, TopologicalSorter
from itertools import product

from parry.case.check_claims import claim_faults
from parry.case.data import Texts
from parry.case.faults import Faults, refuse, unknown, with_topics
from parry.case.folder import REPLIES, Folder, shipped_cases
from parry.case.language import RESPONSES, Language
from parry.case.meanings import lineage, narrowest
from parry.case.mind import HELPFUL, Condition, Mind
from parry.case.parse import INNER_TABLES
from parry.case.parse_case import mind_source, parse_case, with_ordinary
from parry.case.scenes import is_own_meaning, scene_sources
from parry.case.schema import Answer, Case, Scene, pointer, variant_names
from parry.case.slots import SLOT, VARIED, case_slots, fill
from parry.case.source import Source, suggestion

LEAP_YEAR = 2000


def slot_faults(
    source: Source, wordings: Iterable[str], slots: Container[str], *keys: str
) -> Faults:
    for wording in wordings:
        if not wording.strip():
            yield source.fault("a wording is empty", *keys)
        for slot in SLOT.findall(wording):
            if slot not in slots:
                yield source.fault(f"nothing fills {{{slot}}} here", *keys, f"{{{slot}}}")


def variant_faults(source: Source, case: Case, wordings: Iterable[str], *keys: str) -> Faults:
    """Words for one variant must name a real one, and leave something to say under the others."""
    for wording in wordings:
        if named := {name for name, _ in VARIED.findall(wording)}:
            yield from unknown(source, "variant", named, variant_names(case), *keys)
            findings = (each.variants for each in case.findings.values())
            bearing = [own for own in findings if any(named & {*v.values()} for v in own)]
            drawn = ({k: v for each in way for k, v in each.items()} for way in product(*bearing))
            if not all(fill(wording, slots) for slots in drawn):
                yield source.fault("under some variant, nothing of a wording is left", *keys)


def wordings_of(answer: Answer) -> list[str]:
    lists = (answer.say, answer.confide, *answer.follow_ups.values(), *answer.confided.values())
    return [wording for each in lists for wording in each]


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
    yield from variant_faults(source, case, wordings_of(answer), name)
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
            yield source.fault(f"{key!r} must be the patient's own words, not a pointer", name, key)
    # A guarded wording must not be able to give a finding away.
    open_slots = slots - {
        slot for finding in case.findings.values() for slot in finding.variants[0]
    }
    task = RESPONSES.get(narrowest(name, language.grammar.responses) or "", "")
    yield from slot_faults(source, answer.say, {*open_slots, task}, name, "say")
    yield from slot_faults(source, answer.confide, slots, name, "confide")
    replies = {"if_yes": answer.if_yes, "if_no": answer.if_no}
    for entries, allowed in ((answer.follow_ups | replies, open_slots), (answer.confided, slots)):
        yield from pointer_faults(source, entries, case, name)
        for key, wordings in entries.items():
            yield from slot_faults(source, wordings, allowed, name, key)


def scene_faults(
    source: Source, scene: Scene, case: Case, known: set[str], slots: set[str]
) -> Faults:
    yield from unknown(source, "meaning", [scene.meaning, *scene.opens], known)
    yield from unknown(source, "finding", filter(None, [scene.after, scene.until]), case.findings)
    # A finding's braces may be used only where that finding has been told, or is being told.
    braces = {name: set(finding.variants[0]) for name, finding in case.findings.items()}
    allowed = slots.difference(*braces.values()) | braces.get(scene.after or "", set())
    yield from slot_faults(source, scene.more, allowed, "more")
    yield from variant_faults(source, case, scene.more, "more")
    for entry in scene.entries.values():
        place = entry.asked[0]
        yield from variant_faults(source, case, wordings_of(entry), place)
        if not is_own_meaning(entry.meaning):
            yield from unknown(source, "meaning", [entry.meaning], known, place)
        yield from unknown(source, "finding", filter(None, [entry.finding]), case.findings, place)
        yield from pointer_faults(source, entry.follow_ups, case, place)
        for wordings in (entry.say, *entry.follow_ups.values()):
            yield from slot_faults(source, wordings, allowed, place)
        confiding = allowed | braces.get(entry.finding, set())
        yield from slot_faults(source, entry.confide, confiding, place)


def condition_faults(source: Source, condition: Condition, mind: Mind, key: str) -> Faults:
    feelings = [*condition.at_most, *condition.above, *condition.any_above]
    yield from unknown(source, "feeling", feelings, mind.feelings, key)
    yield from unknown(source, "belief", condition.believes, mind.beliefs, key)


def mind_faults(source: Source, mind: Mind, known: set[str], slots: set[str]) -> Faults:
    if HELPFUL not in mind.beliefs:
        yield source.fault(f"one belief must be named {HELPFUL!r}", "beliefs")
    for name, feeling in mind.feelings.items():
        yield from unknown(source, "feeling", feeling.enlarges, mind.feelings, name)
    for name, temperament in mind.temperaments.items():
        yield from unknown(source, "feeling", temperament.start, mind.feelings, name)
    for name, move in mind.moves.items():
        yield from unknown(source, "meaning", move.meanings, known, name)
        yield from unknown(source, "feeling", move.stirs, mind.feelings, name)
        if move.likelihood and move.likelihood.keys() != mind.beliefs.keys():
            cause = f"it must give each of {', '.join(mind.beliefs)}"
            yield source.fault(cause, name, "likelihood")
    for key in ("calm", "confides", "tells_secrets"):
        for condition in getattr(mind, key):
            yield from condition_faults(source, condition, mind, key)
    for name, reaction in mind.reactions.items():
        yield from condition_faults(source, reaction.when, mind, name)
        yield from unknown(source, "meaning", reaction.meanings, known, name)
        yield from slot_faults(source, reaction.say, {*slots, "gist"}, name)


def person_faults(source: Source, case: Case) -> Faults:
    mind = case.mind
    yield from unknown(source, "patient", filter(None, [case.person.based_on]), shipped_cases())
    yield from unknown(source, "temperament", [case.person.temperament], mind.temperaments)
    try:
        date(LEAP_YEAR, *case.person.birthday)
    except (ValueError, OverflowError):
        yield source.fault("a birthday is [month, day]", "birthday")


def flare_faults(source: Source, case: Case, known: set[str]) -> Faults:
    for name, flare in case.flares.items():
        yield from unknown(source, "meaning", flare.meanings, known, name)
        others = filter(None, [flare.leads_to, *flare.by_way_of])
        yield from unknown(source, "flare", others, case.flares, name)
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
    for name, source in scene_sources(folder).items():
        yield from scene_faults(source, case.scenes[name], case, known, slots)
    source = folder.optional("named.toml")
    for key in source.table:
        named = case.named[key]
        yield from unknown(source, "kind of thing", [named.kind], language.things, key)
        yield from unknown(source, "meaning", named.meanings, language.meanings, key)
        things = [thing.lower() for thing in language.things.get(named.kind, named.known)]
        yield from unknown(source, named.kind, named.known, things, key)
        yield from slot_faults(source, named.say, {*slots, "thing"}, key)
        known_things = {thing: (wording,) for thing, wording in named.known.items()}
        yield from pointer_faults(source, named.follow_ups | known_things, case, key)
    source = folder.optional("findings.toml")
    entries = [entry for scene in case.scenes.values() for entry in scene.entries.values()]
    for name, finding in case.findings.items():
        if all(answer.finding != name for answer in (*case.answers.values(), *entries)):
            yield source.fault(f"nothing reaches the finding {name!r}: no reply confides it", name)
        yield from unknown(source, "finding", finding.after, case.findings, name, "after")
        yield from variant_faults(source, case, [finding.about], name)
        for condition in finding.confides or ():
            yield from condition_faults(source, condition, case.mind, name)
        if any(variant.keys() != finding.variants[0].keys() for variant in finding.variants):
            yield source.fault("every variant must fill the same braces", name, "variants")
    source = folder.optional("voice.toml")
    yield from unknown(
        source, "meaning", [*case.voice.acknowledge, case.voice.opening_subject], known
    )
    yield from flare_faults(folder.optional("flares.toml"), case, known)
    yield from claim_faults(folder.optional("claims.toml"), case, language)
    yield from mind_faults(mind_source(folder), case.mind, known, slots)
    yield from person_faults(folder.own["case.toml"], case)


def checked_case(folder: Folder, language: Language) -> Case:
    case = with_ordinary(parse_case(folder), folder)
    refuse(filter(folder.answers_for, case_faults(folder, case, language)))
    return case
