"""A node's pulse: its lease, its view of the other nodes' leases, and the store's clock."""

import math
from collections.abc import Sequence
from time import monotonic

from tilerace_server.config import Timings
from tilerace_server.logs import log
from tilerace_server.node.attempts import Attempts
from tilerace_server.store.contract import Pulse, Store, StoreDown


class Heart:
    def __init__(self, store: Store, timings: Timings) -> None:
        self.last = Pulse(0, 0, frozenset(), [])
        self.down_since: float | None = None
        self._store = store
        self._timings = timings
        self._attempts = Attempts()
        self._offset = -math.inf  # the store's clock less this machine's
        self._fresh_until = 0.0

    @property
    def beating(self) -> bool:
        return monotonic() < self._fresh_until

    def now(self) -> int:
        """The store's time, or a little less, so that nothing happens early."""
        return int(monotonic() * 1000 + self._offset)

    async def fresh(self) -> None:
        """Waits until what the last pulse said is recent enough to act on."""
        while not self.beating:
            await self._attempts.next()

    async def beat(self, codes: Sequence[str]) -> list[int] | None:
        """Gives those rooms' versions, or None if the store is out of reach."""
        with self._attempts.attempt():
            sent = monotonic()
            try:
                self.last = await self._store.pulse(codes)
            except StoreDown as error:
                if self.down_since is None:
                    log.warning("store is out of reach", extra={"cause": str(error)})
                self.down_since, self._fresh_until = self.down_since or sent, 0
                raise
            if self.down_since is not None:
                log.info("store is back")
            self.down_since, self._fresh_until = None, sent + self._timings.outage / 1000
            # The store read its clock between the two ends of the call.
            least, most = self.last.now - monotonic() * 1000, self.last.now + 1 - sent * 1000
            if not least <= self._offset <= most:
                self._offset = least
            return self.last.versions
        return None
