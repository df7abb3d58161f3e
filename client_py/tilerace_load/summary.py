"""A report in words and tables, which the terminal shows here and the HTML page shares."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Column, Table

from tilerace.errors import number_of, printable
from tilerace_load.plan import Plan
from tilerace_load.report import INCOMPLETE, CapacityReport, Comparison, Outcome, Report, Versions
from tilerace_load.totals import Totals

_LIMITS = {
    "server": "The server gave out.",
    "tool": "This tool gave out.",
    "max_racers": "Nothing gave out, so the server may hold more.",
    None: "The search did not finish.",
}

_SECONDS_PER_LINE = 5  # where the progress goes to a file
_PLOT_LIMIT = 30  # columns


class Grid(NamedTuple):
    """A table's text. With heads it holds numbers, and without, a sentence for each name."""

    rows: list[tuple[str, ...]]
    heads: tuple[str, ...] = ()


def title(report: Outcome) -> str:
    plan = report.plan
    watchers = f" with {plan['watchers']} watching" if plan["watchers"] else ""
    pace = f"{number_of(plan['tps'], 'move')} a second for each racer"
    count, unit = plan["racers"], "racer"
    load = f"in rooms of {plan['room_size']}{watchers}, {plan['size']}, {pace}"
    if plan["script"]:  # only it knows whom its rooms hold, on which boards and at what pace
        count, unit = plan["rooms"], "room"
        load = f"of {printable(plan['script'])} with --size {plan['size']} --tps {plan['tps']:g}"
    if isinstance(report, Report):
        return f"{number_of(count, unit)} {load}, measured for {report.measured_s:g} s"
    return f"Capacity for {unit}s {load}, measured for {plan['seconds']:g} s at each load"


def incomplete(report: Outcome) -> str | None:
    """What a reader must know before any figure. The verdict has the causes."""
    ways = dict.fromkeys(INCOMPLETE[id] for id in report.failed() if id in INCOMPLETE)
    return f"INCOMPLETE: this test {' and '.join(ways)}." if ways else None


