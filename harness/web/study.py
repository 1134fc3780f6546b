"""A study on the web: a private link for each rater and each interviewer."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager

from starlette.types import ASGIApp

from harness.generate.systems import Sampling, System
from harness.sittings.links import token_for
from harness.study.live import BlindInterviews, live_systems
from harness.study.private import secret_of
from harness.study.rating import interviewers, panel
from harness.study.store import Study
from harness.web import chat, rate
from harness.web.address import LOCAL, Address
from harness.web.server import web_app
from parry.cli.terminal import progress


@contextmanager
def study_site(
    study: Study, outside: Iterable[System], sampling: Sampling, address: Address = LOCAL
) -> Iterator[tuple[ASGIApp, dict[str, str]]]:
    """The pages, and the path of each person's link."""
    secret, live = secret_of(study), study.settings.live
    systems = live_systems(live, outside) if live else {}
    people = [name for name, model in panel(study).items() if not model]
    raters = {token_for(secret, name): name for name in people}
    paths = {name: f"{rate.PATH}/{token}" for token, name in raters.items()}
    conversations = {}
    with ExitStack() as stack:
        for name in progress(interviewers(study), "Preparing the patients"):
            token, blind = token_for(secret, name), BlindInterviews(study, name, systems, sampling)
            conversations[token] = stack.enter_context(closing(blind))
            paths[name] = f"{chat.PATH}/{token}"
        routes = [*rate.rating_routes(study, raters), *chat.chat_routes(conversations.get)]
        yield web_app(routes, address), paths
