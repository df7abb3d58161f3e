"""A connection until its one HTTP request is answered, or it becomes a websocket."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import cast

from websockets import http11
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from tilerace_server.config import Timings

_MOST_HEAD_BYTES = 64 * 1024
# Cookies belong to a host, not a port, so another program's may pass the usual 8 KiB.
http11.MAX_LINE_LENGTH = _MOST_HEAD_BYTES // 2


class Exchange(asyncio.Protocol):
    transport: asyncio.Transport
    peer: str

    def __init__(
        self,
        timings: Timings,
        made: Callable[["Exchange"], None],
        asked: Callable[["Exchange", Request], None],
        lost: Callable[["Exchange"], None],
    ) -> None:
        self.wire = ServerProtocol()
        self._timings = timings
        self._made, self._asked, self._lost = made, asked, lost
        self._drop_at = monotonic() + timings.request / 1000
        self._read = 0
        self._has_asked = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.peer = (transport.get_extra_info("peername") or ["unknown"])[0]
        self._made(self)

    def data_received(self, data: bytes) -> None:
        if self._has_asked:
            return
        self._read += len(data)
        self.wire.receive_data(data)
        events = self.wire.events_received()
        if events and isinstance(events[0], Request):
            self._has_asked = True
            self._drop_at = monotonic() + self._timings.response / 1000
            self._asked(self, events[0])
        elif self.wire.handshake_exc or self._read > _MOST_HEAD_BYTES:
            self._has_asked = True
            refusal = self.wire.reject(400, "Send a GET or HEAD request with no body.\n")
            self._finish(b"".join(self.wire.data_to_send()) or refusal.serialize())

    def eof_received(self) -> bool:
        """A client may stop sending and still wait for its answer."""
        return self._has_asked

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost(self)

    def respond(self, response: Response) -> None:
        self._finish(response.serialize())

    def sweep(self, now: float) -> None:
        if now >= self._drop_at:
            self.abort()

    def abort(self) -> None:
        self.transport.abort()

    def _finish(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)
            self.transport.close()
