"""A study on the web: a private link for each rater and each interviewer."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from starlette.types import ASGIApp

from harness.generate.systems import Sampling, System
from harness.sittings.links import token_for
from harness.study.interviewer import Interviewer
from harness.study.live import open_ward
from harness.study.private import secret_of
from harness.study.rating import interviewers, panel
from harness.study.store import Study
from harness.web import chat, rate
from harness.web.address import LOCAL, Address
from harness.web.server import web_app


@contextmanager
def study_site(
    study: Study, outside: Iterable[System], sampling: Sampling, address: Address = LOCAL
) -> Iterator[tuple[ASGIApp, dict[str, str]]]:
    """The pages, and the path of each person's link."""
    secret = secret_of(study)
    people = [name for name, model in panel(study).items() if not model]
    raters = {token_for(secret, name): name for name in people}
    paths = {name: f"{rate.PATH}/{token}" for token, name in raters.items()}
    conversations = {}
    with ExitStack() as stack:
        if study.settings.live:
            ward = stack.enter_context(open_ward(study, outside, sampling))
            for name in interviewers(study):
                token = token_for(secret, name)
                conversations[token], paths[name] = Interviewer(ward, name), f"{chat.PATH}/{token}"
        routes = [*rate.rating_routes(study, raters), *chat.chat_routes(conversations.get)]
        yield web_app(routes, address), paths
