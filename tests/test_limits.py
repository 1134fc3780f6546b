"""Past a limit the refusal is quick and small, and a full disk spoils no file."""

import subprocess
import sys
import zipfile

import pytest

resource = pytest.importorskip("resource")

CAPS = {resource.RLIMIT_AS: 2**30, resource.RLIMIT_CPU: 10}
DEEP = "[" * 100_000


def refusal(folder, command, caps=CAPS, stdin=subprocess.DEVNULL):
    """What a command says, in a process that is stopped if it passes a cap."""

    def cap():
        for kind, most in caps.items():
            resource.setrlimit(kind, (most, most))

    words = [sys.executable, "-B", "-m", "parry", *command.split()]
    done = subprocess.run(
        words, cwd=folder, stdin=stdin, preexec_fn=cap, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def huge(path):
    """Twice the memory allowed, in a sparse file that takes no room."""
    with path.open("wb") as file:
        file.truncate(2**31)
    return path


@pytest.fixture(autouse=True)
def small_start(monkeypatch, parry_cli):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # each thread reserves address space
    parry_cli("ask", "--model", "parry2", "Hello")  # compiling is no part of a refusal


@pytest.mark.parametrize(
    ("command", "name", "limit"),
    [
        ("show {}", "a.txt", "50 MB"),
        ("show {}", "a.jsonl", "50 MB"),
        ("generate {} --model parry2 --out runs", "a.txt", "50 MB"),
        ("typist learn a {0} {0}", "a.txt", "50 MB"),
        ("report {}", "a.csv", "100 MB"),
        ("serve --roster {}", "a.txt", "10 MB"),
        ("check .", "case.toml", "5 MB"),
    ],
)
def test_a_huge_file(tmp_path, command, name, limit):
    huge(tmp_path / name)
    assert limit in refusal(tmp_path, command.format(name))


def test_an_endless_line(tmp_path):
    with huge(tmp_path / "line").open("rb") as line:
        assert "4,000 characters" in refusal(tmp_path, "ask --model parry2", stdin=line)


def test_a_small_workbook_that_unpacks_past_the_limit(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/sharedStrings.xml", bytes(101 * 2**20))
    assert "100 MB" in refusal(tmp_path, "report a.xlsx")


@pytest.mark.parametrize(
    ("command", "name", "start", "cause"),
    [
        ("check .", "case.toml", "format = 1\nname = ", "limit of 20"),
        ("show a.jsonl", "a.jsonl", '{"a":', "not a transcript"),
        ("typist who a.json a.json", "a.json", '{"a":', "not a typist's profile"),
    ],
)
def test_deep_nesting(tmp_path, parry_cli, command, name, start, cause):
    parry_cli("case", "new", tmp_path)
    (tmp_path / name).write_text(start + DEEP)
    assert cause in refusal(tmp_path, command)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("report ratings.csv --html old.html --force", "old.html"),
        ("report ratings.csv --plot new.png", "new.png"),
        ("grade a.jsonl --html new.html", "new.html"),
        ("grade a.jsonl --export new.csv", "new.csv"),
    ],
)
def test_a_full_disk_is_named_and_leaves_every_file_as_it_was(
    tmp_path, parry_cli, data_folder, command, name
):
    parry_cli("chat", "--model", "parry2", input="Hello\n")
    next(data_folder.glob("transcripts/*")).rename(tmp_path / "a.jsonl")
    (tmp_path / "ratings.csv").write_text("rater,interview,item,model,score\nr,i,1,a,2\nr,i,1,b,7")
    (tmp_path / "old.html").write_text("Last week's report")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert f"{name}: File too large" in refusal(tmp_path, command, {resource.RLIMIT_FSIZE: 100})
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
