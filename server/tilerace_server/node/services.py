"""What all of a node's rooms and sessions share."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from tilerace_server.config import Config
from tilerace_server.metrics import Metrics
from tilerace_server.node.batcher import MoveBatcher
from tilerace_server.node.heartbeat import Heartbeat
from tilerace_server.store.contract import Store


class Services:
    def __init__(self, config: Config, store: Store) -> None:
        self.timings = config.timings
        self.limits = config.limits
        self.store = store
        self.metrics = Metrics()
        self.heartbeat = Heartbeat(store, config.timings)
        self.batcher = MoveBatcher(store, config.timings, self.metrics)
        self._tasks: set[asyncio.Task[None]] = set()
        self._halted = False

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Runs work in the background, until it is done or `halt` is called."""
        if self._halted:
            work.close()
            return
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def halt(self) -> None:
        self._halted = True
        for task in self._tasks:
            task.cancel()
