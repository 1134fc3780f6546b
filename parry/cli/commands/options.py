"""Options that several commands share. Their names are `Patient`'s keyword arguments."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from parry import MODELS

Command = TypeVar("Command", bound=Callable[..., Any])

SEEDS = 1_000_000  # a new seed is below this, so that it is short enough to type
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
guard_option = click.option(
    "--no-guard",
    "guard",
    flag_value=False,
    default=True,
    help="Also use the turns that read as if their writer were in danger.",
)
case_option = click.option(
    "--case", metavar="ID|PATH", help="A shipped patient, a workbook or a folder.  [default: frank]"
)
encoder_option = click.option(
    "--encoder",
    type=click.Path(path_type=Path),
    help="A folder holding parry3's encoder, in place of the download.",
)
model_option = click.option(
    "--model", type=click.Choice(MODELS, case_sensitive=False), help="[default: parry3]"
)


def seed_option(default: int | None) -> Callable[[Command], Command]:
    shown = "a new one each time" if default is None else default
    explanation = f"Chooses the wordings and findings.  [default: {shown}]"
    return click.option(
        "--seed", type=click.IntRange(0, 2**63 - 1), default=default, help=explanation
    )


def setting_options(command: Command) -> Command:
    today = click.option("--today", metavar="YYYY-MM-DD", help="The date of the interview.")
    temperament = click.option("--temperament", help="weak, mild or strong.")
    return case_option(today(temperament(encoder_option(command))))


def patient_options(command: Command) -> Command:
    return seed_option(0)(setting_options(command))
