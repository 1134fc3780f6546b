"""The shipped patient on whom a workbook is based. Its rows keep their meanings and threads."""

from functools import cached_property

from parry.case.data import Texts
from parry.case.folder import CHECKLISTS, GRADING, REPLIES, STARTER, Folder, read_sources
from parry.case.meanings import topic_of
from parry.case.parse import INNER_TABLES
from parry.case.parse_answers import listed
from parry.case.parse_language import parse_meanings, typical
from parry.case.scenes import parse_scenes, scene_sources
from parry.case.source import Table

# These have no column. They hold only while the answer is as it was written.
UNSEEN = ("yes", "no", "refers", "as_usual")


class Lender:
    def __init__(self, folder: Folder) -> None:
        """A workbook that is based on nobody has the starter's folder."""
        self.folder, self.is_patient = folder, folder.path != STARTER
        self.scenes = parse_scenes(folder)
        self.entries = {
            (name, entry.asked[0]): entry.meaning
            for name, scene in self.scenes.items()
            for entry in scene.entries.values()
        }
        replies = folder.under(REPLIES) if self.is_patient else []
        self.answers = {n: t for source in replies for n, t in source.meanings(INNER_TABLES)}

    @cached_property
    def examples(self) -> dict[str, Texts]:
        return {name: each.examples for name, each in parse_meanings(self.folder).items()}

    @cached_property
    def meanings(self) -> dict[tuple[str, str], str]:
        """By any example, since a later release may choose another as the typical one."""
        asked = ((name, text) for name in self.answers for text in self.examples[name])
        return {(topic_of(name), " ".join(text.split())): name for name, text in asked}

    def question(self, meaning: str) -> str:
        own = (
            t
            for t in self.examples[meaning]
            if self.meaning_asked(topic_of(meaning), t) in (None, meaning)
        )
        return typical(tuple(own) or self.examples[meaning])

    def meaning_asked(self, subject: str, question: str) -> str | None:
        return self.meanings.get((subject, question))

    def entry_meaning(self, subject: str, question: str) -> str | None:
        return self.entries.get((subject, question))

    def unseen_keys(self, meaning: str, reply: Table) -> Table:
        lent = self.answers.get(meaning, {})
        is_unchanged = listed(lent.get("say")) == reply["say"]
        return {key: lent[key] for key in UNSEEN if key in lent and is_unchanged}

    def scene(self, name: str) -> Table | None:
        """A scene without any of its words."""
        if not (source := scene_sources(self.folder).get(name)):
            return None
        return {k: v for k, v in source.table.items() if k not in ("entries", "more")}

    @cached_property
    def particulars(self) -> Table:
        return self.folder.optional(f"{GRADING}case.toml").table

    def graded(self, file: str) -> list[Table]:
        """One grading file of the general interview, and of each of the patient's problems."""
        kinds = ("general", *self.particulars.get("checklists", ()))
        found = (read_sources(CHECKLISTS / kind, file).values() for kind in kinds)
        return [source.table for sources in found for source in sources]

    @cached_property
    def items(self) -> dict[str, Table]:
        """The checklist that applies, in the order of its phases."""
        lists = (*self.graded("checklist.toml"), self.particulars)
        items = {name: item for each in lists for name, item in each.get("items", {}).items()}
        lacking = {item.get("only_if") for item in lists[0]["items"].values()} - {None}
        lacking -= {*self.particulars.get("traits", ())}
        kept = {name: item for name, item in items.items() if item.get("only_if") not in lacking}
        return dict(sorted(kept.items(), key=lambda each: self.phases.index(each[1]["phase"])))

    @cached_property
    def phases(self) -> list[str]:
        procedure = self.graded("procedure.toml")[0]
        *phases, last = next(iter(procedure["ways"].values()))
        return [*phases, *procedure["anywhere"], last]
