"""`parry ask`: one interview, from arguments or standard input."""

import os
from typing import Any

import click

from parry.cli.commands.options import guard_option, json_option, model_option, patient_options
from parry.cli.terminal import plain


@click.command()
@click.argument("texts", metavar="[TEXT]...", nargs=-1)
@model_option
@patient_options
@guard_option
@json_option
def ask(texts: tuple[str, ...], guard: bool, as_json: bool, **settings: Any) -> None:
    """Put each TEXT to one patient, or else each line of standard input."""
    import msgspec

    from parry.dialogue.script import piped_turns
    from parry.patient import Patient

    patient = Patient(**settings)
    for text in [os.fsencode(text).decode(errors="replace") for text in texts] or piped_turns():
        turn = patient.ask(text, guard)
        click.echo(msgspec.json.encode(turn).decode() if as_json else plain(turn.reply))
        if turn.route == "crisis":
            click.echo("If that was meant for the patient, --no-guard sends it.", err=True)