def finding(report: CapacityReport) -> tuple[str, str]:
    """The answer, and what stood in the way of a higher one."""
    plan, count, unit, kind = report.plan, report.racers_held, "racer", ""
    if plan["script"]:
        count, unit = -(-count // plan["room_size"]), "room"
        kind = f" of {printable(plan['script'])}"
    held = number_of(count, unit) if count else f"no {unit}s"
    return (
        f"Held {held}{kind} with p99 within {plan['max_p99_ms']:g} ms.",
        printable(f"{_LIMITS[report.limited_by]} {report.limit_reason.removesuffix('.')}."),
    )


def tables(report: Outcome) -> list[Grid]:
    found = []
    if isinstance(report, CapacityReport):
        found.append(_trials(report))
    elif isinstance(report, Report) and report.joins.count:
        found += [_timings(report), _figures(report)]
    if report.baseline:
        found.append(_changes(report.baseline))
    checks: list[tuple[str, ...]] = [
        (each.rule, f"{each.checked:,}", f"{each.failed:,}")
        for each in report.checks_by_id.values()
    ]
    found += [Grid(checks, ("Checked", "times", "failed")), _origin(report.date, report.versions)]
    return [
        Grid([tuple(map(printable, row)) for row in rows], tuple(map(printable, heads)))
        for rows, heads in found
        if rows
    ]


def warnings(report: Outcome) -> list[str]:
    lines = []
    runs = report.trials if isinstance(report, CapacityReport) else [report]
    whole = [run for run in runs if isinstance(run, Report) and not incomplete(run)]
    if any(run.measured_s < round(run.plan["seconds"], 1) for run in whole):
        lines.append("Every room's scenario returned before the time was up.")
    if any(run.plan["tps"] and not run.latency.count for run in whole):
        lines.append("No move was timed.")
    if culprits := [run.blocked_by for run in runs if isinstance(run, Report) and run.blocked_by]:
        lines.append(
            f"The event loop was blocked by {culprits[0]}, which held up a worker's other racers. "
            "Move slow work to asyncio.to_thread, and wait with await."
        )
    if report.tool_is_bottleneck:
        lines.append(
            "This tool was the bottleneck, so the figures understate the server. "
            "Give it more --processes or Dask workers, on cores that the server does not use."
        )
    if report.baseline and report.baseline.tool_was_bottleneck:
        lines.append("The tool was the bottleneck in the baseline, which may hide a regression.")
    return lines


def verdict(report: Outcome) -> list[str]:
    failures = report.failures.items()
    lines = [f"FAILED: {what}" + (f" (× {count})" if count > 1 else "") for what, count in failures]
    searched = isinstance(report, CapacityReport)
    return list(map(printable, lines)) or [
        "No wrong result at any load." if searched else "All checks passed."
    ]


def _trial_result(trial: Report) -> str:
    if trial.interrupted:
        return "interrupted"
    return "held" if trial.passed else "not held"


def _trials(report: CapacityReport) -> Grid:
    rows: list[tuple[str, ...]] = [
        (
            f"{trial.plan['racers']:,}",
            f"{trial.moves_per_s:,.0f}",
            *(
                f"{ms:,.0f}" if trial.latency.count else "?"
                for ms in (trial.latency.p50, trial.latency.p99)
            ),
            f"{trial.server.cpu_share:.0%}" if trial.server else "?",
            f"{trial.tool_cpu_share:.0%}",
            f"{trial.send_lag.p99:,.0f}",
            _trial_result(trial),
        )
        for trial in sorted(report.trials, key=lambda trial: trial.plan["racers"])
    ]
    heads = ("Racers", "moves/s", "p50 ms", "p99 ms", "server CPU", "tool CPU", "tool lag", "")
    return Grid(rows, heads)


def _timings(report: Report) -> Grid:
    spreads = {
        "Move, due to shown": report.latency,
        "Join": report.joins,
        "This tool's send lag": report.send_lag,
        **{f"Timer: {id}": spread for id, spread in report.timers.items()},
    }
    rows: list[tuple[str, ...]] = [
        (
            name,
            f"{each.count:,}",
            *(f"{ms:.1f}" if each.count else "" for ms in (each.p50, each.p95, each.p99, each.max)),
        )
        for name, each in spreads.items()
    ]
    return Grid(rows, ("ms", "count", "p50", "p95", "p99", "max"))


def _figures(report: Report) -> Grid:
    counts, plan = report.counts, report.plan
    errors = ", ".join(f"{code} × {count:,}" for code, count in sorted(report.errors.items()))
    planned = "" if plan["script"] else f" of {plan['racers'] * plan['tps']:,.0f}"
    tool = f"{report.tool_cpu_share:.0%} of a core in its busiest worker"
    rows: list[tuple[str, ...]] = [
        ("Moves per second", f"{report.moves_per_s:,.0f}{planned}"),
        ("Races played to the finish", f"{counts.get('races_finished', 0):,}"),
        ("Drops, resumes", f"{counts.get('drops', 0):,}, {counts.get('resumes', 0):,}"),
        ("Errors", errors or "none"),
        ("This tool", tool + _a_move(report.tool_cpu_us_per_move)),
    ]
    if server := report.server:
        each = _a_move(server.cpu_us_per_move)
        rows.append(("Server", f"{server.cpu_share:.0%} of a core{each}, {server.memory_mb:g} MB"))
    return Grid(rows)


def _a_move(cpu_us: float | None) -> str:
    return f", {cpu_us:g} µs a move" if cpu_us else ""


def _changes(comparison: Comparison) -> Grid:
    rows: list[tuple[str, ...]] = [
        (
            change.figure,
            *("?" if value is None else f"{value:,g}" for value in (change.before, change.now)),
            "not compared" if change.percent is None else f"{change.percent:+.1f}%",
        )
        for change in comparison.changes
    ]
    name = f"Baseline of {comparison.date[:10]}" if comparison.date else "Baseline"
    return Grid(rows, (name, "then", "now", "change"))


def _origin(date: str, versions: Versions) -> Grid:
    unknown = "not known: /metrics is hidden, or does not say"
    return Grid(
        [
            ("Date", date),
            ("Server's version", ", ".join(versions.server) if versions.server else unknown),
            ("This tool's version", f"{versions.tool}, on {versions.python}, {versions.system}"),
        ]
    )


@contextmanager
def progress_bar(plan: Plan) -> Iterator[Callable[[float, Totals], None]]:
    """Gives a function to call with the seconds that have passed, and the totals so far."""
    console = Console(stderr=True, markup=False, highlight=False)
    columns = BarColumn(16), TextColumn("{task.description}", markup=False)
    lines = 0
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=plan.ramp_s + plan.seconds)

        def progress(elapsed: float, totals: Totals) -> None:
            nonlocal lines
            line = f"{elapsed:3.0f} s  {totals.joined:,} in"
            # After the planned time nobody moves, and a rate of 0 would look like a stall.
            if totals.timeline and elapsed <= plan.ramp_s + plan.seconds:
                last = totals.timeline[-1]
                line += f"  {last.moves:,} moves/s"
                line += f"  p99 {last.p99_ms:.0f} ms" if last.moves else ""
            line += f"  {totals.errors.total() + totals.failed.total()} errors"
            bar.update(task, completed=elapsed, description=line)
            if not console.is_terminal and elapsed >= (lines + 1) * _SECONDS_PER_LINE:
                lines += 1
                console.print(line)

        yield progress


