"""The checklist's sheet. A new item is earned by whatever the patient hears its question to be."""

from parry.case.folder import GRADING
from parry.case.meanings import OTHER, broad, lineage, within
from parry.case.scenes import is_own_meaning
from parry.case.source import Table
from parry.records.reading import CLEAR, DOUBTFUL
from parry.workbook.draft import Draft
from parry.workbook.lending import Lender
from parry.workbook.person import finding_in
from parry.workbook.questions import ANSWERS, Listen
from parry.workbook.sheets import AFTER, CHECKLIST, ITEM, MUST, PART, QUESTION, WHY, Book, Row, slug

ITEMS = f"{GRADING}checklist.toml"
USUAL_PART, URGENT_PART = "complaint", "risk"


def meanings_for(row: Row, draft: Draft, listen: Listen) -> list[str]:
    """Those of the rows that its wordings reach. A stray reading earns nothing."""
    first, *others = map(listen, row.wordings)
    if not (first and first.meaning and first.confidence >= DOUBTFUL):
        cause = "the patient does not understand its Question; add a row for it to the Questions"
        raise row.fault(cause)
    sure = [each.meaning for each in others if each and each.meaning and each.confidence >= CLEAR]
    kin = [each for each in sure if broad(each) == broad(first.meaning) or is_own_meaning(each)]
    heard, rows = list(dict.fromkeys((first.meaning, *kin))), draft.places.get(ANSWERS, {})
    # A row may be reached by its own meaning, or as the answer to the shared one that it refines.
    shared = (each.rpartition(".")[0] for each in heard if is_own_meaning(each))
    places = {rows.get(each) for each in heard} - {None}
    return list(dict.fromkeys((*heard, *(each for each in shared if rows.get(each) in places))))


def other_rows(meanings: list[str], draft: Draft) -> list[str]:
    """The refinements of some meanings that another row answers, and so earn nothing."""
    rows = draft.places.get(ANSWERS, {})
    own, on_the_way = set(map(rows.get, meanings)), {n for m in meanings for n in lineage(m)}
    return [n for n in rows if within(n, meanings) and rows[n] not in own and n not in on_the_way]


def item_in(row: Row, book: Book, lender: Lender, lent: Table) -> Table:
    if not (row[ITEM] and row[QUESTION]):
        raise row.fault("give it both an Item and a Question")
    after = "".join(finding_in(row, AFTER, book)[:1])
    phase = slug(row[PART]) or lent.get("phase") or (URGENT_PART if after else USUAL_PART)
    if phase not in lender.phases:
        raise row.fault(f"the Part must be one of {', '.join(lender.phases)}")
    item = {"phase": phase, "title": row[ITEM], "ask": row.wordings[0], "after": after}
    return lent | item | {"must": row.is_ticked(MUST), "why": row[WHY] or lent.get("why", "")}


def add_checklist(draft: Draft, book: Book, lender: Lender, listen: Listen) -> None:
    """A shipped item is known by its title or its question, so that either can be reworded."""
    names = {item[key]: name for name, item in lender.items.items() for key in ("ask", "title")}
    items: dict[str, Table] = {}
    for row in book.rows[CHECKLIST]:
        name = names.get(row[ITEM]) or names.get(row[QUESTION], "")
        lent = {} if name in items else lender.items.get(name, {})
        item = item_in(row, book, lender, lent)
        if lent:
            item["meanings"] = [
                *lent["meanings"],
                *lender.particulars.get("also", {}).get(name, ()),
            ]
        else:
            name, item["meanings"] = slug(row[ITEM]), meanings_for(row, draft, listen)
            item["unless"] = other_rows(item["meanings"], draft)
            name += f"_{row.number}" * (name in lender.items or name in items)
        items[name] = item
        draft.note(ITEMS, name, row)
    if items:
        ordered = sorted(items.items(), key=lambda each: lender.phases.index(each[1]["phase"]))
        draft.tables[ITEMS] = {"format": 1, "version": "1", "items": dict(ordered)}
        add_stations(draft, items, lender)
    answered = [name for name in draft.table(ANSWERS) if name != OTHER]
    cues = [name for name in answered if within(name, lender.particulars.get("cues", ()))]
    traits = [t for t in lender.particulars.get("traits", ()) if t in map(only_if, items.values())]
    draft.tables[f"{GRADING}case.toml"] = {"cues": cues, "traits": traits}


def only_if(item: Table) -> str:
    return str(item.get("only_if", ""))


def add_stations(draft: Draft, items: dict[str, Table], lender: Lender) -> None:
    """They lose the items that were deleted, and the station on risk gains the new ones on risk."""
    stations = {n: each for table in lender.graded("stations.toml") for n, each in table.items()}
    new = [n for n in items if n not in lender.items and items[n]["phase"] == URGENT_PART]
    marks = {n: each for table in lender.graded("pass_marks.toml") for n, each in table.items()}
    kept = draft.table(f"{GRADING}stations.toml")
    for name, station in stations.items():
        if own := [each for each in station["items"] if each in items] + new * (
            name == URGENT_PART
        ):
            kept[name] = station | {"items": own}
    draft.tables[f"{GRADING}pass_marks.toml"] = {
        name: {"mark": each["mark"], "simulated": True}
        for name, each in marks.items()
        if name in kept or name not in stations
    }
