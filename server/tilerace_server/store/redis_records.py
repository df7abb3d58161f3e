"""Records on Redis: reading them, counting their bytes, and deleting them."""

import itertools
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from redis.exceptions import ResponseError

from tilerace_server.config import DAY
from tilerace_server.rules.records import Head
from tilerace_server.store import formats, keys
from tilerace_server.store.calls import Calls
from tilerace_server.store.contract import StoreDown, Unreadable
from tilerace_server.store.migration import Migration
from tilerace_server.store.usage import Usage

_APPENDS_PER_PAGE = 256


class RedisRecords:
    def __init__(self, calls: Calls, migration: Migration) -> None:
        self._calls = calls
        self._client = calls.client
        self._migration = migration
        self._annotate = calls.script("annotate")
        self._usage = calls.script("usage", even_if_full=True)
        self._count = calls.script("account", "count", even_if_full=True)
        self._forget = calls.script("forget", even_if_full=True)

    async def head(self, race_id: str) -> Head | None:
        head, converted = await self._calls.fields(keys.record(race_id), "head", "head_2")
        if head and not converted and not formats.is_current_head(head):
            return await self._migration.record_head(race_id)
        return formats.read_head(converted or head) if head else None

    async def log(self, race_id: str) -> AsyncIterator[bytes]:
        if await self._calls.ask(self._client.hexists(keys.record(race_id), "log")):
            async for page in self._migration.record_log(race_id):
                yield page
            return
        for first in itertools.count(0, _APPENDS_PER_PAGE):
            last = first + _APPENDS_PER_PAGE - 1
            appends: Any = await self._calls.ask(
                self._client.lrange(keys.log(race_id), first, last)
            )
            yield b"".join(appends)
            if len(appends) < _APPENDS_PER_PAGE:
                return

    async def par(self, race_id: str) -> str | None:
        (par,) = await self._calls.fields(keys.record(race_id), "par")
        return par.decode() if par else None

    async def keep_par(self, race_id: str, moves: str) -> None:
        await self._annotate([keys.record(race_id)], ["par", moves])

    async def usage(self) -> Usage:
        records = record_bytes = 0
        for key in keys.ALL_USAGE:  # one call each, so that none holds Redis for long
            with suppress(Unreadable):
                count, size = await self._usage([key], [])
                records, record_bytes = records + count, record_bytes + size
        memory = await self._calls.ask(self._memory())
        return Usage(
            records,
            record_bytes,
            used_memory=memory.get("used_memory", 0) - memory.get("mem_not_counted_for_evict", 0),
            max_memory=memory.get("maxmemory", 0),
            evicts=memory.get("maxmemory_policy", "noeviction") != "noeviction",
        )

    async def budget(self) -> int | None:
        return int(await self._calls.ask(self._client.get(keys.BUDGET)) or 0) or None

    async def announce_budget(self, budget: int | None) -> None:
        if budget != await self.budget():
            await self._calls.ask(self._client.set(keys.BUDGET, budget or 0, px=365 * DAY))

    async def count_old(self) -> None:
        """Adds the first release's records to the usage, unless that was done in the last day."""
        if await self._calls.ask(self._client.exists(keys.COUNTED)):
            return
        async for race_id in self.ids():
            with suppress(Unreadable):
                await self._count([keys.record(race_id), keys.usage(race_id)], [])
        with suppress(StoreDown):  # a full Redis refuses this, and the count is then made again
            await self._calls.ask(self._client.set(keys.COUNTED, 1, px=DAY))

    async def ids(self) -> AsyncIterator[str]:
        async for key in self._calls.scan(keys.ANY_RECORD):
            yield key.rpartition(":")[2]

    async def summary(self, race_id: str) -> formats.Summary | None:
        (head,) = await self._calls.fields(keys.record(race_id), "head")
        return formats.read_summary(head) if head else None

    async def forget(self, race_id: str) -> bool:
        """False if there is no such record."""
        named = [keys.record(race_id), keys.log(race_id), keys.usage(race_id)]
        return bool(await self._forget(named, []))

    async def _memory(self) -> dict[str, Any]:
        try:
            return dict(await self._client.info("memory"))
        except ResponseError:  # an ACL user may not be allowed to ask
            return {}
