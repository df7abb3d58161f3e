"""What a tester may hold a finished report to: an earlier report, and thresholds."""

import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec import Struct, inspect

from tilerace import InputError
from tilerace.errors import quoted
from tilerace.messages import ErrorCode
from tilerace.text import plain, read_json
from tilerace_load.plan import Plan, reading
from tilerace_load.report import (
    COUNTS,
    INCOMPLETE,
    Check,
    Checked,
    Comparison,
    FigureChange,
    Outcome,
    ServerCost,
    Spread,
)

_BASELINE_MIB, _BASELINE_VALUES = 64, 2_500_000  # a report has four values for each second
# What shapes the load, by its flag. Addresses, durations and the tool's processes may differ.
_SHAPE = {
    "script": "--script",
    "racers": "--racers",
    "room_size": "--room-size",
    "size": "--size",
    "tps": "--tps",
    "watchers": "--watchers",
    "drop_share": "--drop",
    "illegal_share": "--illegal",
}
_RACERS_HELD, _MOVES_PER_S = "Racers held", "Moves per second"
_MORE_IS_BETTER = (_RACERS_HELD, _MOVES_PER_S)

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_THRESHOLD = re.compile(r"([^<>]+)([<>]=?)\s*(-?(?:\d+\.?\d*|\.\d+))")
_CLOSE_CODE = "[14][0-9][0-9][0-9]"
# Their names are known, so that a misspelt one is refused, and not taken for a count of 0.
_COUNTERS = {"counts": COUNTS, "errors": (*get_args(ErrorCode), _CLOSE_CODE)}


class Baseline(Struct):
    """The part of either kind of report, from any release, that is compared."""

    plan: dict[str, str | float | list[str] | None]
    interrupted: bool
    tool_is_bottleneck: bool
    date: str | None = None
    racers_held: int | None = None
    moves_per_s: float | None = None
    latency: Spread | None = None
    server: ServerCost | None = None
    checks_by_id: dict[str, Checked] = {}

    @property
    def figures(self) -> dict[str, float | None]:
        if self.racers_held is not None:
            return {_RACERS_HELD: self.racers_held or None}
        # Not p50, which swings with how the racers' timetables happen to meet the server's ticks.
        return {
            "p99 in ms": self.latency.p99 if self.latency and self.latency.count else None,
            _MOVES_PER_S: self.moves_per_s,
            "Server's µs a move": self.server.cpu_us_per_move if self.server else None,
        }


def read_baseline(path: Path, plan: Plan, max_racers: int | None) -> Baseline:
    """Refuses one that a test of this plan cannot be compared with. A search has `max_racers`."""
    with reading(path) as file:
        text = read_json(iter(partial(file.read, 1 << 20), b""), _BASELINE_MIB, _BASELINE_VALUES)
    try:
        baseline = msgspec.json.decode(text, type=Baseline, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a report from --json: {str(error)[:200]}.") from None
    if obstacles := _obstacles(baseline, plan.described(), max_racers):
        raise InputError(f"This test is not comparable with {path}: {'; '.join(obstacles)}.")
    return baseline


def _obstacles(baseline: Baseline, plan: dict[str, Any], max_racers: int | None) -> list[str]:
    held, shape, found = baseline.racers_held, dict(_SHAPE), []
    if (held is None) != (max_racers is None):
        return [f"that was made {'without' if held is None else 'with'} --find-capacity"]
    if held is not None and max_racers is not None:
        del shape["racers"]  # only where the search starts
        shape["max_p99_ms"] = "--max-p99"
        if max_racers < held:
            found.append(f"that held {held:,} racers, which is more than --max-racers")
        if baseline.interrupted:
            found.append("that search was interrupted")
    failed = [id for id, each in baseline.checks_by_id.items() if each.failed]
    found += dict.fromkeys(f"that test {INCOMPLETE[id]}" for id in failed if id in INCOMPLETE)
    for key, flag in shape.items():
        if (before := _shown(baseline.plan.get(key))) != (now := _shown(plan[key])):
            found.append(f"{flag} was {before:.40}, and is {now:.40}")
    if not any(baseline.figures.values()):
        found.append("that gave no figures, so there is nothing to compare")
    return found


def _shown(value: object) -> str:
    """As a flag's value is typed, so that 5, 5.0 and "5" are the same."""
    return "not given" if value is None else str(value).removesuffix(".0")


def compare(report: Outcome, baseline: Baseline, max_regression: float) -> None:
    """Adds the comparison to the report, and a failure for each regression."""
    figures = msgspec.convert(report, Baseline, from_attributes=True).figures
    changes = []
    for figure, before in baseline.figures.items():
        now, percent, regressed = figures[figure], None, False
        if before and now is not None:
            percent = round(100 * (now / before - 1), 1)
            worse = -percent if figure in _MORE_IS_BETTER else percent
            regressed = worse > max_regression
            cause = f"{figure}: {worse:g}% worse than the baseline, and --max-regression is "
            cause += f"{max_regression:g}"
            report.judge(Check.BASELINE, cause if regressed else None, max_regression)
        changes.append(FigureChange(figure, before, now, percent, regressed))
    report.baseline = Comparison(
        baseline.date, baseline.tool_is_bottleneck, max_regression, changes
    )


@dataclass(frozen=True)
class Threshold:
    """A bound on a figure of the report, like `latency.p99<200`."""

    path: str
    comparison: str
    bound: str

    def __str__(self) -> str:
        return f"{self.path}{self.comparison}{self.bound}"


def read_threshold(text: str, kind: type[Outcome]) -> Threshold:
    """Refuses one that names no figure of that kind of report."""
    if not (parts := _THRESHOLD.fullmatch(plain(text).strip())):
        raise InputError(f"{quoted(text)} is not a threshold, like 'latency.p99<200' in quotes.")
    threshold = Threshold(parts[1].strip(), parts[2], parts[3])
    paths = list(_paths(inspect.type_info(kind)))
    if not any(fnmatchcase(threshold.path, path) for path in paths):
        near = get_close_matches(threshold.path, paths, 1)
        hint = f"Is it {near[0].replace('*', 'NAME')}?" if near else "See docs/load-testing.md."
        raise InputError(f"This report has no figure {quoted(threshold.path)}. {hint}")
    return threshold


def check_thresholds(report: Outcome, thresholds: list[Threshold]) -> None:
    """Adds each to the report's checks, with itself for an id. An unknown figure fails."""
    figures = dict(_numbers_in(msgspec.to_builtins(report)))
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


def _numbers_in(value: object, path: str = "") -> Iterator[tuple[str, float]]:
    if isinstance(value, dict):
        # No durations have no percentiles, though the report gives those as 0.
        known = {"count": 0} if value.get("count") == 0 else value
        for name, inner in known.items():
            yield from _numbers_in(inner, f"{path}.{name}")
    elif isinstance(value, int | float):
        yield path.removeprefix("."), value
