"""A teacher's workbook: it talks, is marked, is checked, and is read however she saved it."""

import json
import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook

from parry import ParryError, Patient
from parry.models import load_case
from parry.records.tables import read_table

STORED = Path(__file__).parents[2] / "formats" / "workbook" / "1.xlsx"
KIND = (
    "Hello, I'm Dr Lee.",
    "That sounds very hard.",
    "I'm so sorry to hear that.",
    "That must be exhausting.",
)
QUESTIONS = [
    ["sleep", "How are you sleeping?", None, "Badly.", "I lie awake.\nHow long: Since the flood."],
    [
        "bees",
        "Who looks after your bees?",
        "Is anyone tending the hives? | who has the bees",
        "My son.",
    ],
    [None, "How many hives have you got?", None, "Eleven."],
    [
        "risk",
        "Have you thought of ending your life?",
        None,
        "I'd rather not say.",
        None,
        "Daily.",
        "Dark thoughts",
    ],
    [
        None,
        "Does your son know of these thoughts?",
        None,
        "He has no idea.",
        None,
        None,
        None,
        "dark thoughts",
    ],
]
ITEM = ["The bees", "Who looks after your bees?", "Is anyone tending the hives?", "Yes"]


def edit(path, change):
    book = load_workbook(path)
    change(book)
    book.save(path)


def fill_in(book):
    book["Questions"].delete_rows(2, 100)
    for row in QUESTIONS:
        book["Questions"].append(row)
    book["Held back"].append(["Dark thoughts", "She thinks of dying every day."])
    book["Checklist"].append(ITEM)


@pytest.fixture
def ada(tmp_path, parry3, parry_cli):
    path = tmp_path / "ada.xlsx"
    assert parry_cli("case", "new", path, "--name", "Ada Moss", "--age", 71).exit_code == 0
    edit(path, fill_in)
    return path


def replies(case, *turns):
    patient = Patient(case=case)
    return [patient.ask(text).reply for text in turns]


def test_she_answers_fresh_wordings_and_follow_ups(ada):
    asked = ("Do you sleep all right at night?", "Since when?", "Who's caring for the bees now?")
    assert replies(ada, *asked) == ["Badly.", "Since the flood.", "My son."]
    assert "voices" in replies(ada, "Do you hear voices?")[0]


def test_what_is_held_back_takes_trust(ada):
    asked = ("Do you think about suicide?", "Does your son know about these thoughts?")
    assert replies(ada, *KIND, *asked)[-2:] == ["Daily.", "He has no idea."]
    cold = replies(ada, *asked)
    assert cold[0] == "I'd rather not say."
    assert cold[1] != "He has no idea."


@pytest.mark.parametrize(
    ("asked", "status"),
    [("Who is tending your bees?", "earned"), ("How many hives do you have?", "missed")],
)
def test_her_must_ask_is_earned_by_its_own_row_alone(ada, parry_cli, data_folder, asked, status):
    parry_cli("chat", "--case", ada, input=f"{asked}\n")
    graded = parry_cli("grade", data_folder / "transcripts", "--case", ada, "--json")
    assert json.loads(graded.stdout)[0]["items"]["the_bees"]["status"] == status


def test_a_broad_must_ask_is_not_earned_by_a_narrower_row(ada, parry_cli, data_folder):
    def add(book):
        book["Questions"].append(["sleep", "Do you snore?", None, "Like a drain."])
        book["Checklist"].append(["Nights", "How is your sleep?", None, "yes"])

    edit(ada, add)
    parry_cli("chat", "--case", ada, input="Do you snore?\nHow do you sleep?\n")
    graded = parry_cli("grade", data_folder / "transcripts", "--case", ada, "--json")
    assert json.loads(graded.stdout)[0]["items"]["nights"]["turn"] == 2


def test_check_names_the_sheet_and_row(ada, parry_cli):
    def spoil(book):
        book["Questions"].append(["mood", "How is your mood?"])
        book["Questions"].append(
            ["honey", "Do you sell honey?", "How many hives have you got?", "At the gate."]
        )
        book["Checklist"].append(
            ["Hives", "How many hives have you got?", "What is your name?", "x"]
        )

    edit(ada, spoil)
    found = json.loads(parry_cli("check", ada, "--json").stdout)
    assert found["ordinary"][0].startswith('sheet Questions, row 7: "How is your mood?" gets')
    assert 'row 8: "How many hives have you got?" gets the answer of row 4' in found["confused"][0]
    assert [line.split(": ")[1] for line in found["unearned"]] == [
        '"What is your name?" would not earn it'
    ]


