"""A socket's part in one room."""

from dataclasses import dataclass

from tilerace_server.node.peer import Peer
from tilerace_server.rules.state import Connection


@dataclass(frozen=True, eq=False, slots=True)
class Member:
    """A watcher has no token and no seat. A racer has no seat until the room has let it in."""

    peer: Peer
    connection: Connection
    token: str | None
    address: str | None  # the one that limits count against, or None if it is exempt
    seat: int | None = None
