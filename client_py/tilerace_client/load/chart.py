"""A line chart as SVG."""

import math
from collections.abc import Iterator

Points = list[tuple[float, float]]

STYLE = """
text { fill: currentColor; font-size: 12px } line { stroke: #8884 }
polyline { fill: none; stroke-width: 2; stroke-linejoin: round }
.limit { stroke: #f2695c; stroke-dasharray: 5 4 }
"""

_WIDTH, _HEIGHT, _LEFT, _TOP = 640, 180, 56, 12
_COLOURS = ("#6a63f0", "#e8710a")


class Chart:
    """Both axes start at zero. A value above `highest` is drawn at the top."""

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
