"""The store for a machine with no Redis. It forgets everything when the process ends.

It cannot be out of reach, and no race outlives its node, so it has no outages to make up for.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from tilerace_server.config import Timings
from tilerace_server.rules.records import Head
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import Room, Stride
from tilerace_server.store.contract import (
    Batch,
    Change,
    Gate,
    Pulse,
    Snapshot,
    StoreDown,
    StoredRecord,
    Update,
    new_node_id,
)
from tilerace_server.store.formats import read_log

# The wall clock may be set back, and the monotonic one has no date.
_EPOCH = time.time() - time.monotonic()
_encode_log = msgspec.json.Encoder().encode_lines


def _now() -> int:
    return int((_EPOCH + time.monotonic()) * 1000)


@dataclass
class _Progress:
    steps: dict[int, int] = field(default_factory=dict)
    placed: set[int] = field(default_factory=set)
    last_time: int = 0
    log: bytearray = field(default_factory=bytearray)

    def take(self, stride: Stride, elapsed: int) -> Stride | None:
        end = stride.at + len(stride.moves)
        if stride.seat in self.placed or not stride.at <= self.steps.get(stride.seat, 0) < end:
            return None
        self.steps[stride.seat] = end
        if stride.distance == 0:
            self.placed.add(stride.seat)
            self.last_time = max(self.last_time, elapsed)
            stride = replace(stride, place=len(self.placed), time_ms=self.last_time)
        self.log += _encode_log([stride])
        return stride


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
    stored: StoredRecord
    expires_at: int
    par: str | None = None


@dataclass
class Memory:
    """The data itself, which several nodes in one process may share."""

    rooms: dict[str, _Room] = field(default_factory=dict)
    records: dict[str, _Record] = field(default_factory=dict)
    leases: dict[str, int] = field(default_factory=dict)
    listeners: dict[str, Callable[[Update], None]] = field(default_factory=dict)


class MemoryStore:
    def __init__(self, timings: Timings, memory: Memory | None = None) -> None:
        self.node = new_node_id()
        self._timings = timings
        self._memory = memory or Memory()

    async def listen(self, deliver: Callable[[Update], None]) -> None:
        self._memory.listeners[self.node] = deliver
        try:
            await asyncio.Future()
        finally:
            del self._memory.listeners[self.node]

    async def pulse(self, codes: Sequence[str]) -> Pulse:
        memory, now = self._memory, _now()
        rooms = [self._room(code) for code in codes]
        for room in rooms:
            room.expires_at = now + self._timings.room_kept
        memory.rooms = {key: kept for key, kept in memory.rooms.items() if kept.expires_at > now}
        memory.records = {key: rec for key, rec in memory.records.items() if rec.expires_at > now}
        memory.leases = {node: until for node, until in memory.leases.items() if until > now}
        memory.leases[self.node] = now + self._timings.lease
        return Pulse(now, 0, frozenset(memory.leases), [room.version for room in rooms])

    async def resign(self) -> None:
        self._memory.leases.pop(self.node, None)

    async def version(self, code: str) -> int:
        return self._room(code).version

    async def state(self, code: str) -> Room:
        return self._room(code).state

    async def load(self, code: str) -> Snapshot:
        room = self._room(code)
        return Snapshot(room.version, room.revision, room.state, read_log(room.progress.log))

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
            stored = StoredRecord(end.head, bytes(room.progress.log))
            self._memory.records[gate.race_id] = _Record(stored, now + end.kept_ms)
        room.state, room.gate, room.expires_at = state, gate, now + self._timings.room_kept
        self._memory.rooms[state.code] = room
        return self._publish(room, now, state, [])

    async def append(self, batches: Sequence[Batch]) -> list[Update]:
        now = _now()
        return [self._append(batch, now) for batch in batches]

    async def score(self, code: str) -> Score:
        return self._room(code).score

    async def head(self, race_id: str) -> Head | None:
        return kept.stored.head if (kept := self._record(race_id)) else None

    async def record(self, race_id: str) -> StoredRecord | None:
        return kept.stored if (kept := self._record(race_id)) else None

    async def par(self, race_id: str) -> tuple[str, str | None] | None:
        return (kept.stored.head.race.board, kept.par) if (kept := self._record(race_id)) else None

    async def keep_par(self, race_id: str, moves: str) -> None:
        if kept := self._record(race_id):
            kept.par = kept.par or moves

    def _record(self, race_id: str) -> _Record | None:
        kept = self._memory.records.get(race_id)
        return kept if kept and kept.expires_at > _now() else None

    def _room(self, code: str) -> _Room:
        room = self._memory.rooms.get(code)
        return room if room and room.expires_at > _now() else _Room(Room(code))

    def _append(self, batch: Batch, now: int) -> Update:
        room = self._room(batch.code)
        gate = room.gate
        if gate.race_id != batch.race_id or now >= gate.closes_at:
            return room.unchanged()
        strides = [
            stride
            for append in batch.appends
            if gate.fences.get(append.stride.seat) == append.connection
            and (stride := room.progress.take(append.stride, now - gate.opens_at))
        ]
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
