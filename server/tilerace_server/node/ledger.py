"""The hot path's second half: many rooms' moves go to the store in one call."""

import asyncio
import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from time import monotonic
from typing import Protocol

from tilerace_server.config import Timings
from tilerace_server.metrics import Metrics
from tilerace_server.node.attempts import Attempts
from tilerace_server.node.audience import Audience
from tilerace_server.node.feed import Feed
from tilerace_server.node.mirror import Mirror
from tilerace_server.store.contract import Batch, Store

# With all rooms at once, the last socket of a busy node would wait for every other's standings.
# But each shift costs a call, so one is filled before the next is begun.
_SHIFTS = 4
_ROOMS_PER_SHIFT = 64
_TIMER_GRAIN_S = 0.001


class Account(Protocol):
    """A room's track, as the ledger needs it."""

    mirror: Mirror
    feed: Feed

    def batch(self) -> Batch | None: ...


@dataclass
class Shift:
    """The rooms that share one moment of each tick."""

    rooms: int = 0
    unstored: set[Account] = field(default_factory=set)
    unshown: set[Audience] = field(default_factory=set)


class Ledger:
    """Only one call is in flight, so a seat's strides reach the store in order."""

    def __init__(self, store: Store, timings: Timings, metrics: Metrics) -> None:
        self._store = store
        self._pause = timings.tick / 1000 / _SHIFTS
        self._metrics = metrics
        self._shifts = [Shift() for _ in range(_SHIFTS)]
        self._urgent: set[Account] = set()
        self._hurried = asyncio.Event()
        self._attempts = Attempts()

    def enrol(self) -> Shift:
        """Counts a new room into a shift. The room counts itself out."""
        shift = min(self._shifts, key=lambda shift: max(shift.rooms, _ROOMS_PER_SHIFT - 1))
        shift.rooms += 1
        return shift

    def hurry(self, rooms: Iterable[Account]) -> None:
        self._urgent.update(rooms)
        self._hurried.set()

    async def store_now(self, rooms: Iterable[Account]) -> None:
        self.hurry(rooms)
        await self._attempts.next()

    async def store_all_now(self) -> None:
        await self.store_now(room for shift in self._shifts for room in shift.unstored)

    async def run(self) -> None:
        due = monotonic()
        for shift in itertools.cycle(self._shifts):
            await self._serve_urgent(until=due)
            began = monotonic()
            self._metrics.loop_lag_seconds.observe(max(began - due, 0))
            due = max(due + self._pause, began)
            # A room stays until a turn finds nothing left to store, so what failed is sent again.
            await self._commit(shift.unstored)
            unshown, shift.unshown = shift.unshown, set()
            for audience in unshown:
                audience.show_standings()

    async def _serve_urgent(self, until: float) -> None:
        loop = asyncio.get_running_loop()
        await asyncio.sleep(0)  # however late the next shift is, sockets get their turn
        while (wait := until - monotonic()) > _TIMER_GRAIN_S:
            alarm = loop.call_later(wait, self._hurried.set)
            await self._hurried.wait()
            alarm.cancel()
            await self._commit(set())

    async def _commit(self, rooms: set[Account]) -> None:
        """Stores these rooms' moves, and any that are urgent. Takes out the rooms with none."""
        sent = []
        for room in rooms | self._urgent:
            if batch := room.batch():
                sent.append((room, room.mirror.version, batch))
            else:
                rooms.discard(room)
        self._urgent.clear()
        self._hurried.clear()
        with self._attempts.attempt():
            if not sent:
                return
            with self._metrics.commit_seconds.time():
                updates = await self._store.append([batch for _, _, batch in sent])
            for (room, known, _), update in zip(sent, updates, strict=True):
                room.feed.take(update, known)
            self._metrics.moves.inc(sum(len(s.moves) for each in updates for s in each.strides))
