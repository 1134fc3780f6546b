"""The chat page and its routes, for any `Conversation` behind a private link."""

import asyncio
import time
from collections.abc import Callable
from weakref import WeakValueDictionary

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from harness.pages import render
from harness.sittings.conversation import Conversation, Refusal, time_to_hold
from harness.web.server import as_json, body_of, holder_of
from parry.records.turn import MAX_TURN_CHARACTERS

PATH = "/chat"


class Submission(msgspec.Struct, frozen=True):
    """A turn or a button, and the step at which the page stood."""

    step: str
    text: str = ""
    action: str = ""
    guard: bool = True  # false when the interviewer overrules a false alarm


def take(sent: Submission, conversation: Conversation) -> Response:
    """Carry it out, unless the interview has moved on, and answer with where that stands."""
    view = conversation.view()
    if sent.step != view.step or not (sent.action or view.listening):
        return as_json(view, 409)
    if sent.action:
        conversation.act(sent.action)
    elif sent.text.strip() and len(sent.text) <= MAX_TURN_CHARACTERS:
        conversation.say(sent.text.strip())
    else:
        raise Refusal(f"a turn has from 1 to {MAX_TURN_CHARACTERS:,} characters")
    return as_json(conversation.view())


def chat_routes(find: Callable[[str], Conversation | None]) -> list[Route]:
    """The page at /chat/TOKEN. `find` gives a token's conversation, and must not block."""
    locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def lock_of(request: Request) -> asyncio.Lock:
        return locks.setdefault(request.path_params["token"], asyncio.Lock())

    async def page(request: Request) -> Response:
        help_line = holder_of(request, find).listener.case.person.help_line
        values = {"title": "Interview", "limit": MAX_TURN_CHARACTERS, "help_line": help_line}
        return HTMLResponse(render("chat.html", **values))

    async def state(request: Request) -> Response:
        conversation = holder_of(request, find)
        async with lock_of(request):  # a second window sees no reply before its time
            return as_json(await run_in_threadpool(conversation.view))

    async def submit(request: Request) -> Response:
        conversation, sent = holder_of(request, find), await body_of(request, Submission)
        # The help comes before all that can fail, and leaves nothing behind.
        if sent.guard and (
            help := await run_in_threadpool(conversation.listener.help_for, sent.text)
        ):
            return as_json({"help": help})
        async with lock_of(request):
            started, pause = time.monotonic(), 0 if sent.action else conversation.pause
            try:
                return await run_in_threadpool(take, sent, conversation)
            finally:
                await asyncio.sleep(time_to_hold(time.monotonic() - started, pause))

    return [
        Route(PATH + "/{token}", page),
        Route(PATH + "/{token}/state", state),
        Route(PATH + "/{token}/move", submit, methods=["POST"]),
    ]
