"""Blind live interviews: an interviewer meets each model in turn, and then chooses one."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random

import msgspec

from harness.generate.reasoning import without_reasoning
from harness.generate.served import FLAWS, is_lost, names_in
from harness.generate.speakers import Speaker
from harness.generate.systems import Endpoint, NoReply, Ours, Sampling, System
from harness.sittings.conversation import Action, Exchange, Refusal, View
from harness.study.blinding import masked, name_pattern
from harness.study.design import add_interview, share_out
from harness.study.intake import Entry
from harness.study.private import note_failure
from harness.study.status import NO_REPLY
from harness.study.store import Db, Live, Study
from parry.errors import ParryError
from parry.models import load_case
from parry.patient import Patient
from parry.records.transcript import Header, Transcript
from parry.records.turn import Turn, check_length

MAX_TURNS = 500
CHOOSE = "Which patient understood you better?"
END = Action("end", "End this interview", "You cannot come back to this patient. End it?")


@dataclass(frozen=True)
class Sitting:
    place: int
    model: str
    header: Header | None  # set at the first turn
    ended: bool
    turns: tuple[Turn, ...]


def live_systems(live: Live, given: Iterable[System]) -> dict[str, System]:
    """A study's folder may come from anyone, so it never says what to run or where to connect."""
    systems: dict[str, System] = {system.name: system for system in given}
    outside = {name for name, model in live.models.items() if not model}
    if set(systems) != outside:
        cause = f"this study has {len(outside)} outside system(s), named as in `study status`"
        raise ParryError(f"{cause}; give each with --model, as you did to `study new`")
    return systems | {name: Ours(name, model) for name, model in live.models.items() if model}


def read_sittings(db: Db, interviewer: str) -> list[Sitting]:
    def turns_at(place: int) -> tuple[Turn, ...]:
        query = "SELECT turn FROM live_turns WHERE (interviewer, place) = (?, ?) ORDER BY number"
        rows = db.execute(query, (interviewer, place))
        return tuple(without_reasoning(msgspec.json.decode(turn, type=Turn)) for (turn,) in rows)

    query = "SELECT place, model, header, ended FROM sittings WHERE interviewer = ? ORDER BY place"
    return [
        Sitting(at, model, head and msgspec.json.decode(head, type=Header), ended, turns_at(at))
        for at, model, head, ended in db.execute(query, [interviewer]).fetchall()
    ]


