"""A model's name, said aloud, would unblind whoever reads it."""

import re
from collections.abc import Iterable

from parry.models import load_case

MASK = "[name]"
SHORTEST_NAME = 3


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Finds the names. An everyday word, such as `old` or `random`, is one only in capitals."""
    loaded = load_case()
    is_word = loaded.knowledge.compiled.vocabulary.english.__contains__
    his_own = loaded.case.person.name.lower().split()
    forms = []
    for name in sorted({"parry", *map(str.lower, names)}, key=lambda name: (-len(name), name)):
        if len(name) < SHORTEST_NAME or name in his_own or not re.search(r"[^\W\d]", name):
            continue
        if is_word(name):
            forms += [re.escape(name.upper()), rf"(?<=[\w,] ){re.escape(name.title())}"]
        else:
            parts = re.findall(r"[^\W\d_]+|\d+", name)
            forms.append(f"(?i:{'[-_.:/+ ]?'.join(parts)})")
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(forms)})(?![^\W_])")


def masked(text: str, names: re.Pattern[str]) -> str:
    return names.sub(MASK, text)
