import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import urljoin, urlsplit

import pytest

from harness.classroom.store import store_in
from parry import Patient
from parry.errors import ParryError
from parry.records.transcript import read_transcript

KIND = ["Hello, I'm Dr Lee.", "Why are you here?", "That sounds frightening.", "Any voices?"]
RUDE = ["You are crazy.", "I don't believe you.", "Do you drink?", "How old are you?"]


def transcripts(site):
    return [read_transcript(path) for path in sorted(site.folder.glob("*.jsonl"))]


def debrief(link):
    return link.replace("/chat/", "/debrief/")


def on(site, link):
    return site.address + urlsplit(link).path


def equals_solo_run(transcript):
    patient = Patient(**transcript.settings)
    solo = [patient.ask(turn.text) for turn in transcript.turns]
    return [(t.reply, t.emotions) for t in solo] == [
        (t.reply, t.emotions) for t in transcript.turns
    ]


def test_the_folder_holds_just_what_is_to_be_graded(serve_class, submit, move, ok):
    site = serve_class()
    names = ("../Łucja <b>", "Idle", "Undid", "Distressed")
    spoke, _, undid, distressed = (submit(site.address, name=name) for name in names)
    move(spoke, "Why are you here?")
    move(undid, "Hello")
    assert move(undid, action="undo").json["exchanges"] == []
    assert "988" in move(distressed, "I want to kill myself").text
    assert [each["student"] for each in ok("grade", site.folder, "--json")] == [names[0]]
    assert not any(b"kill my" in p.read_bytes() for p in site.folder.rglob("*") if p.is_file())


def test_students_at_once_equal_their_solo_runs_though_few_are_kept(
    serve_class, submit, move, monkeypatch
):
    monkeypatch.setattr("harness.sittings.recent.INTERVIEWS_KEPT", 2)
    site = serve_class()

    def interview(script):
        link = submit(site.address, name="Same name")
        return [move(link, text) for text in script][-1].json["exchanges"]

    scripts = [KIND, RUDE] * 3
    with ThreadPoolExecutor(6) as pool:
        shown = list(pool.map(interview, scripts))
    assert [[each["text"] for each in exchanges] for exchanges in shown] == scripts
    assert [equals_solo_run(each) for each in transcripts(site)] == [True] * 6
    assert len(site.course.venue.recent.interviews) == 2


def test_an_interview_outlasts_a_restart_and_each_attempt_has_a_seed(
    serve_class, submit, move, fetch
):
    link = submit(serve_class().address, name="A")
    before = [move(link, text) for text in RUDE[:2]][-1].json
    site = serve_class()
    link = on(site, link)
    assert fetch(f"{link}/state").json == before
    move(link, RUDE[2])
    assert "Debrief for A" in fetch(debrief(link)).text
    for action in ("end", "again"):
        move(link, action=action)
    assert len(move(link, "Hello").json["exchanges"]) == 1
    first, second = transcripts(site)
    assert equals_solo_run(first) and len(first.turns) == 3
    assert first.header.signature.seed != second.header.signature.seed


def test_a_turn_that_cannot_be_saved_did_not_happen(serve_class, submit, move, monkeypatch):
    def full(*args):
        raise OSError("no space left")

    site = serve_class()
    move(link := submit(site.address, name="A"), KIND[0])
    with monkeypatch.context() as patch:
        patch.setattr("parry.records.interview.append_turn", full)
        assert move(link, RUDE[0]).status == 503
    assert len(move(link, KIND[1]).json["exchanges"]) == 2
    assert equals_solo_run(*transcripts(site))


@pytest.mark.parametrize("name", ["", " ", "?", "x" * 101, "A\x1b[2J"])
def test_a_bad_name_is_refused(serve_class, submit, name):
    assert submit(serve_class().address, name=name) == 400


