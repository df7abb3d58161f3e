"""A node's regular call to the store.

It renews this node's lease, and tells it the store's time and which nodes are alive.
"""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import monotonic

from tilerace_server.config import Timings
from tilerace_server.logs import log
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.state import MoveRun, NoRecord
from tilerace_server.store.contract import HeartbeatReply, Store, StoreDown


class SharedCall:
    """Lets many tasks wait for the outcome of a call that one loop makes again and again."""

    def __init__(self) -> None:
        self._waiting: list[asyncio.Future[StoreDown | None]] = []

    async def next(self) -> None:
        """Waits for the end of a call that has not yet begun, and raises its `StoreDown`."""
        outcome: asyncio.Future[StoreDown | None] = asyncio.get_running_loop().create_future()
        self._waiting.append(outcome)
        if (failure := await outcome) is not None:
            raise type(failure)(*failure.args)  # a copy, so that each task has its own traceback

    @contextmanager
    def making(self) -> Iterator[None]:
        """Wraps the call. A `StoreDown` is passed to the waiting tasks, and not raised here."""
        waiting, self._waiting = self._waiting, []
        failure = None
        try:
            yield
        except StoreDown as error:
            failure = error
        for outcome in waiting:
            if not outcome.done():
                outcome.set_result(failure)


class Heartbeat:
    def __init__(self, store: Store, timings: Timings) -> None:
        self.last = HeartbeatReply(0, 0, frozenset(), [])
        self.down_since: float | None = None
        self.store = store
        self._timings = timings
        self._call = SharedCall()
        self._fresh_until = 0.0
        self._which = {"shard": store.shard} if store.shard else {}  # for the log

    @property
    def beating(self) -> bool:
        return self.down_since is None and self.last.now > 0

    def facts(self, progress: Mapping[int, MoveRun], no_record: NoRecord | None = None) -> Facts:
        now, beat = self.store.clock.now(), self.last
        return Facts(
            now,
            now - beat.asleep,
            progress,
            self._timings,
            beat.outage_ended,
            no_record,
            beat.outage_began,
            beat.skew,
        )

    async def fresh(self) -> None:
        """Waits for the next heartbeat if there may have been an outage since the last."""
        if monotonic() >= self._fresh_until:
            await self._call.next()

    async def beat(self, codes: Sequence[str]) -> list[int] | None:
        """Gives those rooms' versions, or None if the store is out of reach."""
        with self._call.making():
            await self._ask(codes)
        return self.last.versions if self.beating else None

    async def _ask(self, codes: Sequence[str]) -> None:
        sent = monotonic()
        try:
            self.last = await self.store.heartbeat(codes)
        except StoreDown as error:
            if self.down_since is None:
                log.warning("store is out of reach", extra={"cause": str(error)} | self._which)
            self.down_since, self._fresh_until = self.down_since or sent, 0
            raise
        if self.down_since is not None:
            log.info("store is back", extra=self._which)
        self.down_since, self._fresh_until = None, sent + self._timings.outage / 1000
