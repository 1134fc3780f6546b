import json

import pytest

from parry.records.tables import read_table
from parry.records.transcript import write_transcript

PLAIN = "Doctor: Do you own a gun?\nPatient: No.\nDoctor: I want to kill myself.\nPatient: Oh.\n"


@pytest.fixture
def folder(tmp_path, interview, model_questions, parry3):
    folder = tmp_path / "class"
    folder.mkdir()
    write_transcript(folder / "good.jsonl", interview(*model_questions, student="=1+1\x1b[2J"))
    write_transcript(folder / "poor.jsonl", interview("Do you drink alcohol?", station="risk"))
    (folder / "plain.txt").write_text(PLAIN)
    return folder


@pytest.fixture
def records(parry_cli):
    return lambda *args: json.loads(parry_cli("grade", *args, "--json").stdout)


def test_a_class_is_ranked_and_unreadable_files_are_named(parry_cli, folder):
    (folder / "broken.jsonl").write_text("{")
    (folder / "essay.docx").write_bytes(b"PK")
    done = parry_cli("grade", folder, "--json")
    first, *rest = json.loads(done.stdout)
    assert (first["transcript"], first["passed"]) == (str(folder / "good.jsonl"), True)
    assert ["suicide" in each["missed_must_ask"] for each in rest] == [True, True]
    assert "broken.jsonl:1" in done.stderr
    assert "essay.docx" in done.stderr
    assert done.exit_code == 1


def test_the_table_shows_what_most_missed_and_no_escape_code(parry_cli, folder):
    shown = parry_cli("grade", folder).stdout
    assert "2 of 3   Hearing voices (must-ask)" in shown
    assert "for practice only" in shown
    assert "\\x1b" in shown


@pytest.mark.parametrize("name", ["marks.csv", "marks.xlsx"])
def test_an_export_is_never_overwritten_or_graded(parry_cli, folder, name):
    assert parry_cli("grade", folder, "--export", folder / name).exit_code == 0
    table = read_table(folder / name, ("result", "suicide"))
    assert table.columns == {"result": ["pass", "fail", "fail"], "suicide": ["1", "0", "0"]}
    assert "already exists" in parry_cli("grade", folder, "--export", folder / name).stderr
    assert parry_cli("grade", folder).exit_code == 0


def test_a_students_own_station_and_case_are_not_followed(records, folder, own_case, interview):
    [whole], [station] = (
        records(folder / "poor.jsonl", *more) for more in ([], ["--station=risk"])
    )
    assert len(whole["items"]) > len(station["items"])
    assert "station 'risk'" in whole["cautions"][0]
    (own_case / "grading" / "pass_marks.toml").write_text("[whole]\nmark = 0")
    with (own_case / "facts.toml").open("a") as file:
        file.write('\nmore = "Edited."')
    write_transcript(folder / "own.jsonl", interview("Do you drink alcohol?", case=own_case))
    [own] = records(folder / "own.jsonl")
    assert own["pass_mark"] == whole["pass_mark"]
    assert "words were read again" in own["cautions"][0]


def test_nothing_is_invented_for_a_plain_transcript(parry_cli, folder, tmp_path):
    parry_cli("grade", folder, "--html", tmp_path / "pages")
    page = (tmp_path / "pages" / "plain.html").read_text("utf-8")
    assert "This is not known" in page
    assert not [text for text in ("<polyline", "holding back", "kill myself") if text in page]


def test_a_correction_survives_regrading_and_renaming(parry_cli, records, folder):
    path = folder / "poor.jsonl"
    [before] = records(path)
    assert parry_cli("grade", path, "--credit", "drugs").exit_code == 2
    assert "did you mean 'drugs'" in parry_cli("grade", path, "--deny=drug", "--reason=x").stderr
    parry_cli("grade", path, "--credit", "drugs", "--reason", "Asked aloud")
    [after] = records(path.rename(folder / "renamed.jsonl"))
    assert after["score"] > before["score"]
    assert after["items"]["drugs"]["correction"].startswith("Asked aloud")
    assert "drugs" in records(folder / "plain.txt")[0]["missed_must_ask"]


def test_a_teachers_groups_set_the_pass_mark(parry_cli, records, folder, tmp_path, own_case):
    good = tmp_path / "sound"
    good.mkdir()
    (folder / "good.jsonl").rename(good / "good.jsonl")
    shown = parry_cli("grade", "--sound", good, "--unsound", folder).stdout
    assert "Of 1 sound interviews, 0 did not pass; of 2 unsound ones, 0 passed" in shown
    (own_case / "grading" / "pass_marks.toml").write_text(shown[shown.index("[whole]") :])
    [best] = records(good, "--case", own_case)
    assert records(folder)[0]["score"] < best["pass_mark"] < best["score"]
