"""`parry score`: recognition, measured on labelled questions."""

from pathlib import Path
from typing import Any

import click

from parry.cli.commands.options import FILE, json_option, model_option, patient_options
from parry.cli.terminal import plain, progress


@click.command()
@click.argument("path", metavar="QUESTIONS", type=FILE)
@model_option
@patient_options
@click.option("--misses", is_flag=True, help="List the questions that were not got right.")
@json_option
def score(path: Path, misses: bool, as_json: bool, **settings: Any) -> None:
    """Put each question to a fresh patient, and count right, wrong and abstained.

    QUESTIONS is a table with the columns `text` and `meanings` (joined by |), and perhaps `genre`.
    """
    import msgspec

    from parry.cli import scoring
    from parry.models import load_case
    from parry.patient import Patient

    case = load_case(settings.pop("case"))
    questions = scoring.read_questions(path, case.knowledge.language.meanings)
    signature = Patient(case=case, **settings).signature
    marked = scoring.mark(progress(questions, "Asking"), lambda: Patient(case=case, **settings))
    other = scoring.tally(filter(scoring.is_other, marked))
    marked = [each for each in marked if not scoring.is_other(each)]
    total, genres = scoring.tally(marked), scoring.by_genre(marked)
    missed = [each for each in marked if misses and each.outcome != "right"]
    if as_json:
        rest = {"genres": genres, "other": other, "misses": missed, "signature": str(signature)}
        click.echo(msgspec.json.encode(msgspec.structs.asdict(total) | rest).decode())
        return
    for miss in missed:
        wanted = "|".join(miss.question.meanings)
        click.echo(
            plain(f"{miss.question.text}\n    heard {miss.heard or 'nothing'}, not {wanted}")
        )
    click.echo(f"{'':<24}{'questions':>10}{'right':>10}{'wrong':>10}{'abstained':>10}")
    for name, each in [("all", total), *genres.items()]:
        click.echo(
            f"{plain(name):<24}" + "".join(f"{n:>10}" for n in (each.questions, *each.shares()))
        )
    if other.questions:
        click.echo(
            f"Counted apart: {other.questions} labelled other; it abstained on {other.abstained}."
        )
    click.echo(signature)
