"""`parry typist`: typing profiles."""

import re
from pathlib import Path

import click

from parry.cli.commands.options import FILE, json_option
from parry.cli.terminal import plain
from parry.errors import ParryError


@click.group()
def typist() -> None:
    """Learn how someone mistypes, and say who typed a text."""


@typist.command()
@click.argument("name")
@click.argument("intended", type=FILE)
@click.argument("typed", type=FILE)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Save it in this file."
)
@click.option("--force", is_flag=True, help="Replace a profile that exists.")
def learn(name: str, intended: Path, typed: Path, out: Path | None, force: bool) -> None:
    """Build NAME's profile from a text as INTENDED and as TYPED, line for line."""
    from parry.language import profiles as typists
    from parry.records.files import refuse_existing, replace

    if not re.fullmatch(r"\w[\w -]{0,60}", name):
        raise ParryError("a typist's name is made of letters, digits, spaces and hyphens")
    path = out or typists.profiles_folder() / f"{name}{typists.SUFFIX}"
    if not force:
        refuse_existing(path, remedy="add --force to replace it")
    profile = typists.learn(name, typists.read_pairs(intended, typed))
    path.parent.mkdir(parents=True, exist_ok=True)
    replace(path, typists.encode_profile(profile))
    click.echo(plain(f"Saved {name}'s profile in {path}"))


@typist.command()
@click.argument("typed", type=FILE)
@click.argument("names", metavar="[PROFILE]...", nargs=-1)
@click.option("--intended", type=FILE, help="What was meant. Without it, the corrector guesses.")
@json_option
def who(typed: Path, names: tuple[str, ...], intended: Path | None, as_json: bool) -> None:
    """Say which PROFILE (a name or a file; by default, any saved one) typed a text."""
    import msgspec

    from parry.language import profiles as typists
    from parry.models import load_case

    saved = sorted(typists.profiles_folder().glob(f"*{typists.SUFFIX}"))
    profiles = [typists.read_profile(name) for name in names or saved]
    if not profiles:
        raise ParryError("no profile has been saved; `parry typist learn` makes one")
    if intended:
        pairs = typists.read_pairs(intended, typed)
        verdicts = typists.who_typed([(profile, pairs) for profile in profiles])
    else:
        lines, speller = typists.read_lines(typed), load_case().knowledge.speller
        verdicts = typists.who_typed(
            [(p, typists.guess_intended(lines, p, speller)) for p in profiles]
        )
    if as_json:
        click.echo(msgspec.json.encode(verdicts).decode())
        return
    click.echo(f"{'typist':<20}{'log-likelihood':>16}{'posterior':>11}")
    for each in verdicts:
        click.echo(f"{plain(each.typist):<20}{each.log_likelihood:>16.1f}{each.posterior:>11.3f}")
