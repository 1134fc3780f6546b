"""The report as JSON, on the terminal and as a page. Each loads only the libraries it needs."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from harness.report.analysis import Findings, Report
from harness.report.prose import methods, verdict
from harness.report.sections import COMPARISONS, MODELS, Section, sections
from parry.cli.terminal import plain

FORMAT_VERSION = 1


def as_data(report: Report) -> dict[str, Any]:
    """The first findings at the top level; model raters' apart, if people rated too."""
    first, *rest = (_findings_data(found, report) for found in report.findings)
    facts = report.facts
    known = {"scale": asdict(report.scale), "signatures": dict(facts.signatures)}
    known |= {"served": dict(facts.served), "missing": dict(facts.missing)}
    return {"version": FORMAT_VERSION, **first, **known, "model_raters": rest[0] if rest else None}


def print_report(report: Report) -> None:
    """Print each kind of rater's verdict, warnings and sections."""
    for found in report.findings:
        warnings = [f"Warning: {warning}" for warning in found.warnings]
        print_sections([verdict(found, report.scale), *warnings], sections(found, report))


def print_sections(lead: Iterable[str], parts: Iterable[Section]) -> None:
    """Print leading sentences, then tables and notes, with no text read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, emoji=False, highlight=False)
    for sentence in lead:
        console.print(plain(sentence), style="bold", soft_wrap=not console.is_terminal, end="\n\n")
    for part in parts:
        console.print(part.title + part.label, style="bold underline")
        if part.rows:
            table = Table(
                box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
            )
            for index, heading in enumerate(part.rows[0]):
                table.add_column(heading, justify="right" if index else "left", overflow="fold")
            for row in part.rows:
                table.add_row(*map(plain, row.values()))
            console.print(table, "")
        for note in part.notes:
            console.print(plain(note), soft_wrap=not console.is_terminal)
        console.print()


def as_page(report: Report, title: str) -> str:
    """One HTML page that needs no other file."""
    from harness.pages import inline_svg, render
    from harness.report.plots import differences_plot, means_plot

    parts = []
    for found in report.findings:
        plots = {MODELS: inline_svg(means_plot(found, report.scale), "Means with 95% intervals")}
        if found.comparisons:
            plots[COMPARISONS] = inline_svg(differences_plot(found), "Differences between models")
        parts.append((verdict(found, report.scale), found.warnings, sections(found, report), plots))
    return render("report.html", title=title, parts=parts)


def _findings_data(found: Findings, report: Report) -> dict[str, Any]:
    return {
        "verdict": verdict(found, report.scale),
        **asdict(found),
        "agreement": {**found.agreement.coefficients, "undefined": found.agreement.undefined},
        "methods": methods(found, report),
    }
