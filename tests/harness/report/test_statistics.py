import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from harness.report import leniency
from harness.report.agreement import agreement
from harness.report.compare import compare
from harness.report.intervals import Term, holm, p_value
from harness.report.panel import panels, renumber
from harness.report.power import assumed_spread, pilot_spread, plan, power


@pytest.fixture
def compared(ratings_of):
    def run(rows):
        (panel,) = panels(ratings_of(rows))
        return compare(panel.split(panel.model), "a", "b")

    return run


@pytest.mark.parametrize(
    ("judges", "published", "within"),
    [
        (  # Krippendorff, 2011
            [
                "1 2 3 3 2 1 4 1 2",
                "1 2 3 3 2 2 4 1 2 5 . 3",
                ". 3 3 3 2 3 4 2 2 5 1",
                "1 2 3 3 2 4 4 1 2 5 1",
            ],
            {"alpha_nominal": 0.743, "alpha_ordinal": 0.815, "alpha_interval": 0.849}
            | {"icc_2_1": None},
            0.0005,
        ),
        (  # Shrout and Fleiss, 1979
            ["9 6 8 7 10 6", "2 1 4 1 5 2", "5 3 6 2 6 4", "8 2 8 6 9 7"],
            {"icc_1_1": 0.17, "icc_2_1": 0.29, "icc_3_1": 0.71}
            | {"icc_1_k": 0.44, "icc_2_k": 0.62, "icc_3_k": 0.91},
            0.005,
        ),
    ],
)
def test_published_agreement(ratings_of, judges, published, within):
    rows = [
        (str(judge), str(unit), "1", "all", float(score))
        for judge, scores in enumerate(judges)
        for unit, score in enumerate(scores.split())
        if score != "."
    ]
    found = agreement(panels(ratings_of(rows))[0]).coefficients
    assert {name: found[name] for name in published} == pytest.approx(published, abs=within)


@pytest.mark.parametrize("dense", [0, 2000])
@given(
    st.dictionaries(st.tuples(st.integers(0, 4), st.integers(0, 6)), st.integers(0, 9), min_size=1)
)
def test_every_fit_equals_plain_least_squares(monkeypatch, dense, cells):
    monkeypatch.setattr(leniency, "MAX_DENSE", dense)
    rater, interview = map(renumber, np.array(list(cells)).T)
    mean = np.array(list(cells.values()), float)
    by_interview, by_rater = np.eye(interview.max() + 1), np.eye(rater.max() + 1)
    penalty = np.hstack([np.zeros((len(by_rater), len(by_interview))), 0.5**0.5 * by_rater])
    found = list(leniency.fits(leniency.Cells(rater, interview, mean)))
    for absent, scores in zip(range(-1, len(by_rater)), found, strict=True):
        kept = rater != absent
        design = np.hstack([by_interview[interview[kept]], by_rater[rater[kept]]])
        target = np.r_[mean[kept], np.zeros(len(by_rater))]
        expected = np.linalg.lstsq(np.vstack([design, penalty]), target)[0][: len(by_interview)]
        expected[~by_interview[interview[kept]].any(axis=0)] = np.nan
        np.testing.assert_allclose(scores, expected, atol=1e-7)


def test_one_term_gives_students_p_and_holm_steps_down():
    assert p_value(3, [Term(4, 7)]) == pytest.approx(2 * stats.t.sf(1.5, 7))
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_the_papers_design_gives_at_most_five_percent_false_positives(simulate, compared):
    studies = (simulate({"a": 5.3, "b": 5.3}, seed, 19, 5, 30) for seed in range(500))
    assert 0.01 <= np.mean([compared(rows).p < 0.05 for rows in studies]) <= 0.05


def test_a_paired_comparison_reports_what_it_leaves_out(simulate, compared):
    rows = simulate({"a": 3, "b": 6})
    plain, extra = compared(rows), compared([*rows, ("r0", "lone", "t0", "a", 9)])
    assert (extra.left_out, extra.interval) == (["lone"], plain.interval)
    assert plain.paired and plain.p < 0.05


@pytest.mark.parametrize(
    ("size", "why"), [({"raters": 1}, "two raters"), ({"interviews": 1}, "two interviews")]
)
def test_too_small_a_study_gives_no_p(simulate, compared, size, why):
    found = compared(simulate({"a": 3, "b": 6}, **size))
    assert found.p is None and why in found.undefined


@pytest.mark.parametrize(
    ("gap", "interviews", "raters", "simulated"),
    [(0.23, 5, 19, 0.07), (0.5, 5, 19, 0.18), (0.5, 5, 60, 0.21), (0.5, 20, 19, 0.73)],
)
def test_power_agrees_with_simulated_studies(gap, interviews, raters, simulated):
    found = power(assumed_spread(), gap, interviews, raters, raters)
    assert found == pytest.approx(simulated, abs=0.03)


def test_a_plan_is_the_smallest_that_is_enough():
    few, many = plan(assumed_spread(), 0.5, 0.8, [2, 20])
    assert few.interviews is None
    assert power(assumed_spread(), 0.5, many.interviews - 1, 20, 20) < 0.8 <= many.power


def test_a_large_pilot_recovers_the_spread_that_made_it(simulate, ratings_of):
    (panel,) = panels(ratings_of(simulate({"a": 5, "b": 5}, 0, 40, 60, 30)))
    found, true = pilot_spread(panel, "a", "b"), assumed_spread()
    for source in ("interview", "rater", "residual"):
        assert getattr(found, source) == pytest.approx(getattr(true, source), rel=0.4)
