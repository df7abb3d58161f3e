"""What a load test is to do, and what its workers report."""

import math
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from tilerace_client.credentials import without_credentials

PATIENCE_S = 10.0  # that a server may stay away
DRAIN_S = 5.0  # for the last moves to show
_ROOMS_PER_S = 50  # the default ramp


@dataclass(frozen=True)
class Plan:
    urls: tuple[str, ...]
    racers: int
    room_size: int
    size: str
    tps: float
    chosen_ramp_s: float | None
    seconds: float
    watchers: int  # in each room
    most_processes: int
    drop_share: float
    illegal_share: float
    max_p99_ms: float | None

    @property
    def rooms(self) -> int:
        return -(-self.racers // self.room_size)

    @property
    def sockets(self) -> int:
        return self.racers + self.rooms * self.watchers

    @property
    def processes(self) -> int:
        return min(self.most_processes, self.rooms)

    @property
    def ramp_s(self) -> float:
        if self.chosen_ramp_s is None:
            return math.ceil(self.rooms / _ROOMS_PER_S) + 1
        return self.chosen_ramp_s

    def described(self) -> dict[str, Any]:
        """For a report, so without passwords."""
        fields = asdict(self)
        del fields["chosen_ramp_s"], fields["most_processes"]
        urls = [without_credentials(url) for url in self.urls]
        return fields | {"urls": urls, "ramp_s": self.ramp_s, "processes": self.processes}


@dataclass
class Slice:
    """One worker's news of one second. Durations are in microseconds.

    `shown` has the latency of every move that showed in this second. `latencies` and `lags` have
    only moves that were due after the ramp: a lag is how late the tool itself sent one.
    """

    second: int
    shown: list[int] = field(default_factory=list)
    latencies: list[int] = field(default_factory=list)
    lags: list[int] = field(default_factory=list)
    joins: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    checks: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    cpu_s: float = 0.0
    aborted: bool = False
