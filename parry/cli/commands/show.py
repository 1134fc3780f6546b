"""`parry show`: a transcript as text."""

from pathlib import Path

import click

from parry.cli.commands.options import FILE, json_option
from parry.cli.terminal import plain


@click.command()
@click.argument("path", metavar="[TRANSCRIPT]", type=FILE, required=False)
@json_option
def show(path: Path | None, as_json: bool) -> None:
    """Print a transcript as Doctor: / Patient: text. With no file, your last interview."""
    import msgspec

    from parry.dialogue import read_any
    from parry.records.folders import latest_transcript
    from parry.records.transcript import as_text

    transcript = read_any(path or latest_transcript())
    shown = msgspec.structs.replace(transcript, turns=transcript.spoken)
    click.echo(msgspec.json.encode(shown).decode() if as_json else plain(as_text(transcript)))
