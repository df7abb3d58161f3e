"""Bounds on the figures of a report, like `latency.p99<200`."""

import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import get_args

import msgspec
from msgspec import inspect

from tilerace import InputError
from tilerace.errors import quoted
from tilerace.messages import ErrorCode
from tilerace.text import plain
from tilerace_client.load.report import COUNTS, Outcome

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_FORM = re.compile(r"([^<>]+)([<>]=?)\s*(-?(?:\d+\.?\d*|\.\d+))")
_CLOSE_CODE = "[14][0-9][0-9][0-9]"
# Their names are known, so that a misspelt one is refused, and not taken for a count of 0.
_COUNTERS = {"counts": COUNTS, "errors": (*get_args(ErrorCode), _CLOSE_CODE)}


@dataclass(frozen=True)
class Threshold:
    path: str
    comparison: str
    bound: str

    def __str__(self) -> str:
        return f"{self.path}{self.comparison}{self.bound}"


def read(text: str, kind: type[Outcome]) -> Threshold:
    """Refuses one that names no figure of that kind of report."""
    if not (parts := _FORM.fullmatch(plain(text).strip())):
        raise InputError(f"{quoted(text)} is not a threshold, like 'latency.p99<200' in quotes.")
    threshold = Threshold(parts[1].strip(), parts[2], parts[3])
    paths = list(_paths(inspect.type_info(kind)))
    if not any(fnmatchcase(threshold.path, path) for path in paths):
        near = get_close_matches(threshold.path, paths, 1)
        hint = f"Is it {near[0].replace('*', 'NAME')}?" if near else "See docs/load-testing.md."
        raise InputError(f"This report has no figure {quoted(threshold.path)}. {hint}")
    return threshold


def check(report: Outcome, thresholds: list[Threshold]) -> None:
    """Adds each to the report's checks, with itself for an id. An unknown figure fails."""
    figures = dict(_figures(msgspec.to_builtins(report)))
    for each in thresholds:
        figure = figures.get(each.path, 0 if each.path.split(".")[0] in _COUNTERS else None)
        held = figure is not None and _COMPARISONS[each.comparison](figure, float(each.bound))
        found = "unknown" if figure is None else figure
        breach = f"{each.path} is {found}, and the threshold is {each.comparison}{each.bound}"
        report.count(str(each), str(each), 1, breach, int(not held))


def _paths(kind: inspect.Type, path: str = "") -> Iterator[str]:
    """Where such a value has numbers, with * for any name."""
    if isinstance(kind, inspect.StructType):
        for field in kind.fields:
            yield from _paths(field.type, f"{path}.{field.name}")
    elif isinstance(kind, inspect.DictType):
        for name in _COUNTERS.get(path.removeprefix("."), ["*"]):
            yield from _paths(kind.value_type, f"{path}.{name}")
    elif isinstance(kind, inspect.UnionType):
        for choice in kind.types:
            yield from _paths(choice, path)
    elif isinstance(kind, inspect.IntType | inspect.FloatType):
        yield path.removeprefix(".")


def _figures(value: object, path: str = "") -> Iterator[tuple[str, float]]:
    if isinstance(value, dict):
        # No durations have no percentiles, though the report gives those as 0.
        known = {"count": 0} if value.get("count") == 0 else value
        for name, inner in known.items():
            yield from _figures(inner, f"{path}.{name}")
    elif isinstance(value, int | float):
        yield path.removeprefix("."), value
