"""What a load test checks, and the reports that `--json` writes. Documented fields stay."""

from enum import Enum
from typing import Any, Literal

from msgspec import Struct

Limit = Literal["server", "tool", "max_racers"]
# The names under a report's `counts`. It leaves out what never happened, as `errors` does.
COUNTS = (
    "rooms", "rooms_turned_away", "boards", "moves", "races_finished", "races_checked",
    "drops", "resumes", "illegal_moves_refused", "errors",
)  # fmt: skip


class Check(Enum):
    """Each has the rule, and the words for a breach of it, in which {} stands for the cause.

    A check's id, which is its name in lower case, never changes.
    """

    RAN_TO_THE_END = "the test runs to its end", "the test was cut short: {}"
    NO_SCRIPT_ERROR = "the scenario raises no error", "the test was cut short by an error: {}"
    NO_WORKER_LOST = "no worker is lost", "a worker was lost: {}"
    LOAD_REACHED = "the load is reached", "the load was not reached: {}"
    CLIENTS_GET_IN = "every client gets in", "the load was not reached: only {} got in"

    SAME_BOARD = "a room's racers get one board", "racers in one room got different boards"
    SAME_RESULTS = "a room's clients see one result", "clients in one room saw different results"
    STEPS = "the results have the steps sent", "the steps in the results differ from those sent"
    NO_EXTRA_STEPS = (
        "no racer is shown unsent steps",
        "a racer was shown with more steps than it sent",
    )
    PLACES = "places are 1, 2, 3…", "places are not 1, 2, 3… for those who solved"
    MOVES_SHOW = "all of a racer's moves show", "moves never showed in the standings"
    ILLEGAL_REFUSED = "an illegal move is refused", "an illegal move was not refused"

    MAX_P99 = "p99 is within {} ms", "p99 is {}"
    BASELINE = "a figure is at most {}% worse than the baseline's", "{}"
    LOAD_HELD = "some load is held", "no load was held"

    def __init__(self, rule: str, breach: str) -> None:
        self.id = self.name.lower()
        self.rule = rule
        self.breach = breach


CHECKS_BY_ID = {check.id: check for check in Check}

# After a breach of one of these, the figures are not those of the test that was asked for.
INCOMPLETE = {
    Check.RAN_TO_THE_END.id: "was cut short",
    Check.NO_SCRIPT_ERROR.id: "was cut short",
    Check.NO_WORKER_LOST.id: "lost a worker",
    Check.LOAD_REACHED.id: "did not reach its load",
    Check.CLIENTS_GET_IN.id: "did not reach its load",
}

# Too much load may make a server late, or turn clients away. It excuses no other breach.
EXCUSED_BY_LOAD = {
    Check.RAN_TO_THE_END.id,
    Check.LOAD_REACHED.id,
    Check.CLIENTS_GET_IN.id,
    Check.MOVES_SHOW.id,
    Check.ILLEGAL_REFUSED.id,
    Check.MAX_P99.id,
}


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


class FigureChange(Struct):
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
    changes: list[FigureChange]


class Checked(Struct):
    rule: str
    checked: int = 0
    failed: int = 0


class Outcome(Struct, kw_only=True):
    """What every report has. `failures` counts the breaches by their words, for people."""

    date: str
    versions: Versions
    plan: dict[str, Any]
    passed: bool = True
    interrupted: bool
    tool_is_bottleneck: bool
    failures: dict[str, int] = {}
    checks_by_id: dict[str, Checked] = {}
    baseline: Comparison | None = None

    def count(self, id: str, rule: str, checked: int, breach: str = "", failed: int = 0) -> None:
        counted = self.checks_by_id.setdefault(id, Checked(rule))
        counted.checked += checked
        counted.failed += failed
        if failed:
            self.failures[breach], self.passed = failed, False

    def judge(self, check: Check, cause: str | None, limit: float = 0) -> None:
        """Counts a check that is made once. It fails if there is a cause."""
        rule, breach = check.rule.format(f"{limit:g}"), check.breach.format(cause)
        self.count(check.id, rule, 1, breach, int(cause is not None))

    def failed(self) -> list[str]:
        """The ids of the checks that failed."""
        return [id for id, counted in self.checks_by_id.items() if counted.failed]


class Report(Outcome, kw_only=True):
    """Of a test at one load."""

    measured_s: float
    moves_per_s: float
    latency: Spread
    joins: Spread
    send_lag: Spread
    timers: dict[str, Spread]
    tool_cpu_share: float
    tool_cpu_us_per_move: float | None
    server: ServerCost | None
    counts: dict[str, int]
    errors: dict[str, int]
    timeline: list[Second]
    blocked_by: str | None = None  # a solver, or a line of the script


class CapacityReport(Outcome, kw_only=True):
    """Of a search for the most racers. `limited_by` is None if it ended before it found out."""

    racers_held: int
    limited_by: Limit | None
    limit_reason: str
    trials: list[Report]
