"""Faults in claims.toml."""

import re

from parry.case.faults import Faults, unknown
from parry.case.language import Language
from parry.case.schema import Case, variant_names
from parry.case.slots import SLOT
from parry.case.source import Source


def claim_faults(source: Source, case: Case, language: Language) -> Faults:
    yield from unknown(source, "pronoun", case.claims.people, language.claims.pronouns, "people")
    for name, claim in case.claims.claims.items():
        yield from unknown(source, "answer", filter(None, [claim.about]), case.answers, name)
        yield from unknown(source, "finding", filter(None, [claim.finding]), case.findings, name)
        if not (claim.so or claim.not_so):
            yield source.fault("nothing reaches this claim: it has no 'so' or 'not_so'", name)
        # Only the claim's own finding may fill a brace, so that no other is given away.
        finding = case.findings.get(claim.finding)
        yield from unknown(source, "variant", filter(None, [claim.only]), variant_names(case), name)
        for key in ("say", "so", "not_so", "numbers"):
            for wording in getattr(claim, key):
                if not wording.strip():
                    yield source.fault("a wording is empty", name, key)
                for slot in SLOT.findall(wording):
                    if not finding or slot not in finding.variants[0]:
                        yield source.fault(f"nothing fills {{{slot}}} here", name, key)
        for number in claim.numbers:
            if not re.match(r"[\d{]", number):
                yield source.fault(f"{number!r} must start with a figure", name, "numbers")
