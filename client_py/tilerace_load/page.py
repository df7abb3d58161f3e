"""A report as one HTML page that needs nothing else."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from tilerace_load import summary
from tilerace_load.report import CapacityReport, Report

Points = list[tuple[float, float]]

_WIDTH, _HEIGHT, _LEFT, _TOP = 640, 180, 56, 12
_COLOURS = ("#6a63f0", "#e8710a")

_STYLE = """
body { max-width: 760px; margin: 2em auto; padding: 0 1em; font: 16px/1.45 system-ui, sans-serif }
h1 { font-size: 1.5em } h2 { margin: 1.5em 0 .3em; font-size: 1.05em }
.table { margin: 1.5em 0; overflow-x: auto } table { width: 100%; border-collapse: collapse }
th, td { padding: .35em .5em; border-bottom: 1px solid #8884; text-align: right }
th:first-child, td:first-child { text-align: left }
.passed, .failed, .warning { padding: .6em 1em; border-radius: 8px; font-weight: 600 }
.passed { background: #3fbf8633 } .failed { background: #f2695c44 }
.warning { background: #f5b33544 } .finding strong { display: block; font-size: 1.3em }
text { fill: currentColor; font-size: 12px } line { stroke: #8884 }
polyline { fill: none; stroke-width: 2; stroke-linejoin: round }
.limit { stroke: #f2695c; stroke-dasharray: 5 4 }
"""
# An overloaded server's latency runs to seconds, which would flatten the rest of the plot.
_LIMITS_SHOWN = 3


class Chart:
    """A line chart as SVG. Both axes start at zero. A value above `highest` is drawn at the top."""

    def __init__(self, title: str, widest: float, highest: float, x_unit: str = "") -> None:
        self._title = title
        self._x_unit = x_unit
        self._right = max(widest, 1)
        self._y_step = _round_step(highest)
        self._top = max(math.ceil(highest / self._y_step), 1) * self._y_step
        self._parts: list[str] = []
        self._legend: list[str] = []

    def shade(self, until: float, label: str) -> None:
        width = self._x(until) - _LEFT
        self._parts += [
            f'<rect x="{_LEFT}" y="{_TOP}" width="{width}" height="{_HEIGHT}" fill="#8882"/>',
            f'<text x="{_LEFT + 4}" y="{self._y(0) - 4}">{label}</text>',
        ]

    def limit(self, value: float, label: str) -> None:
        y = self._y(value)
        self._parts += [
            f'<line class="limit" x1="{_LEFT}" x2="{_LEFT + _WIDTH}" y1="{y}" y2="{y}"/>',
            f'<text x="{_LEFT + 4}" y="{y - 4}">{label}</text>',
        ]

    def line(self, name: str, points: Points, dots: bool = False) -> None:
        colour = _COLOURS[len(self._legend)]
        self._legend.append(f' <span style="color: {colour}">● {name}</span>')
        drawn = [(self._x(x), self._y(y)) for x, y in points]
        path = " ".join(f"{x},{y}" for x, y in drawn)
        self._parts.append(f'<polyline stroke="{colour}" points="{path}"/>')
        if dots:
            self._parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in drawn]

    def html(self) -> str:
        box = f"0 0 {_LEFT + _WIDTH + 24} {_TOP + _HEIGHT + 24}"
        return (
            f"<h2>{self._title}{''.join(self._legend)}</h2>"
            f'<svg viewBox="{box}" role="img" aria-label="{self._title}">'
            f"{''.join([*self._axes(), *self._parts])}</svg>"
        )

    def _axes(self) -> Iterator[str]:
        for value in (self._y_step * n for n in range(round(self._top / self._y_step) + 1)):
            y = self._y(value)
            yield f'<line x1="{_LEFT}" x2="{_LEFT + _WIDTH}" y1="{y}" y2="{y}"/>'
            yield f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{value:,g}</text>'
        for value in range(0, int(self._right) + 1, int(max(_round_step(self._right), 1))):
            place = f'x="{self._x(value)}" y="{self._y(0) + 18}"'
            yield f'<text {place} text-anchor="middle">{value:,}{self._x_unit}</text>'

    def _x(self, value: float) -> float:
        return round(_LEFT + _WIDTH * min(value / self._right, 1), 1)

    def _y(self, value: float) -> float:
        return round(_TOP + _HEIGHT * (1 - min(value / self._top, 1)), 1)


def _round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, which cuts the span into at most six."""
    power: float = 10 ** math.floor(math.log10(max(span, 1) / 6))
    return next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 6)


def render(report: Report | CapacityReport) -> str:
    lines = filter(None, [summary.incomplete(report), *summary.verdict(report)])
    verdict = "passed" if report.passed else "failed"
    if isinstance(report, Report):
        finding, charts = "", _over_time(report)
    else:
        answer, limit = map(escape, summary.finding(report))
        finding = f'<p class="finding"><strong>{answer}</strong> {limit}</p>'
        charts = [_over_load(report)]
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            "<title>Tilerace load test</title>",
            '<meta name="viewport" content="width=device-width">',
            f'<meta name="color-scheme" content="light dark"><style>{_STYLE}</style>',
            f"<h1>Tilerace load test</h1><p>{escape(summary.title(report))}, against",
            f"{escape(', '.join(report.plan['urls']))}</p>",
            *(f'<p class="{verdict}">{escape(line)}</p>' for line in lines),
            finding,
            *(f'<p class="warning">{escape(line)}</p>' for line in summary.warnings(report)),
            *(each.html() for each in charts),
            *map(_table, summary.tables(report)),
            "</html>\n",
        ]
    )


def _over_time(report: Report) -> list[Chart]:
    def over_time(title: str, series: dict[str, list[float]]) -> Chart:
        highest = max((value for values in series.values() for value in values), default=0)
        drawing = Chart(title, len(report.timeline), highest, " s")
        if ramp_s := report.plan["ramp_s"]:
            drawing.shade(ramp_s, "ramp")
        for name, values in series.items():
            drawing.line(name, list(enumerate(values, start=1)))
        return drawing

    timeline = report.timeline
    latency = {"p50": [s.p50_ms for s in timeline], "p99": [s.p99_ms for s in timeline]}
    return [
        over_time("Latency in ms, from when a move was due", latency),
        over_time("Throughput", {"moves per second": [s.moves for s in timeline]}),
    ]


def _over_load(report: CapacityReport) -> Chart:
    limit = report.plan["max_p99_ms"]
    loads = {trial.plan["racers"]: trial.latency for trial in report.trials if trial.latency.count}
    slowest = max((latency.p99 for latency in loads.values()), default=0)
    highest = min(max(slowest, 1.1 * limit), _LIMITS_SHOWN * limit)
    title = "Latency in ms by racers" + (", cut off at the top" if slowest > highest else "")
    drawing = Chart(title, max(loads, default=0), highest)
    if report.racers_held:
        drawing.shade(report.racers_held, "held")
    drawing.limit(limit, "--max-p99")
    drawing.line("p50", sorted((racers, each.p50) for racers, each in loads.items()), dots=True)
    drawing.line("p99", sorted((racers, each.p99) for racers, each in loads.items()), dots=True)
    return drawing


def _table(table: summary.Grid) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    head = line("th", table.heads) if table.heads else ""
    rows = "".join(line("td", row) for row in table.rows)
    return f'<div class="table"><table>{head}{rows}</table></div>'
