"""One server for any set of pages, on the loopback address unless it is told otherwise."""

import ipaddress
import re
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Match, Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from harness.pages import render
from harness.sittings.conversation import Refusal
from harness.web.address import LOCAL, Address
from harness.web.guards import MAX_BODY_BYTES, guarded, refusal
from parry.cli.terminal import plain
from parry.errors import ParryError, explain

Body = TypeVar("Body")
Holder = TypeVar("Holder")

STATIC = Path(__file__).parent / "static"
BACKLOG = 1024
SLASHED = re.compile(r"(/[\w-]+/[\w-]+)/+", re.A)  # /KIND/TOKEN/


def as_json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


async def body_of(request: Request, kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(await request.body(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, ClientDisconnect) as error:
        raise Refusal(f"the request cannot be read: {error}") from None


def not_found(address: Address, request: Request, error: Exception) -> Response:
    # Starlette's own redirect names the address that it sees, which a proxy has changed.
    if slashed := SLASHED.fullmatch(request.scope["path"]):
        return RedirectResponse(address.prefix + slashed[1], 307)
    if request.method == "GET":
        return HTMLResponse(render("not_found.html", title="No such page"), 404)
    return refusal(404, "this link is not, or is no longer, in use")


def refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, ParryError | OSError)
    if isinstance(error, Refusal):
        return refusal(400, str(error))
    print(plain(explain(error)), file=sys.stderr, flush=True)
    return refusal(503, "the server cannot use its files; please tell whoever sent you the link")


def also_under(prefix: str, routes: Sequence[BaseRoute], app: ASGIApp) -> ASGIApp:
    """A proxy may take its path off a request, or leave it on."""

    async def unprefixed(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if f"{path}/".startswith(f"{prefix}/") and all(
            route.matches(scope)[0] == Match.NONE for route in routes
        ):
            scope = {**scope, "path": path.removeprefix(prefix) or "/"}
        await app(scope, receive, send)

    return unprefixed if prefix else app


def web_app(routes: Sequence[BaseRoute], address: Address = LOCAL) -> ASGIApp:
    """Pages live at /KIND/TOKEN, and find their scripts at ../static."""
    app = Starlette(
        routes=[*routes, Mount("/static", StaticFiles(directory=STATIC))],
        exception_handlers={
            404: partial(not_found, address),
            ParryError: refused,
            OSError: refused,
        },
        max_body_size=MAX_BODY_BYTES,
    )
    app.router.redirect_slashes = False
    return also_under(unquote(address.prefix), app.routes, guarded(app, address))


def holder_of(request: Request, find: Callable[[str], Holder | None]) -> Holder:
    """Whoever the link belongs to."""
    if (holder := find(request.path_params["token"])) is None:
        raise HTTPException(404)
    return holder


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        cause = f"cannot listen on {host}, port {port}: {explain(error)}"
        raise ParryError(f"{cause}; try another --port") from None
    # asyncio leaves this off for a socket made here, and each answer then waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def reached_at(listener: socket.socket, url: str | None) -> Address:
    return Address(ipaddress.ip_address(listener.getsockname()[0]).is_loopback, url)


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        interface="asgi3",
        log_level="warning",
        access_log=False,  # it would be a list of private links
        server_header=False,
        proxy_headers=False,
        lifespan="off",
        ws="none",
        backlog=BACKLOG,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def run(app: ASGIApp, listener: socket.socket, proxied: bool = False) -> None:
    """Serve until Ctrl-C."""
    if not proxied and reached_at(listener, None).loopback:
        print("Only this machine can connect; --host 0.0.0.0 lets others in.", file=sys.stderr)
    print("Ctrl-C stops the server.", file=sys.stderr, flush=True)
    with suppress(KeyboardInterrupt):
        server_for(app).run([listener])
