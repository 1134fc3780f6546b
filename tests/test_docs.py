"""The manual's commands run, and what it shows is what they print."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from parry import Patient

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
COMMAND = re.compile(r"^\$ (parry .*)\n((?:(?!\$ ).*\n)*)", re.M)


@pytest.fixture
def readers_files(tmp_path, monkeypatch, parry_cli, data_folder):
    """The files that the pages suppose a reader to have."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "transcripts", "transcripts")
    Path("intended.txt").write_text("the quick brown fox\n")
    Path("typed.txt").write_text("teh quick briwn fox\n")
    Path("questions.csv").write_text("text,meanings\nHow old are you?,identity.age\n")
    Path("roster.csv").write_text("name\nAda\nBen\n")
    parry_cli("chat", input="Hello.\nDo you smoke?\n")
    (saved,) = data_folder.glob("transcripts/*")
    for copy in ("interview.jsonl", "class/07.jsonl", "poor/a.jsonl", "poor/b.jsonl"):
        Path(copy).parent.mkdir(exist_ok=True)
        shutil.copy(saved, copy)
    parry_cli("study", "ratings", "transcripts/study", "--out", "ratings.csv")
    shutil.copy("ratings.csv", "pilot.csv")
    Path("good").mkdir()
    for name in ("a", "b"):
        script = (ROOT / "tests" / "parry" / "replays" / "thorough.txt").read_text()
        Path(f"good/{name}.txt").write_text(script)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_works_as_written(page, parry3, parry_cli, readers_files, renewing):
    def run(found):
        arguments = shlex.split(found[1], comments=True)[1:]
        # A server would run for ever, so only its options are checked.
        result = parry_cli(*arguments, *["--help"] * ("serve" in arguments), input="")
        assert result.exit_code == 0, f"{found[1]}\n{result.output}"
        return f"$ {found[1]}\n{result.stdout if found[2] else ''}"

    def rerun(block):
        language, text = block.groups()
        if language == "console":
            text = COMMAND.sub(run, text)
        elif language == "python":
            exec(text, {})
        elif text.startswith("Doctor: "):
            patient = Patient(seed=1)
            asked = re.findall("^Doctor: (.*)", text, re.M)
            text = "".join(f"Doctor: {q}\nPatient: {patient.ask(q).reply}\n" for q in asked)
        return f"```{language}\n{text}```"

    written = page.read_text("utf-8")
    actual = BLOCK.sub(rerun, written)
    if renewing:
        page.write_text(actual, "utf-8")
    assert page.read_text("utf-8") == actual


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_guides_answers_work_in_a_new_case(parry_cli, tmp_path):
    blocks = BLOCK.findall((ROOT / "docs" / "cases.md").read_text("utf-8"))
    answers, scene, claims, examples = (text for language, text in blocks if language == "toml")
    parry_cli("case", "new", tmp_path)
    (tmp_path / "claims.toml").write_text(claims)
    (tmp_path / "replies" / "guide.toml").write_text(answers)
    (tmp_path / "language" / "topics").mkdir(parents=True)
    (tmp_path / "language" / "topics" / "guide.toml").write_text(examples)
    (tmp_path / "scenes").mkdir()
    (tmp_path / "scenes" / "guide.toml").write_text(scene)
    patient = Patient("parry2", case=tmp_path)
    assert patient.ask("Do you sleep well?").reply.startswith("No.")
    assert patient.ask("How long?").reply == "Since the funeral."
    assert "radio" in patient.ask("Do you get up?").reply
    assert patient.ask("Any forty winks after lunch?").meaning == "body.sleep.naps"
