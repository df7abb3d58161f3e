"""Whether there is space for more, in the store and in each address's allowance."""

import asyncio
from collections.abc import Collection

from tilerace_server.config import DAY, MEGABYTE, Config, flag_for
from tilerace_server.logs import log, warn_sparingly
from tilerace_server.metrics import Metrics
from tilerace_server.node.rate_limits import RateLimit
from tilerace_server.rules.state import NoRecord
from tilerace_server.store.contract import Store, StoreDown, Unreadable
from tilerace_server.store.usage import NEARLY_SPENT, SPENT, Usage, total


class Storage:
    """An address that is exempt, or that only another node knows, is None, and has no limit."""

    def __init__(self, config: Config, metrics: Metrics) -> None:
        self.usage = Usage()
        self._partitions: dict[str | None, Usage] = {}
        self._budget = config.record_bytes
        self._pause_s = config.timings.storage / 1000
        most = config.limits.max_record_mb_per_address * MEGABYTE
        self._allowances = RateLimit("stored bytes", "max_record_mb_per_address", most, DAY)
        metrics.record_bytes.set_function(lambda: self.usage.record_bytes)
        metrics.storage_share.set_function(lambda: self.usage.share(self._budget))

    def charge(self, size: int, *addresses: str | None) -> None:
        """The first that has any allowance left pays."""
        payer = next((each for each in addresses if not self._allowances.spent(each)), None)
        self._allowances.charge(payer, size)

    def why_no_record(self, addresses: Collection[str | None]) -> NoRecord | None:
        """Why a race with racers at these addresses cannot be recorded, if it cannot."""
        if self.usage.share(self._budget) >= 1:
            return "storage_full"
        if not addresses or not all(map(self._allowances.spent, addresses)):
            return None
        cure = f"If they are real racers, raise {flag_for('max_record_mb_per_address')}."
        warn_sparingly("an address's allowance is spent: its races go unrecorded", cure=cure)
        return "address_limit"

    async def watch(self, store: Store) -> None:
        """Runs for each partition. One that is down counts with what it last had."""
        while True:
            try:
                own = self._partitions[store.shard] = await store.records.usage()
                self._note(total(self._partitions.values()))
                await self._drop_spares(store, own)
                await store.records.announce_budget(self._budget)
            except StoreDown:
                pass  # the heartbeat reports that
            except Unreadable as error:
                warn_sparingly("storage cannot be measured", cause=str(error))
            await asyncio.sleep(self._pause_s)

    async def _drop_spares(self, store: Store, own: Usage) -> None:
        """Each partition frees its share of what is too much."""
        excess = self.usage.excess(self._budget) * own.spare_bytes / (self.usage.spare_bytes or 1)
        while excess > 0 and (freed := await store.drop_spare()) is not None:
            excess -= freed

    def _note(self, usage: Usage) -> None:
        before, troubles = self.usage.troubles(self._budget), usage.troubles(self._budget)
        self.usage, share = usage, round(usage.share(self._budget), 2)
        for trouble in troubles:
            if trouble not in before:
                log.warning(trouble.what, extra={"share": share, "cure": trouble.cure})
        if {NEARLY_SPENT, SPENT} & {*before} and not {NEARLY_SPENT, SPENT} & {*troubles}:
            log.info("storage has room again", extra={"share": share})
