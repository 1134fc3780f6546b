"""The user's data folder, and the interviews saved in it."""

import os
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from platformdirs import user_data_path

from parry.errors import ParryError
from parry.records.transcript import SUFFIX


def data_folder() -> Path:
    return Path(os.environ.get("PARRY_DATA") or user_data_path("parry"))


def transcripts_folder() -> Path:
    return data_folder() / "transcripts"


def new_transcript_path() -> Path:
    return transcripts_folder() / f"{datetime.now():%Y-%m-%d-%H%M%S}-{token_hex(2)}{SUFFIX}"


def latest_transcript() -> Path:
    saved = list(transcripts_folder().glob(f"*{SUFFIX}"))
    if not saved:
        raise ParryError("no interview has been saved here yet", transcripts_folder())
    return max(saved, key=lambda path: path.stat().st_mtime_ns)
