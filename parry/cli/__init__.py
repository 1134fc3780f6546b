"""The `parry` command: a table of subcommands, each loaded only when it is run."""

import gc
import io
import os
import sys
from importlib import import_module
from types import ModuleType

import click

from parry.cli.terminal import plain, show_notices
from parry.errors import ParryError, explain
from parry.version import __version__

# The summaries stand here so that `parry --help` imports none of the commands.
SUBCOMMANDS = {
    "chat": ("parry.cli.commands.chat", "Interview the patient (the default)."),
    "ask": ("parry.cli.commands.ask", "Put turns to the patient from arguments or standard input."),
    "show": ("parry.cli.commands.show", "Print a transcript as Doctor: / Patient: text."),
    "grade": ("harness.cli.grade", "Debrief an interview, or rank a class."),
    "serve": ("harness.cli.serve", "Let a class interview the patient in a browser."),
    "cases": ("parry.cli.commands.case", "List the shipped patients."),
    "case": ("parry.cli.commands.case", "Start a case of your own."),
    "check": ("parry.cli.commands.check", "Find the faults in a case."),
    "score": ("parry.cli.commands.score", "Measure recognition on labelled questions."),
    "typist": ("parry.cli.commands.typist", "Learn and tell apart typing profiles."),
    "generate": ("harness.cli.generate", "Put scripts to several models."),
    "study": ("harness.cli.study", "Run a blind study."),
    "report": ("harness.cli.report", "Compare models from a study or a ratings table."),
    "failures": ("harness.cli.failures", "List a study's low-rated pairs by cause."),
    "power": ("harness.cli.report", "Say how large a study must be."),
}
# Loading makes many objects and no garbage; at the default, collecting slows every start.
GC_THRESHOLD = 200_000
OWN_OPTIONS = ("--help", "-h", "--version")


def grading() -> ModuleType:
    """What `chat` and `check` need of the harness: debriefs, stations and checklist faults."""
    return import_module("harness.cli.chat")


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = getattr(import_module(SUBCOMMANDS[cmd_name][0]), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in SUBCOMMANDS.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in OWN_OPTIONS):
            args = ["chat", *args]
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:  # click suggests only among the commands that are loaded
            raise click.NoSuchCommand(args[0], possibilities=SUBCOMMANDS, ctx=ctx) from None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has all that it wants. Python would complain again on flushing at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except (ParryError, OSError) as error:
            raise click.ClickException(plain(explain(error))) from None


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="parry")
def parry() -> None:
    """Interview a simulated patient, and measure how well a dialogue system understands."""


def main() -> None:
    gc.set_threshold(GC_THRESHOLD)
    # All text is UTF-8, whatever the locale.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    show_notices()
    parry(prog_name="parry")
