"""How full the store is, and what a host should be told about it."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

_WARN_FROM = 0.8
_RESERVE = 0.2  # of Redis's maxmemory, which records leave to the rooms that are racing
_LEAST_HEADROOM = 256 * 1024  # with less than this free, a write's own buffers may not fit
_MAKE_ROOM = "Raise --record-mb and any Redis's maxmemory, or delete with `tilerace forget`."


class Trouble(NamedTuple):
    what: str
    cure: str


NEARLY_SPENT = Trouble("storage is nearly spent", _MAKE_ROOM)
SPENT = Trouble("storage is spent: races go unrecorded", _MAKE_ROOM)
_NO_HEADROOM = Trouble("Redis is at its maxmemory, so racing may stop", _MAKE_ROOM)
_DISK_FULL = Trouble("the store's disk is full, so racing waits", "Free some space on it.")
_EVICTS = Trouble(
    "Redis may delete rooms and records when it is full", "Set its maxmemory-policy to noeviction."
)
_NO_FILE = Trouble(
    "Redis has no append-only file, so a crash loses every room and record since its last snapshot",
    "Set its appendonly to yes.",
)


class Usage(Struct, frozen=True):
    """All sizes are in bytes. Redis's own are 0 where it has no limit, or does not tell."""

    records: int = 0
    record_bytes: int = 0
    room_bytes: int = 0
    spare_bytes: int = 0  # of bots' records, and of rooms that no person has raced in
    used_memory: int = 0
    max_memory: int = 0
    evicts: bool = False
    no_append_only_file: bool = False
    disk_full: bool = False

    @property
    def no_headroom(self) -> bool:
        return bool(self.max_memory) and self.max_memory - self.used_memory < _LEAST_HEADROOM

    def share(self, budget: int | None) -> float:
        """How much is used of the budget or of Redis's memory, whichever is nearer its end.

        What is spare does not count, since it makes way for what is people's.
        """
        shares = ((used - self.spare_bytes) / most for used, most in self._bounds(budget))
        return max(shares, default=0)

    def excess(self, budget: int | None) -> float:
        """The bytes by which all that is stored, spare or not, is past its room."""
        return max((used - most for used, most in self._bounds(budget)), default=0)

    def troubles(self, budget: int | None) -> list[Trouble]:
        share = self.share(budget)
        found = {
            NEARLY_SPENT: _WARN_FROM <= share < 1,
            SPENT: share >= 1,
            _NO_HEADROOM: self.no_headroom,
            _DISK_FULL: self.disk_full,
            _EVICTS: self.evicts,
            _NO_FILE: self.no_append_only_file,
        }
        return [trouble for trouble, holds in found.items() if holds]

    def _bounds(self, budget: int | None) -> list[tuple[int, float]]:
        bounds = (
            (self.record_bytes + self.room_bytes, budget),
            (self.used_memory, self.max_memory * (1 - _RESERVE)),
        )
        return [(used, most) for used, most in bounds if most]


def total(partitions: Collection[Usage]) -> Usage:
    """All partitions' records, with the memory of the Redis master that is fullest."""
    return replace(
        max(partitions, key=lambda each: (each.share(None), each.used_memory), default=Usage()),
        records=sum(each.records for each in partitions),
        record_bytes=sum(each.record_bytes for each in partitions),
        room_bytes=sum(each.room_bytes for each in partitions),
        spare_bytes=sum(each.spare_bytes for each in partitions),
        disk_full=any(each.disk_full for each in partitions),
        evicts=any(each.evicts for each in partitions),
        no_append_only_file=any(each.no_append_only_file for each in partitions),
    )
