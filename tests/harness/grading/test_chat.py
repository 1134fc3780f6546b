import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.cli.chat import debrief_text, grading_faults, station_brief
from harness.grading.page import debrief_html
from harness.grading.rubric import load_rubric
from parry.errors import ParryError
from parry.models import load_case
from parry.records.transcript import write_transcript


def faults_in(case):
    return list(map(str, grading_faults(load_case(case))))


def test_the_debrief_ends_with_a_command_that_writes_the_page(
    interview, parry_cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    transcript, path = interview("Do you drink alcohol?", station="risk"), tmp_path / "my go.jsonl"
    write_transcript(path, transcript)
    text = debrief_text(transcript, path)
    assert text.splitlines()[1].startswith("1. Thoughts of suicide")
    again = parry_cli(*shlex.split(text.splitlines()[-1])[1:])
    assert again.stdout.strip() in text
    assert "station risk" in (tmp_path / "my go.html").read_text("utf-8")


def test_stations_have_a_brief_and_minutes(interview):
    header = interview().header
    assert station_brief(header, "Risk")[1] == 7
    with pytest.raises(ParryError, match="psychosis, risk"):
        station_brief(header, "mania")


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("checklist", '"risk.weapons"', '"risk.wepons"', "did you mean 'risk.weapons'"),
        ("checklist", 'title = "Weapons"', 'titel = "Weapons"', "did you mean 'title'"),
        ("checklist", 'phase = "mood"', 'phase = "ideas"', "no phase 'ideas'"),
        ("checklist", "format = 1", "format = 2", "newer PARRY"),
        ("procedure", "stay = 0.7", "stay = 7", "stay"),
        ("scoring", "coverage = 50", "coverage = 60", "add up to 110"),
        ("stations", '"alcohol"', '"grandeur"', "no such item"),
        ("case", '"psychosis"', '"sychosis"', "no such checklist"),
        ("case", 'after = "weapon"', 'after = "sword"', "no such finding"),
    ],
)
def test_a_fault_names_its_file_and_line(own_case, new_case, name, old, new, cause):
    case = own_case if name == "case" else new_case
    path = case / "grading" / f"{name}.toml"
    text = path.read_text("utf-8")
    path.write_text(text.replace(old, new, 1), "utf-8")
    line = text[: text.index(old)].count("\n") + 1
    [fault] = faults_in(case)
    assert fault.startswith(f"{path}:{line}: ")
    assert cause in fault


def test_a_problems_checklist_joins_the_general_one(new_case):
    general = load_rubric(load_case(new_case)).items
    assert "certainty" not in general and not general["voices"].must
    (new_case / "grading" / "case.toml").write_text('checklists = ["psychosis"]')
    items = load_rubric(load_case(new_case)).items
    assert items["voices"].must and general.keys() < items.keys()
    assert list(items).index("control") < list(items).index("low_mood")


def test_the_general_files_stand_without_franks(own_case, interview, tmp_path):
    shutil.rmtree(own_case / "grading")
    assert "Covered 1 of" in debrief_text(interview("Do you drink?", case=own_case), tmp_path)


def test_the_page_shows_findings_and_keeps_text_as_text(rubric, interview, winning_trust, parry3):
    transcript = interview(*winning_trust, "Do you have any weapons?", "<b>x</b>", student="<i>A")
    with ThreadPoolExecutor(4) as pool:
        [page] = set(pool.map(lambda _: debrief_html(transcript, rubric), range(8)))
    disclosed, held = page.split("What the patient disclosed")[1].split("was holding back")
    assert "in case they come for him" in disclosed
    assert "wished that he were dead" in held
    assert "<polyline" in page
    assert "&lt;b&gt;x" in page
    assert not [markup for markup in ("<b>", "<i>", "{weapon") if markup in page]


def test_an_interview_without_turns_has_a_page(rubric, interview):
    assert "Fail: 0 of 100" in debrief_html(interview(), rubric)
