import json
import os
import subprocess
import sys

import pytest

from parry.cli import SUBCOMMANDS

PARRY = [sys.executable, "-m", "parry"]


def run(*arguments, input=b"", **variables):
    command = [*PARRY, *arguments, "--model", "parry2"]
    return subprocess.run(command, input=input, env=os.environ | variables, capture_output=True)


@pytest.mark.parametrize("command", ["ask", "chat"])
@pytest.mark.parametrize(
    ("piped", "replies"),
    [(b"", 0), (b"\n\n", 0), (b"\xef\xbb\xbfHello\r\n\r\nWhy?", 2), (b"\xff\xfe\n", 1)],
)
def test_piped_input_gives_plain_output(command, piped, replies):
    done = run(command, input=piped)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"\x1b" not in done.stdout
    assert done.stdout.count(b"\n" if command == "ask" else b"Patient: ") == replies


def test_a_closed_output_pipe_is_no_error():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PARRY, "ask", "--model", "parry2"], **pipes) as child:
        child.stdout.close()
        child.stdin.write(b"Hello\n" * 50)
        child.stdin.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


def test_a_name_round_trips_under_a_locale_that_is_not_utf8():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    text = "I'm Dr Łucja"
    for done in (
        run("ask", "--json", text, **ascii_only),
        run("ask", "--json", input=text.encode(), **ascii_only),
    ):
        turn = json.loads(done.stdout)
        assert turn["text"] == text
        assert "Łucja" in turn["reply"]


def test_ask_prints_each_turns_fields_and_goes_on_after_goodbye(parry_cli):
    result = parry_cli("ask", "--model", "parry2", "--json", "Goodbye.", "How old are you?")
    first, second = map(json.loads, result.stdout.splitlines())
    assert first["ended"]
    assert (second["meaning"], second["route"]) == ("identity.age", "exact")
    assert {"meaning", "whose", "negated", "confidence"} <= set(second["readings"][0])


def test_an_endless_line_is_refused_with_its_number(parry_cli):
    result = parry_cli("ask", "--model", "parry2", input="Hello\n" + "a" * 10**7)
    assert result.exit_code == 1
    assert "standard input:2: a turn may have 4,000" in result.stderr


def test_escape_codes_in_a_transcript_stay_text(parry_cli):
    parry_cli("chat", "--model", "parry2", input="Hello \x1b]0;title\x07\n")
    assert "Hello \\x1b]0;title\\x07" in parry_cli("show").stdout


def test_a_resumed_interview_keeps_its_settings(parry_cli):
    parry_cli("chat", "--model", "parry2", "--seed", 3, input="Hello\n")
    assert "--seed 3, which cannot change" in parry_cli("chat", "--resume", "--seed", 4).stderr


def test_a_data_folder_that_cannot_be_made_is_named(parry_cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PARRY_DATA", str(tmp_path / "file"))
    result = parry_cli("chat", "--model", "parry2", input="Hello\n")
    assert result.exit_code == 1
    assert str(tmp_path / "file") in result.stderr


def test_score_counts_right_wrong_and_abstained_with_other_apart(parry_cli, tmp_path):
    rows = [
        "Text;Meanings",
        "How old are you?;work.job|identity.age",
        "Do you smoke?;work.job",
        "zzz;work.job",
        "qqq;other",
    ]
    (tmp_path / "q.csv").write_text("\n".join(rows))
    result = json.loads(
        parry_cli("score", tmp_path / "q.csv", "--model", "parry2", "--json").stdout
    )
    assert [result[key] for key in ("questions", "right", "wrong", "abstained")] == [3, 1, 1, 1]
    assert result["other"]["abstained"] == 1


def test_score_names_the_line_of_a_misspelt_meaning(parry_cli, tmp_path):
    (tmp_path / "q.csv").write_text("text,meanings\nHello,social.helo\n")
    assert "q.csv:2: there is no meaning" in parry_cli("score", tmp_path / "q.csv").stderr


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_every_command_has_help(parry_cli, name):
    assert parry_cli(name, "--help").stdout.startswith(f"Usage: parry {name}")


def test_chatting_imports_no_heavy_library():
    done = run("chat", input=b"Hello\n/debrief\n", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "parry.patient" in imported
    assert not imported & {"pandas", "scipy", "sklearn", "matplotlib", "torch"}


def test_a_mistyped_command_gets_a_suggestion(parry_cli):
    assert "'show'" in parry_cli("shw").stderr


def test_a_command_without_its_slash_gets_a_hint(parry_cli):
    assert "The command is /quit" in parry_cli("chat", "--model", "parry2", input="Exit\n").stdout


def test_a_typists_text_reads_the_same_however_it_was_saved(parry_cli, tmp_path):
    meant, typed, profile = tmp_path / "meant.txt", tmp_path / "typed.txt", tmp_path / "a.json"
    meant.write_text("the café is shut", "utf-8")
    profiles = set()
    for text in ("teh café is shut", "\x1b[32mteh cafe\u0301 is shut\x1b[0m"):
        typed.write_text(text, "utf-8")
        parry_cli("typist", "learn", "a", meant, typed, "--out", profile, "--force")
        profiles.add(profile.read_bytes())
    assert len(profiles) == 1
