"""A study's ratings, with the key, in the form that the report takes."""

from collections import defaultdict
from dataclasses import asdict, replace

from harness.generate.served import cautions
from harness.names import confusion, look_alikes
from harness.report import ratings as report
from harness.study.scales import Scale
from harness.study.status import Headed, Status, status_of
from harness.study.store import Study, unpack
from parry.dialogue import PERSON
from parry.errors import ParryError

RATINGS_HEADER = ("rater", "interview", "item", "model", "score", "rater_kind", "reply_words")


def report_scale(scale: Scale) -> report.Scale:
    plain = report.scale_between(scale.low, scale.high, not scale.lower_is_better)
    low = plain.low if scale.pass_mark is None else scale.pass_mark - 0.5
    return replace(
        plain, low=low, name=scale.name, question=scale.question, acceptable=scale.pass_mark
    )


def rating_rows(study: Study) -> list[tuple[str, str, str, str, int, str, int]]:
    """A row for each rating, under RATINGS_HEADER. A language model is named as one."""
    with study.reading() as db:
        query = "SELECT item, script, model, reply FROM pairs JOIN interviews ON interview = id"
        pairs = {
            item: (script, item, model, len(reply.split()))
            for item, script, model, reply in db.execute(query)
        }
        raters = {
            name: (f"{name} ({model})", report.MODEL) if model else (name, report.PERSON)
            for name, model in db.execute("SELECT name, model FROM raters")
        }
        rows = []
        for rater, item, score in db.execute("SELECT rater, item, score FROM ratings"):
            (name, kind), (script, code, model, words) = raters[rater], pairs[item]
            rows.append((name, script, code, model, score, kind, words))
    return rows


def signatures(study: Study) -> dict[str, str]:
    """For each model, what the signatures of all its interviews have in common."""
    found = defaultdict(list)
    for model, blob in study.rows("SELECT model, transcript FROM interviews"):
        signature = unpack(study, blob, Headed).header.signature
        if signature.model != PERSON:
            found[model].append(str(signature).split("|"))
    return {
        model: "|".join(field for field in first if all(field in other for other in others))
        for model, (first, *others) in found.items()
    }


def procedure(study: Study, status: Status) -> str:
    """Sentences for the methods paragraph."""
    share = study.settings.per_interview
    sentences = [
        "Raters saw each pair after the earlier turns of its interview, with the interviews "
        "unattributed and shuffled for each rater.",
        f"Each script went, under all its models, to the same {share} of the raters."
        if share
        else "Every rater was given every interview.",
    ]
    if models := sorted({rater.model for rater in status.raters if rater.model and rater.rated}):
        sentences.append(f"Model-labelled ratings came from {', '.join(models)}.")
    versions = {model: own.version for model, own in status.served.items()}
    versions |= {rater.rater: "; ".join(rater.versions) for rater in status.raters}
    sentences += [f"{name} was served as {served}." for name, served in versions.items() if served]
    if choices := [each.preferred for each in status.interviewers if each.answered]:
        named = sorted(set(filter(None, choices)))
        counts = [f"{choices.count(model)} chose {model}" for model in named]
        counts += [f"{choices.count(None)} could not say"] * (None in choices)
        sentences.append(
            "Live interviewers met the models blind, in counterbalanced order. Asked which "
            f"understood better, {', '.join(counts)}."
        )
    return " ".join(sentences)


def study_ratings(study: Study) -> report.Ratings:
    if not (rows := rating_rows(study)):
        raise ParryError("holds no scores yet; see `parry study --help`", study.folder)
    signed, status = signatures(study), status_of(study)
    if alike := look_alikes(status.models):
        remedy = "in the table that `parry study ratings` writes, and report on that"
        raise ParryError(f"{confusion('model', *alike)}, {remedy}", study.folder)

    def control(model: str) -> str:
        renamed = (name for name, made in signed.items() if made.split("|")[0] == f"model:{model}")
        return model if model in signed else next(renamed, model)

    facts = report.Facts(
        report_scale(study.settings.scale),
        control("random"),
        control("eliza"),
        study.settings.ceiling,
        signed,
        procedure(study, status),
        cautions(status.served),
        {model: asdict(own) for model, own in status.served.items()},
    )
    rater, script, item, model, score, kind, words = zip(*rows, strict=True)
    return report.Ratings(rater, script, item, model, score, kind, None, words, facts)
