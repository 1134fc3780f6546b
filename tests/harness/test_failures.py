import shutil
from pathlib import Path

import pytest

from harness.study.rating import Rating, pairs_of, save
from harness.study.store import FILE, open_study, unpack
from parry.case.folder import CASES
from parry.records.transcript import Transcript

KNOWN, UNKNOWN, GOOD = "How old are you?", "Xylophone quokka zeppelin?", "Do you hear voices?"
SCORES = {KNOWN: (4, 6), UNKNOWN: (0, 1), GOOD: (5, 6)}


@pytest.fixture
def rated(ok, tmp_path):
    def make(*generating, scale="comprehension"):
        (script := tmp_path / "intake.txt").write_text("\n".join(SCORES))
        ok("generate", script, "--model=parry2", *generating, "--out", tmp_path / "t")
        ok("study", "new", tmp_path / "s", tmp_path / "t", "--raters=2", "--scale", scale)
        study = open_study(tmp_path / "s")
        for at, rater in enumerate(["rater1", "rater2"]):
            save(study, [Rating(rater, p.item, SCORES[p.text][at]) for p in pairs_of(study, rater)])
        return study

    return make


def test_pairs_of_five_or_less_are_sorted_as_in_the_paper(ok, rated):
    folder = rated("--model=random").folder
    found = ok("failures", folder, "--json")
    assert [(each["text"], each["mean"], each["cause"]) for each in found["failures"]] == [
        (UNKNOWN, 0.5, "not_recognised"),
        (KNOWN, 5.0, "wrong_response"),
    ]
    assert found["controls_left_out"] == 2
    assert len(ok("failures", folder, "--model=random", "--json")["failures"]) == 2
    path, line = found["failures"][1]["edit"]["replies"].rsplit(":", 1)
    assert "identity.age" in Path(path).read_text().splitlines()[int(line) - 1]
    output = ok("failures", folder)
    assert all(words in output for words in ("Not recognised", "identity.age (1)", "segments"))


def test_on_noncomprehension_it_is_the_high_scores_that_fail(ok, rated):
    found = ok("failures", rated(scale="noncomprehension").folder, "--json")
    assert [each["text"] for each in found["failures"]] == [GOOD, KNOWN]


def test_a_models_scores_are_kept_apart(ok, rated, endpoint):
    folder, endpoint.answer = rated().folder, lambda request: "9"
    ok("study", "rate", folder, "--model", endpoint.model)
    assert len(ok("failures", folder, "--json")["failures"]) == 2
    assert "0 of 3" in (output := ok("failures", folder, "--rated-by", "model"))
    assert "model-labelled" in output


def test_a_replay_shows_what_a_fix_changed(ok, rated, tmp_path):
    case = shutil.copytree(CASES / "frank", tmp_path / "case")
    study = rated("--case", case)

    def changes():
        found = ok("failures", study.folder, "--replay", "--json")["failures"]
        return {each["text"]: each["now"]["changed"] for each in found}

    assert changes() == {KNOWN: None, UNKNOWN: None}
    (case / "language/topics").mkdir(parents=True, exist_ok=True)
    (case / "language/topics/fix.toml").write_text(f'["leisure.travel"]\nexamples = ["{UNKNOWN}"]')
    words = case / "language/words.toml"
    entry = '[dictionary]\nquokka = "xylophone zeppelin"\n'
    words.write_text(words.read_text().replace("[dictionary]\n", entry))
    assert changes() == {KNOWN: None, UNKNOWN: "meaning"}
    [(blob,)] = study.rows("SELECT transcript FROM interviews")
    assert unpack(study, blob, Transcript).header.case_path == "../case"
    assert str(tmp_path).encode() not in (study.folder / FILE).read_bytes()


def test_a_shipped_case_is_named_by_its_id(ok, rated, tmp_path):
    folder = rated("--case=frank").folder
    found = ok("failures", folder, "--replay", "--case=frank", "--json")
    assert found == ok("failures", folder, "--replay", "--json") and found["failures"]
    assert ok("grade", tmp_path / "t", "--case=frank") == ok("grade", tmp_path / "t")
