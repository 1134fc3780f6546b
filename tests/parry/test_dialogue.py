from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parry import ParryError
from parry.dialogue import read_any
from parry.dialogue.script import read_script

PAIRS = [("How are you?", "Tired."), ("Why: the noise?", "Yes, it's loud.")]


def write(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.txt",
            "Doctor: How are you?\nPatient: Tired.\nDoctor: Why: the noise?\n"
            "Patient: Yes, it's loud.",
        ),
        (
            "a.txt",
            "\ufeffWard 4\r\n\r\n1. DR: How are you?\r\n2. pt: Tired.\r\n"
            "3. Dr. Lee: Why: the noise?\r\n4. PT: Yes,\r\nit's loud.\r\n",
        ),
        (
            "a.txt",
            "```\nDoctor: How\xa0are you?\n\x1b[36mPatient: Tired.\x1b[0m\n"
            "\x1b[1mDoctor:\x1b[0m Why: the noise?\0\nPatient: Yes, it's loud.\n```",
        ),
        (
            "a.csv",
            "```csv\ndoctor;patient\n\x1b[1mHow are you?\x1b[0m;Tired.\n"
            "Why: the noise?;Yes, it's loud.\n```\n",
        ),
        (
            "a.md",
            "**Doctor:** How are\n**Doctor:** you?\n**Patient:** Tired.\n"
            "Q:\tWhy: the noise?\nA:\tYes, it's loud.",
        ),
        (
            "a.csv",
            "Interview 1\n\nDOCTOR;Patient\nHow are you?;Tired.\n\n"
            "Why: the noise?;Yes, it's loud.\n",
        ),
        (
            "a.csv",
            "speaker,text\nDr,How are you?\npatient,Tired.\nDr,Why: the noise?\n"
            'patient,"Yes, it\'s loud."\n',
        ),
    ],
)
def test_a_transcript_of_people_reads_the_same_however_it_was_saved(tmp_path, name, text):
    assert [
        (turn.text, turn.reply) for turn in read_any(write(tmp_path, name, text)).turns
    ] == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Doctor: Hi\nJo: Hello\nDoctor: Well?\nJo: No.\n", ":4: who is 'Jo:'"),
        ("Just some notes.", "no line starting `Doctor:`"),
        ("Doctor: " + "a" * 5000 + "\nPatient: No.", ":1: a turn may have"),
    ],
)
def test_an_ambiguous_transcript_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(ParryError, match=message):
        read_any(write(tmp_path, "a.txt", text))


@pytest.mark.parametrize(
    "text",
    [
        "Hello.\nA question: 2 plus 2?",
        "\ufeff# my script\r\n\r\n1) Hello.  \r\n2) A question: 2 plus 2?\r\n",
        "My script\nDr: Hello.\nPatient: Hi.\nDr: A question: 2 plus 2?\n",
    ],
)
def test_a_script_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read_script(write(tmp_path, "a.txt", text)) == ["Hello.", "A question: 2 plus 2?"]


def test_a_file_that_is_not_utf8_is_named_with_its_line(tmp_path):
    (tmp_path / "a.txt").write_bytes("Hello.\nCafé?".encode("cp1252"))
    with pytest.raises(ParryError, match=r"a\.txt:2: the text is not UTF-8"):
        read_script(tmp_path / "a.txt")


pieces = st.sampled_from(
    [b"Doctor:", b"Patient:", b"\n", b",", b'"', b"1. ", b"doctor,patient", b"{", b"}"]
)


@given(
    content=st.lists(pieces | st.binary(max_size=6)).map(b"".join),
    suffix=st.sampled_from([".txt", ".csv", ".jsonl"]),
)
def test_any_file_is_read_or_clearly_refused(tmp_path, content, suffix):
    path = tmp_path / f"fuzz{suffix}"
    path.write_bytes(content)
    with suppress(ParryError):
        assert read_any(path).turns
    with suppress(ParryError):
        assert all(read_script(path))
