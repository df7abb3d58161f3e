"""The workers' news, added up."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime

from hdrh.histogram import HdrHistogram

from tilerace_client.load.plan import Plan, Slice
from tilerace_client.load.report import Report, Second, ServerCost, Spread, Versions

_LONGEST_US = 600_000_000
_MOST_LAG_MS = 25.0
_MOST_CPU = 0.9


class Durations:
    def __init__(self, digits: int = 3) -> None:
        self._histogram = HdrHistogram(1, _LONGEST_US, digits)

    def add(self, micros: Iterable[int]) -> None:
        for value in micros:
            self._histogram.record_value(min(value, _LONGEST_US))

    def spread(self) -> Spread:
        points = [50, 95, 99, 100]
        found = self._histogram.get_percentile_to_value_dict(points)
        count = self._histogram.get_total_count()
        return Spread(count, *(round(found.get(point, 0) / 1000, 1) for point in points))


class Tally:
    def __init__(self, plan: Plan, versions: Versions) -> None:
        self.plan = plan
        self._versions = versions
        self._date = datetime.now(UTC).isoformat(timespec="seconds")
        self._checks: Counter[str] = Counter()
        self.timeline: list[Second] = []
        self.joined = 0
        self.aborted = False
        self.counts: Counter[str] = Counter()
        self.errors: Counter[str] = Counter()
        self.failures: Counter[str] = Counter()
        self._latency, self._joins, self._starts, self._lag = (Durations() for _ in range(4))
        self._shown: dict[int, list[int]] = {}
        self._reached = [0] * plan.processes
        self._cpu_s = [0.0] * plan.processes

    def add(self, worker: int, news: Slice) -> None:
        self._latency.add(news.latencies)
        self._joins.add(news.joins)
        self._starts.add(news.starts)
        self._lag.add(news.lags)
        self.joined += len(news.joins)
        self.aborted |= news.aborted
        self.counts += news.counts
        self._checks += news.checks
        self.errors += news.errors
        self.failures += news.failures
        if self.plan.ramp_s <= news.second + 0.5 < self.plan.ramp_s + self.plan.seconds:
            self._cpu_s[worker] += news.cpu_s
        self._shown.setdefault(news.second, []).extend(news.shown)
        self._reached[worker] = news.second + 1
        self._close_seconds(min(self._reached))

    def report(self, measured_s: float, interrupted: bool, server: ServerCost | None) -> Report:
        plan, latency, lag = self.plan, self._latency.spread(), self._lag.spread()
        self._close_seconds(max(self._reached))
        checks, failures = dict(self._checks), dict(self.failures)
        if plan.max_p99_ms is not None:
            checks[f"p99 is within {plan.max_p99_ms:g} ms"] = 1
            if latency.p99 > plan.max_p99_ms or not latency.count:
                missed = f"{latency.p99} ms" if latency.count else "unknown"
                failures[f"p99 is {missed}, and --max-p99 is {plan.max_p99_ms:g}"] = 1
        if not interrupted:
            checks["every client gets in"] = 1
            if self.joined < plan.sockets and not failures:
                failures[f"only {self.joined} of {plan.sockets} clients got in"] = 1
        per_second = 1 / measured_s if measured_s else 0
        cpu_share = round(max(self._cpu_s) * per_second, 2)
        return Report(
            date=self._date,
            versions=self._versions,
            plan=plan.described(),
            passed=not failures,
            interrupted=interrupted,
            measured_s=round(measured_s, 1),
            moves_per_s=round(self.counts["moves"] * per_second, 1),
            latency=latency,
            joins=self._joins.spread(),
            starts=self._starts.spread(),
            send_lag=lag,
            tool_cpu_share=cpu_share,
            tool_is_bottleneck=lag.p99 > _MOST_LAG_MS or cpu_share > _MOST_CPU,
            server=server,
            counts=dict(self.counts),
            errors=dict(self.errors),
            checks=checks,
            failures=failures,
            timeline=self.timeline[: int(plan.ramp_s + measured_s)],
        )

    def _close_seconds(self, until: int) -> None:
        for second in range(len(self.timeline), until):
            durations = Durations(digits=2)
            durations.add(self._shown.pop(second, ()))
            spread = durations.spread()
            self.timeline.append(Second(second + 1, spread.count, spread.p50, spread.p99))
