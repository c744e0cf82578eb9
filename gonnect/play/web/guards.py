"""Keeping other web sites, and oversized requests, away from the server."""

import ipaddress
import json
from collections.abc import Collection, Mapping
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # After an upgrade, old modules must not meet new ones.
}


class Answer(JSONResponse):
    def render(self, content: Any) -> bytes:
        """In ASCII, since a request's text may hold half a character, which UTF-8 cannot."""
        return json.dumps(content, allow_nan=False, separators=(",", ":")).encode()


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Answer:
    return Answer({"error": cause}, status, headers)


class Guard:
    """Answers only requests that name this machine, and that come from our own page."""

    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self._app = app
        self._names = {"localhost", *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        cause = scope["type"] == "http" and self._objection(Headers(scope=scope))
        await (refusal(403, cause) if cause else self._app)(scope, receive, send_with_headers)

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return "the Host header does not name this machine; use the address that was printed"
        if headers.get("origin", f"http://{host}").lower().partition("://")[2] != host:
            return "the Origin header names another site"
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at us, but it cannot do so with an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


async def read_body(request: Request, limit: int) -> bytes:
    """Refuses by the stated length before reading, and by the real one while reading."""
    too_large = HTTPException(413, f"the request is over {limit / 1e6:g} MB, which is the limit")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)
