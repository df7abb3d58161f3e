"""The store for a machine with no Redis. It forgets everything when the process ends.

It cannot be out of reach, and no race outlives its node, so it has no outages to make up for.
"""

import asyncio
import io
import time
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from tilerace_server.config import Timings
from tilerace_server.rules.move_log import MOVE_BYTES
from tilerace_server.rules.records import Head
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import Room, Stride
from tilerace_server.store.clock import Clock
from tilerace_server.store.contract import (
    Batch,
    Change,
    Gate,
    Pulse,
    Snapshot,
    StoreDown,
    Update,
    new_node_id,
)
from tilerace_server.store.usage import Usage

# The wall clock may be set back, and the monotonic one has no date.
_EPOCH = time.time() - time.monotonic()
_PART_BYTES = 1 << 16


def _now() -> int:
    return int((_EPOCH + time.monotonic()) * 1000)


@dataclass
class _Progress:
    lanes: dict[int, Stride] = field(default_factory=dict)
    places: int = 0
    last_time: int = 0
    log: bytearray = field(default_factory=bytearray)

    def steps(self, seat: int) -> int:
        last = self.lanes.get(seat)
        return last.at + len(last.moves) if last else 0

    def solved(self, seat: int) -> bool:
        return seat in self.lanes and not self.lanes[seat].distance

    def with_place(self, stride: Stride, elapsed: int) -> Stride:
        self.places, self.last_time = self.places + 1, max(self.last_time, elapsed)
        return replace(stride, place=self.places, time_ms=self.last_time)


@dataclass
class _Room:
    state: Room
    version: int = 0
    revision: int = 0
    expires_at: int = 0
    gate: Gate = field(default_factory=Gate)
    progress: _Progress = field(default_factory=_Progress)
    score: Score = field(default_factory=Score)

    def unchanged(self) -> Update:
        return Update(self.state.code, self.version, self.version)


@dataclass
class _Record:
    head: Head
    log: bytearray
    size: int
    expires_at: int
    par: str | None = None


class MemoryRecords:
    def __init__(self) -> None:
        self._records: dict[str, _Record] = {}

    def add(self, head: Head, log: bytearray, kept_ms: int) -> None:
        self._records[head.race.id] = _Record(head, log, head.stored_bytes, _now() + kept_ms)

    async def exists(self, race_id: str) -> bool:
        return self._get(race_id) is not None

    async def head(self, race_id: str) -> Head | None:
        return record.head if (record := self._get(race_id)) else None

    async def log(self, race_id: str) -> AsyncIterator[bytes]:
        log = record.log if (record := self._get(race_id)) else b""
        for start in range(0, len(log), _PART_BYTES):
            yield bytes(log[start : start + _PART_BYTES])

    async def par(self, race_id: str) -> str | None:
        return record.par if (record := self._get(race_id)) else None

    async def keep_par(self, race_id: str, moves: str) -> None:
        if record := self._get(race_id):
            record.par = record.par or moves

    async def usage(self) -> Usage:
        now = _now()
        self._records = {key: each for key, each in self._records.items() if each.expires_at > now}
        return Usage(len(self._records), sum(each.size for each in self._records.values()))

    async def announce_budget(self, budget: int | None) -> None:
        """No other process can look."""

    def _get(self, race_id: str) -> _Record | None:
        record = self._records.get(race_id)
        return record if record and record.expires_at > _now() else None


@dataclass
class Memory:
    """The data itself, which several nodes in one process may share."""

    rooms: dict[str, _Room] = field(default_factory=dict)
    records: MemoryRecords = field(default_factory=MemoryRecords)
    leases: dict[str, int] = field(default_factory=dict)
    listeners: dict[str, Callable[[Update], None]] = field(default_factory=dict)


