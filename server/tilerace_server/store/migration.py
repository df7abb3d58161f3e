"""Opening what the first release left in Redis, a little at a time so that no race waits.

A room is rewritten in format 2 when a node first loads it. A record is left as it is, apart from
gaining a head of format 2, since that takes its whole log to work out.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, nullcontext, suppress

import msgspec

from tilerace_server.rules.records import Head
from tilerace_server.rules.state import Room
from tilerace_server.store import formats, keys
from tilerace_server.store.calls import Calls, run, script
from tilerace_server.store.connections import Argument
from tilerace_server.store.contract import Gate, StoreDown, shard
from tilerace_server.store.format_1 import OldHead, OldLog
from tilerace_server.turns import Turns

ANNOTATE = script("annotate")
_UPGRADE = script("upgrade")

_PART_BYTES = 32 * 1024
_LARGE_LOG_BYTES = 1024 * 1024
_DRAFT_KEPT_MS = 600_000


class Migration:
    def __init__(self, calls: Calls, log_kept: int) -> None:
        self._call = calls.aside
        self._log_kept = log_kept
        self._turns = Turns()
        self._large_log = asyncio.Lock()
        self._heads: dict[str, asyncio.Task[Head | None]] = {}  # that are being worked out

    async def upgrade_room(self, code: str) -> None:
        """Old nodes may still be adding moves, so it reads on until it has them all.

        It returns early if the room's state changes, and is then called again.
        """
        revision, state = await self._call("HMGET", keys.room(code), "revision", "state")
        if not state or formats.is_current(state):
            return
        room = formats.read_room(state)
        entered = [seat.number for seat in room.seats if seat.entered]
        old = OldLog(room.race, entered) if room.race else None
        # Another node may be doing the same, so each writes a draft of the new log for itself.
        draft = f"{keys.format_1_log(code)}:{secrets.token_hex(6)}"
        race_id = room.race_id or shard(code)  # unused, its key must still share the tag
        named = [keys.room(code), keys.format_1_log(code), draft, keys.log(race_id)]
        lanes: dict[int, bytes] = {}
        outcome = b"more"
        while outcome == b"more":
            args: list[Argument] = [
                revision,
                msgspec.json.encode(room),
                msgspec.json.encode(Gate.of(room)),
                self._log_kept,
            ]
            if old:
                await self._read_on(room, old, draft)
                await self._work_out_lanes(old, lanes)
            args.append(old.bytes_read if old else 0)
            args += (each for seat, lane in lanes.items() for each in (f"lane:{seat}", lane))
            outcome = await self._call(*run(_UPGRADE, named, *args))

    async def record_head(self, race_id: str) -> Head | None:
        """The work is shared, and goes on if its askers hang up, so that it is done only once."""

        def done(task: asyncio.Task[Head | None]) -> None:
            del self._heads[race_id]
            if not task.cancelled():
                task.exception()  # with nobody left to tell, asyncio would log it

        if race_id not in self._heads:
            self._heads[race_id] = asyncio.create_task(self._work_out_head(race_id))
            self._heads[race_id].add_done_callback(done)
        return await asyncio.shield(self._heads[race_id])

    async def _work_out_head(self, race_id: str) -> Head | None:
        key = keys.record(race_id)
        async with await self._reading_log_of(key):
            head, converted = await self._call("HMGET", key, "head", "head_2")
            if converted or not head:  # by another node, while this one waited
                return formats.read_head(converted) if converted else None
            old_head, old = _open(head)
            async for _ in self._converted(key, old):
                pass
        results = []
        for entrant in old_head.entrants:
            await self._turns.take()
            results.append(old.result(entrant))
        new = old.head(results)
        with suppress(StoreDown):  # it can be worked out again
            await self._call(*run(ANNOTATE, [key], "head_2", msgspec.json.encode(new)))
        return new

    async def record_log(self, race_id: str) -> AsyncIterator[bytes]:
        key, parts = keys.record(race_id), []
        async with await self._reading_log_of(key):
            (head,) = await self._call("HMGET", key, "head")
            if head:
                parts = [part async for part in self._converted(key, _open(head)[1])]
        for part in parts:
            yield part

    async def _reading_log_of(self, key: str) -> AbstractAsyncContextManager[None]:
        """A hash's field can only be read whole, so one large log is in memory at a time."""
        size = await self._call("HSTRLEN", key, "log")
        return self._large_log if size > _LARGE_LOG_BYTES else nullcontext()

    async def _converted(self, key: str, old: OldLog) -> AsyncIterator[bytes]:
        (log,) = await self._call("HMGET", key, "log")
        for start in range(0, len(log or b""), _PART_BYTES):
            await self._turns.take()
            yield old.read(log[start : start + _PART_BYTES])

    async def _read_on(self, room: Room, old: OldLog, draft: str) -> None:
        key = keys.format_1_log(room.code)
        while True:
            last = old.bytes_read + _PART_BYTES - 1
            part = await self._call("GETRANGE", key, old.bytes_read, last)
            await self._turns.take()
            # A finished race's record has its own copy of the log.
            if (packed := old.read(part)) and room.phase == "racing":
                await self._call("RPUSH", draft, packed)
                await self._call("PEXPIRE", draft, _DRAFT_KEPT_MS)
            if len(part) < _PART_BYTES:
                return

    async def _work_out_lanes(self, old: OldLog, lanes: dict[int, bytes]) -> None:
        for seat in old.take_movers():
            await self._turns.take()
            lanes[seat] = msgspec.json.encode(old.stride(seat))


def _open(head: bytes) -> tuple[OldHead, OldLog]:
    with formats.reading("record"):
        old = msgspec.json.decode(head, type=OldHead)
        return old, OldLog(old.race, (entrant.seat for entrant in old.entrants))
