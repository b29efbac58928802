"""Keeps other sites out, since any page that a person has open can send requests, and limits the rate."""

import functools
import time
from dataclasses import dataclass
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

#: What one address may ask of a server that is open to other machines.
REQUESTS_A_SECOND = 20
BURST = 200

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guards(is_open: bool) -> list[Middleware]:
    """Give the checks for a server on the loopback address, or for one that is open to other machines."""
    # `Host` is checked against a site that points its name at this machine. Any port passes, for `ssh -L`.
    local = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"], www_redirect=False)
    return [Middleware(_Paced) if is_open else local, Middleware(_SameOrigin)]


class _SameOrigin:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self._app
        # A proxy in front may add HTTPS.
        own = [f"{scheme}://{headers.get('host')}" for scheme in ("http", "https")]
        if headers.get("origin", own[0]) not in own:
            app = JSONResponse({"error": "Requests from other sites are refused."}, HTTPStatus.FORBIDDEN)
        await app(scope, receive, send_with_headers)


@dataclass
class _Allowance:
    requests: float = BURST
    at: float = 0

    def spend(self) -> bool:
        now = time.monotonic()
        self.requests, self.at = min(BURST, self.requests + (now - self.at) * REQUESTS_A_SECOND), now
        has_one = self.requests >= 1
        self.requests -= has_one
        return has_one


class _Paced:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._allowance = functools.lru_cache(maxsize=4096)(lambda address: _Allowance())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if not self._allowance((scope.get("client") or [""])[0]).spend():
            app = JSONResponse({"error": "Too many requests. Wait a moment."}, HTTPStatus.TOO_MANY_REQUESTS)
        await app(scope, receive, send)
