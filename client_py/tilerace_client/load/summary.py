"""A report in words and tables, for the terminal and the HTML page alike."""

from tilerace.errors import printable
from tilerace_client.load.report import Report

TIMING_HEADS = ("ms", "count", "p50", "p95", "p99", "max")


def title(report: Report) -> str:
    plan = report.plan
    watchers = f" with {plan['watchers']} watching" if plan["watchers"] else ""
    return (
        f"{plan['racers']:,} racers in rooms of {plan['room_size']}{watchers}, {plan['size']}, "
        f"{plan['tps']:g} moves a second each, measured for {report.measured_s:g} s"
    )


def timings(report: Report) -> list[tuple[str, ...]]:
    spreads = {
        "Move, due to shown": report.latency,
        "Join": report.joins,
        "Start to board": report.starts,
        "This tool's send lag": report.send_lag,
    }
    return [
        (name, f"{each.count:,}", *(f"{ms:.1f}" for ms in (each.p50, each.p95, each.p99, each.max)))
        for name, each in spreads.items()
        if each.count
    ]


def figures(report: Report) -> list[tuple[str, str]]:
    counts, plan = report.counts, report.plan
    errors = ", ".join(f"{code} × {count:,}" for code, count in sorted(report.errors.items()))
    rows = [
        ("Moves per second", f"{report.moves_per_s:,.0f} of {plan['racers'] * plan['tps']:,.0f}"),
        ("Races played to the finish", f"{counts.get('races_finished', 0):,}"),
        ("Races checked", f"{counts.get('races_checked', 0):,}"),
        ("Drops, resumes", f"{counts.get('drops', 0):,}, {counts.get('resumes', 0):,}"),
        ("Illegal moves refused", f"{counts.get('illegal_moves_refused', 0):,}"),
        ("Errors", errors or "none"),
        ("This tool's busiest process", f"{report.tool_cpu_share:.0%} of a core"),
    ]
    if server := report.server:
        each = f", {server.cpu_us_per_move:g} µs a move" if server.cpu_us_per_move else ""
        rows.append(("Server", f"{server.cpu_share:.0%} of a core{each}, {server.memory_mb:g} MB"))
    return [(name, printable(value)) for name, value in rows]


def warnings(report: Report) -> list[str]:
    lines = ["Interrupted, so the test is shorter than planned."] if report.interrupted else []
    if report.tool_is_bottleneck:
        lines.append(
            "This tool was the bottleneck, so the latencies overstate the server's. "
            "Give it more --processes, on cores that the server does not use."
        )
    return lines


def verdict(report: Report) -> list[str]:
    failures = report.failures.items()
    lines = [f"FAILED: {what}" + (f" (× {count})" if count > 1 else "") for what, count in failures]
    return list(map(printable, lines)) or ["All checks passed."]
