"""An open websocket: frames, fragments, rates, pings and the closing handshake."""

import asyncio
from collections.abc import Callable, Iterable
from time import monotonic

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import OPEN, Event
from websockets.server import ServerProtocol

from tilerace_server.node import inbound
from tilerace_server.node.allowance import Bucket
from tilerace_server.node.node import Node
from tilerace_server.node.peer import Close
from tilerace_server.node.session import Session

MAX_MESSAGE_BYTES = 16 * 1024
_MESSAGES_PER_S, _MESSAGE_BURST = 200, 1000
_MOST_UNSENT_BYTES = 1024 * 1024

_TEXT = Opcode.TEXT


class WebSocket(asyncio.Protocol):
    __slots__ = (
        "_drop_at",
        "_fragments",
        "_heard_at",
        "_lost",
        "_pinged_at",
        "_rate",
        "_services",
        "_session",
        "_transport",
        "_wire",
    )

    def __init__(
        self,
        transport: asyncio.Transport,
        wire: ServerProtocol,
        node: Node,
        address: str | None,
        lost: Callable[["WebSocket"], None],
    ) -> None:
        self._transport = transport
        self._wire = wire
        self._services = node.services
        self._lost = lost
        self._session: Session | None = Session(node, self, address)  # None once closing begins
        self._rate = Bucket(_MESSAGE_BURST, _MESSAGES_PER_S)
        self._fragments: Frame | None = None
        self._heard_at = self._pinged_at = monotonic()
        self._drop_at = 0.0
        transport.set_protocol(self)
        transport.set_write_buffer_limits(_MOST_UNSENT_BYTES)

    # What the node calls

    def send(self, framed: bytes) -> None:
        if self._session and not self._transport.is_closing():
            self._transport.write(framed)

    def close(self, code: Close, reason: str) -> None:
        if self._session:
            self._services.metrics.closes.labels(code.value).inc()
            self._end(by_client=False)
            if self._wire.state is OPEN:
                self._wire.send_close(code.value, reason)
            self._flush()

    def set_reading(self, reading: bool) -> None:
        if self._transport.is_closing():
            return
        if reading:
            self._transport.resume_reading()
        else:
            self._transport.pause_reading()

    # What the transport calls

    def data_received(self, data: bytes) -> None:
        self._wire.receive_data(data)
        self.handle(self._wire.events_received())

    def pause_writing(self) -> None:
        # Not at once: this is called in the middle of a broadcast.
        asyncio.get_running_loop().call_soon(self.close, Close.OVERLOAD, "You read too slowly.")

    def connection_lost(self, exc: Exception | None) -> None:
        self._end(by_client=True)
        self._lost(self)

    # What the listener calls

    def handle(self, events: Iterable[Event]) -> None:
        now = self._heard_at = monotonic()
        for event in events:
            if not self._session or not isinstance(event, Frame):
                break
            if event.fin and not self._rate.take(now):
                self.close(Close.POLICY, f"Over {_MESSAGES_PER_S} messages a second.")
            elif event.opcode is _TEXT and event.fin:
                self._text(self._session, event)
            else:
                self._other(self._session, event)
        if self._wire.writes:
            self._flush()

    def sweep(self, now: float) -> None:
        timings, session = self._services.timings, self._session
        if not session:
            if now >= self._drop_at:
                self.abort()
        elif now - self._heard_at >= timings.silence / 1000:
            self.abort()
        elif session.outside_since and now - session.outside_since >= timings.entry / 1000:
            self.close(Close.POLICY, "No room was entered in time.")
        elif now - max(self._heard_at, self._pinged_at) >= timings.ping / 1000:
            self._pinged_at = now
            self._wire.send_ping(b"")
            self._flush()

    def abort(self) -> None:
        self._transport.abort()

    def _text(self, session: Session, whole: Frame) -> None:
        try:
            str(whole.data, "utf-8")
        except UnicodeDecodeError:
            self._wire.fail(CloseCode.INVALID_DATA, "Text must be UTF-8.")
            self._end(by_client=True)
        else:
            session.receive(inbound.read(whole.data))

    def _other(self, session: Session, part: Frame) -> None:
        if part.opcode in (_TEXT, Opcode.BINARY):
            self._fragments = Frame(part.opcode, bytearray())
        elif part.opcode is not Opcode.CONT:
            return  # `websockets` answers pings and closes
        whole = self._fragments
        assert whole and isinstance(whole.data, bytearray)
        whole.data += part.data
        if part.fin:
            self._fragments = None
            if whole.opcode is _TEXT:
                self._text(session, whole)
            else:
                session.receive(inbound.BINARY)

    def _flush(self) -> None:
        for data in self._wire.data_to_send():
            if self._transport.is_closing():
                break
            if data:
                self._transport.write(data)
            else:
                # Half a close: a whole one, with input unread, could destroy the close frame.
                self._transport.write_eof()
        if self._wire.state is not OPEN:
            self._end(by_client=True)

    def _end(self, by_client: bool) -> None:
        if session := self._session:
            self._session = None
            self._drop_at = monotonic() + self._services.timings.closing / 1000
            session.close(by_client)