def trial_line(trial: Report) -> str:
    p99 = f", p99 {trial.latency.p99:,.0f} ms" if trial.latency.count else ""
    return f"{number_of(trial.plan['racers'], 'racer')}: {_trial_result(trial)}{p99}"


def show(report: Outcome, stderr: bool) -> None:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if warning := incomplete(report):
        console.print(warning, style="bold red", soft_wrap=True)
    console.print(title(report), style="bold", soft_wrap=True, end="\n\n")
    for table in tables(report):
        console.print(_table(table), "")
    if isinstance(report, CapacityReport):
        answer, limit = finding(report)
        if (plot := _plot(report)).rows:
            console.print(plot, "")
        console.print(answer, style="bold", soft_wrap=True)
        console.print(limit, soft_wrap=True)
    for line in warnings(report):
        console.print(line, style="yellow", soft_wrap=True)
    for line in verdict(report):
        console.print(line, style="green" if report.passed else "bold red", soft_wrap=True)


def _table(table: Grid) -> Table:
    if table.heads:
        first, *rest = table.heads
        numbers = (Column(head, justify="right") for head in rest)
        drawn = Table(first, *numbers, box=SIMPLE_HEAD, show_edge=False, collapse_padding=True)
    else:
        drawn = Table(box=None, show_header=False)
    for row in table.rows:
        drawn.add_row(*row)
    return drawn


def _plot(report: CapacityReport) -> Table:
    """A bar for each load's p99, with a mark at the limit. A bar ends at twice the limit."""
    limit = report.plan["max_p99_ms"]
    plot = Table(Column("Racers", justify="right"), f"p99, with | at {limit:g} ms", box=None)
    for trial in sorted(report.trials, key=lambda trial: trial.plan["racers"]):
        if trial.latency.count:
            length = min(math.ceil(_PLOT_LIMIT * trial.latency.p99 / limit), 2 * _PLOT_LIMIT)
            bar = ("#" * length).ljust(_PLOT_LIMIT)
            marked = f"{bar[:_PLOT_LIMIT]}|{bar[_PLOT_LIMIT:]}"
            plot.add_row(f"{trial.plan['racers']:,}", marked, style="" if trial.passed else "red")
    return plot