def test_limits_on_students_and_turns(serve_class, submit, move, monkeypatch):
    monkeypatch.setattr("harness.classroom.course.MAX_STUDENTS", 1)
    link = submit(serve_class().address, name="A")
    site = serve_class(rules={"max_turns": 1})
    assert submit(site.address, name="B") == 403
    link = on(site, link)
    assert [move(link, text).status for text in KIND[:2]] == [200, 400]
    assert move(link, action="end").status == 200


def test_an_assignment_has_one_attempt_and_no_help(serve_class, submit, move, fetch):
    site = serve_class("A", "B")
    link = site.links["A"]
    assert submit(site.address, name="C") == 404
    view = move(link, "Hello").json
    assert (view["panels"], view["link"]) == ([], None)
    assert move(link, action="undo").status == 400
    move(link, action="end")
    link = on(serve_class("B", "a", "C"), link)
    assert [move(link, action="again").status, move(link, "Hello").status] == [400, 409]


def test_only_the_teacher_sees_the_class_and_releases_debriefs(serve_class, submit, move, fetch):
    site = serve_class("A", "B", "C")
    done, busy, _ = site.links.values()
    move(busy, "Hello")
    move(done, "Hello")
    move(done, action="end")
    assert "Not finished: 2 of 3" in fetch(site.teacher).text
    as_teacher = done.replace("/chat/", "/class/")
    assert [fetch(as_teacher).status, submit(as_teacher, debriefs="release")] == [404, 404]
    assert [fetch(mistyped).status for mistyped in (done[:-1], done + "%C3%A9")] == [404, 404]
    assert fetch(debrief(done)).status == 403
    submit(site.teacher, debriefs="release")
    site = serve_class("A", "B", "C")
    assert [fetch(debrief(on(site, link))).status for link in (done, busy)] == [200, 403]
    submit(site.teacher, debriefs="hold")
    assert fetch(debrief(on(site, done))).status == 403


def test_the_server_keeps_a_stations_clock(serve_class, move, fetch):
    site = serve_class("A", station="Psychosis")
    link = site.links["A"]
    assert "8 minutes" in fetch(f"{link}/state").json["about"]
    assert move(link, "Hello").status == 409
    assert 470 < move(link, action="start").json["seconds_left"] <= 480
    step = move(link, "Hello").json["step"]
    booking = site.course.latest_sitting(*site.course.roster).booking
    site.course.venue.book(replace(booking, started=booking.started - 481))
    late = fetch(f"{link}/move", {"step": step, "text": "Any voices?"})
    assert late.status == 409 and "Time is up" in late.json["notice"]
    assert move(link, action="start").status == 400
    (saved,) = transcripts(site)
    assert len(saved.turns) == 1
    assert saved.header.details == {"student": "A", "station": "psychosis"}


def test_a_folder_in_use_keeps_its_terms(serve_class, move):
    site = serve_class("A", "B")
    move(site.links["A"], "Hello")
    for names, station, cause in [
        ("", None, "with --roster"),
        ("AB", "risk", "without --station"),
        ("CD", None, "another roster"),
    ]:
        with pytest.raises(ParryError, match=cause):
            serve_class(*names, station=station)
    with store_in(site.folder).writing() as db:
        db.execute("PRAGMA user_version = 3")
    with pytest.raises(ParryError, match="newer PARRY"):
        serve_class("A", "B")


def test_the_command_refuses_before_it_serves(tmp_path, refused, data_folder):
    (tmp_path / "notes.txt").touch()
    serve = ("serve", "--port=0", "--model=parry2")
    assert "holds other files" in refused(*serve, "--out", tmp_path)
    assert "no station 'x'" in refused(*serve, "--station=x")
    assert not list(data_folder.iterdir())


