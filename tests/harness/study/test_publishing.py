import shutil
from pathlib import Path

import pytest

from harness.sittings.links import SECRET_FILE, token_for
from harness.study.rating import Rating, pairs_of, save
from harness.study.store import FILE, open_study

FORMAT_1 = Path(__file__).parents[2] / "formats" / "1" / "study"


@pytest.fixture
def links(ok, monkeypatch):
    """The tokens that `serve` prints."""
    monkeypatch.setattr("uvicorn.Server.run", lambda *given: None)

    def serve(folder, *options):
        printed = ok("study", "serve", folder, "--port=0", "--json", *options)
        return {name: link.split("/")[-1] for name, link in printed.items()}

    return serve


@pytest.fixture(params=["new", "format 1"])
def folder(request, make_study, tmp_path):
    if request.param == "new":
        return make_study().folder
    return shutil.copytree(FORMAT_1, tmp_path / "old")


def test_serving_leaves_the_folder_as_it_was_and_links_outlast_a_move(folder, links, tmp_path):
    before, first = (folder / FILE).read_bytes(), links(folder)
    assert [path.read_bytes() for path in folder.iterdir()] == [before]
    study = open_study(folder.rename(tmp_path / "moved"))
    save(study, [Rating("rater1", pairs_of(study, "rater1")[0].item, 3)])
    assert links(study.folder) == first


def test_links_outlast_live_interviews(ok, links, tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "old")
    first = links(folder)
    ok("study", "interview", folder, "--interviewer=1", input="Hello\n/end\nHello\n/end\n1\n")
    assert links(folder) == first


def test_links_cannot_be_made_from_a_published_folder(folder, links, monkeypatch, tmp_path):
    first = links(folder)
    monkeypatch.setenv("PARRY_DATA", str(tmp_path / "a reader"))
    assert links(folder)["rater1"] != first["rater1"]


def test_studies_made_alike_do_not_share_links(ok, make_transcripts, links, tmp_path):
    transcripts = make_transcripts()
    for name in "ab":
        ok("study", "new", tmp_path / name, transcripts, "--raters=1", "--seed=1")
    assert links(tmp_path / "a") != links(tmp_path / "b")


def test_a_secret_in_the_folder_is_moved_out_and_its_links_work(links, tmp_path):
    secrets = {shutil.copytree(FORMAT_1, tmp_path / twin): twin.encode() * 64 for twin in "ab"}
    for folder, secret in secrets.items():
        (folder / SECRET_FILE).write_bytes(secret)
    for folder, secret in [*secrets.items()] * 2:
        assert links(folder)["rater1"] == token_for(secret, "rater1")
        assert [path.name for path in folder.iterdir()] == [FILE]


def test_new_links_withdraw_the_old(folder, links):
    first, second = links(folder), links(folder, "--new-links")
    assert first["rater1"] != second["rater1"] and links(folder) == second


def test_a_commands_complaint_stays_out_of_the_folder(ok, bot, live_study):
    models = [bot("sys.exit('bad key in /home/ann')", name) for name in ("one", "two")]
    study, options = live_study(*models), [f"--model={model}" for model in models]
    ok("study", "interview", study.folder, "--interviewer=1", *options, input="Hello\n")
    assert b"/home/ann" not in (study.folder / FILE).read_bytes()
    (incident,) = ok("study", "status", study.folder, "--json")["incidents"]
    assert "/home/ann" in incident["cause"]
