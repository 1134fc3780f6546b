"""Load on `parry serve`, on the loopback address only. It reads memory as Linux reports it.

Students chat at once, every third one rudely, and each opens the debrief on finishing.
Each interview is then played again alone, and must give the same replies and emotions.
Exits with status 1 if one does not, or if latency or memory misses its target.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlsplit

import click
from raters import (
    CHAT_TARGET_MS,
    LOOPBACK,
    PARRY,
    QUESTIONS,
    SECONDS_AT_MOST,
    Client,
    Server,
    everyone,
    latency,
)

from harness.web.guards import PER_LINK
from parry import Patient
from parry.case.folder import shipped_cases
from parry.records.transcript import read_transcript

MEMORY_TARGET_MB, WARD_TARGET_MB = 500, 700
RUDE = ("I don't believe a word of that.", "You sound paranoid to me.")
MORE = (
    "Could you tell me a bit more about when all this started?",
    "Has anybody in your family had trouble with their nerves?",
    "Do you feel that people can read your thougts?",
    "What has your appetite been like lately?",
    "Are you taking any tablets at the moment?",
    "Have you ever felt that life was not worth living?",
    "That must be hard. Who do you live with?",
    "Any trouble with the police?",
    "How far did you get in school?",
    "What do you think would help?",
)

Shown = dict[str, list[tuple[str, str]]]


class ClassServer(Server):
    async def open(self, model: str, case: str) -> None:
        options = (f"--host={LOOPBACK}", "--port=0", f"--model={model}", f"--case={case}", "--json")
        self.process = await asyncio.create_subprocess_exec(
            *PARRY, "serve", "--out", self.study, *options, stdout=subprocess.PIPE
        )
        assert self.process.stdout
        self.port = urlsplit(json.loads(await self.process.stdout.readline())["address"]).port or 0

    def visit(self, path: str, form: str | None = None) -> str:
        """Load a page or send a form, and give the path to which that leads."""
        connection = HTTPConnection(LOOPBACK, self.port, timeout=60)
        connection.request("POST" if form else "GET", path, form)
        with connection.getresponse() as response:
            response.read()
        connection.close()
        if response.status not in (200, 303):
            raise click.ClickException(f"the server answered {response.status}")
        return response.getheader("Location", path).lstrip(".")

    def peak_megabytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return round(int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6)


async def class_run(
    server: ClassServer, students: int, turns: int, think: float
) -> tuple[dict[str, Any], Shown]:
    paths, patients = {}, cycle(shipped_cases())
    for number in range(students):
        paths[f"s{number}"] = server.visit("/", f"name=s{number}&patient={next(patients)}")
        await asyncio.sleep(1 / PER_LINK)  # all join at one address, which has a limit
    up, shown, debriefs = asyncio.Event(), {}, Client(server)
    up.set()

    async def chat(name: str, client: Client) -> None:
        path, chance = paths[name], Random(name)
        pool = QUESTIONS + MORE + RUDE * (int(name[1:]) % 3 == 0)
        view = await client.call(f"{path}/state")
        for text in chance.sample(pool, turns):
            await asyncio.sleep(chance.uniform(0, 2 * think))
            if view["listening"]:
                view = await client.post(f"{path}/move", {"step": view["step"], "text": text}, up)
        shown[name] = [(each["text"], each["reply"]) for each in view["exchanges"]]
        started = time.perf_counter()
        await asyncio.to_thread(server.visit, path.replace("/chat/", "/debrief/"))
        debriefs.seconds.append(time.perf_counter() - started)

    clients = await everyone(server, list(paths), chat)
    found = {"turns": latency(clients), "debriefs": latency([debriefs])}
    return found | {"peak_mb": server.peak_megabytes()}, shown


def unlike_solo(folder: Path, shown: Shown) -> int:
    """How many students' interviews, as shown or as saved, differ from the same one run alone."""
    alike = 0
    for path in folder.glob("*.jsonl"):
        saved = read_transcript(path)
        patient, seen = Patient(**saved.settings), shown[saved.header.details["student"]]
        solo = [patient.ask(text) for text, _ in seen]
        alike += [(t.text, t.reply) for t in solo] == seen and [
            (t.reply, t.emotions, t.beliefs) for t in solo
        ] == [(t.reply, t.emotions, t.beliefs) for t in saved.turns]
    return len(shown) - alike


async def measure(folder: Path, model: str, case: str, **load: Any) -> tuple[dict[str, Any], Shown]:
    server = ClassServer(folder)
    try:
        async with asyncio.timeout(SECONDS_AT_MOST):
            await server.open(model, case)
            return await class_run(server, **load)
    finally:
        await server.kill()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--students", type=click.IntRange(2, 1000), default=100)
@click.option("--turns", type=click.IntRange(1, len(QUESTIONS + MORE)), default=20)
@click.option("--think", type=click.FloatRange(0, 20), default=1.0, help="Mean seconds.")
@click.option("--model", default="parry3")
@click.option("--case", default="frank", help="With all, the students share out the ward.")
def main(model: str, case: str, **load: Any) -> None:
    Patient(model)  # so that the server finds it compiled
    with tempfile.TemporaryDirectory() as name:
        found, shown = asyncio.run(measure(Path(name), model, case, **load))
        found["unlike_solo"] = unlike_solo(Path(name), shown)
    click.echo(json.dumps(found, indent=2))
    most = WARD_TARGET_MB if case == "all" else MEMORY_TARGET_MB
    slow, large = found["turns"]["p99_ms"] >= CHAT_TARGET_MS, found["peak_mb"] >= most
    sys.exit(bool(slow or large or found["unlike_solo"]))


if __name__ == "__main__":
    main()
