"""Interviews that were written down elsewhere: `Doctor:` / `Patient:` text, or a table."""

import re
from collections.abc import Iterator
from pathlib import Path

from parry.errors import ParryError
from parry.records.files import as_read, read_text
from parry.records.tables import TABLES, read_table
from parry.records.transcript import SUFFIX, Header, Transcript, read_transcript
from parry.records.turn import Signature, Turn, check_length

DOCTOR, PATIENT = "doctor", "patient"
SPEAKERS = {
    DOCTOR: (
        *(DOCTOR, "dr", "doc", "d", "interviewer", "clinician", "student", "trainee", "nurse"),
        *("psychiatrist", "therapist", "question", "q"),
    ),
    PATIENT: (PATIENT, "pt", "p", "client", "parry", "answer", "reply", "a"),
}
ROLES = {label: role for role, labels in SPEAKERS.items() for label in labels}
PERSON = "person"

NUMBERING = re.compile(r"(?:\(?\d{1,5}[.):]\s+|\d{1,5}\t|[-*•]\s+|\[\d[\d:.]*\]\s*)")
LABEL = re.compile(r"[*_]{0,2}([a-z]+)\.?(?: [a-z'-]+)?[*_]{0,2} ?[:：\t][*_]{0,2}", re.I)

Line = tuple[int, str | None, str]  # its number, its speaker if it names one, and its words


def meaningful_lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, without blanks, comments and the writer's own numbering."""
    for number, line in enumerate(re.split(r"\r\n?|\n", as_read(text)), 1):
        if (line := line.strip()) and not line.startswith(("#", "```")):
            numbering = NUMBERING.match(line)
            yield number, line[numbering.end() :] if numbering else line


def role_of(label: str) -> str | None:
    return ROLES.get(as_read(label).lower().strip(" .:"))


def labelled(line: str) -> tuple[str | None, str]:
    """Who speaks a line, if it says, and their words."""
    label = LABEL.match(line)
    # A second word is allowed only as a name after a title: "Dr Lee:", but not "A question:".
    if (
        label
        and role_of(label[1])
        and (" " not in label[0].strip(" :") or label[1].lower() in ("dr", DOCTOR, "nurse"))
    ):
        return role_of(label[1]), line[label.end() :].strip()
    return None, line


def pair_up(lines: list[Line], path: Path) -> tuple[Turn, ...]:
    """Each thing that the doctor said, with the reply. An unlabelled line goes on from the last."""
    turns: list[tuple[int, dict[str, list[str]]]] = []
    current = None
    for number, speaker, text in lines:
        if speaker == DOCTOR and current != DOCTOR:
            turns.append((number, {DOCTOR: [], PATIENT: []}))
        current = speaker or current
        if turns and current:
            turns[-1][1][current].append(text)
    if not any(said[PATIENT] for _, said in turns):
        raise ParryError("no line starting `Doctor:` is answered by one starting `Patient:`", path)
    for number, said in turns:
        check_length(" ".join(said[DOCTOR]), path, number)
    return tuple(Turn(" ".join(s[DOCTOR]).strip(), " ".join(s[PATIENT]).strip()) for _, s in turns)


def text_lines(path: Path) -> list[Line]:
    lines = [(number, *labelled(line)) for number, line in meaningful_lines(read_text(path))]
    # A label that keeps coming back is a speaker, whose words must not pass for the doctor's.
    strangers: set[str] = set()
    for number, speaker, text in lines:
        if not speaker and (label := LABEL.match(text)):
            if label[0] in strangers:
                cause = f"who is {label[0]!r}? Start each line with `Doctor:` or `Patient:`"
                raise ParryError(cause, path, number)
            strangers.add(label[0])
    return lines


def table_lines(path: Path) -> list[Line]:
    """A row for each pair (doctor, patient), or else a row for each line (speaker, text)."""
    aliases = {DOCTOR: (*SPEAKERS[DOCTOR], "input"), PATIENT: (*SPEAKERS[PATIENT], "output")}
    try:
        pairs = read_table(path, (DOCTOR, PATIENT), aliases=aliases)
        return [(n, role, as_read(row[role])) for n, row in pairs.rows() for role in SPEAKERS]
    except ParryError as error:
        aliases = {"speaker": ("role", "who"), "text": ("utterance", "line", "words")}
        try:
            table = read_table(path, ("speaker", "text"), aliases=aliases)
        except ParryError:
            raise error from None
    for number, row in table.rows():
        if not role_of(row["speaker"]):
            raise ParryError(
                f"the speaker {row['speaker']!r} is not doctor or patient", path, number
            )
    return [(number, role_of(row["speaker"]), as_read(row["text"])) for number, row in table.rows()]


def read_any(path: Path) -> Transcript:
    """A transcript that PARRY saved, or one of people, of which only the words are known."""
    if path.suffix.lower() == SUFFIX:
        return read_transcript(path)
    lines = table_lines(path) if path.suffix.lower() in TABLES else text_lines(path)
    return Transcript(Header(signature=Signature(PERSON)), pair_up(lines, path))
