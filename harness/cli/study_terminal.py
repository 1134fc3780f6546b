"""Rating and interviewing in the terminal."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import click
import msgspec

from harness.sittings.conversation import Conversation, View, time_to_hold
from harness.study.rating import Pair, Rating, context_of, pairs_of, save
from harness.study.store import Study
from parry.cli.repl.screen import SEND, note, say, show_help
from parry.errors import ParryError, explain

BACK = ("b", "\x1b[D", "\x1bOD", "\xe0K", "\x7f", "\x08")
ONWARD = ("n", "\x1b[C", "\x1bOC", "\xe0M")
QUIT = "q"


def read_key() -> str:
    """One key at a terminal, or else one line."""
    try:
        key = click.getchar() if sys.stdin.isatty() else (sys.stdin.readline(100) or QUIT).strip()
    except (EOFError, KeyboardInterrupt):
        return QUIT
    return key.lower() if key.isascii() and key.isalpha() else key


def show_pair(pairs: Sequence[Pair], at: int, study: Study) -> None:
    pair, scale = pairs[at], study.settings.scale
    click.clear()
    for earlier in context_of(pairs, at) if sys.stdout.isatty() else ():
        note(f"Doctor:  {earlier.text}\nPatient: {earlier.reply}\n")
    say(f"Doctor:  {pair.text}\nPatient: {pair.reply}\n", "cyan")
    say(f"{scale.question} ({scale.legend})")
    given = "" if pair.score is None else f" You gave {pair.score}."
    place = f"Interview {pair.interview} of {pairs[-1].interview}, pair {at + 1} of {len(pairs)}."
    note(f"{place}{given} b back, n next, q quit.")


def rate_in_terminal(study: Study, rater: str) -> None:
    """A score is on the disk before the next pair is shown."""
    pairs = pairs_of(study, rater)
    at = next((at for at, pair in enumerate(pairs) if pair.score is None), len(pairs))
    shown = None
    while pairs:
        if shown != at and at < len(pairs):
            show_pair(pairs, at, study)
        elif shown != at:
            say("That was the last pair. b goes back, and q quits.")
        shown, key = at, read_key()
        if key == QUIT:
            break
        if key in BACK or key in ONWARD:
            at = max(at - 1, 0) if key in BACK else min(at + 1, len(pairs))
        elif at < len(pairs):
            try:
                score = study.settings.scale.read(key)
            except ParryError as error:
                say(f"Not saved: {error}.", "red")
                continue
            if score is not None:
                save(study, [Rating(rater, pairs[at].item, score)])
                pairs[at] = msgspec.structs.replace(pairs[at], score=score)
                at += 1
    say(f"You have rated {sum(pair.score is not None for pair in pairs)} of {len(pairs)} pairs.")


def line_source(help_line: str) -> Callable[[], str]:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return input
    from parry.cli.repl.prompt import line_reader

    return line_reader(help_line, ["/end", "/quit", SEND])


def show_view(view: View) -> None:
    say(f"\n{view.title}\n{view.about}")
    for exchange in view.exchanges:
        note(f"Doctor: {exchange.text}\nPatient: {exchange.reply}")
    if view.listening:
        note("/end finishes with this patient. /quit stops for now, and keeps your place.")
    else:
        for action in view.actions:
            say(f"  {action.name}  {action.label}")


def take_turn(conversation: Conversation, line: str) -> None:
    if line.startswith("/"):
        raise ParryError("the commands here are /end and /quit")
    started = time.monotonic()
    try:
        conversation.say(line)
        reply = conversation.view().exchanges[-1].reply
    finally:
        time.sleep(time_to_hold(time.monotonic() - started, conversation.pause))
    say(f"Patient: {reply}", "cyan")


def interview_in_terminal(conversation: Conversation) -> None:
    """A disk that fails stops nothing, as a later line may need the guard."""
    help_line = conversation.listener.case.person.help_line
    read, view, held = line_source(help_line), conversation.view(), ""
    note(help_line)
    show_view(view)
    while view.listening or view.actions:
        try:
            line = (read() if view.listening else input("Your answer: ")).strip()
            if line.lower() == "/quit":
                return
            if line.lower() == "/end" and view.listening and not view.actions:
                raise ParryError("ask the patient something first")
            if help := conversation.listener.help_for(line):
                held = line
                show_help(help)
                continue
            line, held = held if line.lower() == SEND and held else line, ""
            if line.lower() == "/end" or (line and not view.listening):
                conversation.act(line.lower().removeprefix("/"))
            elif line:
                take_turn(conversation, line)
        except EOFError:
            return
        except (ParryError, OSError) as error:
            say(explain(error), "red")
        with suppress(ParryError, OSError):
            title, view = view.title, conversation.view()
            if view.title != title:
                show_view(view)
