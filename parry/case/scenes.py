"""Reading and checking scenes/: a file for each subject, with the follow-ups that it invites."""

from msgspec.structs import replace

from parry.case.folder import SCENES, Folder
from parry.case.parse import CaseError, noting
from parry.case.parse_answers import with_follow_ups
from parry.case.schema import Entry, Scene
from parry.case.source import Source, Table
from parry.errors import ParryError
from parry.records.cache import fingerprint

WORDINGS_APART = "|"
OWN = "_"


def own_meaning(nearest: str, about: str) -> str:
    """A refinement that one entry alone has, so that a checklist can ask for that very entry."""
    return f"{nearest}.{OWN}{fingerprint([about.encode()])[:6]}"


def is_own_meaning(meaning: str) -> bool:
    return meaning.rpartition(".")[2].startswith(OWN)


def scene_sources(folder: Folder) -> dict[str, Source]:
    return {
        name.removeprefix(SCENES).removesuffix(".toml"): source
        for name, source in folder.own.items()
        if name.startswith(SCENES)
    }


def parse_entry(source: Source, table: Table, meaning: str) -> Entry:
    asked = table.get("asked", ())
    if isinstance(asked, str):
        asked = [each.strip() for each in asked.split(WORDINGS_APART) if each.strip()]
    place = [asked[0]] if asked and isinstance(asked, list) and isinstance(asked[0], str) else []
    return with_follow_ups(source, {"meaning": meaning, **table, "asked": asked}, Entry, *place)


def parse_scene(name: str, source: Source) -> Scene:
    """An entry is known by its scene and its first question, so other edits do not rename it."""
    scene = source.convert(source.table | {"entries": {}}, Scene)
    entries: dict[str, Entry] = {}
    for table in source.convert(source.table.get("entries", []), list[Table], "entries"):
        entry = parse_entry(source, table, scene.meaning)
        key = f"{name}#{fingerprint([entry.asked[0].encode()])[:6]}".replace(".", "_")
        if entries.setdefault(key, entry) is not entry:
            raise source.fault(f"two entries start with {entry.asked[0]!r}", entry.asked[0])
    return replace(scene, entries=entries)


def parse_scenes(folder: Folder) -> dict[str, Scene]:
    scenes, faults = {}, list[ParryError]()
    for name, source in scene_sources(folder).items():
        with noting(faults):
            scenes[name] = parse_scene(name, source)
    if faults:
        raise CaseError(faults)
    return scenes
