"""What a node and a host's commands ask of a store.

A store knows nothing of boards or hosts. It does give places and finish times, because only it
sees the finishes of all nodes in one order.

Every write to a room gives it a new *version*: the store's time, or one more than the last if
that is greater. So a store that has lost writes never gives an old version a second meaning.
Version 0 is a room that does not exist. A room's *revision* is its version at the last write that
room rules can see, which is a change of state or a finish. Moves leave it alone.
"""

import math
from collections.abc import AsyncIterator, Callable, Sequence
from datetime import date
from time import monotonic
from typing import Protocol

from msgspec import Struct

from tilerace_server.rules.league import Week
from tilerace_server.rules.records import Head
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import MoveRun, RoomState
from tilerace_server.store.usage import Usage

MOST_OVERDUE = 32  # rooms that one heartbeat hands out


class StoreDown(Exception):
    """The store gave no answer, or cannot write. The call may still have taken effect."""


class StoreFull(StoreDown):
    """The store refused a write for lack of memory or disk."""


class Unreadable(Exception):
    """This node cannot read a room or record whole, and so must not write it. Another node may."""


class StoreDamaged(StoreDown, Unreadable):
    """The store's own file is. A heartbeat fails, while a backup passes over what is spoiled."""


class Update(Struct, gc=False, forbid_unknown_fields=True):
    """What took a room from version `after` to `version`. If they are equal, nothing did.

    `fault` says why an append failed for this room alone.
    """

    code: str
    after: int
    version: int
    state: RoomState | None = None
    runs: list[MoveRun] = []
    fault: str | None = None


class Snapshot(Struct):
    version: int
    revision: int
    state: RoomState
    runs: list[MoveRun]  # the latest of each seat that has moved


class Gate(Struct):
    """Whose moves the store takes, and until when. `fences` maps seats to connections' ids."""

    race_id: str = ""
    opens_at: int = 0
    closes_at: int = 0
    fences: dict[int, str] = {}
    logged: bool = False  # whether moves go into a log, for the record

    @classmethod
    def of(cls, room: RoomState) -> "Gate":
        race = room.race
        if not race or race.phase != "racing":
            return cls(room.race_id)
        fences = {seat.number: seat.connection.id for seat in room.seats if seat.may_move}
        return cls(race.id, race.starts_at, race.closes_at, fences, race.recorded)

    def admits(self, seat: int, connection: str) -> bool:
        return self.fences.get(seat) == connection


class RaceEnd(Struct):
    """What is written, in the same step, when a race ends. With no `head` there is no record.

    All of it rests on the moves up to `version`, so it is written only if no move has come since.
    Nor is it written after a later outage than the node knew of, in which someone may have solved.
    """

    version: int
    head: Head | None
    kept_ms: int
    outage_ended: int = 0


class RoomWrite(Struct):
    """A new state, to be written if the room is still at `revision`, and only until `expires_at`.

    A state with another race clears the room's steps and places. A race that loses its record
    loses its log. At `due_at` the room needs a node, even if nobody is in it.
    """

    state: RoomState
    revision: int
    expires_at: int
    kept_ms: int | None = None  # None leaves the room's expiry as it is
    due_at: int | None = None
    score: Score | None = None  # likewise
    race_end: RaceEnd | None = None
    weeks: dict[date, Week | None] = {}  # by Monday. None deletes one.


class Append(Struct, gc=False):
    connection: str
    run: MoveRun


class Batch(Struct, gc=False):
    """One room's appends. Those that solve get their places in this order.

    `log` has the moves of all the runs, one after another, as `move_log` packs them.
    """

    code: str
    race_id: str
    appends: list[Append]
    log: bytes


class HeartbeatReply(Struct):
    """`asleep` is the total of the store's outages. `versions` answers the codes asked about."""

    now: int
    asleep: int
    nodes: frozenset[str]  # those that hold a lease
    versions: list[int]
    outage_began: int = 0  # the latest one
    outage_ended: int = 0
    skew: int = 0  # the store's time less Unix time
    overdue: list[str] = []  # rooms past their `due_at`. Each comes again after a lease's time.


class Survey(Struct):
    """What a host's command needs to know of a partition, since it has no heartbeat."""

    skew: int
    nodes: frozenset[str]
    budget: int | None
    secret: str | None


class SavedRoom(Struct):
    """All that a store holds of a room at one moment. `left_ms` is the time until it expires."""

    version: int
    state: RoomState
    score: Score
    runs: list[MoveRun]
    held: list[tuple[int, int]]  # the seat and time of each solve whose place is held back
    log: bytes  # of a race in progress
    left_ms: int
    weeks: dict[date, Week] = {}


class SavedRecord(Struct):
    head: Head
    par: str | None
    log: bytes
    left_ms: int


