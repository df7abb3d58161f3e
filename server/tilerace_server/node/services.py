"""What all of a node's rooms and sessions share."""

import asyncio
import secrets
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from typing import Any

from tilerace_server.config import Config, Timings
from tilerace_server.metrics import Metrics
from tilerace_server.node.batcher import MoveBatcher
from tilerace_server.node.heartbeat import Heartbeat
from tilerace_server.node.storage import Storage
from tilerace_server.store.contract import Records, Store, StoreDown
from tilerace_server.store.shards import partition_of, shard


class Partition:
    """A node's tie to one partition of the store. One that is down holds up no other."""

    def __init__(self, store: Store, timings: Timings, metrics: Metrics) -> None:
        self.store = store
        self.heartbeat = Heartbeat(store, timings)
        self.batcher = MoveBatcher(store, timings, metrics)


class Services:
    def __init__(self, config: Config, stores: Sequence[Store]) -> None:
        self.timings = config.timings
        self.limits = config.limits
        self.metrics = Metrics()
        self.partitions = [Partition(store, config.timings, self.metrics) for store in stores]
        self.storage = Storage(config, self.metrics)
        # The site's own, for signing cookies. It is None until the store has answered.
        self.secret: str | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._halted = False
        up = [partition.heartbeat for partition in self.partitions]
        self.metrics.store_up.set_function(lambda: sum(each.beating for each in up) / len(up))

    @property
    def any_up(self) -> bool:
        return any(partition.heartbeat.beating for partition in self.partitions)

    def partition(self, code: str) -> Partition:
        return partition_of(self.partitions, shard(code))

    def records(self, race_id: str) -> Records:
        return partition_of(self.partitions, race_id[0]).store.records

    async def share_secret(self) -> None:
        """It keeps asking, so that the nodes agree again if the store has lost the secret."""
        store = self.partitions[0].store
        while True:
            with suppress(StoreDown):
                self.secret = await store.secret(self.secret or secrets.token_hex(32))
            await asyncio.sleep((self.timings.storage if self.secret else self.timings.tick) / 1000)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs work in the background, until it is done or `halt` is called."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        if self._halted:
            task.cancel()
        return task

    def halt(self) -> None:
        self._halted = True
        for task in self._tasks:
            task.cancel()
