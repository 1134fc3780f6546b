import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.classroom.roster import TITLE, is_heading, read_roster
from parry.errors import ParryError
from parry.records.tables import write_table


@pytest.fixture
def roster(tmp_path):
    def read(text):
        path = tmp_path / "roster.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_roster(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Élève One\nPupil Two",
        "\ufeffE\u0301lève  One \r\n\r\nPupil\xa0Two\r\n",
        "Year 3:\n1. Élève One\n2. Pupil Two\n",
        'Year 3\n\nNAME\n"Élève One",,\nPupil Two,,\n,,\n',
        "Year 3\nID;Student Name\n1;Élève One\n2;Pupil Two\n",
        "name, group\nÉlève One, red\nPupil Two, blue\n",
        'Name\n"Élève\nOne"\nPupil Two\nTotal\n',
        "Last name,First name\nOne,Élève\nTwo,Pupil\n",
        "Full name\tSurname\nÉlève One\tOne\nPupil Two\tTwo\n",
    ],
)
def test_rosters_as_teachers_save_them(roster, text):
    assert roster(text) == ["Élève One", "Pupil Two"]


@pytest.mark.parametrize("text", ['One, A\n"Two, B"\n', "Name\nOne, A\nTwo, B\n"])
def test_surname_first(roster, text):
    assert roster(text) == ["One, A", "Two, B"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A One\nB Two\n\na  one\n", r"roster.csv:4: 'a one' is also on line 1"),
        ("name,group\nA,1\n,2\n", r"roster.csv:3: a name needs"),
        ("A One,a@example.org\nB Two,b@example.org\n", "no column named name"),
        ("Year 3\n\nA One\nB Two\n", r"roster.csv:1: this may be a title"),
        ("Year 3\nA One\nB Two\n", r"roster.csv:1: this may be a title"),
        ("Tuesday tutorial\nA One\nB Two\n", r"roster.csv:1: this may be a title"),
        ("Ward round\n1. A One\n2. B Two\n", r"roster.csv:1: this may be a title"),
        ("Name\n", "from 1 to 10,000 names"),
        ("Élève".encode("latin-1"), "not UTF-8"),
    ],
)
def test_faults_are_named(roster, text, cause):
    with pytest.raises(ParryError, match=cause):
        roster(text)


def test_a_workbook_of_one_column_needs_no_header(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "roster.xlsx"
    book.active["B2"], book.active["B3"] = "Élève One", "Two, Pupil"
    book.create_sheet()
    book.save(path)
    assert read_roster(path) == ["Élève One", "Two, Pupil"]
    book.active["A1"] = "Class of 2027"
    book.save(path)
    with pytest.raises(ParryError, match=r"roster\.xlsx:1: this may be a title"):
        read_roster(path)


NAMES = st.from_regex(r"[A-ZŁ][a-zé]{1,6}(,? [A-Z]['a-z-]{1,6})?", fullmatch=True).filter(
    lambda name: not (TITLE.search(name) or any(map(is_heading, [name, *name.split(",")])))
)


@given(st.lists(NAMES, min_size=1, max_size=8, unique=True), st.sampled_from(["csv", "xlsx"]))
def test_a_saved_table_and_a_typed_list_give_the_same_names(tmp_path, roster, names, suffix):
    table = tmp_path / f"table.{suffix}"
    write_table(table, ["Id", "Name"], enumerate(names), overwrite=True)
    assert read_roster(table) == roster("\n".join(names)) == names