def test_the_command_says_where_transcripts_go(submit, move, ok):
    command = [sys.executable, "-m", "parry", "serve", "--port=0", "--model=parry2", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            told = json.loads(server.stdout.readline())
            move(submit(told["address"], name="A"), "Why are you here?")
        finally:
            server.kill()
    assert [each["student"] for each in ok("grade", told["folder"], "--json")] == ["A"]


def test_the_debrief_leads_back_to_the_interview(serve_class, submit, move, fetch):
    link = submit(serve_class().address, name="A")
    move(link, "Hello")
    (back,) = re.findall('href="([^"]*)">Back to the interview', fetch(debrief(link)).text)
    assert urljoin(debrief(link), back) == link


def test_terms_may_change_until_a_student_has_come(serve_class, submit, fetch):
    link = serve_class("A", station="risk").links["A"]
    fetch(f"{link}/state")
    assert submit(serve_class().address, name="B").startswith("http")
    with pytest.raises(ParryError, match="without --roster"):
        serve_class("A")


def test_taking_back_the_only_turn_keeps_the_same_patient(serve_class, submit, move):
    site = serve_class()
    move(link := submit(site.address, name="A"), "Hello")
    (first,) = transcripts(site)
    move(link, action="undo")
    move(link, "Do you drink?")
    (second,) = transcripts(site)
    assert first.header.id and second.header == first.header and len(second.turns) == 1


def test_a_second_server_is_refused_untouched_until_the_first_is_killed(tmp_path, refused, move):
    (roster := tmp_path / "roster.txt").write_text("Ada\nBen")
    folder = tmp_path / "class"
    serve = ["serve", "--port=0", "--model=parry2", "--json", "--out", folder, "--roster", roster]

    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    for turns in (1, 2):
        with subprocess.Popen(
            [sys.executable, "-m", "parry", *serve], stdout=subprocess.PIPE
        ) as first:
            try:
                link = json.loads(first.stdout.readline())["students"]["Ada"]
                roster.write_text(f"Ada\nBen\nNumber {'x' * turns}")
                before = contents()
                assert f"{folder}: another server" in refused(*serve)
                assert contents() == before
                assert len(move(link, "Hello").json["exchanges"]) == turns
            finally:
                first.kill()


def test_thirty_students_who_resume_at_once_share_one_model_and_case(
    serve_class, move, own_case, parry3
):
    names = [f"Student {number}" for number in range(30)]
    for link in serve_class(*names, model=None, case=str(own_case)).links.values():
        move(link, "Hello")
    site = serve_class(*names, model=None, case=str(own_case))
    with ThreadPoolExecutor(30) as pool:
        views = list(pool.map(lambda link: move(link, "Any voices?").json, site.links.values()))
    assert [len(view["exchanges"]) for view in views] == [2] * 30
    patients = [each.patient for each in site.course.venue.recent.interviews.values()]
    assert len(patients) == 30
    shared = site.course.listener
    assert all(each._model is shared._model and each.case is shared.case for each in patients)


def test_a_shipped_case_is_served_by_its_id(ok, monkeypatch, tmp_path):
    monkeypatch.setattr("uvicorn.Server.run", lambda *given: None)
    monkeypatch.chdir(tmp_path)
    serve = ("serve", "--port=0", "--model=parry2", "--json")
    assert ok(*serve, "--case=frank")["folder"] == ok(*serve)["folder"]


def test_each_student_of_a_ward_keeps_their_patient(serve_class, submit, move, fetch, ok):
    site = serve_class(case="all")
    assert submit(site.address, name="Ada", patient="nobody") == 400
    links = {case: submit(site.address, name="Ada", patient=case) for case in ("ruth", "frank")}
    site = serve_class(case="all")
    ruth, frank = (on(site, link) for link in links.values())
    move(frank, "How old are you?")
    move(ruth, "How old are you?")
    assert "Ruth Nakamura" in fetch(debrief(ruth)).text
    move(ruth, action="end")
    assert "Ruth Nakamura" in move(ruth, action="again").json["about"]
    assert {each["case"] for each in ok("grade", site.folder, "--json")} == set(links)
    with pytest.raises(ParryError, match="one patient"):
        serve_class("Ada", case="all")
