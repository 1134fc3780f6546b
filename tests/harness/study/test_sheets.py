import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from harness.study.rating import pairs_of


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)


def fill(path, *scores):
    rows = read(path)
    for row, score in zip(rows, scores, strict=False):
        row["score"] = score
    write(path, rows)


def scores_of(study, rater="rater1"):
    return [pair.score for pair in pairs_of(study, rater)]


@pytest.fixture
def study(make_study):
    return make_study()


@pytest.fixture
def sheet(ok, study, tmp_path):
    ok("study", "export", study.folder, "--out", tmp_path / "sheets")
    return tmp_path / "sheets" / "rater1.csv"


def test_a_sheet_has_the_raters_order_and_the_question_and_no_model(study, sheet):
    rows = read(sheet)
    assert [row["item"] for row in rows] == [pair.item for pair in pairs_of(study, "rater1")]
    assert "Did the patient understand what the doctor said?" in rows[0]["question"]
    for path in sheet.parent.iterdir():
        assert not any(word in path.name + path.read_text() for word in ("SECRET", "script"))


def test_zero_is_a_score_and_a_blank_is_not(ok, make_study, tmp_path):
    study = make_study(models=["only"])
    ok("study", "export", study.folder, "--out", tmp_path / "sheets")
    fill(tmp_path / "sheets" / "rater1.csv", 0, "", 9)
    ok("study", "import", study.folder, tmp_path / "sheets")
    summary = ok("report", study.folder, "--json")["models"]["only"]
    assert (summary["mean"], summary["n"]) == (4.5, 2)


def test_every_bad_score_is_named_and_nothing_is_taken(refused, study, sheet):
    fill(sheet, 5, -1, 10, 4.5, "good")
    output = refused("study", "import", study.folder, sheet)
    assert [f"rater1.csv:{line}:" in output for line in range(2, 7)] == [0, 1, 1, 1, 1]
    assert set(scores_of(study)) == {None}


@pytest.mark.parametrize("change", [{"item": "nosuchitem"}, {"item": ""}, {"rater": "rater7"}])
def test_a_row_that_is_not_the_studys_is_never_dropped_silently(refused, study, sheet, change):
    rows = read(sheet)
    rows[3] |= change
    write(sheet, rows)
    output = refused("study", "import", study.folder, sheet)
    assert "rater1.csv:5:" in output and "SECRET" not in output


def test_a_sheet_imported_twice_counts_once(ok, study, sheet):
    fill(sheet, *range(10))
    first, second = (ok("study", "import", study.folder, sheet, "--json") for _ in range(2))
    assert (first["new"], second["new"], second["unchanged"]) == (10, 0, 10)
    assert study.rows("SELECT count(*) FROM ratings") == [(10,)]


def test_a_stored_score_is_changed_only_when_asked(ok, refused, study, sheet):
    fill(sheet, 3)
    ok("study", "import", study.folder, sheet)
    fill(sheet, 7)
    assert "--replace" in refused("study", "import", study.folder, sheet)
    ok("study", "import", study.folder, sheet, "--replace")
    assert study.rows("SELECT score FROM ratings") == [(7,)]
    assert "already exists" in refused("study", "export", study.folder, "--out", sheet.parent)


def test_two_scores_for_one_pair_are_refused(refused, study, sheet):
    first = read(sheet)[0]
    write(sheet, [first | {"score": 1}, first | {"score": 2}])
    assert "another score" in refused("study", "import", study.folder, sheet)


@given(st.lists(st.none() | st.integers(0, 9), min_size=12, max_size=12), st.randoms())
def test_scores_come_back_however_the_sheet_is_sorted_and_saved(ok, study, sheet, scores, chance):
    with study.writing() as db:
        db.execute("DELETE FROM ratings")
    rows = [row | {"score": score} for row, score in zip(read(sheet), scores, strict=True)]
    chance.shuffle(rows)
    write(returned := sheet.with_name("back.csv"), rows, delimiter=chance.choice(",;\t"))
    ok("study", "import", study.folder, returned)
    assert scores_of(study) == scores


@pytest.mark.parametrize("reply", ["=1+1", "a < b & <b>c</b>"])
def test_markup_stays_text_in_both_kinds_of_sheet(ok, make_study, tmp_path, reply):
    study = make_study(reply=reply)
    for kind in ("csv", "xlsx"):
        ok("study", "export", study.folder, "--out", tmp_path / "sheets", "--format", kind)
    assert read(tmp_path / "sheets" / "rater1.csv")[0]["patient"] == reply.replace("=", "'=")
    book = load_workbook(path := tmp_path / "sheets" / "rater1.xlsx")
    assert (book.active["F2"].value, book.active["F2"].data_type) == (reply, "s")
    book.active["G2"] = 0
    book.save(path)
    ok("study", "import", study.folder, path)
    assert scores_of(study)[:2] == [0, None]


def test_mycins_levels_may_be_written_as_words(ok, make_study, tmp_path):
    study = make_study("--scale", "mycin", models=["only"])
    ok("study", "export", study.folder, "--out", tmp_path / "sheets")
    fill(tmp_path / "sheets" / "rater1.csv", "Equivalent", "acceptable", "unacceptable", 1)
    ok("study", "import", study.folder, tmp_path / "sheets")
    assert ok("report", study.folder, "--json")["models"]["only"]["acceptable_share"] == 0.75


def test_a_model_that_fills_a_sheet_is_never_pooled_with_people(ok, refused, study, sheet):
    other = sheet.with_name("rater2.csv")
    fill(sheet, *[9] * 12)
    fill(other, *[1] * 12)
    ok("study", "import", study.folder, sheet, "--model-rater", "tiny-7b")
    assert "--model-rater tiny-7b" in refused("study", "import", study.folder, sheet)
    assert "language model" in refused("study", "rate", study.folder, "--rater", 1)
    ok("study", "import", study.folder, other)
    assert ok("report", study.folder, "--json")["models"]["SECRET_OLD"]["mean"] == 1
    assert "rater1 (language model: tiny-7b)" in ok("study", "status", study.folder)


def test_a_persons_scores_do_not_become_a_models(ok, refused, study, sheet):
    fill(sheet, 5)
    ok("study", "import", study.folder, sheet)
    fill(sheet, 5, 6)
    assert "as a person" in refused("study", "import", study.folder, sheet, "--model-rater", "x")
