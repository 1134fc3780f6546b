import json
import re
import shutil
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.generate.brief import brief
from parry import ParryError, Patient
from parry.case.folder import CASES
from parry.models import load_case


def test_the_shipped_case_has_no_fault_and_prints_its_counts(parry_cli):
    result = parry_cli("check")
    assert result.exit_code == 0
    assert all(
        name in result.stdout
        for name in ("dictionary entries", "simple patterns", "complex patterns")
    )
    assert "stand for several meanings" in parry_cli("check", "--conflicts").stdout


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        (
            "replies/a.toml",
            '["body.sleep"]\nsay = "Badly."\nwhy = "-> body.slep"',
            3,
            "points to nothing",
        ),
        (
            "replies/a.toml",
            '\n["body.slep"]\nsay = "Badly."',
            2,
            "nothing reaches this reply.*'body.sleep'",
        ),
        (
            "replies/a.toml",
            '["body.sleep"]\nsay = "Badly."\nwhyy = "Noise."',
            3,
            "unknown key 'whyy'.*'why'",
        ),
        ("replies/a.toml", '["body.sleep"]\nsay = "Badly.\n', 2, "not valid TOML"),
        ("replies/a.toml", '["body.sleep"]\n\nsay = 3', 3, "say: Expected"),
        ("replies/a.toml", '["body.sleep"]\nmore = "No."', 1, "'say' is missing"),
        (
            "replies/a.toml",
            '["body.sleep"]\nsay = [\n"Fine.",\n"{hours} hours."]',
            4,
            "nothing fills",
        ),
        ("replies/a.toml", '["body.sleep"]\nsay = "Badly."\nif_yes = "Good."', 3, "no 'ask'"),
        ("replies/z.toml", '["identity.age"]\nsay = "Old."', 1, "answered twice"),
        ("replies/a.toml", "a = " + "[" * 5000, 1, "nest deeper"),
        ("language/topics/a.toml", '\n["pets.fish"]\ngist = "fish"', 2, "no examples"),
        (
            "language/idioms.toml",
            '"hit it" = "nod off"\n"nod off" = "hit it"',
            1,
            "loop: hit it -> nod off -> hit it",
        ),
        (
            "flares.toml",
            '[a]\nweight = 1\nwords = []\nlines = ["Hm."]\nleads_to = "b"',
            5,
            "no such flare",
        ),
        ("findings.toml", '[secret]\nabout = "A secret."', 1, "no reply confides it"),
        ("language/words.toml", '[dictionary]\nsleep = "idiot"', 2, "already in the class"),
        ("case.toml", "\nformat = 99", 2, "newer PARRY"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(parry_cli, new_case, name, text, line, cause):
    (new_case / name).parent.mkdir(parents=True, exist_ok=True)
    (new_case / name).write_text(text)
    result = parry_cli("check", new_case)
    assert result.exit_code == 1
    assert re.search(f"{re.escape(name)}:{line}: .*{cause}", result.stdout)
    with pytest.raises(ParryError, match=cause):
        Patient("parry2", case=new_case)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{ above = { fear = 14 } }", "{ above = { feer = 14 } }", "no such feeling.*'fear'"),
        ("believes = { helpful", "believes = { helpfull", "no such belief"),
        ('does = "leave"', 'does = "flee"', "flee"),
        ("stirs = { shame = 0.3, anger = 0.6 }", "stirs = { rage = 0.6 }", "no such feeling"),
    ],
)
def test_a_fault_in_the_mind_is_named_with_its_line(parry_cli, new_case, old, new, cause):
    text = (new_case / "mind.toml").read_text()
    (new_case / "mind.toml").write_text(text.replace(old, new))
    line = text[: text.index(old)].count("\n") + 1
    assert re.search(f"mind.toml:{line}: .*{cause}", parry_cli("check", new_case).stdout)


def test_faults_are_listed_together(parry_cli, new_case):
    (new_case / "replies/a.toml").write_text('["body.sleep"]\nsya = "A."\n["mood.low"]\nsya = "B."')
    assert len(json.loads(parry_cli("check", new_case, "--json").stdout)["faults"]) == 2


def test_a_file_as_a_teacher_saves_it_reads_the_same(new_case):
    text = (
        '\ufeff[Body.Sleep]\r\nSay = "Like a log."\r\n\r\n'
        '[Body.Sleep.Falling]\r\nsay = ["At once."]\r\n'
    )
    (new_case / "replies/a.toml").write_bytes(text.encode())
    assert load_case(new_case).case.answers["body.sleep"].say == ("Like a log.",)


@given(st.data())
def test_a_mangled_case_loads_or_is_clearly_refused(new_case, data):
    path = new_case / data.draw(
        st.sampled_from(["case.toml", "mind.toml", "voice.toml", "replies/patient.toml"])
    )
    original = path.read_text()
    lines = original.splitlines()
    at = data.draw(st.integers(0, len(lines) - 1))
    value = data.draw(
        st.sampled_from(["1", "[]", "{}", '""', "[[1]]", "-2.5", "true", "{ a = 1 }"])
    )
    lines[at] = data.draw(st.sampled_from(["", f"{lines[at].partition('=')[0]}= {value}"]))
    path.write_text("\n".join(lines))
    with suppress(ParryError):
        patient = Patient("parry2", case=new_case)
        assert all(patient.ask(text).reply for text in ("Hello", "Why?", "You idiot.", "zzz"))
    path.write_text(original)


def test_a_new_case_talks_and_lists_what_it_has_yet_to_answer(parry_cli, new_case):
    assert "71" in Patient("parry2", case=new_case).ask("How old are you?").reply
    unanswered = list(json.loads(parry_cli("check", new_case, "--json").stdout)["unanswered"])
    assert unanswered[:2] == ["social.how_are_you", "visit.onset"]
    assert "identity.age" not in unanswered


def test_a_new_case_never_overwrites_a_folder(parry_cli, new_case):
    assert "not empty" in parry_cli("case", "new", new_case).stderr


def test_a_whole_copy_of_the_shipped_case_is_the_same_case(tmp_path):
    copy = shutil.copytree(CASES / "frank", tmp_path / "copy")
    assert Patient("parry2", case=copy).signature == Patient("parry2").signature


def test_the_brief_holds_the_facts_and_this_seeds_findings():
    patient = Patient("parry2", seed=7)
    text = brief(patient)
    assert "post office" in text
    assert patient.fill("keeps {weapon}")[1:] in text
    assert "{" not in text
