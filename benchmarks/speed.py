"""Every command, the library and every page, on a small input, a usual one and ten times that.

python benchmarks/speed.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import pexpect
from measuring import milliseconds, table

from parry import Patient
from parry.case.folder import CASES
from parry.dialogue.script import read_script
from parry.recognition.download import find_encoder
from parry.records.tables import read_table, write_table

PARRY = [sys.executable, "-m", "parry"]
SCRIPTS = sorted((Path(__file__).parent.parent / "transcripts" / "scripts").glob("*.txt"))
TURNS = [turn for script in SCRIPTS for turn in read_script(script)]
SIZES = (1, 20, 200)  # interviews of 30 turns

Timing = tuple[str, float]


def seconds(*arguments: object, input: str = "") -> float:
    command = [*PARRY, *map(str, arguments)]
    run = partial(subprocess.run, command, input=input, text=True, capture_output=True, check=True)
    return milliseconds(run) / 1000


def fill_sheets(folder: Path) -> None:
    for path in folder.iterdir():
        sheet = read_table(path, ("rater", "item"))
        rows = ([row["rater"], row["item"], line * 7 % 10] for line, row in sheet.rows())
        write_table(path, ["rater", "item", "score"], rows, overwrite=True)


def commands(work: Path, size: int) -> Iterator[Timing]:
    """Each command in the order of a study and of a class, on `size` scripts."""
    scripts, runs, study, sheets = (work / name for name in ("scripts", "runs", "study", "sheets"))
    scripts.mkdir(parents=True)
    for number, script in enumerate(islice(cycle(SCRIPTS), size)):
        shutil.copy(script, scripts / f"{number}.txt")
    turns = list(islice(cycle(TURNS), 30 * size))
    (work / "turns.txt").write_text("\n".join(turns))
    write_table(work / "labelled.csv", ["text", "meanings"], ([turn, "plot"] for turn in turns))
    yield "ask", seconds("ask", input="\n".join(turns))
    yield "score", seconds("score", work / "labelled.csv")
    yield (
        "generate (2 models)",
        seconds("generate", scripts, "--model=parry3", "--model=parry2", "--out", runs),
    )
    yield "show", seconds("show", next(runs.iterdir()))
    yield "study new (3 raters)", seconds("study", "new", study, runs, "--raters", 3)
    yield "study export", seconds("study", "export", study, "--out", sheets)
    fill_sheets(sheets)
    yield "study import", seconds("study", "import", study, sheets)
    yield "study status", seconds("study", "status", study)
    yield "report", seconds("report", study)
    yield "report --html", seconds("report", study, "--html", work / "report.html")
    yield "failures", seconds("failures", study)
    yield "failures --replay", seconds("failures", study, "--replay")
    yield "grade", seconds("grade", runs)
    yield "grade --html", seconds("grade", runs, "--html", work / "debriefs")
    yield (
        "typist learn",
        seconds("typist", "learn", f"t{size}", work / "turns.txt", work / "turns.txt"),
    )
    yield "typist who", seconds("typist", "who", work / "turns.txt", f"t{size}")
    yield "`Patient.ask`", milliseconds(lambda: list(map(Patient().ask, turns))) / 1000


def chat(*arguments: str) -> tuple[float, float]:
    """Seconds to the prompt, and the chat's peak memory in MB after thirty turns."""
    start = time.perf_counter()
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    child = pexpect.spawn(PARRY[0], [*PARRY[1:], "chat", *arguments], env=environment, timeout=300)
    child.expect_exact("Doctor:")
    waited = time.perf_counter() - start
    for turn in TURNS[:25]:
        child.sendline(turn)
        child.expect_exact("Patient:")
    status = Path(f"/proc/{child.pid}/status").read_text()
    child.close(force=True)
    return waited, int(status.split("VmHWM:")[1].split()[0]) / 1024


def best(measure: Callable[[], float]) -> float:
    return min(measure() for _ in range(3))


def starts(work: Path) -> Iterator[list[str]]:
    yield ["First start, beyond the download", "{:.1f} s, {:.0f} MB".format(*chat())]
    for model in ("parry3", "parry2"):
        runs = [chat("--model", model) for _ in range(3)]
        yield [f"Prompt and memory, `{model}`", "{:.2f} s, {:.0f} MB".format(*min(runs))]
    case = shutil.copytree(CASES / "frank", work / "case")
    for kind, folder, before in (
        ("scene", "scenes", '"\nsay ='),
        ("topic", "language/topics", "\n'''"),
    ):
        file = next(path for path in (case / folder).rglob("*.toml") if before in path.read_text())
        file.write_text(file.read_text().replace(before, f" of late{before}", 1))
        yield [f"First start after editing one {kind}", f"{chat('--case', str(case))[0]:.1f} s"]
    for name in ("--help", "check", "power"):
        yield [f"`parry {name}`", f"{best(partial(seconds, name)):.2f} s"]
    yield ["`parry case new`", f"{seconds('case', 'new', work / 'new'):.2f} s"]
    patient, turns = Patient(), [turn for turn in TURNS if not Patient().ask(turn).moves]
    times = [
        milliseconds(partial(patient.ask, turn)) for turn in islice(cycle(turns[:100]), 10_100)
    ]
    early, late = median(times[:100]), median(times[-100:])
    yield ["The same 100 turns, first and after 10,000", f"{early:.2f} ms, {late:.2f} ms"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work, encoder = Path(folder), find_encoder(None)[1].parent
        os.environ.update(
            PARRY_ENCODER=str(encoder), PARRY_CACHE=f"{work}/cache", PARRY_DATA=f"{work}/data"
        )
        table("Starting", ["", "Measured"], starts(work))
        columns = [dict(commands(work / str(size), size)) for size in SIZES]
        rows = ([name, *(f"{column[name]:.2f}" for column in columns)] for name in columns[0])
        table("Commands (seconds)", ["Scripts of 30 turns", *map(str, SIZES)], rows)


if __name__ == "__main__":
    main()
