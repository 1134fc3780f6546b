"""One turn as it is being answered: what the patient brings to it, and what is decided in it."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from parry.case.data import Texts
from parry.case.meanings import FOLLOW_UP, lineage
from parry.case.mind import Gate
from parry.case.schema import pointer
from parry.mind.affect import Affect
from parry.mind.repertoire import Leads, Repertoire
from parry.mind.wording import Wording
from parry.recognition.context import Context
from parry.recognition.reader import Heard
from parry.records.state import Pending, State, Subject


@dataclass
class Decisions:
    """What a reply does, apart from its words."""

    response: str = "default"
    ended: bool = False
    seen: str = ""
    confirmed: str | None = None
    answered: list[str] = field(default_factory=list)
    confided: list[str] = field(default_factory=list)  # those of them told in confidence
    disclosed: list[str] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)


class Moment:
    """The state before the turn is never changed. The turn's own parts start as copies of it."""

    def __init__(
        self, repertoire: Repertoire, wording: Wording, affect: Affect, before: State
    ) -> None:
        self.repertoire, self.memory = repertoire, wording.memory
        self.wording = wording.addressing(before.course.interviewer)
        self.case, self.voice = repertoire.case, repertoire.case.voice
        self.roles = repertoire.grammar.roles
        self.affect, self.before = affect, before.pending
        self.focus, self.course, self.tasks = before.focus, before.course, before.tasks
        self.subject_before = before.focus.subject
        self.pending, self.decided = Pending(), Decisions()
        self.heard = Heard("")

    @property
    def state(self) -> State:
        return State(self.affect.floors, self.focus, self.pending, self.course, self.tasks)

    @property
    def refers(self) -> dict[str, str]:
        """What the pronouns stand for."""
        subject = self.focus.subject
        return {**self.focus.people, **(self.leads(subject).refers if subject else {})}

    @property
    def context(self) -> Context:
        """What recognition needs to know of the last reply."""
        focus, closed = self.focus, self.closed_scenes
        leads = self.leads(focus.subject) if focus.subject else Leads()
        unsaid = {aspect for aspect, own in leads.follow_ups.items() if self.has_more(own)}
        kindred = self.repertoire.grammar.kindred_follow_ups
        unsaid |= {aspect for aspect in kindred if kindred[aspect] in unsaid}
        after = tuple(each.key for each in (focus.subject, focus.aside) if each)
        reply = self.memory.recent[-1] if self.memory.recent else ""
        to_the_point = reply.removesuffix(self.before.tangent)
        return Context(
            focus.subject.meaning if focus.subject else None,
            self.refers,
            focus.reach,
            frozenset(),
            closed,
            frozenset(f"{FOLLOW_UP}.{aspect}" for aspect in unsaid),
            self.repertoire.roots_of(reply),
            self.memory.given,
            focus.asked,
            after,
            self.repertoire.subjects.cue(after[0], to_the_point) if after else "",
            not after,
        )

    @property
    def closed_scenes(self) -> frozenset[str]:
        told = {None, *self.memory.disclosed, *self.decided.disclosed}
        gated = self.repertoire.gated_scenes.items()
        return frozenset(
            n for n, s in gated if s.after not in told or (s.until and s.until in told)
        )

    def has_more(self, wordings: Texts) -> bool:
        """Whether a follow-up has anything that has not been said."""
        targets = [pointer(wording) for wording in wordings]
        plain = tuple(w for w, target in zip(wordings, targets, strict=True) if not target)
        return bool(self.wording.unsaid(plain)) or not all(
            map(self.has_told, filter(None, targets))
        )

    @property
    def text(self) -> str:
        """The words being answered: after a yes to "do you mean...?", those of the turn before."""
        return self.memory.last_text if self.decided.confirmed else self.heard.text

    def opens(self, gate: Gate) -> bool:
        """Whether any of a gate's conditions holds."""
        return any(self.affect.meets(way) and self.course.hints >= way.after_hints for way in gate)

    @property
    def calm(self) -> bool:
        return self.opens(self.case.mind.calm)

    def would_tell(self, name: str | None) -> bool:
        """Whether a finding, or a confidence that is none, would be told now."""
        finding, memory = self.case.findings.get(name or ""), self.memory
        if not self.calm or name in memory.disclosed:
            return self.calm
        if (
            finding
            and finding.after
            and {*finding.after}.isdisjoint(memory.disclosed | memory.withheld)
        ):
            return False
        own = finding.confides if finding else None
        return self.opens(self.case.mind.confides if own is None else own)

    @property
    def tells_secrets(self) -> bool:
        willing = self.course.secret_told or self.opens(self.case.mind.tells_secrets)
        return willing and self.calm and self.affect.temperament.tells_secrets

    def has_told(self, meaning: str) -> bool:
        """Whether its own answer was given, and not just a detail that is marked under its name."""
        answer = self.case.answers.get(meaning)
        if meaning in self.decided.answered or not answer:
            return meaning in self.decided.answered
        return meaning in self.memory.answered and any(
            map(self.wording.is_said, answer.say + answer.confide)
        )

    def has_confided(self, meaning: str) -> bool:
        """Whether the confiding wording of this very answer has been given."""
        answer = self.case.answers.get(meaning)
        said = answer is not None and any(map(self.wording.is_said, answer.confide))
        return said or meaning in self.decided.confided

    def will_confide(self, meaning: str) -> bool:
        """What has once been confided is not gone back on, while the patient is calm."""
        answer = self.case.answers[meaning]
        if not answer.confide:
            return False
        return self.would_tell(answer.finding) or (self.has_confided(meaning) and self.calm)

    def leads(self, subject: Subject) -> Leads:
        own = self.repertoire.leads(
            replace(subject, reached_from=()), self.has_confided(subject.meaning)
        )
        follow_ups: dict[str, Texts] = {}
        for earlier in subject.reached_from:
            follow_ups |= self.leads(Subject(earlier)).follow_ups
        return Leads({**follow_ups, **own.follow_ups}, own.refers) if follow_ups else own

    def sayable(self, wordings: Texts) -> Texts:
        """The wordings that do not name a secret which is being kept."""
        if self.tells_secrets:
            return wordings
        return tuple(each for each in wordings if not self.repertoire.secret.search(each))

    def say(self, wordings: Texts, **slots: str) -> str:
        return self.wording.choose(wordings, **slots)

    def gist(self, meaning: str) -> str:
        """A meaning in a few of the patient's own words."""
        meanings = self.repertoire.meanings
        gists = (meanings[name].gist for name in lineage(meaning) if name in meanings)
        return next(iter(self.sayable(tuple(filter(None, gists)))), "that")
