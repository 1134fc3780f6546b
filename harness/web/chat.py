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


class Move(msgspec.Struct, frozen=True):
    """A turn or a button, and the step at which the page stood."""

    step: str
    text: str = ""
    action: str = ""
    guard: bool = True  # false when the interviewer overrules a false alarm


async def make(move: Move, conversation: Conversation) -> None:
    if move.action:
        await run_in_threadpool(conversation.act, move.action)
        return
    if not move.text.strip() or len(move.text) > MAX_TURN_CHARACTERS:
        raise Refusal(f"a turn has from 1 to {MAX_TURN_CHARACTERS:,} characters")
    started = time.monotonic()
    try:
        await run_in_threadpool(conversation.say, move.text.strip())
    finally:
        await asyncio.sleep(time_to_hold(time.monotonic() - started, conversation.pause))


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
            return as_json(conversation.view())

    async def move(request: Request) -> Response:
        conversation, wanted = holder_of(request, find), await body_of(request, Move)
        # The help comes before all that can fail, and leaves nothing behind.
        if wanted.guard and (
            help := await run_in_threadpool(conversation.listener.help_for, wanted.text)
        ):
            return as_json({"help": help})
        async with lock_of(request):
            view = conversation.view()
            if wanted.step != view.step or not (wanted.action or view.listening):
                return as_json(view, 409)
            await make(wanted, conversation)
            return as_json(conversation.view())

    return [
        Route(PATH + "/{token}", page),
        Route(PATH + "/{token}/state", state),
        Route(PATH + "/{token}/move", move, methods=["POST"]),
    ]
