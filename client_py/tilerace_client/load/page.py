"""A report as one HTML page that needs nothing else."""

import math
from collections.abc import Iterable, Sequence
from html import escape

from tilerace_client.load import summary
from tilerace_client.load.report import Report

_WIDTH, _HEIGHT, _LEFT, _TOP = 640, 180, 56, 12
_COLOURS = ("#6a63f0", "#e8710a")
_STYLE = """
body { max-width: 760px; margin: 2em auto; padding: 0 1em; font: 16px/1.45 system-ui, sans-serif }
h1 { font-size: 1.5em } h2 { margin: 1.5em 0 .3em; font-size: 1.05em }
table { width: 100%; margin: 1.5em 0; border-collapse: collapse }
th, td { padding: .35em .5em; border-bottom: 1px solid #8884; text-align: right }
th:first-child, td:first-child { text-align: left }
.passed, .failed, .warning { padding: .6em 1em; border-radius: 8px; font-weight: 600 }
.passed { background: #3fbf8633 } .failed { background: #f2695c44 }
.warning { background: #f5b33544 }
text { fill: currentColor; font-size: 12px } line { stroke: #8884 }
polyline { fill: none; stroke-width: 2; stroke-linejoin: round }
"""


def render(report: Report) -> str:
    timeline, ramp_s = report.timeline, report.plan["ramp_s"]
    latency = {"p50": [s.p50_ms for s in timeline], "p99": [s.p99_ms for s in timeline]}
    verdict = "passed" if report.passed else "failed"
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            "<title>Tilerace load test</title>",
            '<meta name="viewport" content="width=device-width">',
            f'<meta name="color-scheme" content="light dark"><style>{_STYLE}</style>',
            f"<h1>Tilerace load test</h1><p>{escape(summary.title(report))}, against",
            f"{escape(', '.join(report.plan['urls']))}</p>",
            *(f'<p class="{verdict}">{escape(line)}</p>' for line in summary.verdict(report)),
            *(f'<p class="warning">{escape(line)}</p>' for line in summary.warnings(report)),
            _chart("Latency in ms, from when a move was due", latency, ramp_s),
            _chart("Throughput", {"moves per second": [s.moves for s in timeline]}, ramp_s),
            _table(summary.timings(report), summary.TIMING_HEADS),
            _table(summary.figures(report)),
            "</html>\n",
        ]
    )


def _table(rows: Iterable[Sequence[str]], heads: Sequence[str] = ()) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    head = line("th", heads) if heads else ""
    return f"<table>{head}{''.join(line('td', row) for row in rows)}</table>"


def _chart(title: str, series: dict[str, list[float]], ramp_s: float) -> str:
    seconds = max(*map(len, series.values()), 1)
    highest = max((value for values in series.values() for value in values), default=0)
    step, stride = _round_step(highest), max(_round_step(seconds), 1)
    top = max(math.ceil(highest / step), 1) * step

    def x(second: float) -> float:
        return round(_LEFT + _WIDTH * min(second / seconds, 1), 1)

    def y(value: float) -> float:
        return round(_TOP + _HEIGHT * (1 - value / top), 1)

    shade = f'x="{_LEFT}" y="{_TOP}" width="{x(ramp_s) - _LEFT}" height="{_HEIGHT}" fill="#8882"'
    parts = [f'<rect {shade}/><text x="{_LEFT + 4}" y="{y(0) - 4}">ramp</text>'] if ramp_s else []
    for value in (step * n for n in range(round(top / step) + 1)):
        parts.append(f'<line x1="{x(0)}" x2="{x(seconds)}" y1="{y(value)}" y2="{y(value)}"/>')
        parts.append(f'<text x="{x(0) - 6}" y="{y(value) + 4}" text-anchor="end">{value:,g}</text>')
    for second in range(0, seconds + 1, int(stride)):
        parts.append(
            f'<text x="{x(second)}" y="{y(0) + 18}" text-anchor="middle">{second} s</text>'
        )
    legend = ""
    for colour, (name, values) in zip(_COLOURS, series.items(), strict=False):
        points = " ".join(f"{x(n)},{y(value)}" for n, value in enumerate(values, start=1))
        parts.append(f'<polyline stroke="{colour}" points="{points}"/>')
        legend += f' <span style="color: {colour}">● {name}</span>'
    box = f"0 0 {_LEFT + _WIDTH + 24} {_TOP + _HEIGHT + 24}"
    drawing = f'<svg viewBox="{box}" role="img" aria-label="{title}">{"".join(parts)}</svg>'
    return f"<h2>{title}{legend}</h2>{drawing}"


def _round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, which cuts the span into at most six."""
    power: float = 10 ** math.floor(math.log10(max(span, 1) / 6))
    return next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 6)
