"""Catching the interviewer's name."""

import re
from collections.abc import Container, Mapping

from parry.case.language import Grammar
from parry.language.phrases import Phrases
from parry.language.spelling import LONGEST_WORD
from parry.language.words import TOKEN, straighten

BARE_TITLE = re.compile(r"(?:^|(?<=[,.?!] ))(?:dr|doctor)\.? [^\W\d]+(?= here|[,.]|$)", re.I)


def introduced_name(
    text: str, grammar: Grammar, uses: Mapping[str, int], english: Container[str]
) -> str | None:
    """The name in "I'm Dr. Okafor" or "my name is sam", as he will say it."""
    text = straighten(text)
    tokens = TOKEN.findall(text)
    lowered = tuple(token.lower() for token in tokens)

    def is_name(token: str, announced: bool) -> bool:
        word = token.lower()
        if (
            not word.replace("'", "").isalpha()
            or word in grammar.not_names
            or word in grammar.expansions
        ):
            return False
        if token[0].isupper() and not text.isupper():
            return True
        return word not in english or (announced and uses.get(word, 0) < 10)

    starts = [end for _, end, _ in Phrases.of(grammar.introductions).find(lowered)]
    # "Dr Lee, from the ward" introduces too, but "Dr Lee sent me" does not.
    bare = (found.start() for found in BARE_TITLE.finditer(text))
    for at in [*starts, *(len(TOKEN.findall(text[:place])) for place in bare)]:
        title = grammar.honorifics.get(lowered[at], "") if at < len(tokens) else ""
        announced = bool(title) or lowered[max(at - 2, 0)] in ("name", "call", "my")
        following = tokens[at + bool(title) :]
        names: list[str] = []
        for token in following[following[:1] == ["."] :][:2]:
            if not is_name(token, announced and not names):
                break
            names.append(token[0].upper() + token[1:LONGEST_WORD])
        if names:
            return f"{title} {names[-1]}" if title else names[0]
    return None
