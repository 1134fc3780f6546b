"""Two names that look alike may be one name typed twice, and would split its ratings."""

import html
import re
import unicodedata
from collections.abc import Iterable

from parry.errors import ParryError

# Cyrillic, Greek and other signs that are drawn as Latin ones are.
HOMOGLYPHS = str.maketrans(
    "АВСЕНІЈКМОРЅТХУԚԜасеһіјорѕхуԁԛԝӏ" + "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικνορυχϲ" + "ıɑɡ×−⁃‘’ʼ′“”。",
    "ABCEHIJKMOPSTXYQWacehijopsxydqwl" + "ABEZHIKMNOPTYXaikvopuxc" + "iagx--''''\"\".",
)
# Unseen, though Unicode does not class them as control or format characters.
BLANKS = re.compile("[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f\uffa0]")
MARKUP = re.compile(r"\x1b\[[\d;]*m|</?(?:b|i|u|p|br|em|strong|span|div|font)\b[^<>]{0,200}>")
STRAY = " .,;:!?'\"`´*_-()[]{}<>/\\|~^«»„‚·•、¡¿"
SEPARATORS = re.compile(r"(?<=\d)([ _-]+)(?=\d)|[ _-]+")
SIGNED = re.compile(r"[-.](?=\d)")


def composed(name: str) -> str:
    """An accent is the same accent, whether it was typed with its letter or after it."""
    return unicodedata.normalize("NFC", name)


def as_drawn(name: str) -> str:
    """The signs that a reader sees, in one alphabet and case."""
    if not (name.isascii() and name.isprintable()):
        spaced = " ".join(BLANKS.sub("", name).split())
        kinds = ((c, unicodedata.category(c)) for c in unicodedata.normalize("NFKD", spaced))
        seen = ("-" if kind == "Pd" else c for c, kind in kinds if kind not in ("Cc", "Cf"))
        name = "".join(seen).translate(HOMOGLYPHS)
    return " ".join(name.casefold().split())


def as_meant(name: str) -> str:
    """Without stray markup or punctuation. What stands between or before digits is not stray."""
    drawn = as_drawn(html.unescape(MARKUP.sub("", name)))
    if drawn.isalnum():
        return drawn
    sign = drawn[0] if SIGNED.match(drawn) else ""
    return sign + SEPARATORS.sub(lambda gap: "-" if gap[1] else "", drawn.strip(STRAY)) or drawn


def look_alikes(names: Iterable[str], punctuated: bool = False) -> tuple[str, str] | None:
    """The first name that looks like an earlier one, and that one."""
    look = as_drawn if punctuated else as_meant
    seen: dict[str, str] = {}
    for name in dict.fromkeys(names):
        # A letter may resemble a Latin one in one of its cases only.
        for form in (name,) if name.isascii() else (name, name.upper()):
            if (first := seen.setdefault(look(form), name)) != name:
                return name, first
    return None


def confusion(kind: str, name: str, first: str) -> str:
    """Names both, with the codes of any signs that would hide the difference."""
    one, other = (f"{n!r}" if n.isascii() else f"{n!r} ({n!a})" for n in (name, first))
    return f"the {kind} {one} is also spelled {other}; make them the same, or clearly different"


def refuse_look_alikes(kind: str, names: Iterable[str]) -> None:
    if alike := look_alikes(names):
        raise ParryError(confusion(kind, *alike))
