"""A node's regular call to the store, the heartbeat.

Each heartbeat renews this node's lease, and tells it the store's time and which nodes are alive.
"""

from collections.abc import Mapping, Sequence
from time import monotonic

from tilerace_server.config import Timings
from tilerace_server.logs import log
from tilerace_server.node.shared_call import SharedCall
from tilerace_server.rules.facts import Facts, Progress
from tilerace_server.rules.state import NoRecord
from tilerace_server.store.contract import HeartbeatReply, Store, StoreDown


class Heartbeat:
    def __init__(self, store: Store, timings: Timings) -> None:
        self.last = HeartbeatReply(0, 0, frozenset(), [])
        self.down_since: float | None = None
        self._store = store
        self._timings = timings
        self._call = SharedCall()
        self._fresh_until = 0.0
        self._which = {"shard": store.shard} if store.shard else {}  # for the log

    @property
    def beating(self) -> bool:
        return self.down_since is None and self.last.now > 0

    def facts(self, progress: Mapping[int, Progress], no_record: NoRecord | None = None) -> Facts:
        now, heartbeat = self._store.clock.now(), self.last
        return Facts(
            now, now - heartbeat.asleep, progress, self._timings, heartbeat.outage_ended, no_record
        )

    async def fresh(self) -> None:
        """Waits for the next heartbeat if there may have been an outage since the last."""
        if monotonic() >= self._fresh_until:
            await self._call.next()

    async def beat(self, codes: Sequence[str]) -> list[int] | None:
        """Gives those rooms' versions, or None if the store is out of reach."""
        with self._call.making():
            await self._heartbeat(codes)
        return self.last.versions if self.beating else None

    async def _heartbeat(self, codes: Sequence[str]) -> None:
        sent = monotonic()
        try:
            self.last = await self._store.heartbeat(codes)
        except StoreDown as error:
            if self.down_since is None:
                log.warning("store is out of reach", extra={"cause": str(error)} | self._which)
            self.down_since, self._fresh_until = self.down_since or sent, 0
            raise
        if self.down_since is not None:
            log.info("store is back", extra=self._which)
        self.down_since, self._fresh_until = None, sent + self._timings.outage / 1000
