import json
import os
import socket
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parry import Patient
from parry.case.folder import shipped_cases
from parry.case.meanings import within
from parry.case.subjects import Subjects
from parry.models import CENTRES, THREADS, load_case, start_encoder
from parry.recognition.download import find_encoder
from parry.recognition.encoder import Encoder
from parry.recognition.parry3.centres import decode_centres, unit
from parry.recognition.parry3.learning import key_of
from parry.recognition.parry3.threads import Threads, compile_threads, encode_threads
from parry.tuning.__main__ import shared_tables
from parry.tuning.threads import read_threads

pytestmark = pytest.mark.usefixtures("parry3")


def test_it_is_the_default_and_signs_its_encoder():
    signature = Patient().signature
    assert signature.model == "parry3"
    assert signature.encoder


@pytest.mark.parametrize(
    ("text", "stage", "meaning"),
    [
        ("How old are you?", "example", "identity.age"),
        ("Is there a feline or canine in your household?", "encoder", "home.pets"),
    ],
)
def test_each_stage_runs_only_when_the_one_before_is_unsure(text, stage, meaning):
    (reading,) = Patient().ask(text).readings
    assert reading.trace.stage == stage
    assert within(reading.meaning, {meaning})


def test_one_question_is_read_by_the_reply_before_it():
    encoder = start_encoder(find_encoder(None)).result()
    sleep, work = (encoder.embed("since when", cue) for cue in ("I sleep badly.", "I am off work."))
    insomnia = encoder.embed("when did your sleep go bad")
    assert sleep @ insomnia > work @ insomnia + 0.1


def unsure_turn(patient):
    """He is unsure of some vague question or other; which one depends on the examples."""
    for one, other in combinations(("plans", "places", "signs", "levels", "marks", "rules"), 2):
        patient.restore(())
        if (turn := patient.ask(f"Were the {one} like the {other}?")).response == "clarify":
            return turn
    raise AssertionError("he was sure of every vague question")


def test_when_unsure_he_asks_and_acts_on_the_answer():
    patient = Patient()
    turn = unsure_turn(patient)
    guess = turn.readings[-1].trace.runners_up[0][0]
    assert turn.meaning is None
    assert turn.reply.endswith("?")
    confirmed = patient.ask("Yes.")
    assert confirmed.confirmed == guess
    assert confirmed.answered

    unsure_turn(patient)
    assert patient.ask("No.").answered == ()


def test_cases_with_one_language_share_what_was_learned(own_case):
    file = own_case / "replies" / "identity.toml"
    file.write_text(file.read_text().replace("Frank will do", "Frank is fine"))
    edited, shipped = Patient("parry3", case=own_case), Patient("parry3")
    assert edited.signature.case != shipped.signature.case
    cascades = [each._model.reader.turns.clause_reader.recogniser for each in (edited, shipped)]
    assert cascades[0].likeness is cascades[1].likeness


def test_an_authors_new_meaning_is_learned_by_encoding_its_examples_alone(new_case, monkeypatch):
    taught = [
        "Do you keep bees?",
        "How are your hives?",
        "Did you get much honey this year?",
        "Who looks after the apiary?",
        "Are you still beekeeping?",
        "Have the bees swarmed?",
    ]
    unseen = [
        "Do you sell the honey?",
        "how long have you been keeping honeybees",
    ]
    (new_case / "language" / "topics").mkdir(parents=True)
    (new_case / "language" / "topics" / "own.toml").write_text(
        f'["leisure.bees"]\nexamples = {json.dumps(taught)}'
    )
    encoded, embed_all = [], Encoder.embed_all
    monkeypatch.setattr(Encoder, "embed_all", lambda e, t: encoded.extend(t) or embed_all(e, t))
    for text in unseen:
        (reading,) = Patient("parry3", case=new_case).ask(text).readings
        assert (reading.meaning, reading.trace.stage) == ("leisure.bees", "encoder")
    assert len(encoded) < 5000  # and not the 44,000 of the shared language
    assert Patient("parry3").ask(unseen[0]).meaning != "leisure.bees"


def test_the_shipped_centres_cover_the_shared_language():
    """If this fails, the language has outgrown them: run `python -m parry.tuning centres`."""
    shipped, tables = decode_centres(CENTRES.read_bytes()), [table for _, table in shared_tables()]
    covered = sum(len(each.examples) for each in tables if key_of(each.examples) in shipped)
    assert covered > 0.9 * sum(len(each.examples) for each in tables)


@pytest.mark.parametrize("case", shipped_cases())
def test_the_shipped_threads_name_real_answers_and_have_been_encoded(case):
    """If this fails, run `python -m parry.tuning threads`."""
    with np.load(THREADS / f"{case}.npz") as shipped:
        assert len(shipped["bits"]) > 0.9 * len(list(read_threads(load_case(case))))


def test_what_we_trained_is_under_ten_megabytes():
    assert sum(file.stat().st_size for file in CENTRES.parent.rglob("*.*")) < 10_000_000


@settings(max_examples=25)
@given(st.integers(0, 2**32 - 1), st.integers(1, 400))
def test_a_thread_is_found_again_from_its_bits(seed, count):
    vectors = unit(np.random.default_rng(seed).normal(size=(count, 384)))
    labels = [f"topic.meaning{at}" for at in range(count)]
    stored = encode_threads([labels[0]] * count, [[label, "gone"] for label in labels], vectors)
    threads = Threads(compile_threads(stored, labels, [vectors]), labels, Subjects({}))
    assert threads.nearest(vectors[seed % count]).argmax() == seed % count


def test_once_fetched_it_touches_no_network(own_case, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)
    assert Patient("parry3", case=own_case).ask("Is there a canine at home?").reply


def test_the_encoder_loads_from_a_named_folder(tmp_path):
    for file in find_encoder(None):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    assert Patient("parry3", encoder=tmp_path).signature == Patient("parry3").signature


def test_a_damaged_encoder_is_named(tmp_path, parry_cli):
    for file in find_encoder(None):
        (tmp_path / file.name).write_bytes(b"damaged")
    result = parry_cli("ask", "--encoder", tmp_path, "Hello")
    assert result.exit_code == 1
    assert "damaged" in result.stderr


def offline(tmp_path, *arguments):
    environment = os.environ | {"PARRY_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-m", "parry", *arguments]
    return subprocess.run(command, env=environment, input="Hello\n", capture_output=True, text=True)


def test_without_the_encoder_the_default_is_parry2_and_says_so(tmp_path, parry_cli):
    done = offline(tmp_path, "chat")
    assert done.returncode == 0
    assert done.stderr.count("\n") == 1
    assert "Using parry2" in done.stderr
    assert "model:parry2" in parry_cli("show").stdout


def test_without_the_encoder_parry3_names_the_ways_on(tmp_path):
    done = offline(tmp_path, "ask", "--model", "parry3")
    assert done.returncode == 1
    assert all(way in done.stderr for way in ("internet", "--encoder", "--model parry2"))