@pytest.mark.parametrize(
    ("sheet", "row", "cause"),
    [
        (
            "Questions",
            [None, "Any pets?", None, "No.", None, "Six.", "dark thought"],
            "row 7.*did you mean",
        ),
        ("Questions", [None, "Any pets?", None, None, None, "Six."], "row 7: give the Answer"),
        ("Questions", [None, "Any pets?", None, "A {dog}."], "row 7: nothing fills"),
        (
            "Questions",
            ["bees", "How many hives have you got?", None, "Two."],
            "row 7: row 4 has the same",
        ),
        ("Held back", ["Debt", "She owes money."], "Held back, row 3: nothing reaches"),
        ("Checklist", ["Pets", "Any pets?", None, "maybe"], "Checklist, row .*yes or no"),
    ],
)
def test_a_fault_is_placed(ada, sheet, row, cause):
    edit(ada, lambda book: book[sheet].append(row))
    with pytest.raises(ParryError, match=f"ada.xlsx: sheet .*{cause}"):
        load_case(ada)


def test_it_is_the_same_patient_however_it_is_laid_out(ada):
    def rearrange(book):
        sheet = book["Questions"]
        for cell in sheet[1]:
            cell.value = f" {cell.value.upper()} "
        sheet.insert_rows(4)
        sheet.insert_cols(1)
        sheet.insert_rows(1, 2)
        sheet["A1"], sheet["P5"], sheet.title = (
            "Ada, second draft",
            "ask Jo about this",
            "QUESTIONS ",
        )
        book["Patient"]["B3"] = 71
        del book["How to"]

    before = load_case(ada).case.revision
    edit(ada, rearrange)
    assert load_case(ada).case.revision == before


def test_what_a_class_asked_is_listed_until_it_is_answered(ada, parry_cli, data_folder, tmp_path):
    for turns in (
        "What is your job?\nHow are you sleeping?\n=1+1 any pets?\n",
        "What do you do for work?\n",
    ):
        parry_cli("chat", "--case", ada, input=turns)
    command = ("case", "unanswered", data_folder / "transcripts")
    parry_cli(*command, "--out", tmp_path / "gaps.xlsx")
    gaps = read_table(tmp_path / "gaps.xlsx", ["Subject", "Times asked"]).columns
    assert (gaps["Subject"][0], gaps["Times asked"]) == ("work", ["2", "1"])
    assert "\t'=1+1" in parry_cli(*command).stdout
    edit(
        ada,
        lambda book: book["Questions"].append(["work", "What is your job?", None, "I keep bees."]),
    )
    assert len(json.loads(parry_cli(*command, "--json").stdout)) == 1


@pytest.mark.parametrize("name", ["copy.xlsx", "copy"])
def test_a_copy_of_a_shipped_patient_talks_as_they_do(parry3, parry_cli, tmp_path, name):
    parry_cli("case", "new", tmp_path / name, "--from", "desmond")
    turns = (
        *KIND,
        "How do you sleep?",
        "What do you think about then?",
        "Do you think of suicide?",
    )
    assert replies(tmp_path / name, *turns)[-3:] == replies("desmond", *turns)[-3:]
    assert load_case(tmp_path / name).id != "desmond"


def test_a_new_workbook_never_replaces_a_file(ada, parry_cli):
    before = ada.read_bytes()
    assert parry_cli("case", "new", ada).exit_code == 1
    assert ada.read_bytes() == before


def test_format_1_opens_and_a_newer_one_is_refused(parry3, tmp_path):
    assert replies(STORED, "Who looks after your bees?") == ["My son."]
    newer = Path(shutil.copy(STORED, tmp_path))
    edit(newer, lambda book: book["Patient"].cell(8, 2, 2))
    with pytest.raises(ParryError, match="newer"):
        load_case(newer)
