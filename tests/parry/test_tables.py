import subprocess
import sys

import openpyxl
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from parry.errors import ParryError
from parry.records import tables
from parry.records.tables import parse_number, read_table, write_table


def read(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, ["rater", "score"], ["note"], {"rater": ["rater id"]})


@pytest.mark.parametrize(
    "content",
    [
        "rater,score\nŁucja,0\nb,\n",
        "\ufeffrater;score\r\nŁucja;0\r\nb;",
        "rater\tscore\rŁucja\t0\rb\r",
        '"Ratings", one, two, three\n\n Score | Rater_ID |x\n||\n0 | Łucja\n | b\n\n',
        '"rater";"score";\n"Łucja";"0";\n"rater";"score";\n"b";"";\n',
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, content):
    assert read(tmp_path, content).columns == {"rater": ["Łucja", "b"], "score": ["0", ""]}


def test_rows_carry_the_line_on_which_they_start(tmp_path):
    table = read(tmp_path, 'Title\nrater,score,note\na,1,"two\nlines"\n\nb,2,\n')
    assert [(line, row["note"]) for line, row in table.rows()] == [(3, "two\nlines"), (6, "")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column named rater, score"),
        ("rater;mark\na;1", "no column named score"),
        ("rater,score,Score\n", ":1: two columns are named score"),
        ("rater,score\na,4,5\n", ":2: more cells"),
        ('rater,score\n"a,1\nb,2\n', ":2: a quotation mark"),
        (b"rater,score\nJos\xe9,1", ":2: not UTF-8"),
        (b"PK\x03\x04 cut short", "xlsx"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(ParryError, match=message):
        read(tmp_path, content)


def test_a_table_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_MEGABYTES", 1)
    with pytest.raises(ParryError, match="at most 1 MB"):
        read(tmp_path, "a" * (2**20 + 1))


def test_a_workbook_is_searched_for_the_one_sheet_with_the_columns(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    sheet = book.create_sheet()
    for row in (["Title"], [], ["Rater", "Score"], ["a", 0]):
        sheet.append(row)
    book.save(path)
    assert list(read_table(path, ["score"]).rows()) == [(4, {"score": "0"})]
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(ParryError, match="several worksheets"):
        read_table(path, ["score"])


def test_numbers():
    texts = ["0", " 4,5", "-.5", "0,125", "1e2", "", "NA"]
    assert [parse_number(text) for text in texts] == [0, 4.5, -0.5, 0.125, 100, None, None]
    for text in ["inf", "1_0", "1,234", "1.2.3", "seven"]:
        with pytest.raises(ParryError, match=text):
            parse_number(text)


def test_a_formula_stays_text_and_nothing_is_overwritten(tmp_path):
    for name in ("sheet.csv", "sheet.xlsx"):
        write_table(tmp_path / name, ["reply", "score"], [["=1+1", -1]])
    assert "'=1+1,-1" in (tmp_path / "sheet.csv").read_text("utf-8")
    cell = openpyxl.load_workbook(tmp_path / "sheet.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    with pytest.raises(ParryError, match="already exists"):
        write_table(tmp_path / "sheet.csv", ["reply"], [])


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
@seed(1)
@settings(max_examples=30, deadline=None)
@given(st.lists(st.text("'=+-@\",;|\t\n aŁ<&").map(str.strip), max_size=5))
def test_what_is_written_is_read_back(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.mktemp("sheet") / f"sheet.{suffix}"
    write_table(path, ["item", "reply"], list(enumerate(texts)))
    assert read_table(path, ["item", "reply"]).columns["reply"] == texts


def test_importing_the_reader_loads_no_heavy_library():
    heavy = "{'numpy', 'pandas', 'openpyxl'}"
    code = f"import sys, parry.records.tables; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_table_is_not_written_under_the_name_of_another_format(tmp_path):
    with pytest.raises(ParryError, match=r"must end in \.csv"):
        write_table(tmp_path / "marks.xls", ["score"], [])
