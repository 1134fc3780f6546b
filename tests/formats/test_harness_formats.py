"""Classes, studies and corrections as each format first wrote them. Never rewrite these files."""

import json
import shutil
import time
from pathlib import Path

import pytest

from harness.classroom.course import id_for
from harness.classroom.opening import open_course
from harness.classroom.student import Student
from harness.classroom.view import has_debrief
from harness.grading.record import read_record
from harness.sittings.database import format_of
from harness.study.rating import pairs_of
from harness.study.results import study_ratings
from harness.study.status import under_way
from harness.study.store import FILE, open_study, unpack
from harness.web.classroom import student_path, teacher_path
from parry.errors import ParryError
from parry.records.transcript import Transcript, read_transcript, write_transcript

HERE = Path(__file__).parent
ROSTER = ["Ada", "Ben", "Cy", "Di"]
# The links that were given out for these classes, each with the made-up secret behind them.
LINKS = json.loads((HERE / "1" / "links.json").read_text())


@pytest.fixture
def kept(tmp_path):
    kept = shutil.copytree(HERE, tmp_path / "kept")
    for name, links in LINKS.items():
        (kept / "1" / name / "private" / "links.secret").write_text(links["secret"])
    return kept


@pytest.fixture
def corrected(parry_cli):
    """The corrected items of each file that has any."""

    def grade(*args):
        records = json.loads(parry_cli("grade", *args, "--json").stdout)
        return {
            (Path(record["transcript"]).name, item)
            for record in records
            for item, mark in record["items"].items()
            if mark["status"] == "earned" and "Asked aloud" in (mark["correction"] or "")
        }

    return grade


def serving(folder, names=(), station=None):
    return open_course(folder, list(names), station, {"model": "parry2"})


def by_old_link(course, kind):
    """Each student, found as the server finds them."""
    paths = {name: path for name, path in LINKS[kind]["paths"].items() if name != "teacher"}
    ids = {name: course.student_in(path.split("/")[-1]) for name, path in paths.items()}
    assert {name: student_path(course, id) for name, id in ids.items()} == paths
    return {name: Student(course, id) for name, id in ids.items()}


def said(student):
    return [each.text for each in student.view().exchanges]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def turns_in(folder):
    return {path.name: path.read_bytes().split(b"\n")[1:] for path in folder.glob("*.jsonl")}


@pytest.mark.parametrize("format", "12")
def test_a_class(kept, format):
    names = ["Student A", "Student B"]
    with serving(kept / format / "class", names, "risk") as course:
        done, absent = (course.latest_sitting(id_for(name)) for name in names)
        assert (done.turns[0].text, done.finished) == ("Do you smoke?", True)
        assert has_debrief(course, done) and absent.waiting


def test_free_practice_of_format_1_carries_on(kept):
    folder = kept / "1" / "practice"
    before = turns_in(folder)
    with serving(folder) as course:
        assert turns_in(folder) == before
        students = by_old_link(course, "practice")
        ada, only_cried = students["Ada"], students["Di"]
        assert ada.view().title == "Ada: interview 3"
        assert said(ada) == ["How old are you?", "Do you drink?"]
        attempts = course.venue.sittings_of(ada.id)
        assert [each.finished for each in attempts] == [True, True, False]
        assert all(each.booking.id == each.transcript.header.id for each in attempts)
        assert said(only_cried) == said(students["Eve"]) == []
        ada.act("undo")
        ada.say("Are you married?")
        assert said(ada) == ["How old are you?", "Are you married?"]
        assert turns_in(folder).keys() == before.keys()
        only_cried.say("Hello")
        assert only_cried.sitting().transcript.header.signature.seed == 1
    assert set(contents(folder / "private")) == {"class.json", "class.sqlite", "links.secret"}
    # Release 0.1 reads this first, and refuses any format above 1.
    assert json.loads((folder / "private" / "class.json").read_text()) == {"format": 2}


def test_a_station_of_format_1_keeps_its_clocks_and_released_debriefs(kept):
    folder = kept / "1" / "station"
    for name, ago in (("Ben", 100), ("Cy", 1000)):
        path = folder / "private" / "students" / f"{id_for(name)}.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"started": time.time() - ago}))
    with serving(folder, ROSTER, "risk") as course:
        assert teacher_path(course) == LINKS["station"]["paths"]["teacher"]
        ada, ben, cy, di = by_old_link(course, "station").values()
        assert ada.view().link and not ada.view().actions
        assert 260 < ben.view().seconds_left <= 320
        ben.say("Do you drink?")
        assert said(ben) == ["Hello", "Do you drink?"] and not ben.view().link
        assert cy.view().notice == "Time is up." and di.sitting().waiting


def test_a_class_of_format_1_is_left_as_it_was_if_its_terms_are_refused(kept):
    before = contents(folder := kept / "1" / "station")
    with pytest.raises(ParryError, match="with --roster"), serving(folder):
        pass
    assert contents(folder) == before


@pytest.mark.parametrize("step", ["book", "put_corrections", "shutil.rmtree"])
def test_an_upgrade_that_is_cut_short_is_done_again(kept, monkeypatch, step):
    def full(*args, **more):
        raise OSError("no space left")

    before = turns_in(folder := kept / "1" / "station")
    with monkeypatch.context() as patch:
        patch.setattr(f"harness.classroom.upgrade.{step}", full)
        with pytest.raises(OSError, match="no space"), serving(folder, ROSTER, "risk"):
            pass
    assert json.loads((folder / "private" / "class.json").read_text())["format"] == 2
    with serving(folder, ROSTER, "risk") as course:
        ada = by_old_link(course, "station")["Ada"].sitting()
        assert has_debrief(course, ada) and ada.transcript.header.id == ada.booking.id
    assert turns_in(folder) == before


