import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st


def test_zero_counts_a_blank_does_not_and_a_repeat_counts_once(table, as_json):
    rows = [("a", "i", "1", "m", 0), ("b", "i", "1", "m", 9), ("c", "i", "1", "m", None)]
    found = as_json("report", table([*rows, rows[0]]))["models"]["m"]
    assert (found["mean"], found["n"]) == (4.5, 2)


def test_blank_scores_and_deleted_rows_give_the_same_report(simulate, table, as_json):
    rows = simulate({"a": 4, "b": 6})
    blanked = table([(*row[:4], None) for row in rows[:60]] + rows[60:], name="blank.xlsx")
    assert as_json("report", blanked) == as_json("report", table(rows[60:]))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("b", "i", "1", "m", "good"), ":3: score: 'good' is not a number"),
        (("a", "i", "1", "m", 7), ":3: rater 'a' gave this pair another score on line 2"),
        (("b", "i", "1", "M", 7), ":3: the model 'M' is also spelled 'm'"),
        (("", "i", "1", "m", 7), ":3: the rater is blank"),
        (("b", "i", "1", "m", 10), "outside the scale 0 to 9"),
    ],
)
def test_a_bad_row_is_refused(table, parry_cli, row, message):
    result = parry_cli("report", table([("a", "i", "1", "m", 3), row]), "--scale", 0, 9)
    assert result.exit_code == 1 and message in result.stderr


def test_undefined_statistics_are_null_with_the_reason(simulate, table, as_json, parry_cli):
    rows = simulate({"a": 4, "b": 6})
    nines = table([(*row[:4], 9) for row in rows])
    found = as_json("report", nines)
    assert found["agreement"]["alpha_interval"] is found["comparisons"][0]["p"] is None
    assert "Undefined, because there is no variance" in parry_cli("report", nines).stdout
    alone = as_json("report", table(rows[:48]))["agreement"]
    assert alone["undefined"]["alpha_ordinal"] == "no pair has two raters"


@given(
    st.dictionaries(
        st.tuples(*map(st.sampled_from, ["xyz", "ijk", "12", ["a", "b", "random"]])),
        st.sampled_from([0, 1, 9]),
        min_size=1,
    )
)
def test_any_design_gives_an_interval_that_agrees_with_p_or_a_reason(table, as_json, scores):
    found = as_json("report", table([(*key, score) for key, score in scores.items()]))
    for each in found["comparisons"]:
        assert each["undefined"] or (each["p"] < 0.05) == (
            each["interval"][0] * each["interval"][1] > 0
        )


def test_markup_stays_text_and_a_page_is_not_overwritten(simulate, table, parry_cli, tmp_path):
    names = ["a < b & <b>c</b>", "=1+1", r"[/x]$\x$", "\x1b[2J"]
    path, page = table(simulate(dict.fromkeys(names, 5))), tmp_path / "report.html"
    out = parry_cli("report", path, "--html", page, "--plot", tmp_path / "means.png").stdout
    assert all(name in out for name in names[:3]) and "\x1b" not in out
    html = page.read_text("utf-8")
    assert "a &lt; b &amp; &lt;b&gt;c&lt;/b&gt;" in html and "<b>" not in html
    assert html.count("<svg") == 2
    assert (tmp_path / "means.png").read_bytes().startswith(b"\x89PNG")
    assert "already exists" in parry_cli("report", path, "--html", page).stderr


def test_controls_place_the_models_and_catch_a_rater(simulate, table, as_json):
    rows = simulate({"random": 0, "parry1": 4, "parry2": 5, "people": 9})
    rows += [("careless", *row[1:4], 5) for row in rows if row[0] == "r0"]
    found = as_json("report", table(rows), "--ceiling", "people")
    positions = [model["position"] for model in found["models"].values()]
    assert 1 == positions[0] > positions[1] > positions[2] > positions[3] == 0
    assert [each["rater"] for each in found["suspect_raters"]] == ["careless"]
    assert found["warnings"] == [] and "people" not in found["verdict"]
    assert "reimplementations, not Colby's" in found["methods"]


@pytest.mark.parametrize(("mean", "warning"), [(8, "may be too easy"), (1, "may be too hard")])
def test_controls_warn_of_a_useless_task(simulate, table, as_json, mean, warning):
    path = table(simulate({"random": mean, "people": mean}))
    assert warning in as_json("report", path, "--ceiling", "people")["warnings"][0]


def test_the_verdict_follows_the_scales_direction(simulate, table, as_json):
    path = table([(*row[:4], row[4] * 10) for row in simulate({"a": 2, "b": 7})])
    assert as_json("report", path)["verdict"].startswith("b was rated")
    found = as_json("report", path, "--lower-is-better")
    assert found["verdict"].startswith("a was rated") and found["scale"]["low"] == 45


def test_model_raters_are_labelled_and_never_pooled(simulate, table, as_json):
    people = [(*row, "person") for row in simulate({"a": 4, "b": 6})]
    robot = [("llm", *row[1:4], 0, "model") for row in people[:48]]
    mixed = as_json("report", table(people + robot, "rater_kind"))
    assert mixed["models"] == as_json("report", table(people, "rater_kind"))["models"]
    assert mixed["model_raters"]["verdict"].startswith("By model raters")
    assert "model-labelled" in as_json("report", table(robot, "rater_kind"))["methods"]


def test_one_model_across_groups_and_across_studies(simulate, table, as_json):
    first = simulate({"a": 4})
    kinder = [(f"other {row[0]}", *row[1:4], row[4] + 1) for row in first]
    groups = table([(*r, "1") for r in first] + [(*r, "2") for r in kinder], "group", name="g.csv")
    (within,) = as_json("report", groups)["checks"]
    (across,) = as_json("report", table(kinder), "--against", table(first, name="1.csv"))["checks"]
    assert within["difference"] == pytest.approx(1)
    assert within["interval"] == pytest.approx(across["interval"])


def test_reply_length_can_give_a_model_away(simulate, table, as_json):
    rows = [(*row, "no " * (9 if row[3] == "a" else 2)) for row in simulate({"a": 4, "b": 6})]
    found = as_json("report", table(rows, "reply"))
    assert found["models"]["a"]["reply_words"] == 9 and "Length" in found["warnings"][0]


def test_power_from_defaults_and_from_a_pilot(simulate, table, as_json, parry_cli):
    assert "Assumes a 0-9 scale" in parry_cli("power").stdout
    pilot = table(simulate({"a": 4, "b": 5, "random": 1}))
    small, large = (as_json("power", pilot, "--difference", d)["designs"][-1] for d in (1, 2))
    assert small["interviews"] > large["interviews"]


def test_json_loads_no_heavy_library(simulate, table):
    code = "from parry.cli import main; main()"
    command = [sys.executable, "-X", "importtime", "-c", code, "report", "--json"]
    run = subprocess.run(
        [*command, table(simulate({"a": 4, "b": 5}))], capture_output=True, check=True
    )
    assert not any(name in run.stderr for name in (b"pandas", b"scipy.stats", b"matplotlib"))
