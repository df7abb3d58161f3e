"""Finding the Redis server that is the master of a shard, as that changes.

A locator only asks, in the background, and each partition keeps its own plain connections. With
redis-py's cluster client one dead or frozen master fails or stalls the calls to all the others.
"""

import asyncio
from collections import deque
from typing import Any

from redis.asyncio import Redis
from redis.crc import key_slot
from redis.exceptions import RedisError

from tilerace_server.logs import warn_sparingly
from tilerace_server.store.redis.urls import RedisUrl, server_at
from tilerace_server.store.shards import SHARDS

_PAUSE_S = 0.2
_TIMEOUT_S = 1


class Locator:
    """For one server, whose address always leads to the master."""

    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self.trouble = ""  # why the last look failed, if it did

    @property
    def shards(self) -> list[str | None]:
        """One for each partition."""
        return [None]

    def master(self, shard: str | None) -> str | None:
        return self.url.servers[0]

    def doubt(self) -> None:
        """Called when a master does not answer as one."""

    async def look(self) -> None:
        """Finds the masters for the first time, if they can be found."""

    async def follow(self) -> None:
        """Keeps finding them until it is cancelled."""

    async def close(self) -> None:
        """Closes the connections that it asks over."""


class _PollingLocator(Locator):
    """Asks one server until that fails or its answer is doubted, and then the next."""

    def __init__(self, url: RedisUrl) -> None:
        super().__init__(url)
        self._masters: dict[str | None, str] = {}
        self._informants: deque[tuple[str, Redis]] = deque()
        self._doubted = False

    def master(self, shard: str | None) -> str | None:
        return self._masters.get(shard)

    def doubt(self) -> None:
        self._doubted = True

    async def look(self) -> None:
        for _ in range(len(self._informants)):
            if self._doubted:
                self._informants.rotate(-1)
            try:
                async with asyncio.timeout(_TIMEOUT_S):
                    self._masters |= await self._ask(*self._informants[0])
            except Exception as error:  # whatever it is, failovers must still be followed
                if not isinstance(error, RedisError | OSError):
                    warn_sparingly("the search for Redis's masters failed", cause=repr(error))
                self.trouble, self._doubted = str(error) or "timed out", True
            else:
                self.trouble, self._doubted = "", False
                return

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(_PAUSE_S)
            await self.look()

    async def close(self) -> None:
        for _, client in self._informants:
            await client.aclose()

    async def _ask(self, server: str, client: Redis) -> dict[str | None, str]:
        raise NotImplementedError


class SentinelLocator(_PollingLocator):
    def __init__(self, url: RedisUrl) -> None:
        super().__init__(url)
        self._informants += url.connect_sentinels()

    async def _ask(self, server: str, client: Redis) -> dict[str | None, str]:
        name = self.url.master_name
        found = await _command(client, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", name)
        if not found:
            raise RedisError(f"{server} knows no master named {name!r}")
        return {None: server_at(found[0].decode(), int(found[1]))}


class ClusterLocator(_PollingLocator):
    def __init__(self, url: RedisUrl) -> None:
        super().__init__(url)
        self._informants += ((each, url.connect(each)) for each in url.servers)

    @property
    def shards(self) -> list[str | None]:
        return [*SHARDS]

    async def _ask(self, server: str, client: Redis) -> dict[str | None, str]:
        masters: dict[str | None, str] = {}
        members = {*self.url.servers, server}
        for first, last, *copies in await _command(client, "CLUSTER", "SLOTS"):
            # A server that does not know a host's name gives none, which means its own.
            own_host = server.rpartition(":")[0].strip("[]")
            servers = [
                server_at((host or b"").decode() or own_host, port) for host, port, *_ in copies
            ]
            members.update(servers)
            masters |= {s: servers[0] for s in SHARDS if first <= key_slot(s.encode()) <= last}
        if not masters:
            raise RedisError(f"{server} knows of no master with slots")
        await self._keep_informants(members)
        return masters

    async def _keep_informants(self, members: set[str]) -> None:
        known = dict(self._informants)
        self._informants += ((each, self.url.connect(each)) for each in members - known.keys())
        for gone in known.keys() - members:
            self._informants.remove((gone, known[gone]))
            await known[gone].aclose()


def locator_for(url: RedisUrl) -> Locator:
    return {"": Locator, "cluster": ClusterLocator, "sentinel": SentinelLocator}[url.kind](url)


async def _command(client: Any, *command: str) -> Any:
    return await client.execute_command(*command)
