"""What all of a node's rooms and sessions share."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from tilerace_server.config import Config
from tilerace_server.metrics import Metrics
from tilerace_server.node.batcher import MoveBatcher
from tilerace_server.node.heartbeat import Heartbeat
from tilerace_server.node.storage import Storage
from tilerace_server.store.contract import Store
from tilerace_server.turns import Turns


class Services:
    def __init__(self, config: Config, store: Store) -> None:
        self.timings = config.timings
        self.limits = config.limits
        self.store = store
        self.metrics = Metrics()
        self.heartbeat = Heartbeat(store, config.timings)
        self.batcher = MoveBatcher(store, config.timings, self.metrics)
        self.storage = Storage(config, store, self.metrics)
        self.turns = Turns()
        self._tasks: set[asyncio.Task[None]] = set()
        self._halted = False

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
