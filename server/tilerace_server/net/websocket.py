"""An open websocket: frames, rates, pings, its round trip and the closing handshake."""

import asyncio
from collections.abc import Callable
from time import monotonic

from websockets.frames import CloseCode, Opcode
from websockets.protocol import OPEN
from websockets.server import ServerProtocol

from tilerace.frames import FrameReader
from tilerace.messages import Lag
from tilerace_server.jobs import Pacer
from tilerace_server.node.node import Node, Visitor
from tilerace_server.node.peer import Close, frame
from tilerace_server.node.rate_limits import TokenBucket
from tilerace_server.node.session import Session, read_message

_MAX_MESSAGE_BYTES = 16 * 1024
_MESSAGES_PER_S, _MESSAGE_BURST = 200, 1000
_MOST_UNSENT_BYTES = 1024 * 1024
_SMALL_READ_BYTES, _PIECE_BYTES = 512, 4096
_LAG_SAMPLES, _WORTH_TELLING_MS = 4, 10


class WebSocket(asyncio.Protocol):
    __slots__ = (
        "_drop_at",
        "_frames",
        "_heard_at",
        "_lag",
        "_large_read",
        "_lost",
        "_opened_at",
        "_pacer",
        "_pinged_at",
        "_rate",
        "_reading",
        "_services",
        "_session",
        "_transport",
        "_wire",
        "write",
    )

    def __init__(
        self,
        transport: asyncio.Transport,
        node: Node,
        address: str | None,
        hint: str | None,
        pacer: Pacer,
        lost: Callable[["WebSocket"], None],
    ) -> None:
        self._transport = transport
        self.write: Callable[[bytes], None] = transport.write
        self._wire = ServerProtocol(state=OPEN, max_size=_MAX_MESSAGE_BYTES)
        self._frames = FrameReader(self._wire)
        self._pacer = pacer
        self._services = node.services
        self._lost = lost
        # None once closing begins.
        self._session: Session | None = Session(node, Visitor(self, address, hint))
        self._rate = TokenBucket(_MESSAGE_BURST, _MESSAGES_PER_S)
        self._reading = True  # as the session wants it
        self._large_read = False  # while one is being parsed, nothing more is read
        self._opened_at = self._heard_at = self._pinged_at = monotonic()
        self._drop_at = 0.0
        self._lag = LagMeter(self._ping, self.send, node.services.timings.lag_probe)
        transport.set_protocol(self)
        transport.set_write_buffer_limits(_MOST_UNSENT_BYTES)
        self._lag.ping()  # so that it is known by the time that a solo racer starts

    # What the node calls

    @property
    def lag_ms(self) -> int:
        return self._lag.ms

    @property
    def heard_at(self) -> float:
        return self._heard_at

    def measure_lag(self) -> None:
        self._lag.measure()

    def send(self, framed: bytes) -> None:
        if not self._transport.is_closing():
            self.write(framed)

    def close(self, code: Close, reason: str) -> None:
        if self._session:
            self._services.metrics.closes.labels(code.value).inc()
            self._end(by_client=False)
            if self._wire.state is OPEN:
                self._wire.send_close(code.value, reason)
            self._flush()

    def set_reading(self, reading: bool) -> None:
        self._reading = reading
        if self._transport.is_closing() or self._large_read:
            return
        if reading:
            self._transport.resume_reading()
        else:
            self._transport.pause_reading()

    # What the transport calls

    def data_received(self, data: bytes) -> None:
        now = self._heard_at = monotonic()
        if text := self._frames.short_text(data):
            self._message(now, text)
        elif len(data) <= _SMALL_READ_BYTES:
            self._parse(now, data)
        else:
            self._large_read = True
            self._transport.pause_reading()
            self._services.spawn(self._parse_in_pieces(data))

    def pause_writing(self) -> None:
        # Not at once: this is called in the middle of a broadcast.
        asyncio.get_running_loop().call_soon(self.close, Close.OVERLOAD, "You read too slowly.")

    def connection_lost(self, exc: Exception | None) -> None:
        if not self._large_read:  # what was sent before the close still counts
            self._end(by_client=True)
        self._lost(self)

    # What the listener calls

    def sweep(self, now: float) -> None:
        timings, session = self._services.timings, self._session
        if not session:
            if now >= self._drop_at:
                self.abort()
        elif now - self._heard_at >= timings.silence / 1000:
            self.abort()
        elif session.outside_since and now - session.outside_since >= timings.entry / 1000:
            self.close(Close.POLICY, "No room was entered in time.")
        elif now - max(session.store_down_since or now, self._opened_at) >= timings.stranded / 1000:
            self.close(Close.OVERLOAD, "This node cannot reach the store. Another may.")
        elif now - max(self._heard_at, self._pinged_at) >= timings.ping / 1000:
            self._lag.ping()

    def abort(self) -> None:
        self._transport.abort()

    def _ping(self, payload: bytes) -> None:
        if self._session:
            self._pinged_at = monotonic()
            self._wire.send_ping(payload)
            self._flush()

    async def _parse_in_pieces(self, data: bytes) -> None:
        """One read can hold a thousand messages, or thousands of moves. Other rooms go between."""
        try:
            for start in range(0, len(data), _PIECE_BYTES):
                await self._pacer.wait()
                self._parse(monotonic(), data[start : start + _PIECE_BYTES])
        finally:
            self._large_read = False
            self.set_reading(self._reading)
            if self._transport.is_closing():
                self._end(by_client=True)

    def _parse(self, now: float, data: bytes) -> None:
        for opcode, payload in self._frames.read(data):
            if opcode in (Opcode.TEXT, Opcode.BINARY):
                self._message(now, payload if opcode is Opcode.TEXT else None)
                continue
            # `websockets` answers pings and closes itself. They count toward the rate limit, as
            # does any pong that the server did not ask for.
            asked_for = opcode is Opcode.PONG and self._lag.pong(payload, now)
            if not asked_for and not self._rate.take(now):
                self._close_for_rate()
        self._flush()

    def _message(self, now: float, text: bytes | None) -> None:
        if not self._rate.take(now):
            self._close_for_rate()
        if not self._session:
            return
        try:
            message = read_message(None if text is None else text.decode())
        except UnicodeDecodeError:
            self._wire.fail(CloseCode.INVALID_DATA, "Text must be UTF-8.")
            self._flush()
        else:
            self._session.receive(message, now)

    def _close_for_rate(self) -> None:
        self.close(Close.POLICY, f"Over {_MESSAGES_PER_S} messages a second.")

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
            self._session, self.write = None, _discard
            self._drop_at = monotonic() + self._services.timings.closing / 1000
            session.close(by_client)


