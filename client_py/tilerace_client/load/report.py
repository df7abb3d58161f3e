"""The reports that `--json` writes. Fields are only ever added."""

from typing import Any, Literal

from msgspec import Struct

Limit = Literal["server", "tool", "max_racers"]


class Spread(Struct):
    """Durations, in milliseconds."""

    count: int
    p50: float
    p95: float
    p99: float
    max: float


class Second(Struct):
    second: int
    moves: int
    p50_ms: float
    p99_ms: float


class ServerCost(Struct):
    """From the nodes' own metrics, added up."""

    cpu_share: float
    cpu_us_per_move: float | None
    memory_mb: float


class Versions(Struct):
    """`server` has each version among the nodes, and is None where they do not tell."""

    tool: str
    python: str
    system: str
    server: list[str] | None


class Change(Struct):
    """One figure beside the baseline's. `percent` is None where either is unknown."""

    figure: str
    before: float | None
    now: float | None
    percent: float | None
    regressed: bool


class Comparison(Struct):
    """With a baseline, which has no date if the first release wrote it."""

    date: str | None
    tool_was_bottleneck: bool
    max_regression_percent: float
    changes: list[Change]


class Outcome(Struct, kw_only=True):
    """What every report has. `checks` says how often each rule was checked."""

    date: str
    versions: Versions
    plan: dict[str, Any]
    passed: bool
    interrupted: bool
    tool_is_bottleneck: bool
    checks: dict[str, int]
    failures: dict[str, int]
    baseline: Comparison | None = None


class Report(Outcome, kw_only=True):
    """Of a test at one load."""

    measured_s: float
    moves_per_s: float
    latency: Spread
    joins: Spread
    starts: Spread
    send_lag: Spread
    tool_cpu_share: float
    server: ServerCost | None
    counts: dict[str, int]
    errors: dict[str, int]
    timeline: list[Second]


class CapacityReport(Outcome, kw_only=True):
    """Of a search for the most racers. `limited_by` is None if it ended before it found out."""

    racers_held: int
    limited_by: Limit | None
    limit_reason: str
    trials: list[Report]
