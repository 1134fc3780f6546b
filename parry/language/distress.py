"""Telling a user who speaks of their own danger from one who asks about the patient's."""

import re

from parry.case.schema import Distress
from parry.language.words import Sentence, straighten

REACH = 60  # characters, between "you said" and what was said
QUOTED = re.compile(r'"[^"]*"|(?<!\w)\'.*?\'(?!\w)')


def any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns))


class DistressRules:
    def __init__(self, distress: Distress) -> None:
        self.first_person = any_of(distress.first_person)
        self.attributed = any_of(distress.attributed)
        self.speakers = frozenset(distress.speakers)

    def found_in(self, sentences: list[Sentence]) -> bool:
        for words, _, _ in sentences:
            if not self.speakers.isdisjoint(words):
                text = " ".join(words)
                for found in self.first_person.finditer(text):
                    before = text[max(found.start() - REACH, 0) : found.start()]
                    if not self.attributed.search(before.rpartition(" but ")[2]):
                        return True
        return False


def unquoted(text: str) -> str:
    """The text without what it quotes. Quotation marks around all of it quote nothing."""
    rest = QUOTED.sub(" ", straighten(text))
    return rest if any(character.isalpha() for character in rest) else text
