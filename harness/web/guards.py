"""What stands in front of every page: security headers, a rate limit, and no other site's calls."""

import ipaddress
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from harness.web.address import Address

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


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int | None  # None for the scheme's own


def origin_of(url: str) -> Origin | None:
    try:
        place = urlsplit(url)
        host = (place.hostname or "").encode("idna").decode().removesuffix(".")
        usual = {"http": 80, "https": 443}.get(place.scheme)
        port = None if place.port == usual else place.port
    except ValueError:
        return None
    return Origin(place.scheme, host, port) if host and not place.username else None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def knows_host(headers: Headers, address: Address) -> bool:
    """Another site can point its own name at 127.0.0.1, and so read a loopback server's pages."""
    if not address.loopback or "host" not in headers:
        return True
    asked, public = origin_of(f"//{headers['host']}"), origin_of(address.url or "")
    return bool(asked and (is_loopback(asked.host) or (public and asked.host == public.host)))


def is_from_own_page(method: str, headers: Headers, address: Address) -> bool:
    """A link may be followed from anywhere. Scripts and forms must be this server's own."""
    site, claimed = headers.get("sec-fetch-site"), headers.get("origin")
    if method not in ("GET", "HEAD") and site in ("cross-site", "same-site"):
        return False
    if claimed is None:
        return True
    if not (origin := origin_of(claimed)):  # "null": a page that hides its address, as any can
        return site == "same-origin"
    own = origin_of(f"{origin.scheme}://{headers.get('host', '')}")
    if own and is_loopback(own.host) and is_loopback(origin.host):
        own = own._replace(host=origin.host)
    return origin in (own, origin_of(address.url or ""))


def guarded(app: ASGIApp, address: Address) -> ASGIApp:
    links, addresses = Allowance(PER_LINK), Allowance(PER_ADDRESS)

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = app
        if scope["type"] == "http":
            client, headers = (scope.get("client") or [None])[0], Headers(scope=scope)
            link = hash((client, *scope["path"].split("/", 3)[:3]))
            if not knows_host(headers, address):
                answer = refusal(403, "the server does not go by this name; --url gives it one")
            elif not is_from_own_page(scope["method"], headers, address):
                answer = refusal(403, "this came from another site; behind a proxy, give --url")
            elif not (links.spend(link) and addresses.spend(client)):
                answer = refusal(429, "too many requests; wait a moment")
        await answer(scope, receive, send_with_headers)

    return guard
