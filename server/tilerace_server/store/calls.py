"""Calls to Redis: each has a time limit, and fails with one of the store's own errors."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from importlib.resources import files
from time import monotonic
from typing import Any, TypeVar

from redis.asyncio import Redis
from redis.exceptions import OutOfMemoryError, RedisError

from tilerace_server.config import Timings
from tilerace_server.logs import warn_sparingly
from tilerace_server.store.contract import StoreDown, Unreadable

Argument = str | bytes | int
Script = Callable[[Sequence[str], Sequence[Argument]], Awaitable[Any]]

_T = TypeVar("_T")
_KEYS_PER_SCAN = 500


class Calls:
    def __init__(self, client: Redis, timings: Timings) -> None:
        self.client = client
        self._timeout_s = timings.store_timeout / 1000
        self._full_until = 0.0

    @property
    def out_of_memory(self) -> bool:
        """Whether Redis has refused a write for that reason in the last moments."""
        return monotonic() < self._full_until

    def script(self, *names: str, even_if_full: bool = False) -> Script:
        """Joins files from `lua/`. A full Redis refuses the script whole, never halfway."""
        lua = files("tilerace_server.store") / "lua"
        head = "#!lua flags=allow-oom\n" if even_if_full else "#!lua\n"
        source = head + "".join((lua / f"{name}.lua").read_text() for name in names)
        script = self.client.register_script(source)
        return lambda keys, args: self.ask(script(keys, args))

    async def fields(self, key: str, *names: str) -> Any:
        return await self.ask(self.client.hmget(key, names))

    async def scan(self, pattern: str) -> AsyncIterator[str]:
        """The keys that match. One may come twice."""
        cursor = 0
        while True:
            cursor, found = await self.ask(self.client.scan(cursor, pattern, _KEYS_PER_SCAN))
            for key in found:
                yield key.decode() if isinstance(key, bytes) else key
            if not cursor:
                return

    async def ask(self, call: Awaitable[_T]) -> _T:
        try:
            async with asyncio.timeout(self._timeout_s):
                return await call
        except OutOfMemoryError as error:
            self._full_until = monotonic() + 2
            warn_sparingly("Redis refused a write, as it is at its maxmemory")
            raise StoreDown("Redis is at its maxmemory") from error
        except (RedisError, OSError) as error:
            if "WRONGTYPE" in str(error):
                raise Unreadable("one of its keys has the wrong type") from error
            raise StoreDown(str(error) or "no answer in time") from error
