"""A record of format 1 is converted as it is read.

It gains only a head of format 2, since that takes its whole log to work out.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, nullcontext, suppress

import msgspec

from tilerace_server.rules.records import Head
from tilerace_server.store import formats, keys
from tilerace_server.store.calls import Calls, run, script
from tilerace_server.store.contract import StoreDown
from tilerace_server.store.format_1.log import OldHead, OldLog
from tilerace_server.turns import Turns

_ANNOTATE = script("annotate")

_LARGE_LOG_BYTES = 1024 * 1024


class OldRecords:
    def __init__(self, calls: Calls, turns: Turns) -> None:
        self._call = calls.aside
        self._turns = turns
        self._large_log = asyncio.Lock()
        self._heads: dict[str, asyncio.Task[Head | None]] = {}  # that are being worked out

    async def head(self, race_id: str) -> Head | None:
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
            await self._call(*run(_ANNOTATE, [key], "head_2", msgspec.json.encode(new)))
        return new

    async def log(self, race_id: str) -> AsyncIterator[bytes]:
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
        for start in range(0, len(log or b""), OldLog.PART_BYTES):
            await self._turns.take()
            yield old.read(log[start : start + OldLog.PART_BYTES])


def _open(head: bytes) -> tuple[OldHead, OldLog]:
    with formats.reading("record"):
        old = msgspec.json.decode(head, type=OldHead)
        return old, OldLog(old.race, (entrant.seat for entrant in old.entrants))
