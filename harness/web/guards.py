"""What stands in front of every page: security headers, and a limit on the rate of requests."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

from starlette.datastructures import MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 64_000  # a turn of 4,000 characters, however it is encoded
PER_LINK = 50  # requests a second
PER_ADDRESS = 2000  # a whole class may share one address
BURST_SECONDS = 10
CALLERS_KEPT = 20_000

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",  # the link is the password
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex",
}


class Allowance:
    """A token bucket for each recent caller."""

    def __init__(self, rate: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.rate, self.full, self.clock = rate, rate * BURST_SECONDS, clock
        self.buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def spend(self, caller: Hashable) -> bool:
        now = self.clock()
        tokens, then = self.buckets.pop(caller, (self.full, now))
        tokens = min(self.full, tokens + (now - then) * self.rate)
        allowed = tokens >= 1
        self.buckets[caller] = (tokens - allowed, now)
        if len(self.buckets) > CALLERS_KEPT:
            self.buckets.popitem(last=False)
        return allowed


def refusal(status: int, cause: str) -> JSONResponse:
    return JSONResponse({"error": cause}, status, {"Retry-After": "1"} if status == 429 else None)


def guarded(app: ASGIApp) -> ASGIApp:
    links, addresses = Allowance(PER_LINK), Allowance(PER_ADDRESS)

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = app
        if scope["type"] == "http":
            address = (scope.get("client") or [None])[0]
            link = hash((address, *scope["path"].split("/", 3)[:3]))
            if not (links.spend(link) and addresses.spend(address)):
                answer = refusal(429, "too many requests; wait a moment")
        await answer(scope, receive, send_with_headers)

    return guard
