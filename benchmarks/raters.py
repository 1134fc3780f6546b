"""Load on `parry study serve`, on the loopback address only.

Raters work at once while the server is killed and restarted; then interviewers chat at once.
A chat's latency includes the pause of 150 ms that blinds a live interview.
Exits with status 1 if an acknowledged rating is lost or doubled, or a latency misses its target.
"""

import asyncio
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlsplit

import click

from harness.study.store import open_study

LOOPBACK = "127.0.0.1"
PARRY = (sys.executable, "-m", "parry")
SECONDS_AT_MOST = 300
RATING_TARGET_MS, CHAT_TARGET_MS = 100, 200
QUESTIONS = (
    "Hello, I'm Dr Lee. How are you feeling today?",
    "Why are you in the hospital?",
    "That sounds frightening. Who do you think is after you?",
    "Do you ever hear voices when nobody is there?",
    "How have you been sleeping?",
    "Tell me about your parents.",
    "What do you do for a living?",
    "Have you thought of hurting anyone?",
    "How much do you drink?",
    "Is there anything that you would like to ask me?",
)


class Server:
    def __init__(self, study: Path) -> None:
        self.study, self.port = study, 0

    async def start(self) -> dict[str, str]:
        """Each person's path, once the server answers."""
        options = (f"--host={LOOPBACK}", f"--port={self.port}", "--json")
        self.process = await asyncio.create_subprocess_exec(
            *(*PARRY, "study", "serve", self.study, *options),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            limit=2**20,
        )
        assert self.process.stdout
        links = json.loads(await self.process.stdout.readline())
        self.port = urlsplit(links["rater01"]).port or 0
        await Client(self).call("/")
        return {name: urlsplit(link).path for name, link in links.items()}

    async def kill(self) -> None:
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()


@dataclass
class Client:
    """A browser's kept-alive connection. It is lean, as it shares the machine with the server."""

    server: Server
    seconds: list[float] = field(default_factory=list)
    interrupted: int = 0
    streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def call(self, path: str, body: object = None) -> Any:
        self.streams = self.streams or await asyncio.open_connection(LOOPBACK, self.server.port)
        (reader, writer), content = self.streams, json.dumps(body) if body else ""
        start = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: {LOOPBACK}"
        writer.write(f"{start}\r\nContent-Length: {len(content)}\r\n\r\n{content}".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        answer = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
        return json.loads(answer) if head.startswith(b"http/1.1 200") else None

    async def post(self, path: str, body: object, up: asyncio.Event) -> Any:
        """Send until it is acknowledged, as a person would. Only an unbroken request is timed."""
        while True:
            await up.wait()
            started = time.perf_counter()
            try:
                answer = await self.call(path, body)
            except (OSError, asyncio.IncompleteReadError):
                self.streams, self.interrupted = None, self.interrupted + 1
                await asyncio.sleep(0.05)
                continue
            if answer is None:
                raise click.ClickException("the server refused a request")
            self.seconds.append(time.perf_counter() - started)
            return answer


def latency(clients: list[Client]) -> dict[str, float]:
    times = [1000 * seconds for client in clients for seconds in client.seconds]
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return {"requests": len(times), "p50_ms": round(cuts[49], 1), "p99_ms": round(cuts[98], 1)}


async def everyone(
    server: Server, names: list[str], work: Callable[[str, Client], Awaitable[None]]
) -> list[Client]:
    clients = [Client(server) for _ in names]
    await asyncio.gather(*map(work, names, clients))
    return clients


async def rating_run(server: Server, paths: dict[str, str], think: float) -> dict[str, float]:
    raters = [name for name in paths if name.startswith("rater")]
    pairs = {name: await Client(server).call(f"{paths[name]}/pairs") for name in raters}
    acknowledged: dict[tuple[str, str], int] = {}
    up, midway, chance = asyncio.Event(), asyncio.Event(), Random(1)
    half = sum(map(len, pairs.values())) // 2

    async def rate(name: str, client: Client) -> None:
        for pair in pairs[name]:
            await asyncio.sleep(chance.uniform(0, 2 * think))
            score = chance.randrange(10)
            await client.post(f"{paths[name]}/score", {"item": pair["item"], "score": score}, up)
            acknowledged[name, pair["item"]] = score
            if len(acknowledged) == half:
                midway.set()

    up.set()
    working = asyncio.create_task(everyone(server, raters, rate))
    await midway.wait()
    up.clear()
    await server.kill()
    await server.start()
    up.set()
    clients = await working
    rows = open_study(server.study).rows("SELECT rater, item, score FROM ratings")
    stored = {(rater, item): score for rater, item, score in rows}
    return latency(clients) | {
        "interrupted": sum(client.interrupted for client in clients),
        "lost": sum(stored.get(key) != score for key, score in acknowledged.items()),
        "doubled": len(rows) - len(stored.keys() & acknowledged.keys()),
    }


async def chat_run(server: Server, paths: dict[str, str], think: float) -> dict[str, float]:
    up, chance = asyncio.Event(), Random(2)
    up.set()

    async def chat(name: str, client: Client) -> None:
        view = await client.call(f"{paths[name]}/state")
        for text in chance.sample(QUESTIONS, len(QUESTIONS)):
            await asyncio.sleep(chance.uniform(0, 2 * think))
            view = await client.post(
                f"{paths[name]}/move", {"step": view["step"], "text": text}, up
            )

    return latency(await everyone(server, [n for n in paths if n.startswith("interviewer")], chat))


def make_study(folder: Path, raters: int, interviewers: int, model: str) -> Path:
    scripts, transcripts, study = folder / "scripts", folder / "transcripts", folder / "study"
    scripts.mkdir()
    for number in range(5):
        (scripts / f"{number}.txt").write_text("\n".join(Random(number).sample(QUESTIONS, 10)))
    live = (f"--interviewers={interviewers}", f"--model=a={model}", f"--model=b={model}")
    for words in (
        ("generate", scripts, "--model=parry1", "--model=parry2", "--out", transcripts),
        ("study", "new", study, transcripts, f"--raters={raters}", *live),
    ):
        subprocess.run([*PARRY, *words], check=True, stdout=subprocess.DEVNULL)
    return study


async def measure(study: Path, rating_think: float, chat_think: float) -> dict[str, Any]:
    server = Server(study)
    try:
        async with asyncio.timeout(SECONDS_AT_MOST):
            paths = await server.start()
            rating = await rating_run(server, paths, rating_think)
            return {"rating": rating, "chat": await chat_run(server, paths, chat_think)}
    finally:
        await server.kill()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--raters", type=click.IntRange(10, 99), default=50)
@click.option("--interviewers", type=click.IntRange(2, 300), default=100)
@click.option("--model", default="parry3", help="The model that the interviewers meet.")
@click.option("--rating-think", type=click.FloatRange(0, 1), default=0.1, help="Mean seconds.")
@click.option("--chat-think", type=click.FloatRange(0, 2), default=1.0, help="Mean seconds.")
def main(
    raters: int, interviewers: int, model: str, rating_think: float, chat_think: float
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        study = make_study(Path(folder), raters, interviewers, model)
        found = asyncio.run(measure(study, rating_think, chat_think))
    click.echo(json.dumps(found, indent=2))
    rating, chat = found["rating"], found["chat"]
    slow = rating["p99_ms"] >= RATING_TARGET_MS or chat["p99_ms"] >= CHAT_TARGET_MS
    sys.exit(bool(slow or rating["lost"] or rating["doubled"]))


if __name__ == "__main__":
    main()