class MemoryStore:
    def __init__(self, timings: Timings, memory: Memory | None = None) -> None:
        self.node = new_node_id()
        self.shard = None
        self.clock = Clock()
        self._timings = timings
        self._memory = memory or Memory()
        self.records = self._memory.records

    async def listen(self, deliver: Callable[[Update], None]) -> None:
        self._memory.listeners[self.node] = deliver
        try:
            await asyncio.Future()
        finally:
            del self._memory.listeners[self.node]

    async def pulse(self, codes: Sequence[str]) -> Pulse:
        asked_at, memory, now = time.monotonic(), self._memory, _now()
        self.clock.observe(now, asked_at)
        rooms = [self._room(code) for code in codes]
        for room in rooms:
            room.expires_at = now + self._timings.room_kept
        memory.rooms = {key: kept for key, kept in memory.rooms.items() if kept.expires_at > now}
        memory.leases = {node: until for node, until in memory.leases.items() if until > now}
        memory.leases[self.node] = now + self._timings.lease
        return Pulse(now, 0, frozenset(memory.leases), [room.version for room in rooms])

    async def resign(self) -> None:
        self._memory.leases.pop(self.node, None)

    async def require_ready(self) -> None:
        """It always is."""

    async def secret(self, proposed: str) -> str:
        return proposed

    async def version(self, code: str) -> int:
        return self._room(code).version

    async def state(self, code: str) -> Room:
        return self._room(code).state

    async def load(self, code: str) -> Snapshot:
        room = self._room(code)
        return Snapshot(room.version, room.revision, room.state, list(room.progress.lanes.values()))

    async def write(self, change: Change) -> Update:
        state, end, now = change.state, change.race_end, _now()
        room = self._room(state.code)
        if now > change.expires_at:
            raise StoreDown("the write came too late")
        if room.revision != change.revision or (end and end.version != room.version):
            return room.unchanged()
        gate = Gate.of(state)
        if gate.race_id != room.gate.race_id:
            room.progress = _Progress()
        if end:
            room.score = end.score
        if end and end.head:
            self.records.add(end.head, room.progress.log, end.kept_ms)
        if not gate.logged:
            room.progress.log = bytearray()
        room.state, room.gate, room.expires_at = state, gate, now + self._timings.room_kept
        self._memory.rooms[state.code] = room
        return self._publish(room, now, state, [])

    async def append(self, batches: Sequence[Batch]) -> list[Update]:
        now = _now()
        return [self._append(batch, now) for batch in batches]

    async def score(self, code: str) -> Score:
        return self._room(code).score

    def _room(self, code: str) -> _Room:
        room = self._memory.rooms.get(code)
        return room if room and room.expires_at > _now() else _Room(Room(code))

    def _append(self, batch: Batch, now: int) -> Update:
        room = self._room(batch.code)
        gate, progress = room.gate, room.progress
        if gate.race_id != batch.race_id or now >= gate.closes_at:
            return room.unchanged()
        strides, log = [], io.BytesIO(batch.log)
        for append in batch.appends:
            stride, seat = append.stride, append.stride.seat
            entries = log.read(len(stride.moves) * MOVE_BYTES)
            repeated = progress.steps(seat) - stride.at
            may_move = gate.admits(seat, append.connection) and not progress.solved(seat)
            if not may_move or not 0 <= repeated < len(stride.moves):
                continue
            if not stride.distance:
                stride = progress.with_place(stride, now - gate.opens_at)
            if gate.logged:
                progress.log += entries[repeated * MOVE_BYTES :]
            progress.lanes[seat] = stride
            strides.append(stride)
        return self._publish(room, now, None, strides) if strides else room.unchanged()

    def _publish(self, room: _Room, now: int, state: Room | None, strides: list[Stride]) -> Update:
        update = Update(room.state.code, room.version, max(room.version + 1, now), state, strides)
        room.version = update.version
        if state or any(stride.place for stride in strides):
            room.revision = update.version
        for node in room.state.nodes:
            if node != self.node and (deliver := self._memory.listeners.get(node)):
                asyncio.get_running_loop().call_soon(deliver, update)
        return update
