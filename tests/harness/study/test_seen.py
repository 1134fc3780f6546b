"""What an interviewer would see would tell our patient from any other system."""

from harness.study.rating import pairs_of
from parry import Patient


def test_a_blind_study_never_shows_it(live_study, serve_study, fetch):
    study = live_study("parry2", "parry1", interviewers=1)
    link, shown = serve_study(study)["interviewer1"], []
    assert Patient("parry2").ask("How old are you?").seen
    for move in [{"text": "How old are you?"}, {"action": "end"}] * 2:
        step = fetch(f"{link}/state").json["step"]
        shown += fetch(f"{link}/move", {"step": step, **move}).json["exchanges"]
    assert [each["seen"] for each in shown] == ["", ""]
    assert sorted(pair.reply for pair in pairs_of(study, "rater1")) == sorted(
        e["reply"] for e in shown
    )
