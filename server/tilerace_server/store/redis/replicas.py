"""How many replicas must hold a write before anyone is shown it."""

import asyncio
from contextlib import suppress
from time import monotonic

from tilerace_server.config import Timings
from tilerace_server.logs import log
from tilerace_server.store.contract import StoreDown, Unreadable
from tilerace_server.store.redis.calls import Calls

_ALL = 99  # more than a master has, so that Redis waits out the time and then counts
_KEEPING_UP_MS = 250  # a replica that confirms a write within this long is keeping up
_FIRST_COUNT_MS = 30  # shorter, since a new master's races wait for it


class Replicas:
    """Keeps `calls.replicas` at the number that the host chose, or else at those that keep up.

    A replica that has been promoted also stops confirming. So one is passed over only after
    `replica_behind`, by when a node has learned of any new master, and left the old one.
    """

    def __init__(self, calls: Calls, chosen: int | None, timings: Timings) -> None:
        self._calls = calls
        self._chosen = chosen
        self._patience_s = timings.replica_behind / 1000
        self._passed_over = False

    async def know(self) -> None:
        """Returns at once, unless the master is one whose replicas have not been counted."""
        calls, master = self._calls, self._calls.master
        if self._chosen is not None:
            calls.replicas = self._chosen
        elif master != calls.counted_for:
            calls.replicas = await calls.replicas_holding(_ALL, _FIRST_COUNT_MS)
            calls.counted_for, self._passed_over = master, False

    async def follow(self) -> None:
        calls, all_held_at = self._calls, monotonic()
        while self._chosen is None:
            master, began, holding = calls.master, monotonic(), None
            # A heartbeat that too few confirm drops the connections, so one failure means nothing.
            # Two mean that the master is silent, which says nothing of its replicas.
            for _ in range(2):
                with suppress(StoreDown, Unreadable):
                    holding = await calls.replicas_holding(_ALL, _KEEPING_UP_MS)
                    break
            if holding is None or master != calls.counted_for:
                all_held_at = monotonic()
            elif holding >= calls.replicas or began - all_held_at >= self._patience_s:
                all_held_at = monotonic()
                self._wait_for(holding)
            await asyncio.sleep(began + _KEEPING_UP_MS / 1000 - monotonic())

    def _wait_for(self, replicas: int) -> None:
        calls = self._calls
        details = {"waiting_for": replicas} | ({"master": calls.master} if calls.master else {})
        if replicas < calls.replicas:
            self._passed_over = True
            log.warning("a replica is behind, and is passed over", extra=details)
        elif replicas > calls.replicas and self._passed_over:
            log.info("a replica has caught up, and is waited for", extra=details)
        calls.replicas = replicas
