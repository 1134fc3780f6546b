import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parry import Patient
from parry.language.typist import SYMBOLS, Typist, count_strokes, keystrokes

TEXT = "the rain in the hills is thin this time\n" * 20


def test_counts_start_at_one_and_rows_sum_to_one():
    typist = Typist("a", count_strokes([("aaaa", "aaas")]))
    assert typist.log_chances["as"] == pytest.approx(math.log(2 / (4 + len(SYMBOLS))))
    assert sum(math.exp(typist.log_chances["a" + typed]) for typed in SYMBOLS) == pytest.approx(1)


@pytest.mark.parametrize(
    ("meant", "typed", "slips"),
    [
        ("the", "teh", ["_~"]),
        ("kill", "kil", ["=_"]),
        ("bet", "bett", ["_="]),
        ("bet", "bit", ["ei"]),
    ],
)
def test_each_kind_of_slip_is_one_stroke(meant, typed, slips):
    assert [stroke for stroke in keystrokes(meant, typed) if stroke[0] != stroke[1]] == slips


@given(st.text(), st.text())
def test_any_pair_of_texts_can_be_counted(meant, typed):
    assert set(count_strokes([(meant, typed)])) <= set(Typist("", {}).log_chances)


def test_a_profile_changes_the_correction():
    def heard(slip):
        counts = count_strokes(
            [slip] * 3000 + [("the quick brown fox jumps over a lazy dog",) * 2] * 3000
        )
        return Patient("parry2", typist=Typist("t", counts)).ask("qeer").respelled["qeer"]

    assert heard(("bbb", "qbq")) == "beer"
    assert heard(("ddd", "qdq")) == "deer"


@pytest.fixture
def two_profiles(parry_cli, tmp_path):
    (tmp_path / "meant.txt").write_text(TEXT)
    for name, typed in (("ana", TEXT.replace("in", "on")), ("ben", TEXT.replace("th", "tj"))):
        (tmp_path / f"{name}.txt").write_text(typed)
        learned = parry_cli(
            "typist", "learn", name, tmp_path / "meant.txt", tmp_path / f"{name}.txt"
        )
        assert learned.exit_code == 0


@pytest.mark.parametrize("known", [True, False])
def test_who_names_the_typist(parry_cli, tmp_path, two_profiles, known):
    intended = ["--intended", tmp_path / "meant.txt"] if known else []
    verdicts = json.loads(
        parry_cli("typist", "who", tmp_path / "ben.txt", *intended, "--json").stdout
    )
    assert [verdict["typist"] for verdict in verdicts] == ["ben", "ana"]
    assert verdicts[0]["posterior"] > 0.99
    assert verdicts[0]["log_likelihood"] > verdicts[1]["log_likelihood"]


def test_a_profile_is_not_overwritten_unasked(parry_cli, tmp_path, two_profiles):
    again = parry_cli("typist", "learn", "ana", tmp_path / "meant.txt", tmp_path / "ben.txt")
    assert again.exit_code == 1
    assert "--force" in again.stderr


def test_a_chat_records_its_typist(parry_cli, two_profiles):
    parry_cli("chat", "--model", "parry2", "--typist", "ben", input="hello\n")
    assert "typist:ben" in parry_cli("show").stdout
