"""What every HTTP request passes on the way to its route, and every response on the way back."""

import asyncio
import re
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tilerace_server.config import Config
from tilerace_server.net.clients import is_from_outside, limited_address
from tilerace_server.net.pacing import Pacer
from tilerace_server.net.page import POLICY
from tilerace_server.net.password import Password
from tilerace_server.net.responses import not_found

_UNLESS_SET = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}
# Monitors have no cookie, and browsers send none for the manifest and its icons.
_OPEN = re.compile(r"/(healthz|readyz|static/[0-9a-f]+/[a-z-]+\.(webmanifest|png|svg))")
_WORTH_PACKING = 256  # bytes
_GZIP_WANTED = re.compile(r"gzip(?! *; *q=0\.?0* *(,|$))", re.IGNORECASE)


class Front:
    """Routes find the address that limits count against in `request.state.address`."""

    def __init__(self, routes: ASGIApp, config: Config, password: Password) -> None:
        self._routes = GZipMiddleware(routes, _WORTH_PACKING, compresslevel=6)
        self._config = config
        self._password = password
        self._pacer = Pacer(at_once=2)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(asyncio.CancelledError):  # its connection cancels it if the client goes
            await self._pacer.wait()
            await self._answer(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The path is not decoded, so a proxy that hides one spelling of it has hidden them all.
        scope["path"] = scope["raw_path"].decode()
        # Starlette takes any mention of gzip for a wish, even `gzip;q=0`.
        headers = MutableHeaders(scope=scope)
        wanted = _GZIP_WANTED.search(",".join(headers.getlist("Accept-Encoding")))
        headers["Accept-Encoding"] = "gzip" if wanted else "identity"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                for name, value in _UNLESS_SET.items():
                    sent.setdefault(name, value)
            await send(message)
            if message.get("more_body"):
                await self._pacer.wait()

        answer = await self._intercept(Request(scope, receive)) or self._routes
        await answer(scope, receive, send_with_headers)

    async def _intercept(self, request: Request) -> Response | None:
        """The answer to a request that does not go on to its route."""
        path, headers = request.scope["path"], request.headers
        peer = request.client.host if request.client else "unknown"
        address = request.state.address = limited_address(peer, headers, self._config)
        if request.method == "POST" and self._config.password:
            return await self._password.sign_in(request)
        if request.method not in ("GET", "HEAD"):
            return PlainTextResponse("Only GET and HEAD are served.\n", 405, {"Allow": "GET, HEAD"})
        if path == "/metrics":
            if address is None or not is_from_outside(peer, headers):
                return None
            if not self._config.password:
                return not_found()
        return None if _OPEN.fullmatch(path) else self._password.refusal(headers, address)
