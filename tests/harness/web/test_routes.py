import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from harness.sittings.links import SECRET_FILE
from harness.study.store import FILE
from harness.web.guards import BURST_SECONDS, Allowance
from harness.web.server import listen, run, web_app


@contextmanager
def server_killed_at_the_end(study):
    command = [sys.executable, "-m", "parry", "study", "serve", study.folder, "--port=0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.kill()


def test_acknowledged_work_and_links_survive_kill_9(make_study, fetch):
    study = make_study("--interviewers=1", "--model=parry1", "--model=parry2")
    with server_killed_at_the_end(study) as links:
        assert links["rater1"].startswith("http://127.0.0.1:")
        pairs = fetch(links["rater1"] + "/pairs").json
        for score, pair in enumerate(pairs[:5]):
            pair["score"] = score
            assert fetch(links["rater1"] + "/score", pair).status == 200
        view = fetch(links["interviewer1"] + "/move", {"step": "1.0", "text": "Hello"}).json
    with server_killed_at_the_end(study) as again:
        assert again["rater1"].split("/")[3:] == links["rater1"].split("/")[3:]
        assert fetch(again["rater1"] + "/pairs").json == pairs
        assert fetch(again["interviewer1"] + "/state").json == view


def test_the_same_rating_from_many_threads_is_one_row(make_study, serve_study, fetch):
    link = serve_study(study := make_study())["rater1"]
    given = {"item": fetch(link + "/pairs").json[0]["item"], "score": 6}
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: fetch(link + "/score", given).status, range(16))) == {200}
    assert study.rows("SELECT count(*) FROM ratings") == [(1,)]
    assert [pair["score"] for pair in fetch(link + "/pairs").json] == [6] + [None] * 11


def test_only_a_score_on_the_scale_is_taken(make_study, serve_study, fetch):
    link = serve_study(study := make_study())["rater1"]
    item = fetch(link + "/pairs").json[0]["item"]
    for score in (-1, 10, 4.5, None, True, "7", ""):
        assert fetch(link + "/score", {"item": item, "score": score}).status == 400
    assert fetch(link + "/score", b"\xff{").status == 400
    assert fetch(link + "/score", b" " * 65_000).status == 413
    assert not study.rows("SELECT * FROM ratings")


def test_a_rater_can_neither_read_nor_write_anothers_ratings(make_study, serve_study, fetch):
    links = serve_study(make_study("--per-interview=1"))
    theirs = {"item": fetch(links["rater2"] + "/pairs").json[0]["item"], "score": 8}
    assert fetch(links["rater2"] + "/score", theirs).status == 200
    assert fetch(links["rater1"] + "/score", theirs).status == 400
    assert {pair["score"] for pair in fetch(links["rater1"] + "/pairs").json} == {None}
    base = links["rater1"].split("/rate/")[0]
    for path in ("/", "/rate/rater2", "/rate/rater2/pairs", f"/{FILE}", f"/static/{SECRET_FILE}"):
        assert fetch(base + path).status == 404


def test_nothing_that_a_visitor_gets_names_a_model(make_study, serve_study, fetch):
    live = ("--interviewers=1", "--model=SECRET_A=parry1", "--model=SECRET_B=parry2", "--pause=0")
    links = serve_study(study := make_study(*live))
    rate, chat = links["rater1"], links["interviewer1"]
    got = [fetch(url) for url in (rate, rate + "/pairs", rate + "x", chat, chat + "/state")]
    got += [fetch(rate + "/score", {"item": "x", "score": 1})]
    got += [fetch(chat + "/move", {"step": "1.0", "text": "How old are you?"})]
    (study.folder / FILE).rename(study.folder / "away")
    got += [failed := fetch(rate + "/pairs")]
    assert failed.status == 503
    everything = str(links) + "".join(f"{each.headers}{each.text}" for each in got)
    for word in ("SECRET", "parry", "script0", "identity.age", str(study.folder)):
        assert word not in everything
    for each in got:
        assert "default-src 'none'" in each.headers["Content-Security-Policy"]
        assert each.headers["Referrer-Policy"] == "no-referrer"


def test_no_reply_comes_before_the_pause(live_study, serve_study, fetch):
    link = serve_study(live_study(pause=0.2))["interviewer1"]
    assert fetch(link + "/state").status == 200
    started = time.monotonic()
    assert fetch(link + "/move", {"step": "1.0", "text": "Hello"}).status == 200
    assert time.monotonic() - started > 0.19


def test_a_turn_sent_twice_is_heard_once(live_study, serve_study, fetch):
    link = serve_study(live_study())["interviewer1"]
    with ThreadPoolExecutor(2) as pool:
        sent = pool.map(lambda _: fetch(link + "/move", {"step": "1.0", "text": "Hello"}), "ab")
        assert sorted(each.status for each in sent) == [200, 409]
    assert len(fetch(link + "/state").json["exchanges"]) == 1


@pytest.mark.parametrize("move", [{"text": " "}, {"text": "a" * 4001}, {"action": "1"}])
def test_a_move_that_makes_no_sense_is_refused(live_study, serve_study, fetch, move):
    link = serve_study(live_study())["interviewer1"]
    assert fetch(link + "/move", {"step": "1.0"} | move).status == 400


def test_a_flood_on_one_link_stops_no_other(make_study, serve_study, fetch, monkeypatch):
    monkeypatch.setattr("harness.web.guards.PER_LINK", 0.3)
    links = serve_study(make_study())
    assert 429 in [fetch(links["rater1"]).status for _ in range(20)]
    assert fetch(links["rater2"]).status == 200


def test_an_allowance_fills_again():
    now = [0.0]
    allowance = Allowance(2, lambda: now[0])
    assert sum(allowance.spend("me") for _ in range(100)) == 2 * BURST_SECONDS
    now[0] += 1
    assert sum(allowance.spend("me") for _ in range(100)) == 2


def test_a_port_in_use_is_explained(make_study, serve_study, refused):
    port = serve_study(study := make_study())["rater1"].split(":")[2].split("/")[0]
    assert "--port" in refused("study", "serve", study.folder, "--port", port)


@pytest.mark.parametrize("proxied", [False, True])
def test_a_server_says_when_its_links_work_only_here(monkeypatch, capsys, proxied):
    monkeypatch.setattr("uvicorn.Server.run", lambda *given: None)
    with listen("127.0.0.1", 0) as listener:
        run(web_app([]), listener, proxied)
    assert ("Only this machine" in capsys.readouterr().err) != proxied
