from collections import Counter

import pytest

from harness.names import look_alikes
from harness.report.codes import evident_codes, possible_code


def scores(values, *others):
    return Counter(map(float, [*values] * 10 + [*others]))


@pytest.mark.parametrize("scale", [range(2), range(3), range(1, 6), range(2, 8), range(11)])
@pytest.mark.parametrize(
    "codes",
    [[-99], [-9], [99], [999], [9999], [-77], [77, 88, 98], [-999, 99], [-9, -8, -7], [99.9]],
)
def test_a_code_stands_out(scale, codes):
    assert evident_codes(scores(scale, *codes)) == codes


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        *[(range(3), [-1]), (range(10), [-1]), (range(1, 8), [-2, -1]), (range(101), [-1])],
        *[(range(101), [-99]), (range(101), [999]), (range(-3, 4), [-9]), (range(-3, 4), [99])],
        *[(range(1, 6), [9]), (range(1, 6), [8, 9]), (range(1, 8), [9] * 3), (range(10), [-9])],
        *[(range(1, 8), [100]), (range(10), [-100]), (range(10), [99] * 500)],
    ],
)
def test_a_code_near_the_scale_stands_out(scale, codes):
    assert evident_codes(scores(scale, *codes)) == sorted(set(codes))


@pytest.mark.parametrize(
    "real",
    [
        *[range(101), range(0, 101, 25), range(-1, 2), range(-3, 4), range(-100, 101), range(10)],
        *[(0, 100), (0, 9), (0, 90, 95, 99), (10, 40, 77, 88, 99), (-1.3, -0.2, 0.4, 2.9)],
        *[(-2, -1, 0, 1, 2, 3), (-50, 0, 50), (-10, -5, 0, 5, 10), (0, 1, 2, 3, 4, 5, 6, 7, 9)],
        *[(0, 1, 2, 3, 4, 5, 8), (0, 1, 2, 3, 7, 8, 9)],
    ],
)
def test_real_scores_are_not_codes(real):
    assert evident_codes(scores(real)) == []


def test_a_doubtful_score_is_counted_aloud(table, as_json):
    rows = [("r", "i", item, "m", 2 + item % 6) for item in range(30)] + [("r", "i", 30, "m", 9)]
    assert "--missing 9" in as_json("report", table(rows))["warnings"][0]
    assert as_json("report", table(rows), "--scale", 0, 9)["warnings"] == []
    assert possible_code(scores(range(51), 99)) == 99 and not possible_code(scores(range(100)))


@pytest.mark.parametrize("scale", [(), ("--scale", 0, 9)])
@pytest.mark.parametrize("command", ["report", "power", "against"])
def test_a_code_is_refused_until_it_is_named(simulate, table, as_json, refused, command, scale):
    rows = simulate({"a": 4, "b": 6})
    clean = table(rows[5:], name="clean.csv")
    coded = table([(*row[:4], "-99.0") for row in rows[:5]] + rows[5:], name="coded.csv")
    start = ("report", clean, *scale, "--against") if command == "against" else (command, *scale)
    refusal = refused(*start, coded)
    assert "coded.csv:2: the score -99, given 5 times" in refusal and "--missing -99" in refusal
    found, right = as_json(*start, coded, "--missing", -99), as_json(*start, clean)
    assert "5 scores of -99 left out" in found["warnings"][0]
    assert all(found.get(key) == right.get(key) for key in ("comparisons", "checks", "designs"))


def test_a_code_may_be_a_word(table, as_json):
    path = table([("a", "i", "1", "m", 4), ("b", "i", "1", "m", "dk")])
    assert as_json("report", path, "--missing", "DK")["missing"] == {"DK": 1}


@pytest.mark.parametrize(
    "other",
    [
        *["gpt-4o.", "gpt-4o,", '"gpt-4o"', "GPT-4o", "gpt 4o", "gpt_4o", "gpt4o", "gpt - 4o"],
        *["gpt\u200b-4o", "gpt-4o\ufe0f", "\ufeffgpt-4o", "gpt\u20134o", "gpt\u22124o", "gpt-4o…"],
        *["\uff47pt-\uff14o", "gpt-4\u043e", "GP\u0422-4\u039f", "gpt-4o。", "gpt-\xad4o"],
        *["\x1b[31mgpt-4o\x1b[0m", "<b>gpt-4o</b>&nbsp;", "gpt\n-4o"],
    ],
)
def test_names_that_look_alike(other):
    assert look_alikes(["gpt-4o", "other", other]) == (other, "gpt-4o")


def test_names_that_really_differ():
    names = ["gpt-4", "gpt-4.1", "gpt-41", "v1.1", "v11", "v1-1", "model", "model+", "model++"]
    names += ["1", "-1", ".1", "1-11", "11-1", "C#", "C", "?", "!", "模型", "模形", "α", "β"]
    assert look_alikes([*names, "Jose", "José"]) is None


@pytest.mark.parametrize("column", [0, 1, 3, 5])
def test_a_look_alike_in_any_column_is_refused_by_both_names(table, refused, column):
    first = ["same", "same", "1", "same", 5, "same"]
    second = [*first[:2], "2", *first[3:]]
    second[column] = "same\u200b"
    refusal = refused("report", table([first, second], "rater_group"))
    assert ":3: " in refusal and r"'same\u200b'" in refusal and "spelled 'same'" in refusal


def test_an_accent_typed_two_ways_is_one_name(table, as_json):
    path = table([("r", "i", "1", "caf\xe9", 5), ("r", "i", "2", "cafe\u0301", 6)])
    assert list(as_json("report", path, "--floor", "cafe\u0301")["models"]) == ["caf\xe9"]


def test_look_alikes_are_refused_across_tables_and_options(
    table, refused, make_transcripts, tmp_path
):
    ours, theirs = (table([("r", "i", "1", m, 5)], name=f"{len(m)}.csv") for m in ("new", "new."))
    one, two = sorted(make_transcripts(scripts=1).iterdir())
    (script := tmp_path / "script.txt").write_text("Hello")
    study, models = ("study", "new", tmp_path / "s", "--raters=1"), ("new=parry1", "new.=parry2")
    for command in [
        ("report", ours, "--against", theirs),
        ("generate", script, "--out", tmp_path / "o", *(f"--model={each}" for each in models)),
        (*study, "--label", "new", one, "--label", "new.", two),
    ]:
        assert "'new.' is also spelled 'new'" in refused(*command)
