"""The loop that takes checked moves to the store, and stored moves to the sockets.

Each tick is cut into slots, and each room belongs to one. In its turn, a slot stores the moves of
all its rooms with one call, gives the replies to their replicas, and has their standings sent.
"""

import asyncio
import itertools
import math
from collections.abc import Iterable
from time import monotonic
from typing import Protocol

from tilerace_server.config import Timings
from tilerace_server.metrics import Metrics
from tilerace_server.node.heartbeat import SharedCall
from tilerace_server.node.room.audience import Audience
from tilerace_server.node.room.moves import MoveBuffer
from tilerace_server.node.room.replica import RoomReplica
from tilerace_server.store.contract import Store

# With one slot, a busy node's last socket would wait for the standings of all the others.
# Each slot in use costs a call to the store, so one is filled before the next gets any room.
_SLOTS = 4
_ROOMS_PER_SLOT = 64
_TIMER_GRAIN_S = 0.001


class BatchedRoom(Protocol):
    """The parts of a room that a move passes, in order. `fail` is told if any of them raises."""

    moves: MoveBuffer
    replica: RoomReplica
    audience: Audience

    def fail(self, error: Exception) -> None: ...


class MoveBatcher:
    """Only one call is in flight at a time, so each seat's moves reach the store in order.

    `wait_s` is the longest that a move of the latest slot can have waited to be shown: from when
    the slot's previous turn took its moves until this one had sent its standings. It leaves out
    the way to the store and back, since a distant store is no sign of too much load.
    """

    def __init__(self, store: Store, timings: Timings, metrics: Metrics) -> None:
        self.wait_s = 0.0
        self._store = store
        self._slot_s = timings.tick / 1000 / _SLOTS
        self._metrics = metrics
        self._slots: list[set[BatchedRoom]] = [set() for _ in range(_SLOTS)]
        self._urgent: set[BatchedRoom] = set()
        self._woken = asyncio.Event()
        self._call = SharedCall()
        self._quickest_call_s = math.inf  # taken for the way to the store and back
        self._travelled_s = 0.0  # that way, over all calls

    def add(self, room: BatchedRoom) -> None:
        """Picks the first slot that is not full, or else the emptiest."""
        min(self._slots, key=lambda slot: max(len(slot), _ROOMS_PER_SLOT - 1)).add(room)

    def remove(self, room: BatchedRoom) -> None:
        for rooms in (*self._slots, self._urgent):
            rooms.discard(room)

    def hurry(self, *rooms: BatchedRoom) -> None:
        """Has these rooms' moves stored at once, without waiting for their slots."""
        self._urgent.update(rooms)
        self._woken.set()

    async def store_now(self, *rooms: BatchedRoom) -> None:
        self.hurry(*rooms)
        await self._call.next()

    async def store_all_now(self) -> None:
        await self.store_now(*itertools.chain(*self._slots))

    async def run(self, began: float, number: int) -> None:
        """A cluster's batchers share `began`. By their numbers, a quarter start in each slot."""
        tick_s, due = _SLOTS * self._slot_s, began + number % _SLOTS * self._slot_s
        taken_at = [began] * _SLOTS
        for turn, slot in itertools.cycle(enumerate(self._slots)):
            # Waking the process costs as much as several moves, so it sleeps through empty slots.
            if slot or slot is self._slots[0]:
                await self._store_urgent(until=due)
                late_s = max(monotonic() - due, 0)
                self._metrics.loop_lag_seconds.observe(late_s)
                due += late_s // tick_s * tick_s  # ticks that were missed are not made up
                waiting_since, taken_at[turn] = taken_at[turn], self._time_less_travel()
                await self._store_moves(slot)
                _send_standings(slot)
                self.wait_s = self._time_less_travel() - waiting_since
            else:
                taken_at[turn] = self._time_less_travel()
            due += self._slot_s

    def _time_less_travel(self) -> float:
        return monotonic() - self._travelled_s

    async def _store_urgent(self, until: float) -> None:
        """Any rooms that are still urgent at the end go with the slot."""
        loop = asyncio.get_running_loop()
        while True:
            # It waits even if the slot is overdue, so that sockets are read.
            alarm = loop.call_later(until - monotonic(), self._woken.set)
            await self._woken.wait()
            alarm.cancel()
            if until - monotonic() <= _TIMER_GRAIN_S:
                return
            await self._store_moves(())

    async def _store_moves(self, rooms: Iterable[BatchedRoom]) -> None:
        """Stores these rooms' moves, and all that are urgent.

        A room offers its moves until its replica shows them, so a failed call needs no retry here.
        """
        sent = []
        for room in self._urgent.union(rooms):
            try:
                if batch := room.moves.batch():
                    sent.append((room, room.replica.version, batch))
            except Exception as error:
                room.fail(error)
        self._urgent.clear()
        self._woken.clear()
        with self._call.making():
            if not sent:
                return
            called_at = monotonic()
            with self._metrics.commit_seconds.time():
                updates = await self._store.append([batch for _, _, batch in sent])
            self._quickest_call_s = min(self._quickest_call_s, monotonic() - called_at)
            self._travelled_s += self._quickest_call_s
            for (room, asked_at, _), update in zip(sent, updates, strict=True):
                try:
                    room.replica.take(update, asked_at)
                except Exception as error:
                    room.fail(error)
            self._metrics.moves.inc(sum(len(s.moves) for each in updates for s in each.runs))


def _send_standings(rooms: Iterable[BatchedRoom]) -> None:
    for room in list(rooms):
        try:
            room.audience.send_standings()
        except Exception as error:
            room.fail(error)
