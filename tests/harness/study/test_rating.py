import json
import sys

import pexpect
import pytest

from harness.study.judge import score_in
from harness.study.rating import pairs_of
from harness.study.scales import SCALES


def scores_of(study, rater="rater1"):
    return [pair.score for pair in pairs_of(study, rater)]


@pytest.fixture
def rate(ok):
    def run(study, keys, rater=1):
        lines = "".join(f"{key}\n" for key in keys)
        return ok("study", "rate", study.folder, "--rater", rater, input=lines)

    return run


def test_a_revision_is_stored_once(make_study, rate):
    rate(study := make_study(), "3b7")
    assert study.rows("SELECT score FROM ratings") == [(7,)]


def test_scores_off_the_scale_are_refused_and_rating_resumes(make_study, rate):
    output = rate(study := make_study(), [0, -1, 10, 4.5, "n", 9])
    assert output.count("Not saved") == 3 and "SECRET" not in output
    rate(study, "5")
    assert scores_of(study)[:4] == [0, 5, 9, None]


def test_one_rater_finishing_leaves_the_others_their_pairs(make_study, rate):
    study = make_study()
    assert "12 of 12 pairs" in rate(study, "9" * 12)
    assert "pair 1 of 12" in rate(study, "", rater=2)
    assert scores_of(study, "rater2") == [None] * 12


def test_a_scale_of_ones_own(make_study, rate):
    study = make_study("--question", "Is it polite?", "--range", 1, 5, "--ends", "rude", "polite")
    assert "Is it polite? (1 = rude … 5 = polite)" in rate(study, "065")
    assert scores_of(study)[:2] == [5, None]


def test_one_key_rates_a_pair_at_a_real_terminal(make_study):
    study = make_study(reply="\x1b]0;title\x07")
    command = ["-m", "parry", "study", "rate", str(study.folder), "--rater", "1"]
    child = pexpect.spawn(sys.executable, command, encoding="utf-8", dimensions=(40, 120))
    for place, key in [(1, "3"), (2, "\x1b[D"), (1, "7"), (2, "q")]:
        child.expect(f"pair {place} of 12")
        assert "\x1b]0;" not in child.before
        child.waitnoecho()
        child.send(key)
    child.expect(pexpect.EOF)
    assert scores_of(study)[:2] == [7, None]


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        *[("7", 7), ("0", 0), ("**Score: 8**", 8), ("7/9", 7), ("6.\nHe followed her.", 6)],
        *[("10", None), ("4.5", None), ("-1", None), ("3 or 4", None), ("", None)],
    ],
)
def test_only_a_plain_answer_is_a_score(answer, score):
    assert score_in(answer, SCALES["comprehension"]) == score


def test_a_language_model_rates_blind_and_carries_on(ok, refused, make_study, endpoint):
    study = make_study()
    answers = {3: "It depends.", 5: 400}
    endpoint.answer = lambda request: answers.get(len(endpoint.requests), "8")
    command = ("study", "rate", study.folder, "--model", endpoint.model)
    assert "Scores saved: 3" in refused(*command)
    assert "a language model: 9" in ok(*command)
    assert scores_of(study, "llm") == [8] * 12
    assert "SECRET" not in str(endpoint.requests)
    assert len(json.loads(endpoint.requests[2]["messages"][1]["content"])["earlier"]) == 2
    assert "another rater" in refused(*command, "--temperature", 1)
    report = ok("report", study.folder)
    assert "tiny-7b" in report and "model-labelled" in report.lower()
