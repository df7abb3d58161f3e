"""What a node asks of a store. A store knows no game rules, only fences, counters and deadlines.

Every write to a room gives it a new *version*: the store's time, or one more than the last if
that is greater. So a store that has lost writes never gives an old version a second meaning.
Version 0 is a room that does not exist. A room's *revision* is its version at the last write that
room rules can see, which is a change of state or a finish. Moves leave it alone.
"""

import secrets
import zlib
from collections.abc import Callable, Sequence
from typing import Protocol

import msgspec
from msgspec import Struct

from tilerace_server.rules.progress import Stride
from tilerace_server.rules.records import Head
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import Room

_SHARDS = 16
read_log = msgspec.json.Decoder(Stride).decode_lines


class StoreDown(Exception):
    """The store gave no answer, or cannot write. The call may still have taken effect."""


class Update(Struct, gc=False):
    """What took a room from version `after` to `version`. If they are equal, nothing did."""

    code: str
    after: int
    version: int
    state: Room | None = None
    strides: list[Stride] = []


class Snapshot(Struct):
    version: int
    revision: int
    state: Room
    log: list[Stride]


class Gate(Struct):
    """Whose strides the store takes, and until when. `fences` maps seats to their links' ids."""

    race: str = ""
    opens_at: int = 0
    closes_at: int = 0
    fences: dict[str, str] = {}

    @classmethod
    def of(cls, room: Room) -> "Gate":
        race = room.race
        if not race or race.phase != "racing":
            return cls(room.race_id)
        fences = {str(seat.number): seat.link.id for seat in room.seats if seat.may_move}
        return cls(race.record, race.starts_at, race.closes_at, fences)


class Closing(Struct):
    """What is written, in the same step, when a race ends."""

    head: Head
    kept_ms: int
    score: Score


class Change(Struct):
    """A new state, to be written if the room is still at `revision`, and only until `expires_at`.

    A state with another race clears the room's steps, places and log.
    """

    state: Room
    revision: int
    expires_at: int
    closing: Closing | None = None


class Append(Struct, array_like=True, gc=False):
    link: str
    stride: Stride


class Batch(Struct, array_like=True, gc=False):
    """One room's appends. Those that solve are placed in this order."""

    code: str
    race: str
    appends: list[Append]


class Pulse(Struct):
    """`asleep` is the total of the store's outages. `versions` answers the codes asked about."""

    now: int
    asleep: int
    leases: frozenset[str]
    versions: list[int]


class Filed(Struct, frozen=True):
    """A record's stored parts. `read_log` reads the log, which may be large."""

    head: Head
    log: bytes


class Store(Protocol):
    """One node's way to the store. Every call is atomic, and may raise `StoreDown`.

    An update goes to the caller as the reply, and to the other nodes with a post in that room as
    a publication, which may be lost.
    """

    node: str

    async def listen(self, deliver: Callable[[Update], None]) -> None:
        """Delivers publications until it is cancelled."""

    async def pulse(self, codes: Sequence[str]) -> Pulse:
        """Renews this node's lease, and the life of these rooms."""

    async def resign(self) -> None:
        """Gives up this node's lease."""

    async def version(self, code: str) -> int: ...

    async def load(self, code: str) -> Snapshot: ...

    async def write(self, change: Change) -> Update:
        """The update has no state if the room was no longer at the change's revision."""

    async def append(self, batches: Sequence[Batch]) -> list[Update]:
        """Gives an update for each batch, with the strides that were taken.

        A stride is taken if it is for the gate's race, comes in time from its seat's link, leaves
        no gap, and adds a step to a seat that has no place yet.
        """

    async def score(self, code: str) -> Score: ...

    async def record(self, record: str) -> Filed | None: ...

    async def par(self, record: str) -> tuple[str, str | None] | None:
        """A record's board, and the solution that was kept for it."""

    async def keep_par(self, record: str, moves: str) -> None: ...


def shard(code: str) -> str:
    return f"{zlib.crc32(code.encode()) % _SHARDS:x}"


def new_record_id(code: str) -> str:
    """It starts with the room's shard, so that a race's end writes to one shard only."""
    return shard(code) + secrets.token_hex(12)


def new_node_id() -> str:
    return secrets.token_hex(6)
