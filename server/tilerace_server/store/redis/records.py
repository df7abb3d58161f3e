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
        records, record_bytes, room_bytes, spare_bytes = map(
            sum, zip((0,) * 4, *filter(None, shards), strict=True)
        )
        info = await self._calls.info("memory", "persistence")
        uncounted = int(info.get("mem_not_counted_for_evict", 0))
        return Usage(
            records,
            record_bytes,
            room_bytes,
            spare_bytes,
            used_memory=int(info.get("used_memory", 0)) - uncounted,
            max_memory=int(info.get("maxmemory", 0)),
            evicts=info.get("maxmemory_policy", "noeviction") != "noeviction",
            no_append_only_file=info.get("aof_enabled") == "0",
            disk_full=info.get("aof_last_write_status") == "err",
        )

    async def budget(self) -> int | None:
        with suppress(Unreadable, ValueError):  # a node then announces it again
            return int(await self._call("GET", self._scope.budget) or 0) or None
        return None

    async def announce_budget(self, budget: int | None) -> None:
        if budget != await self.budget():
            await self._call("SET", self._scope.budget, budget or 0)

    async def ids(self) -> AsyncIterator[str]:
        async for ids in self._calls.scan(self._scope.any_record):
            for race_id in ids:
                yield race_id

    async def save(self, race_id: str) -> SavedRecord | None:
        return await migrate.save_record(self._calls, race_id)

    async def restore(self, saved: SavedRecord) -> bool:
        return await migrate.put_record(self._calls, saved)

    async def forget(self, race_id: str) -> bool:
        return await delete(self._calls, keys.record(race_id), race_id[0], race_id) is not None


async def delete(calls: Calls, key: str, shard: str, *erased_id: str) -> int | None:
    named = key, f"{key}:log", keys.usage(shard), calls.scope.spares, keys.erased(shard)
    size: int | None = await calls.background(*_DELETE(named, *erased_id))
    return size
