"""One interview with any system, behind one way of asking."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from msgspec.structs import replace

from harness.generate.brief import brief
from harness.generate.endpoint import Message, client_at, complete
from harness.generate.keys import environment_for, key_of
from harness.generate.process import Process
from harness.generate.reasoning import reply_in
from harness.generate.served import is_lost
from harness.generate.systems import (
    MAX_REPLY_CHARACTERS,
    Command,
    Endpoint,
    NoReply,
    Ours,
    Sampling,
    System,
)
from parry.patient import Patient
from parry.records.transcript import Header, Transcript
from parry.records.turn import Signature, Turn

SECONDS_FOR_A_STRAY_LINE = 0.05
PROMPT = re.compile(r"(?:\w{0,20} ?[:>]+\s*)+")


def name_of(header: Header) -> str:
    """What a transcript's model is called in a study."""
    return str(header.details.get("name") or header.signature.model)


class Speaker:
    """`settings` are `Patient`'s. Nothing outside is started or called before the first turn."""

    def __init__(
        self,
        system: System,
        settings: Mapping[str, Any],
        sampling: Sampling,
        saved: Transcript | None = None,
    ) -> None:
        self.system, self.sampling = system, sampling
        given = {name: value for name, value in settings.items() if value is not None}
        # For an outside system, the patient only supplies the facts.
        given["model"] = system.model if isinstance(system, Ours) else "eliza"
        self.patient = Patient.resuming(saved, **given) if saved else Patient(**given)
        self.seed = self.patient.signature.seed or 0
        self.prompt = "" if isinstance(system, Ours) else brief(self.patient)
        self.heard: list[Turn] = []
        self.process: Process | None = None

    @property
    def signature(self) -> Signature:
        if isinstance(self.system, Ours):
            return self.patient.signature
        return replace(self.patient.signature, model=self.system.name, temperament=None)

    @property
    def details(self) -> dict[str, Any]:
        system = self.system
        if isinstance(system, Ours):
            return {} if system.name == system.model else {"name": system.name}
        if isinstance(system, Command):
            return {"prompt": self.prompt, "command": shlex.join(system.words)}
        return {"prompt": self.prompt, **asdict(system), "temperature": self.sampling.temperature}

    def header(self, **fields: Any) -> Header:
        header = self.patient.header(details=self.details, **fields)
        return replace(header, signature=self.signature)

    def warm_up(self) -> None:
        """Load all that a first turn would, at the cost of this speaker's own interview."""
        self.patient.ask("How are you feeling today, and do you hear voises?")
        if isinstance(self.system, Endpoint):
            _ = client_at(self.system.url, key_of(self.system)).chat.completions

    def restore(self, turns: Iterable[Turn]) -> None:
        self.close()  # a command cannot forget, so it is started again
        self.heard = list(turns)
        if isinstance(self.system, Ours):
            self.patient.restore(self.heard)

    def ask(self, text: str, guard: bool = True) -> Turn:
        turn = self.patient.ask(text, guard)
        if isinstance(self.system, Ours) or turn.route == "crisis":
            return turn
        answered = self.outside_turn(self.system, turn.text)
        if not (answered.reply or answered.flaw):
            raise NoReply("the reply was empty, or held nothing but reasoning")
        if len(answered.reply) > MAX_REPLY_CHARACTERS:
            raise NoReply(f"the reply is over the limit of {MAX_REPLY_CHARACTERS:,} characters")
        self.heard.append(replace(answered, reply=answered.reply.encode(errors="replace").decode()))
        return self.heard[-1]

    def outside_turn(self, system: Command | Endpoint, text: str) -> Turn:
        if isinstance(system, Endpoint):
            messages: list[Message] = [("system", self.prompt)]
            for turn in self.heard:
                if not is_lost(turn):  # servers refuse an empty message
                    messages += [("user", turn.text), ("assistant", turn.reply)]
            return complete(system, [*messages, ("user", text)], self.sampling, self.seed)
        if not self.process:
            variables = {"PARRY_BRIEF": self.prompt, "PARRY_SEED": str(self.seed)}
            environment = environment_for(system.name) | variables
            self.process = Process(system.words, environment, self.sampling.timeout)
            for turn in self.heard:
                self.process.reply(turn.text)
        return Turn(text, reply_in(self.process.reply(text)))

    def check_finished(self) -> None:
        if self.process:
            self.process.check_silent(SECONDS_FOR_A_STRAY_LINE)

    def giveaway(self) -> str | None:
        """A prompt or label before every reply would show raters whose replies they are."""
        starts = {found and found[0] for turn in self.heard for found in [PROMPT.match(turn.reply)]}
        if len(self.heard) > 1 and len(starts) == 1 and (start := starts.pop()):
            return f"every reply starts with {start!r}, which would give it away to raters"
        return None

    def close(self) -> None:
        if self.process:
            self.process.close()
        self.process = None
