"""`parry report` on a study."""

import pytest

from harness.study.rating import Rating, pairs_of, panel, save


def rate_all(study, score_for):
    pairs = ((rater, pair) for rater in panel(study) for pair in pairs_of(study, rater))
    scored = ((rater, pair.item, score_for(rater, pair)) for rater, pair in pairs)
    save(study, [Rating(*row) for row in scored if row[2] is not None])


def varied(rater, pair):
    return 4 * pair.reply.startswith("Answer 1") + sum(map(ord, rater + pair.reply)) ** 2 % 5


def test_a_study_and_its_table_give_the_same_report(ok, make_study, tmp_path):
    rate_all(study := make_study(raters=3, scripts=4), varied)
    ok("study", "ratings", study.folder, "--out", tmp_path / "all.csv")
    direct = ok("report", study.folder, "--json")
    table = ok("report", tmp_path / "all.csv", "--json", "--scale", 0, 9)
    assert all(direct[key] == table[key] for key in ("models", "comparisons", "agreement"))
    assert direct["models"]["SECRET_NEW"]["mean"] > direct["models"]["SECRET_OLD"]["mean"] + 3


def test_reading_a_study_leaves_it_as_it_was(ok, make_study):
    rate_all(study := make_study(), varied)
    [store] = study.folder.iterdir()
    before = store.read_bytes(), store.stat().st_mtime_ns, study.folder.stat().st_mtime_ns
    store.chmod(0o400)
    for command in (["report"], ["failures"], ["study", "status"]):
        ok(*command, study.folder)
    assert (store.read_bytes(), store.stat().st_mtime_ns, study.folder.stat().st_mtime_ns) == before


@pytest.mark.parametrize(
    ("options", "score_for"), [([], lambda *_: 9), (["--per-interview=1"], varied)]
)
def test_agreement_that_is_undefined_is_null_and_says_why(ok, make_study, options, score_for):
    rate_all(study := make_study(*options), score_for)
    assert ok("report", study.folder, "--json")["agreement"]["alpha_interval"] is None
    assert "undefined" in ok("report", study.folder).lower()


def test_blank_scores_and_deleted_rows_give_the_same_statistics(ok, make_study, tmp_path):
    rate_all(study := make_study(raters=3), varied)
    ok("study", "ratings", study.folder, "--out", table := tmp_path / "all.csv")
    header, *rows = table.read_text().splitlines()
    blanked = [",".join([*(cells := row.split(","))[:4], "", *cells[5:]]) for row in rows[:5]]
    reports = []
    for kept in (rows[5:], blanked + rows[5:]):
        table.write_text("\n".join([header, *kept]))
        reports.append(ok("report", table, "--json"))
    assert reports[0] == reports[1]


def test_the_report_knows_the_controls_and_escapes_the_question(ok, make_study, tmp_path):
    (tmp_path / "script0.txt").write_text("Doctor: Hello\nPatient: Hi")
    options = ("--ceiling", tmp_path / "script0.txt", "--question", "a < b & <b>c</b>")
    rate_all(study := make_study(*options, models=["random", "mine"]), varied)
    models = ok("report", study.folder, "--json", "--html", tmp_path / "report.html")["models"]
    assert (models["random"]["control"], models["person"]["control"]) == ("floor", "ceiling")
    assert "a &lt; b &amp; &lt;b&gt;c&lt;/b&gt;" in (tmp_path / "report.html").read_text()


def test_a_study_without_scores_says_so(refused, make_study):
    folder = make_study().folder
    assert all("no scores yet" in refused(command, folder) for command in ("report", "failures"))
