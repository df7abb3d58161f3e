"""A socket as a node sees it. `net/websocket.py` provides the `Peer`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

import msgspec

from tilerace.frames import server_frame
from tilerace.messages import ServerMessage
from tilerace_server.rules.state import Connection

_encode = msgspec.json.Encoder().encode


class Close(IntEnum):
    POLICY = 1008
    FAULT = 1011
    RESTART = 1012
    OVERLOAD = 1013
    REPLACED = 4001
    KICKED = 4002


class Peer(Protocol):
    """A socket. Once it is closed, each of its methods does nothing."""

    # `send` without its guard: it raises `RuntimeError` if the connection has just been lost.
    write: Callable[[bytes], None]

    @property
    def lag_ms(self) -> int:
        """The round trip as last measured, or 0 if it has not been."""

    @property
    def heard_at(self) -> float:
        """When anything last came from it, on the monotonic clock."""

    def measure_lag(self) -> None:
        """Measures the round trip anew, and from now on tells the client when it changes."""

    def send(self, framed: bytes) -> None: ...

    def close(self, code: Close, reason: str) -> None: ...

    def set_reading(self, reading: bool) -> None: ...


@dataclass(frozen=True, eq=False, slots=True)
class Member:
    """A socket in a room. A watcher has no token and no seat, and a racer none until let in."""

    peer: Peer
    connection: Connection
    token: str | None
    address: str | None  # the one that limits count against, or None if it is exempt
    seat: int | None = None
    shown_token: str | None = None  # with one, even a watcher may see a locked room's past


def frame(message: ServerMessage) -> bytes:
    """A message as it goes on the wire. The same bytes can be sent to every socket."""
    return server_frame(_encode(message))
