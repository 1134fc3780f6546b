"""A study's live side: the patients whom its interviewers meet."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from harness.generate.served import is_lost
from harness.generate.speakers import Speaker
from harness.generate.systems import Endpoint, Ours, Sampling, System
from harness.sittings.recent import Recent
from harness.sittings.sitting import Rules, Sitting, Venue
from harness.study.store import Live, Study, relative
from harness.study.upgrade import upgrade
from parry.errors import ParryError
from parry.models import load_case
from parry.patient import Patient
from parry.records.transcript import Header
from parry.records.turn import Flaw, Turn

# Nothing may set one model apart: only ours can leave, and only ours store long traces.
BLIND = Rules(goodbye_ends=False, walk_out_ends=False, max_bytes=45_000_000)


class Wordless(Exception):
    def __init__(self, flaw: Flaw) -> None:
        self.flaw = flaw


class LiveSpeaker(Speaker):
    """What it gives is kept in the study's folder, which may be published."""

    @property
    def details(self) -> dict[str, Any]:
        return {key: value for key, value in super().details.items() if key != "command"}

    def ask(self, text: str, guard: bool = True) -> Turn:
        turn = super().ask(text, guard)
        if turn.flaw and is_lost(turn):
            raise Wordless(turn.flaw)
        return turn


@dataclass(frozen=True)
class Ward:
    study: Study
    recent: Recent
    systems: Mapping[str, System]
    settings: Mapping[str, Any]  # the arguments of each `Patient`
    sampling: Sampling
    pause: float
    listener: Patient  # whose guard hears every turn first

    @cached_property
    def venue(self) -> Venue:
        upgrade(self.study)  # only when an interviewer comes, so that rating leaves an old study be
        return Venue(self.study, self.study.folder, BLIND, self.recent)

    @property
    def names(self) -> set[str]:
        """All that the models are called, until an endpoint says which version it serves."""
        endpoints = (each for each in self.systems.values() if isinstance(each, Endpoint))
        return {*self.systems, *(endpoint.model for endpoint in endpoints)}

    def meet(self, sitting: Sitting) -> tuple[Speaker, Header]:
        booking = sitting.booking
        system, settings = self.systems[booking.model], {**self.settings, "seed": booking.seed}
        speaker = LiveSpeaker(system, settings, self.sampling, sitting.transcript)
        header = speaker.header(id=booking.id, script=booking.interviewer)
        return speaker, replace(header, case_path=relative(header.case_path, self.study.folder))


def live_systems(live: Live, given: Iterable[System]) -> dict[str, System]:
    """A study's folder may come from anyone, so it never says what to run or where to connect."""
    systems: dict[str, System] = {system.name: system for system in given}
    outside = {name for name, model in live.models.items() if not model}
    if set(systems) != outside:
        cause = f"this study has {len(outside)} outside system(s), named as in `study status`"
        raise ParryError(f"{cause}; give each with --model, as you did to `study new`")
    return systems | {name: Ours(name, model) for name, model in live.models.items() if model}


@contextmanager
def open_ward(study: Study, outside: Iterable[System], sampling: Sampling) -> Iterator[Ward]:
    if not (live := study.settings.live):
        raise ParryError("this study was made without --interviewers and --model", study.folder)
    systems, is_folder = live_systems(live, outside), live.case and live.case.startswith("..")
    settings: dict[str, Any] = {
        "case": load_case(study.beside(live.case) if is_folder else live.case),
        "today": live.today,
        "temperament": live.temperament,
        "encoder": study.beside(live.encoder),
    }
    for system in systems.values():  # a slow first reply would tell the models apart
        Speaker(system, settings, sampling).warm_up()
    listener = Patient("eliza", **settings)
    with closing(Recent()) as recent:
        yield Ward(study, recent, systems, settings, sampling, live.pause, listener)
