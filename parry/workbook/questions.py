"""The sheet of questions. Each row is an entry of a scene, whose meaning is found by hearing it."""

from collections import defaultdict
from collections.abc import Callable

from parry.case.folder import REPLIES, SCENES
from parry.case.language import Grammar
from parry.case.meanings import OTHER, broad, within
from parry.case.parse_answers import FOLLOW_UPS
from parry.case.scenes import own_meaning
from parry.case.source import Table
from parry.records.reading import CLEAR, Reading
from parry.workbook.draft import Draft
from parry.workbook.lending import Lender
from parry.workbook.person import finding_in
from parry.workbook.sheets import (
    AFTER,
    ANSWER,
    FURTHER,
    QUESTION,
    QUESTIONS,
    REVEALS,
    SEEN,
    SUBJECT,
    TRUSTED,
    Book,
    Row,
    slug,
)

ANSWERS = f"{REPLIES}patient.toml"
NEAR = 0.3  # the least confidence, over a row's wordings, for it to have a shared meaning

Listen = Callable[[str], Reading | None]


def votes_of(wordings: list[str], listen: Listen, grammar: Grammar) -> dict[str, float]:
    """Each meaning's share of the confidence in some wordings. The first counts twice."""
    votes: defaultdict[str, float] = defaultdict(float)
    for reading in filter(None, map(listen, (wordings[0], *wordings))):
        if reading.meaning and not within(reading.meaning, grammar.roles.vague):
            votes[reading.meaning] += reading.confidence / (len(wordings) + 1)
    return votes


def meaning_of(votes: dict[str, float], grammar: Grammar) -> str:
    kin = {name: sum(votes[n] for n in votes if broad(n) == broad(name)) for name in votes}
    best = max(votes, key=lambda name: (kin[name], votes[name]), default=OTHER)
    # A must-ask on risk would be earned by whatever reaches this row.
    least = CLEAR if within(best, grammar.high_stakes) else NEAR
    return best if kin.get(best, 0) >= least else OTHER


def follow_ups_in(row: Row) -> dict[str, list[str]]:
    """A line may start with the follow-up that it answers: "How long: since the funeral"."""
    found = defaultdict(list)
    for line in row.lines(FURTHER):
        label, _, words = line.partition(":")
        is_labelled = slug(label) in FOLLOW_UPS and words.strip()
        found[slug(label) if is_labelled else "more"].append(words.strip() if is_labelled else line)
    return found


def reply_in(row: Row, book: Book) -> Table:
    if not row[ANSWER]:
        raise row.fault("give the Answer too, which is said before the patient trusts anyone")
    if (reveals := finding_in(row, REVEALS, book)) and not row[TRUSTED]:
        raise row.fault(f"it reveals {row[REVEALS]!r}, so it needs an {TRUSTED}")
    if len(reveals) > 1 or len(row.lines(AFTER)) > 1:
        raise row.fault(f"{REVEALS} and {AFTER} each name one thing")
    return {
        "say": row.lines(ANSWER),
        "confide": row.lines(TRUSTED),
        "finding": "".join(reveals),
        "seen": row[SEEN],
        **follow_ups_in(row),
    }


def is_written(row: Row) -> bool:
    return any(row[column] for column in (ANSWER, TRUSTED, FURTHER))


class Questions:
    def __init__(self, draft: Draft, book: Book, lender: Lender) -> None:
        self.draft, self.book, self.lender = draft, book, lender
        self.answers = draft.table(ANSWERS)
        self.asked: dict[tuple[str, str], Row] = {}
        self.offers: list[tuple[float, str, Row]] = []  # rows that could answer a shared meaning

    def add_all(self, listen: Listen, grammar: Grammar) -> None:
        subject = "general"
        for row in self.book.rows[QUESTIONS]:
            subject = slug(row[SUBJECT]) or subject  # it is often written once, above its rows
            if not is_written(row):
                continue
            if not row.wordings:
                self.scene(subject, row)[1].setdefault("more", []).extend(row.lines(ANSWER))
            elif meaning := self.lender.meaning_asked(subject, row[QUESTION]):
                self.answer(meaning, row)
                if len(row.wordings) > 1:
                    self.add_entry(subject, row, meaning)
            elif meaning := self.lender.entry_meaning(subject, row.wordings[0]):
                self.add_entry(subject, row, meaning, is_lent=True)
            else:
                votes = votes_of(row.wordings, listen, grammar)
                self.add_entry(subject, row, meaning := meaning_of(votes, grammar))
                sure = CLEAR / (len(row.wordings) + 1)  # one wording that is clear
                self.offers += [
                    (share, name, row)
                    for name, share in votes.items()
                    if (share >= sure or name == meaning) and name != OTHER and not row[AFTER]
                ]
        self.take_offers()

    def answer(self, meaning: str, row: Row) -> None:
        reply = reply_in(row, self.book)
        self.answers[meaning] = reply | self.lender.unseen_keys(meaning, reply)
        self.draft.note(ANSWERS, meaning, row)

    def take_offers(self) -> None:
        """The surest row answers its meaning. What that refines gets the first row."""
        for _, meaning, row in sorted(self.offers, key=lambda offer: -offer[0]):
            if meaning not in self.answers:
                self.answer(meaning, row)
        for share, meaning, row in self.offers:
            if share >= NEAR and broad(meaning) not in self.answers:
                self.answer(broad(meaning), row)
        for file, scene in self.draft.tables.items():
            if file.startswith(SCENES) and scene.get("always"):
                own = {each["meaning"].rpartition(".")[0] for each in scene["entries"]}
                scene["opens"] = sorted(own - {OTHER})

    def scene(self, subject: str, row: Row, is_lent: bool = True) -> tuple[str, Table]:
        """The teacher's own rows may be asked at any time, as no thread leads to them."""
        after = "".join(finding_in(row, AFTER, self.book))
        lent = self.lender.scene(subject) if is_lent else None
        if lent and lent.get("after", "") == after:
            name, table = subject, lent
        else:
            name = f"{subject}_after_{after}" if after else subject
            name += "_added" * bool(self.lender.scene(name))
            table = {"meaning": OTHER, "always": True} | ({"after": after} if after else {})
        file = f"{SCENES}{name}.toml"
        return file, self.draft.tables.setdefault(file, table | {"entries": []})

    def add_entry(self, subject: str, row: Row, meaning: str, is_lent: bool = False) -> None:
        file, scene = self.scene(subject, row, is_lent)
        if (earlier := self.asked.setdefault((file, row.wordings[0]), row)) is not row:
            raise row.fault(f"row {earlier.number} has the same question; join their answers")
        if scene.get("always"):
            meaning = own_meaning(meaning, f"{file} {row.wordings[0]}")
        entry = {"asked": row.wordings, "meaning": meaning, **reply_in(row, self.book)}
        scene["entries"].append(entry)
        self.draft.note(file, row.wordings[0], row)
        self.draft.note(ANSWERS, meaning, row)
