"""What a rule may know beyond the room itself."""

from collections.abc import Mapping
from dataclasses import dataclass

from tilerace_server.config import Timings
from tilerace_server.rules.state import MoveRun, NoRecord


@dataclass(frozen=True, slots=True)
class Facts:
    now: int
    awake: int  # `now`, less all the time for which no node could reach the store
    progress: Mapping[int, MoveRun]  # the latest of each seat in the room's current race
    timings: Timings
    outage_ended: int = 0  # when the latest outage ended
    no_record: NoRecord | None = None  # why the room's race cannot be recorded, if it cannot
    outage_began: int = 0
    skew: int = 0  # `now`, less Unix time

    @property
    def calendar(self) -> int:
        """Unix time, for what goes by dates."""
        return self.now - self.skew + self.timings.calendar_shift

    def on_store_clock(self, awake: int) -> int:
        """When an awake time will come, if there is no further outage."""
        return awake + self.now - self.awake

    @property
    def finishes(self) -> dict[int, int]:
        """The time of each seat that has a place."""
        return {seat: p.time_ms for seat, p in self.progress.items() if p.time_ms is not None}
