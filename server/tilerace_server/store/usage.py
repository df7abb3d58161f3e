"""How full the store is."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

CURE = "Raise --record-mb and Redis's maxmemory, or delete records with `tilerace forget`."

_WARN_FROM = 0.8
_RESERVE = 0.2  # of Redis's maxmemory, which records leave to the rooms that are racing
_LEAST_HEADROOM = 256 * 1024  # with less than this free, a write's own buffers may not fit


class Usage(Struct, frozen=True):
    """All sizes are in bytes. Redis's own are 0 where it has no limit, or does not tell."""

    records: int = 0
    record_bytes: int = 0
    used_memory: int = 0
    max_memory: int = 0
    evicts: bool = False

    @property
    def no_headroom(self) -> bool:
        return bool(self.max_memory) and self.max_memory - self.used_memory < _LEAST_HEADROOM

    def share(self, budget: int | None) -> float:
        """How much is used of the budget or of Redis's memory, whichever is nearer its end."""
        of_memory = self.used_memory / (self.max_memory * (1 - _RESERVE)) if self.max_memory else 0
        return max(of_memory, self.record_bytes / budget if budget else 0)

    def state(self, budget: int | None) -> Literal["fine", "nearly spent", "spent"]:
        share = self.share(budget)
        return "spent" if share >= 1 else "nearly spent" if share >= _WARN_FROM else "fine"


def total(partitions: Collection[Usage]) -> Usage:
    """All partitions' records, with the memory of the Redis master that is fullest."""
    fullest = max(
        partitions, key=lambda each: (each.share(None), each.used_memory), default=Usage()
    )
    return Usage(
        sum(each.records for each in partitions),
        sum(each.record_bytes for each in partitions),
        fullest.used_memory,
        fullest.max_memory,
        any(each.evicts for each in partitions),
    )