class BlindInterviews:
    """One interviewer's conversation. It is read from the store once, and then written through."""

    def __init__(
        self, study: Study, interviewer: str, systems: Mapping[str, System], sampling: Sampling
    ) -> None:
        assert study.settings.live
        self.study, self.live, self.interviewer = study, study.settings.live, interviewer
        self.systems, self.sampling, self.pause = systems, sampling, self.live.pause
        asked_for = [each.model for each in systems.values() if isinstance(each, Endpoint)]
        self.called = {*systems, *asked_for}
        self.names = name_pattern(self.called)
        self.case = load_case(study.beside(self.live.case))
        self.speaker: Speaker | None = None
        self.load()
        for model in systems:  # a slow first reply would tell the models apart
            self.new_speaker(model, None).warm_up()
        self.listener = Patient("eliza", case=self.case, encoder=study.beside(self.live.encoder))
        if self.current and self.current.turns:
            self.speaker_for(self.current)

    def load(self) -> None:
        self.close()
        with self.study.reading() as db:
            self.sittings = read_sittings(db, self.interviewer)
            query = "SELECT seed, choice FROM interviewers WHERE name = ?"
            self.seed, self.choice = db.execute(query, [self.interviewer]).fetchone()
        self.learn_names(turn for sitting in self.sittings for turn in sitting.turns)

    def learn_names(self, turns: Iterable[Turn]) -> None:
        """An endpoint says which version it serves only when it replies."""
        if new := names_in(turns) - self.called:
            self.called |= new
            self.names = name_pattern(self.called)

    def close(self) -> None:
        if self.speaker:
            self.speaker.close()
        self.speaker = None

    @property
    def current(self) -> Sitting | None:
        return next((sitting for sitting in self.sittings if not sitting.ended), None)

    def new_speaker(self, model: str, header: Header | None) -> Speaker:
        settings = {
            "case": self.case,
            "seed": self.seed,
            "today": header.signature.date if header else self.live.today,
            "temperament": self.live.temperament,
            "encoder": self.study.beside(self.live.encoder),
        }
        return Speaker(self.systems[model], settings, self.sampling)

    def speaker_for(self, sitting: Sitting) -> Speaker:
        if not self.speaker:
            self.speaker = self.new_speaker(sitting.model, sitting.header)
            self.speaker.resume(sitting.turns)
        return self.speaker

    def view(self) -> View:
        if sitting := self.current:
            spoken = [turn for turn in sitting.turns if not turn.is_marker]
            return View(
                f"{sitting.place}.{len(sitting.turns)}",
                f"Patient {sitting.place} of {len(self.sittings)}",
                self.case.case.person.setting,
                tuple(Exchange(turn.text, masked(turn.reply, self.names)) for turn in spoken),
                listening=True,
                actions=(END,) if spoken else (),
            )
        if self.choice is None:
            choices = [Action(str(s.place), f"Patient {s.place}") for s in self.sittings]
            about = "They are numbered in the order in which you met them."
            return View("choose", CHOOSE, about, actions=(*choices, Action("0", "I cannot say")))
        return View("done", "Thank you", "Your interviews and your answer are saved.")

    def note(self, db: Db, sitting: Sitting, cause: str) -> None:
        """What went wrong is for the researcher alone, as it may tell the models apart."""
        db.execute("INSERT INTO incidents VALUES (?,?,?)", (self.interviewer, sitting.model, cause))

    def no_reply(self, sitting: Sitting, cause: str) -> Refusal:
        with self.study.writing() as db:
            self.note(db, sitting, cause)
        return Refusal("no reply came; please send that again")

    def say(self, text: str) -> None:
        check_length(text)
        sitting = self.current
        if not sitting or len(sitting.turns) >= MAX_TURNS:
            raise Refusal(f"an interview may have {MAX_TURNS} turns; please end this one")
        try:
            self.hear(sitting, text)
        except BaseException:
            self.load()  # he must not remember a turn that was not saved
            raise

    def hear(self, sitting: Sitting, text: str) -> None:
        started, speaker = time.monotonic(), self.speaker_for(sitting)
        try:
            turn = speaker.ask(text)
        except NoReply as error:
            note_failure(self.study, sitting.model, str(error))
            raise self.no_reply(sitting, NO_REPLY) from None
        if turn.flaw and is_lost(turn):
            raise self.no_reply(sitting, f"a turn was {FLAWS[turn.flaw]}, with no words")
        self.learn_names([turn])
        elapsed = time.monotonic() - started
        header = sitting.header or speaker.header(self.interviewer, self.live.case)
        details = {key: value for key, value in header.details.items() if key != "command"}
        header, key = (
            msgspec.structs.replace(header, details=details),
            (self.interviewer, sitting.place),
        )
        with self.study.writing() as db:
            # The key refuses a turn if another window has spoken, or ended it, meanwhile.
            db.execute(
                "INSERT INTO live_turns SELECT interviewer, place, ?, iif(ended, NULL, ?) "
                "FROM sittings WHERE (interviewer, place) = (?, ?)",
                (len(sitting.turns), msgspec.json.encode(turn).decode(), *key),
            )
            if not sitting.header:
                query = "UPDATE sittings SET header = ? WHERE (interviewer, place) = (?, ?)"
                db.execute(query, (msgspec.json.encode(header).decode(), *key))
            if elapsed > self.pause > 0:
                self.note(db, sitting, "a reply took longer than the pause")
        turns = (*sitting.turns, turn)
        self.sittings[sitting.place - 1] = Sitting(
            sitting.place, sitting.model, header, False, turns
        )

    def act(self, name: str) -> None:
        if name not in [action.name for action in self.view().actions]:
            raise Refusal("that cannot be done now")
        with self.study.writing() as db:
            if sitting := self.current:
                end_sitting(db, self, sitting.place)
            else:
                query = "UPDATE interviewers SET choice = ? WHERE name = ? AND choice IS NULL"
                db.execute(query, (int(name), self.interviewer))
        self.load()


def end_sitting(db: Db, blind: BlindInterviews, place: int) -> None:
    """Once an interviewer has met every model, all those interviews go to the raters."""
    query = "UPDATE sittings SET ended = 1 WHERE (interviewer, place, ended) = (?, ?, 0)"
    if db.execute(query, (blind.interviewer, place)).rowcount and place == len(blind.sittings):
        chance = Random(f"{blind.study.settings.seed} {blind.interviewer}")
        for sitting in read_sittings(db, blind.interviewer):
            assert sitting.header
            transcript = Transcript(sitting.header, sitting.turns)
            entry = Entry(blind.interviewer, blind.interviewer, sitting.model, transcript)
            add_interview(db, entry, blind.names, chance)
        share_out(db, blind.study.settings.per_interview, chance)
