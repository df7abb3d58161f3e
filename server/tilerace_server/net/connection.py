"""A connection until it is a websocket. uvicorn speaks HTTP, and this adds the bounds it lacks."""

import asyncio
import re
from collections.abc import Callable
from email.utils import formatdate
from time import monotonic
from typing import cast

import uvicorn
from starlette.datastructures import Headers
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState
from websockets import datastructures
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from tilerace_server.config import Config, Timings, flag_for
from tilerace_server.jobs import Pacer
from tilerace_server.net.addresses import may_open_socket
from tilerace_server.net.password import Password

# Of one request. Cookies belong to a host, not a port, so another program's may be large.
_MOST_BYTES, _MOST_LINES = 64 * 1024, 256
_KEPT_OPEN_S = 5  # between requests
_WHOLE_URL = re.compile(rb"https?://([^/?]+)/?(.*)", re.IGNORECASE)


def uvicorn_config(app: ASGIApp, handshake: Callable[..., "Handshake"]) -> uvicorn.Config:
    """Proxies are left to us. Its warnings are off, since any client causes them."""
    return uvicorn.Config(
        app,
        ws=cast(type[asyncio.Protocol], handshake),
        proxy_headers=False,
        timeout_keep_alive=_KEPT_OPEN_S,
        log_config=None,
        log_level="error",
        access_log=False,
    )


class HttpConnection(HttpToolsProtocol):
    def __init__(
        self,
        config: uvicorn.Config,
        timings: Timings,
        pacer: Pacer,
        made: Callable[["HttpConnection"], None],
        lost: Callable[["HttpConnection"], None],
    ) -> None:
        super().__init__(config, ServerState(), {})  # a state of its own, so `tasks` are its own
        self._timings = timings
        self._made, self._lost = made, lost
        self._pacer, self._in_line = pacer, False
        self._unparsed = b""
        self._expect_request()

    # What the transport calls

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._made(self)

    def data_received(self, data: bytes) -> None:
        self._bytes += len(data)
        self._lines += data.count(b"\n")
        if self._bytes <= _MOST_BYTES and self._lines <= _MOST_LINES:
            self._unparsed += data
            self._get_in_line()
        elif self._answering:
            self.abort()
        else:
            self._set_date()
            self.send_400_response("This request is too large.\n")

    def eof_received(self) -> bool:  # type: ignore[override]
        """A client that stops sending has usually hung up, but may be waiting for its answer.

        The two look the same, so it gets an answer that is quick, and long work for it stops.
        """
        if self._answering:
            self.shutdown()  # after this answer
        elif self._in_line:
            self.retire(0)  # after the next
        else:
            return False
        self.loop.call_later(self._timings.half_closed / 1000, self._abort_if_unanswered)
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(None)  # given an error, it would leave its timer running
        self.cycle = None  # type: ignore[assignment]  # it may lead back to this object
        for task in self.tasks:
            task.cancel()
        self._lost(self)

    # What uvicorn and its parser call

    def on_headers_complete(self) -> None:
        """A target may be a whole URL. Its host then replaces the Host header (RFC 9112, 3.2.2)."""
        if whole := _WHOLE_URL.fullmatch(self.url):
            others = [header for header in self.headers if header[0] != b"host"]
            self.url, self.headers[:] = b"/" + whole[2], [(b"host", whole[1]), *others]
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._expect_request()
        self._get_in_line()

    def handle_websocket_upgrade(self) -> None:
        self._lost(self)
        super().handle_websocket_upgrade()
        del self.parser  # it leads back to this object, which would wait for the garbage collector
        self._unparsed = b""  # a client sends nothing more until it is answered

    # What the listener calls

    def sweep(self, now: float) -> None:
        patience_ms = self._timings.request
        if self._answering or self.transport.get_write_buffer_size():
            patience_ms += self._timings.response
        if now - self._expected_at >= patience_ms / 1000:
            self.abort()

    def abort(self) -> None:
        self.transport.abort()

    @property
    def _answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _get_in_line(self) -> None:
        """Thousands of connections may have a request in the same pass of the loop."""
        if self._unparsed and not self._in_line:
            self._in_line = True
            self._pacer.call(self._parse)

    def _parse(self) -> None:
        """A line at a time, so as to stop at the end of a request until that is answered.

        uvicorn would take in all the requests of a read at once, and make objects for each.
        """
        self._in_line = False
        self._set_date()
        while self._unparsed and not self.transport.is_closing():
            if self._answering and not self.cycle.more_body:
                return
            line, ending, self._unparsed = self._unparsed.partition(b"\n")
            super().data_received(line + ending)

    def _set_date(self) -> None:
        self.server_state.default_headers = [(b"date", formatdate(usegmt=True).encode())]

    def _expect_request(self) -> None:
        self._expected_at = monotonic()
        self._bytes, self._lines = len(self._unparsed), self._unparsed.count(b"\n")

    def _abort_if_unanswered(self) -> None:
        if not (self.cycle and self.cycle.response_started):
            self.abort()


class Handshake(asyncio.Protocol):
    """uvicorn gives it a connection that asks for a websocket, and then that request, whole."""

    def __init__(
        self,
        timings: Timings,
        asked: Callable[["Handshake"], None],
        lost: Callable[["Handshake"], None],
    ) -> None:
        self._asked, self._lost = asked, lost
        self._drop_at = monotonic() + timings.request / 1000

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        """uvicorn has checked it. The parser of `websockets` would refuse a long cookie."""
        first, *lines = data.split(b"\r\n")[:-2]
        self._method, self.target, _ = first.decode("latin-1").split(" ")
        self.headers = Headers(raw=[line.partition(b": ")[::2] for line in lines])
        self._asked(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost(self)

    def sweep(self, now: float) -> None:
        if now >= self._drop_at:
            self.abort()

    def abort(self) -> None:
        self.transport.abort()

    def answer(self, address: str | None, password: Password, config: Config) -> Response:
        wire, headers = ServerProtocol(), self.headers
        if refusal := password.refusal(headers, address):
            response = wire.reject(refusal.status_code, "This site needs its password.\n")
            response.headers["WWW-Authenticate"] = "Form"
            return response
        if self.target.partition("?")[0] != "/ws":
            return wire.reject(404, "The websocket is at /ws.\n")
        if not may_open_socket(headers.getlist("Origin"), headers, config):
            setting = flag_for("allowed_origins")
            return wire.reject(403, f"This Origin is not allowed ({setting}).\n")
        parsed = datastructures.Headers()
        for name, value in headers.items():
            parsed.set_insecure(name, value)  # none is sent on
        return wire.accept(Request("/ws", parsed, self._method))
