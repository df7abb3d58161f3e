"""The hot path's second half: all rooms' moves go to the store in one call a tick."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from time import monotonic
from typing import Protocol

from tilerace_server.config import Timings
from tilerace_server.metrics import Metrics
from tilerace_server.node.attempts import Attempts
from tilerace_server.node.audience import Audience
from tilerace_server.node.feed import Feed
from tilerace_server.node.mirror import Mirror
from tilerace_server.store.contract import Batch, Store


class Account(Protocol):
    """A room's track, as the ledger needs it."""

    mirror: Mirror
    feed: Feed

    def batch(self) -> Batch | None: ...


class Ledger:
    """Only one call is in flight, so a seat's strides reach the store in order."""

    def __init__(self, store: Store, timings: Timings, metrics: Metrics) -> None:
        self.unstored: set[Account] = set()
        self.unshown: set[Audience] = set()
        self._store = store
        self._tick = timings.tick / 1000
        self._metrics = metrics
        self._urgent: set[Account] = set()
        self._hurried = asyncio.Event()
        self._attempts = Attempts()

    def hurry(self, room: Account) -> None:
        self._urgent.add(room)
        self._hurried.set()

    async def store_now(self, rooms: Iterable[Account]) -> None:
        self._urgent.update(rooms)
        self._hurried.set()
        await self._attempts.next()

    async def run(self) -> None:
        due = monotonic()
        while True:
            while (wait := due - monotonic()) > 0:
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        await self._hurried.wait()
                    await self._commit(self._urgent)
            began = monotonic()
            self._metrics.loop_lag_seconds.observe(began - due)
            due = began + self._tick
            await self._commit(self.unstored)
            unshown, self.unshown = self.unshown, set()
            for audience in unshown:
                audience.show_standings()

    async def _commit(self, rooms: set[Account]) -> None:
        sent = []
        for room in list(rooms):
            if batch := room.batch():
                sent.append((room, room.mirror.version, batch))
            else:
                self.unstored.discard(room)
        self._urgent.clear()
        self._hurried.clear()
        with self._attempts.attempt():
            if not sent:
                return
            with self._metrics.commit_seconds.time():
                updates = await self._store.append([batch for _, _, batch in sent])
            for (room, known, _), update in zip(sent, updates, strict=True):
                room.feed.take(update, known)
            self._metrics.moves.inc(sum(len(s.moves) for each in updates for s in each.strides))
