"""The time of a turn beside peers that do the same job, all in one run."""

import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import aiml
import hassil
from measuring import median_and_p99, milliseconds, table

from parry import Patient
from parry.case.parse_language import parse_meanings
from parry.models import load_case
from parry.recognition.download import find_encoder
from parry.recognition.encoder import Encoder

PATTERNS = 5000
INTERVIEW_TURNS = 30


def stored_sentences() -> dict[str, str]:
    meanings = parse_meanings(load_case().folder)
    plain = {
        " ".join(re.findall("[a-z]+", text.lower().replace("'", ""))): name
        for name, meaning in meanings.items()
        for text in meaning.examples
    }
    return dict(Random(0).sample([pair for pair in plain.items() if pair[0]], PATTERNS))


def hassil_matcher(sentences: dict[str, str]) -> Callable[[str], object]:
    intents: dict[str, dict] = {}
    for text, name in sentences.items():
        intents.setdefault(name, {"data": [{"sentences": []}]})["data"][0]["sentences"].append(text)
    return partial(
        hassil.recognize, intents=hassil.Intents.from_dict({"language": "en", "intents": intents})
    )


def aiml_matcher(sentences: dict[str, str]) -> Callable[[str], object]:
    kernel = aiml.Kernel()
    kernel.verbose(False)
    rules = "".join(
        f"<category><pattern>{text.upper()}</pattern><template>{name}</template></category>"
        for text, name in (sentences | {"*": "other"}).items()
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rules.aiml")
        path.write_text(f'<aiml version="1.0">{rules}</aiml>')
        kernel.learn(str(path))
    return kernel.respond


def turn_times(model: str, texts: list[str]) -> list[float]:
    """Whole turns, in interviews of the usual length. The guard is timed apart."""
    times = []
    for start in range(0, len(texts), INTERVIEW_TURNS):
        patient = Patient(model)
        times += [
            milliseconds(partial(patient.ask, text, guard=False))
            for text in texts[start : start + INTERVIEW_TURNS]
        ]
    return times


def compare_speed(texts: list[str]) -> None:
    sentences = stored_sentences()
    peers = {
        "One MiniLM call": Encoder(find_encoder(None), None).embed,
        "hassil": hassil_matcher(sentences),
        "python-aiml": aiml_matcher(sentences),
    }
    times = {model: turn_times(model, texts) for model in ("parry3", "parry2")}
    for name, peer in peers.items():
        peer(texts[0])
        times[name] = [milliseconds(partial(peer, text)) for text in texts]
    figures = {name: median_and_p99(each) for name, each in times.items()}
    table(
        "Time of a turn",
        ["", "Median (ms)", "p99 (ms)"],
        ([n, f"{m:.3f}", f"{p:.2f}"] for n, (m, p) in figures.items()),
    )
    ratios = [("parry3", "One MiniLM call"), ("hassil", "parry2"), ("parry2", "python-aiml")]
    print("\n" + "; ".join(f"{a} / {b} = {figures[a][0] / figures[b][0]:.1f}" for a, b in ratios))
