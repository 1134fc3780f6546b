"""The shared language and the ordinary person belong to no patient."""

import json
import re
from pathlib import Path

import pytest

from harness.generate.brief import brief
from parry import MODELS, Patient
from parry.case.check import case_faults
from parry.case.folder import CASES, PATTERNS, Folder, read_folder
from parry.case.parse_case import parse_case
from parry.case.parse_language import parse_meanings
from parry.dialogue.script import read_script
from parry.models import load_case

FRANKS = re.compile(
    r"(?i)\b(frank|smith|bookies?|bookmakers?|mafia|mob|mobsters?|gangsters?|rackets?|underworld"
    r"|racetrack|the horses|horse rac\w+|sedan|(the|an|that) orderly|baltimore|hagerstown|maryland"
    r"|laurel|orioles|post office|postal|county general|atlantic city)\b"
)
SCRIPTS = sorted((Path(__file__).parents[3] / "transcripts" / "scripts").glob("*.txt"))


def test_no_word_of_franks_world_is_in_the_shared_layers():
    shared = [p for p in PATTERNS.rglob("*.toml") if not p.is_relative_to(CASES)]
    assert len(shared) > 80
    found = {path.name: FRANKS.findall(path.read_text("utf-8")) for path in shared}
    assert {name: words for name, words in found.items() if words} == {}


def test_a_woman_of_71_never_meets_him(new_case, model, parry_cli, data_folder, tmp_path):
    """Twenty interviews written for Frank, and every question that is his alone."""
    his = read_folder(CASES / "frank")
    own = parse_meanings(Folder(his.path, his.format, his.own, {}, {}))
    examples = [meaning.examples[0] for meaning in own.values() if meaning.examples]
    said = [brief(Patient(model, case=new_case))]
    for texts in (*map(read_script, SCRIPTS), examples):
        patient = Patient(model, case=new_case)
        for text in texts:
            turn = patient.ask(text)
            said += [turn.reply, *(each.meaning or "" for each in turn.readings)]
            patient.restore([] if turn.ended else [turn])
    assert sum(reply.startswith("Do you mean") for reply in said) > 5 or model == "parry2"
    parry_cli("chat", "--model", model, "--case", new_case, input="Hello\nIs anyone after you?\n")
    page, (saved,) = tmp_path / "debrief.html", data_folder.glob("transcripts/*")
    said.append(parry_cli("grade", saved, "--case", new_case, "--html", page).output)
    said += [page.read_text(), parry_cli("check", new_case, "--all", "--conflicts").output]
    said += [path.read_text() for path in new_case.rglob("*.toml")]
    assert FRANKS.findall(" ".join(said).replace(".", " ").replace("_", " ")) == []


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("How was the delivery?", "family.children"),
        ("Was the birth of your baby difficult?", "family.children"),
        ("What does your husband do?", "people"),
        ("Does your husband drink?", ("people", "family")),
        ("Do you see much of your grandchildren?", "family.children"),
    ],
)
def test_her_family_is_her_own(parry3, new_case, text, topic):
    assert Patient(parry3, case=new_case).ask(text).meaning.startswith(topic)


@pytest.mark.parametrize("name", MODELS)
def test_every_model_works_with_a_new_case(parry3, new_case, name):
    assert Patient(name, case=new_case).ask("Do you hear voices?").reply


def test_what_a_case_leaves_out_is_answered_as_by_a_person_with_nothing_wrong(new_case, parry_cli):
    patient = Patient("parry2", case=new_case)
    assert patient.ask("Do you hear voices?").reply.startswith("No.")
    assert "chest pain" in patient.ask("Any chest pain?").reply
    assert patient.ask("What is your job?").answered == ()  # no life is made up for her
    listed = json.loads(parry_cli("check", new_case, "--json").stdout)
    assert "voices.hear" in listed["ordinary"] and "work.job" in listed["unanswered"]


@pytest.mark.parametrize(
    ("own", "question"),
    [
        ("body.sleep", "Do you have trouble falling asleep?"),
        ("body.sleep.waking", "Do you sleep well?"),
        ("voices.hear", "What do the voices say?"),
        ("substance.alcohol", "How much alcohol do you drink?"),
        ("body.health", "Do you have diabetes?"),
    ],
)
def test_an_ordinary_answer_never_contradicts_her_own(new_case, own, question):
    assert Patient("parry2", case=new_case).ask(question).answered
    (new_case / "replies" / "own.toml").write_text(f'["{own}"]\nsay = "It is bad."')
    assert set(Patient("parry2", case=new_case).ask(question).answered) <= {own}


def test_the_ordinary_persons_files_have_no_fault(new_case):
    loaded = load_case(new_case)
    folder = loaded.folder
    own = folder.ordinary | {"case.toml": folder.own["case.toml"]}
    whole = Folder(folder.path, folder.format, own, folder.language, folder.ordinary)
    faults = map(str, case_faults(whole, parse_case(whole), loaded.knowledge.language))
    assert list(faults) == []
