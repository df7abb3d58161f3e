"""A socket's round trip, measured with websocket pings, which browsers answer by themselves."""

import asyncio
from collections.abc import Callable
from time import monotonic

from tilerace.messages import Lag
from tilerace_server.node.peer import frame

_SAMPLES = 4
_WORTH_TELLING_MS = 10


class LagMeter:
    """`ms` is the least of the latest samples, since a busy network or device only adds time."""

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
        self._to_go, self._wanted = _SAMPLES, True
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
        self._samples = (*self._samples, round((now - self._sent_at) * 1000))[-_SAMPLES:]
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
