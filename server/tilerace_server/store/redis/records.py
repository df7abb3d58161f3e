"""Records on Redis: reading them, counting their bytes, and deleting them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from tilerace_server.rules.records import Head
from tilerace_server.store import formats
from tilerace_server.store.contract import SavedRecord, StoreDown, StoreFull, Unreadable
from tilerace_server.store.redis import keys, migrate
from tilerace_server.store.redis.calls import Calls, Script
from tilerace_server.store.usage import Usage

_ANNOTATE, _USAGE, _DELETE = Script("annotate"), Script("usage"), Script("delete")


class RedisRecords:
    def __init__(self, calls: Calls) -> None:
        self._calls = calls
        self._call = calls.background
        self._scope = calls.scope
        self._converting = asyncio.Lock()  # a record of format 1 is in memory whole

    async def exists(self, race_id: str) -> bool:
        return bool(await self._call("EXISTS", keys.record(race_id)))

    async def head(self, race_id: str) -> Head | None:
        head = await self._call("HGET", keys.record(race_id), "head")
        if not head or not formats.is_format_1_head(head):
            return formats.read_head(head) if head else None
        async with self._converting:
            if saved := await self.save(race_id):
                with suppress(StoreFull):  # `forget` must still be able to pick it out
                    await migrate.put_record(self._calls, saved, head)
        return saved.head if saved else None

    def log(self, race_id: str) -> AsyncIterator[bytes]:
        return migrate.log_of(self._calls, race_id)

    async def par(self, race_id: str) -> str | None:
        par = await self._call("HGET", keys.record(race_id), "par")
        return par.decode() if par else None

    async def keep_par(self, race_id: str, moves: str) -> None:
        await self._call(*_ANNOTATE([keys.record(race_id)], "par", moves))

    async def usage(self) -> Usage:
        with suppress(StoreDown):  # a Redis that is full must still be measured
            await migrate.upgrade_all(self._calls)
        shards = await self._calls.background_all([_USAGE([key]) for key in self._scope.usages])
        records, record_bytes, bot_bytes = map(
            sum, zip((0, 0, 0), *filter(None, shards), strict=True)
        )
        info = await self._calls.info("memory", "persistence")
        uncounted = int(info.get("mem_not_counted_for_evict", 0))
        return Usage(
            records,
            record_bytes,
            bot_bytes,
            used_memory=int(info.get("used_memory", 0)) - uncounted,
            max_memory=int(info.get("maxmemory", 0)),
            evicts=info.get("maxmemory_policy", "noeviction") != "noeviction",
            no_append_only_file=info.get("aof_enabled") == "0",
        )

    async def budget(self) -> int | None:
        with suppress(Unreadable, ValueError):  # a node then announces it again
            return int(await self._call("GET", self._scope.budget) or 0) or None
        return None

    async def announce_budget(self, budget: int | None) -> None:
        if budget != await self.budget():
            await self._call("SET", self._scope.budget, budget or 0)

    async def drop_oldest_of_bots(self) -> int | None:
        for key in await self._call("ZRANGE", self._scope.bots, 0, 0):
            return await self._delete(keys.name_in(key)) or 0
        return None

    async def ids(self) -> AsyncIterator[str]:
        async for ids in self._calls.scan(self._scope.any_record):
            for race_id in ids:
                yield race_id

    async def save(self, race_id: str) -> SavedRecord | None:
        return await migrate.save_record(self._calls, race_id)

    async def restore(self, saved: SavedRecord) -> bool:
        return await migrate.put_record(self._calls, saved)

    async def forget(self, race_id: str) -> bool:
        return await self._delete(race_id, for_good=True) is not None

    async def _delete(self, race_id: str, for_good: bool = False) -> int | None:
        named = keys.record(race_id), keys.log(race_id), keys.usage(race_id[0])
        command = _DELETE(
            [*named, self._scope.bots, keys.erased(race_id[0])], *[race_id] * for_good
        )
        size: int | None = await self._call(*command)
        return size
