"""The types of which a case's files are made."""

from typing import Annotated

import msgspec

Texts = tuple[str, ...]
Wordings = Annotated[Texts, msgspec.Meta(min_length=1)]
Chance = Annotated[float, msgspec.Meta(gt=0, le=1)]


class Data(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A table of a case's file. A key that is not listed is a fault."""