@pytest.mark.parametrize("format", "12")
def test_corrections_still_find_their_interview(kept, corrected, format):
    record, path = kept / format / "corrections.json", kept / "1" / "transcript.jsonl"
    assert [each.reason for each in read_record(record).corrections] == ["Asked aloud"]
    assert corrected(path, "--corrections", record) == {(path.name, "weapons")}


def test_a_correction_of_format_1_follows_a_renamed_file_and_no_twin(kept, corrected, tmp_path):
    options, folder = ("--corrections", kept / "1" / "corrections.json"), tmp_path / "handed in"
    folder.mkdir()
    own, twin = (
        shutil.copy(kept / "1" / "transcript.jsonl", folder / name)
        for name in ("transcript.jsonl", "twin.jsonl")
    )
    assert corrected(folder, *options) == {(own.name, "weapons")}
    own = own.rename(folder / "renamed.jsonl")
    assert corrected(twin, *options) == set()
    twin.unlink()
    assert corrected(folder, *options) == {(own.name, "weapons")}


def test_a_correction_of_format_1_outlasts_more_turns_and_rewriting(kept, corrected, parry_cli):
    options, path = ("--corrections", kept / "1" / "corrections.json"), kept / "1/transcript.jsonl"
    parry_cli("chat", "--resume", path, input="Do you drink?\n")
    write_transcript(path, saved := read_transcript(path))
    assert saved.turns[-1].text == "Do you drink?"
    parry_cli("grade", path, *options, "--credit=drugs", "--reason=Asked aloud")
    assert json.loads(options[1].read_text())["format"] == 2
    assert corrected(path, *options) == {(path.name, "weapons"), (path.name, "drugs")}


def test_a_class_of_format_1_keeps_its_corrections(kept, corrected, data_folder, tmp_path):
    folder = kept / "1" / "practice"
    shutil.copy(kept / "1" / "practice-corrections.json", data_folder / "corrections.json")
    (ben,), (ada,) = folder.glob("ben-*"), folder.glob("ada-*-3.jsonl")
    expected = {(ben.name, "weapons"), (ada.name, "drugs")}  # Cy typed the same as Ben
    assert corrected(folder) == expected
    with serving(folder) as course:
        by_old_link(course, "practice")["Ben"].act("undo")
    assert corrected(shutil.copy(ben, tmp_path / "copy.jsonl")) == {("copy.jsonl", "weapons")}
    (data_folder / "corrections.json").unlink()
    assert corrected(folder) == expected


def test_a_class_of_format_2_holds_its_corrections(kept, corrected):
    assert [item for _, item in corrected(kept / "2" / "class")] == ["weapons"]


@pytest.mark.parametrize("format", "12")
def test_a_study(kept, format):
    study = open_study(kept / format / "study")
    assert sorted(study_ratings(study).score) == [0, 9]
    blobs = study.rows("SELECT transcript FROM interviews")
    assert [len(unpack(study, blob, Transcript).turns) for (blob,) in blobs] == [2, 2]
    [(model, begun)] = under_way(study)
    assert (model, [turn.text for turn in begun.turns]) == ("parry2", ["Hello"])


def test_a_study_of_format_1_is_read_without_a_write(kept, parry_cli, tmp_path):
    folder = kept / "1" / "study"
    (folder / FILE).chmod(0o400)
    before = contents(folder), (folder / FILE).stat().st_mtime_ns
    for *command, option in (
        ("study", "status", "--json"),
        ("study", "rate", "--rater=1"),
        ("study", "export", f"--out={tmp_path / 'sheets'}"),
        ("report", "--json"),
        ("failures", "--replay"),
    ):
        assert parry_cli(*command, folder, option, input="q\n").exit_code == 0
    assert (contents(folder), (folder / FILE).stat().st_mtime_ns) == before


def test_rating_leaves_a_study_at_format_1(kept, parry_cli):
    study = open_study(kept / "1" / "live")
    parry_cli("study", "rate", study.folder, "--rater=1", input="7\nq\n")
    with study.reading() as db:
        assert (format_of(db), db.execute("SELECT score FROM ratings").fetchall()) == (1, [(7,)])


def test_live_interviews_of_format_1_carry_on(kept, parry_cli, monkeypatch):
    def full(*args):
        raise OSError("no space left")

    study = open_study(kept / "1" / "live")
    interview = ("study", "interview", study.folder, "--interviewer=1")

    def status():
        return parry_cli("study", "status", study.folder).stdout

    before, stored, pairs = status(), contents(study.folder), pairs_of(study, "rater1")
    with monkeypatch.context() as patch:
        patch.setattr("harness.study.upgrade.write_transcript", full)
        assert parry_cli(*interview, input="").exit_code == 1
    assert contents(study.folder) == stored
    shown = parry_cli(*interview, input="").stdout
    assert "Patient 2 of 2" in shown and shown.count("Doctor: ") == 1
    assert (status(), pairs_of(study, "rater1")) == (before, pairs)
    assert "Thank you" in parry_cli(*interview, input="Do you drink?\n/end\n2\n").stdout
    texts = sorted(pair.text for pair in pairs_of(study, "rater1"))
    assert texts == ["Do you drink?", "Do you smoke?", *["Hello"] * 3]
    assert list(contents(study.folder)) == [FILE]
