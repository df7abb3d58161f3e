"""What the workers measure, and how it is added up and judged."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ddsketch import DDSketch

from tilerace_load.plan import Plan
from tilerace_load.report import CHECKS_BY_ID, Check, Report, Second, ServerCost, Spread, Versions

Histogram = dict[int, int]  # how often each duration came, in tenths of a millisecond

_MOST_GATHERED = 50_000

_MOST_LAG_MS = 25.0
_MOST_CPU = 0.9
_LEAST_MOVES = 0.9  # of those planned
_PAUSE_S = 2.0  # between two races, in which no moves are planned


def histogram() -> Histogram:
    return defaultdict(int)


def tenths(seconds: float) -> int:
    return round(seconds * 10_000)


@dataclass
class News:
    """What one worker saw between two moments, which are in seconds since the test began.

    `shown` has the latency of every move that showed. `moves`, `latencies` and `lags` have only
    moves that were due after the ramp: a lag is how late the tool itself sent one.
    """

    from_s: float
    until_s: float = 0.0
    ends_s: float = math.inf  # when its racers stop moving, or did
    cpu_s: float = 0.0
    moves: int = 0
    shown: Histogram = field(default_factory=histogram)
    latencies: Histogram = field(default_factory=histogram)
    lags: Histogram = field(default_factory=histogram)
    joins: Histogram = field(default_factory=histogram)
    timers: dict[str, Histogram] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    checked: Counter[str] = field(default_factory=Counter)  # by the check's id
    failed: Counter[str] = field(default_factory=Counter)
    cut_short: tuple[Check, str] | None = None  # by a breach of this check, for this cause
    turned_away: str = ""  # why the first room that could not get in could not
    blocked_by: str | None = None
    last: bool = False


class Durations:
    """Histograms merged in a bounded size, and right to within the share `accuracy`."""

    def __init__(self, accuracy: float = 0.0005) -> None:
        self._sketch = DDSketch(accuracy)
        self._gathered: Counter[int] = Counter()  # since adding to the sketch costs far more

    def add(self, histogram: Histogram) -> None:
        self._gathered.update(histogram)
        if len(self._gathered) > _MOST_GATHERED:
            self._fold()

    def spread(self) -> Spread:
        self._fold()
        return Spread(int(self._sketch.count), *map(self._percentile_ms, (50, 95, 99, 100)))

    def _fold(self) -> None:
        while self._gathered:
            self._sketch.add(*self._gathered.popitem())

    def _percentile_ms(self, percent: int) -> float:
        # The sketch rounds a rank down, which would hide the slowest of a few durations.
        count = self._sketch.count or 1
        tenths = self._sketch.get_quantile_value(math.ceil(count * percent / 100) / count)
        return round((tenths or 0) / 10, 1)


class Totals:
    """All the news so far, from which a report can be made at any moment."""

    def __init__(self, plan: Plan, versions: Versions) -> None:
        self.plan = plan
        self.timeline: list[Second] = []
        self.joined = 0
        self.errors: Counter[str] = Counter()
        self.failed: Counter[str] = Counter()
        self.cut_short: dict[Check, str] = {}  # the first cause of each kind
        self.interrupts = 0
        self._turned_away = ""
        self._blocked_by: str | None = None
        self._versions = versions
        self._date = datetime.now(UTC).isoformat(timespec="seconds")
        self._counts: Counter[str] = Counter()
        self._checked: Counter[str] = Counter()
        self._latency, self._joins, self._lag = Durations(), Durations(), Durations()
        self._timers: dict[str, Durations] = defaultdict(Durations)
        self._shown: dict[int, Durations] = defaultdict(lambda: Durations(accuracy=0.005))
        self._heard_until = dict.fromkeys(range(plan.processes), 0.0)  # from those still at work
        self._played_until = 0.0
        self._cpu_s = [0.0] * plan.processes

    def end(self, check: Check, cause: str) -> None:
        self.cut_short.setdefault(check, cause)

    def interrupt(self) -> None:
        self.interrupts += 1
        self.end(Check.RAN_TO_THE_END, "it was interrupted")

    def add(self, worker: int, news: News) -> None:
        self._latency.add(news.latencies)
        self._joins.add(news.joins)
        self._lag.add(news.lags)
        for id, histogram in news.timers.items():
            self._timers[id].add(histogram)
        self.joined += sum(news.joins.values())
        self._counts += news.counts + Counter(moves=news.moves)
        self._checked += news.checked
        self.failed += news.failed
        self.errors += news.errors
        self._turned_away = self._turned_away or news.turned_away
        self._blocked_by = self._blocked_by or news.blocked_by
        if news.cut_short:
            self.end(*news.cut_short)

        played_until = min(news.until_s, news.ends_s)
        self._played_until = max(self._played_until, played_until)
        if (measured_s := played_until - max(news.from_s, self.plan.ramp_s)) > 0:
            self._cpu_s[worker] += news.cpu_s * measured_s / (news.until_s - news.from_s)
        self._shown[int((news.from_s + news.until_s) / 2)].add(news.shown)
        self._heard_until[worker] = news.until_s
        if news.last:
            del self._heard_until[worker]
        self._close_seconds(min(self._heard_until.values(), default=0))

    def report(self, server: ServerCost | None, own_cpu_share: float = 0) -> Report:
        """`own_cpu_share` is what the process that gathered the news used."""
        plan, moves, lag = self.plan, self._counts["moves"], self._lag.spread()
        played_s = round(self._played_until, 3)
        self._close_seconds(played_s)
        measured_s = max(played_s - plan.ramp_s, 0)
        cpu_share = round(max(self._cpu_s) / max(measured_s, 1), 2)
        cpu_s = sum(self._cpu_s) + own_cpu_share * measured_s
        report = Report(
            date=self._date,
            versions=self._versions,
            plan=plan.described(),
            interrupted=self.interrupts > 0,
            measured_s=round(measured_s, 1),
            moves_per_s=round(moves / measured_s, 1) if measured_s else 0,
            latency=self._latency.spread(),
            joins=self._joins.spread(),
            send_lag=lag,
            timers={id: durations.spread() for id, durations in sorted(self._timers.items())},
            tool_cpu_share=cpu_share,
            tool_cpu_us_per_move=round(1e6 * cpu_s / moves, 1) if moves else None,
            tool_is_bottleneck=lag.p99 > _MOST_LAG_MS or cpu_share > _MOST_CPU,
            blocked_by=self._blocked_by,
            server=server,
            counts=dict(self._counts + Counter(errors=self.errors.total())),
            errors=dict(self.errors),
            timeline=self.timeline[: int(played_s)],
        )
        self._judge(report)
        return report

    def _judge(self, report: Report) -> None:
        """What makes a test incomplete comes first."""
        plan, latency = self.plan, report.latency
        for check in (Check.NO_WORKER_LOST, Check.NO_SCRIPT_ERROR, Check.RAN_TO_THE_END):
            if check in self.cut_short or not self.cut_short:
                report.judge(check, self.cut_short.get(check))
        if not self.cut_short:
            report.judge(Check.LOAD_REACHED, self._shortfall(report))
            report.judge(Check.CLIENTS_GET_IN, self._left_out())
        for id in sorted(self._checked, key=lambda id: (id not in CHECKS_BY_ID, id)):
            known = CHECKS_BY_ID.get(id)
            rule, breach = (known.rule, known.breach) if known else (id, f"{id} did not hold")
            report.count(id, rule, self._checked[id], breach, self.failed[id])
        if plan.max_p99_ms is not None:
            p99 = f"{latency.p99} ms" if latency.count else "unknown"
            missed = latency.p99 > plan.max_p99_ms or not latency.count
            cause = f"{p99}, and --max-p99 is {plan.max_p99_ms:g}" if missed else None
            report.judge(Check.MAX_P99, cause, plan.max_p99_ms)

    def _shortfall(self, report: Report) -> str | None:
        plan, counts = self.plan, self._counts
        if report.tool_cpu_share > _MOST_CPU:
            return f"this tool used {report.tool_cpu_share:.0%} of a core in a worker"
        if report.send_lag.p50 > _MOST_LAG_MS:
            return f"this tool sent half of the moves over {report.send_lag.p50:g} ms late"
        if rooms := counts["rooms_turned_away"]:
            return f"{rooms:,} of the rooms could not get in: {self._turned_away}"
        if not report.measured_s:
            return "every room's scenario returned before any time was measured"
        # Only a script knows how much its racers are meant to move.
        racing_s = plan.racers * report.measured_s - counts["boards"] * _PAUSE_S
        if not plan.script and counts["moves"] < _LEAST_MOVES * plan.tps * racing_s - plan.racers:
            return f"{report.moves_per_s:,.0f} of {plan.racers * plan.tps:,.0f} moves a second"
        return None

    def _left_out(self) -> str | None:
        plan = self.plan
        if plan.script:
            got_in, wanted, kind = self._counts["rooms"], plan.rooms, "rooms"
        else:
            got_in, wanted, kind = self.joined, plan.sockets, "clients"
        return f"{got_in:,} of {wanted:,} {kind}" if got_in < wanted else None

    def _close_seconds(self, until_s: float) -> None:
        for second in range(len(self.timeline), int(until_s)):
            spread = self._shown[second].spread()
            del self._shown[second]
            self.timeline.append(Second(second + 1, spread.count, spread.p50, spread.p99))
