"""A correction holds for its own interview, whatever becomes of the file, and for no other."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from parry import Patient
from parry.records.transcript import Transcript, append_turn, read_transcript, write_transcript
from parry.records.turn import Turn

REASON = "Asked aloud"
FORMAT_1 = Path(__file__).parents[2] / "formats" / "1" / "transcript.jsonl"


@pytest.fixture
def credit(ok):
    return lambda path, *more: ok("grade", path, "--credit=weapons", "--reason", REASON, *more)


@pytest.fixture
def credited(ok):
    """The names of the files that have the mark and its reason."""

    def grade(path, *more):
        marks = {
            Path(r["transcript"]).name: r["items"]["weapons"]
            for r in ok("grade", path, "--json", *more)
        }
        assert all((m["status"] == "earned") == bool(m["correction"]) for m in marks.values())
        return [name for name, mark in marks.items() if REASON in (mark["correction"] or "")]

    return grade


@pytest.fixture(params=["saved", "format 1", "plain"])
def twins(request, tmp_path):
    """The files of two students who typed the same."""
    (folder := tmp_path / "handed in").mkdir()
    paths = [folder / f"{name}.{'txt' if request.param == 'plain' else 'jsonl'}" for name in "ab"]
    for path in paths:
        if request.param == "saved":
            patient = Patient("parry2")
            write_transcript(path, Transcript(patient.header(id=path.stem), (patient.ask("Hi"),)))
        elif request.param == "format 1":
            shutil.copy2(FORMAT_1, path)
        else:
            path.write_text("Doctor: Hello.\nPatient: Hello.\n")
    return paths


def say_more(path):
    if path.suffix == ".txt":
        path.write_text(path.read_text() + "Doctor: Do you smoke?\nPatient: Yes.\n")
    else:
        append_turn(path, Turn("Do you smoke?", "Yes."))


def test_of_two_who_typed_the_same_only_one_is_corrected(twins, credit, credited, tmp_path):
    own, other = twins
    credit(own)
    assert credited(own.parent) == [own.name]
    renamed = own.rename(own.with_stem("renamed"))
    other = other.rename(own)
    assert credited(own.parent) == [renamed.name]
    other.rename(other.with_stem("b"))
    moved = renamed.rename(tmp_path / renamed.name)
    assert (credited(moved), credited(own.parent)) == ([moved.name], [])


def test_a_file_that_takes_a_deleted_ones_inode_gets_nothing(twins, credit, credited):
    own, other = twins
    credit(own)
    own.unlink()
    longer = shutil.copyfile(other, other.with_stem("c"))
    assert credited(own.parent) == []
    say_more(longer)
    assert credited(own.parent) == []


def test_it_holds_when_the_file_is_written_again_with_more_turns(twins, credit, credited):
    own, _ = twins
    credit(own)
    for path in twins:
        say_more(path)
        shutil.copy(path, path.with_suffix(".new")).replace(path)
    assert credited(own.parent) == [own.name]


def test_a_record_can_be_copied_along_with_its_files(twins, credit, credited, tmp_path):
    own, _ = twins
    credit(own, "--corrections", own.parent / "marks.json")
    copy = shutil.copytree(own.parent, tmp_path / "a colleague")
    assert credited(copy, "--corrections", copy / "marks.json") == [own.name]
    assert credited(own.parent) == []


def test_it_holds_when_a_chat_is_resumed_and_undone(ok, credit, credited, data_folder):
    ok("chat", "--model=parry2", input="Hello\nDo you smoke?\n")
    (path,) = data_folder.glob("transcripts/*")
    credit(path)
    ok("chat", "--resume", input="/undo\n/undo\nDo you drink?\n")
    assert credited(path) == [path.name]


def test_in_a_class_it_holds_for_that_student_alone(
    serve_class, submit, move, fetch, credit, credited
):
    site = serve_class(seed=1)
    links = [submit(site.address, name=name) for name in "AB"]
    for link in links:
        move(link, "Hello")
    (own,) = site.folder.glob("a-*.jsonl")
    credit(own)
    for step in ({}, {"action": "undo"}, {"text": "Do you smoke?"}, {"text": "Do you drink?"}):
        for link in links * bool(step):
            assert move(link, **step).status == 200
        if own.exists():
            assert credited(site.folder) == [own.name]
            pages = [fetch(link.replace("/chat/", "/debrief/")).text for link in links]
            assert [REASON in page for page in pages] == [True, False]


def test_a_class_takes_its_corrections_along_and_a_copied_file_keeps_them(
    serve_class, move, ok, credit, credited, tmp_path, monkeypatch
):
    site = serve_class("A")
    move(site.links["A"], "Hello")
    (own,) = site.folder.glob("*.jsonl")
    credit(own)
    copy = shutil.copy(own, tmp_path / "copy.jsonl")
    assert credited(copy) == [copy.name]
    ok("grade", copy, "--deny=weapons", "--reason=On second thoughts")
    assert ok("grade", own, "--json")[0]["items"]["weapons"]["status"] == "missed"
    credit(own)
    monkeypatch.setenv("PARRY_DATA", str(tmp_path / "another machine"))
    own.rename(site.folder / "renamed.jsonl")
    assert credited(shutil.copytree(site.folder, tmp_path / "moved")) == ["renamed.jsonl"]


@pytest.mark.parametrize("in_class", [True, False])
def test_twelve_at_once_are_all_kept(serve_class, move, ok, tmp_path, monkeypatch, in_class):
    site = serve_class("A")
    move(site.links["A"], "Hello")
    (path,) = site.folder.glob("*.jsonl")
    if not in_class:
        saved, path = read_transcript(path), tmp_path / "loose.jsonl"
        write_transcript(path, replace(saved, header=replace(saved.header, id=None)))
    items = list(ok("grade", path, "--json")[0]["items"])[:12]
    grade = [sys.executable, "-m", "parry", "grade", path, "--reason", REASON, "--credit"]
    running = [subprocess.Popen([*grade, item], stdout=subprocess.DEVNULL) for item in items]
    assert [each.wait() for each in running] == [0] * 12
    if in_class:  # so that only the class's own store is read
        monkeypatch.setenv("PARRY_DATA", str(tmp_path / "another machine"))
    marks = ok("grade", path, "--json")[0]["items"]
    assert [item for item, mark in marks.items() if mark["correction"]] == items