class LagMeter:
    """A socket's round trip, measured with pings, which browsers answer by themselves.

    `ms` is the least of the latest samples, since a busy network or device only adds time.
    """

    __slots__ = (
        "_pause_s",
        "_pings",
        "_samples",
        "_send",
        "_send_ping",
        "_sent_at",
        "_to_go",
        "_told",
        "_wanted",
    )

    def __init__(
        self, send_ping: Callable[[bytes], None], send: Callable[[bytes], None], pause_ms: int
    ) -> None:
        self._send_ping = send_ping
        self._send = send
        self._pause_s = pause_ms / 1000
        self._samples: tuple[int, ...] = ()
        self._pings = 0
        self._sent_at: float | None = None  # of the ping that is waiting for its pong
        self._to_go = 0  # the samples that `measure` still wants
        self._wanted = False  # whether the client is to be told
        self._told: int | None = None

    @property
    def ms(self) -> int:
        return min(self._samples, default=0)

    def measure(self) -> None:
        """Replaces all the samples, one after another, and keeps the client told from now on."""
        under_way = self._to_go or self._sent_at is not None
        self._to_go, self._wanted = _LAG_SAMPLES, True
        self._tell()
        if not under_way:
            self.ping()

    def ping(self) -> None:
        self._pings += 1
        self._sent_at = monotonic()
        self._send_ping(b"%d" % self._pings)

    def pong(self, payload: bytes, now: float) -> bool:
        """False if this answers no ping that is waiting."""
        if self._sent_at is None or payload != b"%d" % self._pings:
            return False
        self._samples = (*self._samples, round((now - self._sent_at) * 1000))[-_LAG_SAMPLES:]
        self._sent_at, self._to_go = None, max(self._to_go - 1, 0)
        self._tell()
        if self._to_go:
            asyncio.get_running_loop().call_later(self._pause_s, self.ping)
        return True

    def _tell(self) -> None:
        news = self._told is None or abs(self.ms - self._told) >= _WORTH_TELLING_MS
        if self._wanted and self._samples and news:
            self._told = self.ms
            self._send(frame(Lag(self.ms)))


def _discard(framed: bytes) -> None:
    """No message may follow a close frame."""