class Clock:
    """A node's estimate of the store's clock. It errs low, so that no deadline fires early."""

    def __init__(self) -> None:
        self._offset = -math.inf  # the store's time less this machine's monotonic time

    @property
    def known(self) -> bool:
        return self._offset > -math.inf

    def at(self, moment: float) -> int:
        """The store's time at a moment of this machine's monotonic clock."""
        return int(moment * 1000 + self._offset)

    def now(self) -> int:
        return self.at(monotonic())

    def observe(self, time: int, asked_at: float) -> None:
        """Takes the time from a reply that has just come."""
        # The store read its clock between the call and its reply, which bounds the offset. An
        # earlier estimate that lies within the bounds is at least as good.
        least, most = time - monotonic() * 1000, time + 1 - asked_at * 1000
        if not least <= self._offset <= most:
            self._offset = least


class Records(Protocol):
    """The records of finished races. Every call may raise `StoreDown` or `Unreadable`."""

    async def exists(self, race_id: str) -> bool: ...

    async def head(self, race_id: str) -> Head | None: ...

    def log(self, race_id: str) -> AsyncIterator[bytes]:
        """The record's moves as `move_log` packs them, a part at a time."""

    async def par(self, race_id: str) -> str | None: ...

    async def keep_par(self, race_id: str, moves: str) -> None: ...

    async def usage(self) -> Usage: ...

    async def announce_budget(self, budget: int | None) -> None:
        """Notes the budget that this node keeps to, for `tilerace status` to show."""

    # For a host's commands

    def ids(self) -> AsyncIterator[str]:
        """One may come twice."""

    async def save(self, race_id: str) -> SavedRecord | None: ...

    async def restore(self, saved: SavedRecord) -> bool:
        """False, and no change, if the store has that race already, or it was forgotten here."""

    async def forget(self, race_id: str) -> bool:
        """False if there is no such record."""


class Store(Protocol):
    """One node's way to one partition. Every call is atomic, and may raise `StoreDown`.

    An update goes to the caller as the reply, and to the other nodes that have sockets in that
    room as a publication, which may be lost.
    """

    node: str
    clock: Clock

    @property
    def shard(self) -> str | None:
        """The one shard that this partition covers, or None if it covers all."""

    @property
    def records(self) -> Records: ...

    async def run(self, deliver: Callable[[Update], None]) -> None:
        """Does a node's background work, and delivers publications, until it is cancelled."""

    async def heartbeat(self, codes: Sequence[str]) -> HeartbeatReply:
        """Renews this node's lease, and the life of these rooms."""

    async def resign(self) -> None:
        """Gives up this node's lease."""

    async def require_ready(self) -> None:
        """Raises `StoreDown`, with the cause, unless the store answers and takes writes."""

    async def secret(self, proposed: str) -> str:
        """The site's secret, which all its nodes share. The first that is proposed is kept."""

    async def version(self, code: str) -> int: ...

    async def state(self, code: str) -> RoomState: ...

    async def score(self, code: str) -> Score: ...

    async def week(self, code: str, monday: date) -> Week: ...

    async def load(self, code: str) -> Snapshot: ...

    async def write(self, change: RoomWrite) -> Update:
        """The update has no state if the room was no longer at the change's revision."""

    async def append(self, batches: Sequence[Batch]) -> list[Update]:
        """Gives an update for each batch, with the runs that were taken.

        A run is taken if it is for the gate's race, comes in time from its seat's connection,
        leaves no gap, and adds a step to a seat that has not solved.

        A solve gets the next place and the store's time. But during an outage, and for a while
        after it, places are held back. Then a solve counts with the time that it claims, though
        not from before the outage or before the last place. The first batch after that while,
        even an empty one, gives the held places in the order of those times.
        """

    async def drop_spare(self) -> int | None:
        """Deletes the record of bots, or the idle room that `makes_way`, that would expire first.

        Gives its bytes, or None if there is none.
        """

    # For a host's commands. Those that only read work on a store that is full.

    @property
    def address(self) -> str:
        """Where this partition is, for saying that it does not answer."""

    async def survey(self) -> Survey: ...

    def rooms(self) -> AsyncIterator[tuple[str, list[str]]]:
        """Each room's code, and the nodes that it lists. One may come twice."""

    async def save(self, code: str) -> SavedRoom | None: ...

    async def restore(self, saved: SavedRoom) -> bool:
        """False, and no change, if the store has that room or its race, or a host erased either."""

    async def erase(self, change: RoomWrite) -> bool:
        """Writes what a host leaves of a room, even to a full Redis, and bars it from a restore.

        False if the room was no longer at the change's revision.
        """

    async def rewrite_files(self) -> None:
        """Leaves nothing on disk of what has been deleted or replaced."""
