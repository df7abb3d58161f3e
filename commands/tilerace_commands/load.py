"""The command that load-tests a server."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from tilerace import InputError, read_size
from tilerace.messages import STEPS_PER_S
from tilerace_client.address import read_server
from tilerace_commands.flags import amount
from tilerace_load.plan import Plan, Script

_STANDARD_OUTPUT = Path("-")
_DAY_S = 86_400
_SEARCH_P99_MS = 200.0
_MOST_REGRESSION = 20.0  # percent


def load(
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Rooms are split over all.")],
    racers: Annotated[int, typer.Option(min=1, max=1_000_000)] = 100,
    room_size: Annotated[int, typer.Option(min=1, max=100, help="Racers in a room.")] = 8,
    size: Annotated[str, typer.Option(help="The board's size.")] = "4x4",
    tps: Annotated[float, amount(max=STEPS_PER_S, help="Moves a second each; 0 to idle.")] = 5,
    seconds: Annotated[float, amount(min=1, max=_DAY_S, help="To measure, after the ramp.")] = 30,
    ramp: Annotated[
        float | None, amount(max=_DAY_S, help="Seconds over which rooms open (50 a second).")
    ] = None,
    watchers: Annotated[int, typer.Option(min=0, max=10_000, help="In each room.")] = 0,
    processes: Annotated[int, typer.Option(min=1, max=256, help="To share the rooms.")] = 1,
    drop: Annotated[float, amount(max=1, help="The share that drop and resume once a race.")] = 0,
    illegal: Annotated[float, amount(max=1, help="The share that also send illegal moves.")] = 0,
    max_p99: Annotated[float | None, amount(help="Fail if p99 passes this many ms.")] = None,
    json: Annotated[Path | None, typer.Option(help="Write the report as JSON, or to -.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write it as a page with charts.")] = None,
    find_capacity: Annotated[
        bool,
        typer.Option(
            "--find-capacity",
            help=f"Raise --racers until p99 passes --max-p99, or {_SEARCH_P99_MS:g} ms.",
        ),
    ] = False,
    max_racers: Annotated[
        int, typer.Option(min=1, max=1_000_000, help="Where --find-capacity stops.")
    ] = 20_000,
    baseline: Annotated[Path | None, typer.Option(help="Compare with this JSON report.")] = None,
    max_regression: Annotated[
        float | None,
        amount(
            help="Fail if a figure is this many percent worse than the baseline's.",
            show_default=f"{_MOST_REGRESSION:g}",
        ),
    ] = None,
    script: Annotated[
        Path | None, typer.Option(help="Run this file's `scenario` in each room.")
    ] = None,
    dask: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Share the rooms among this Dask cluster's workers."),
    ] = None,
    threshold: Annotated[
        list[str] | None,
        typer.Option(help="Fail unless the report meets this, like 'latency.p99<200'. Repeatable."),
    ] = None,
) -> None:
    """Load-test a server of your own. Exit with 1 if a check fails."""
    from tilerace_load import capacity, criteria, page, runner, summary  # slow to import
    from tilerace_load.report import CapacityReport, Report

    if dask is not None and processes > 1:
        raise InputError("--dask uses each of the cluster's workers, so leave --processes out.")
    if dask is not None and not find_spec("distributed"):
        raise InputError("--dask needs the extra tilerace[dask]. In a clone: pip install '.[dask]'")
    if max_regression is None:
        max_regression = _MOST_REGRESSION
    elif not baseline:
        raise InputError("--max-regression needs a --baseline to compare with.")
    _require_apart({"--json": json, "--html": html}, {"--baseline": baseline, "--script": script})
    if find_capacity:
        if not tps or max_p99 == 0:
            raise InputError("--find-capacity times moves, so --tps and --max-p99 cannot be 0.")
        if racers > max_racers:
            raise InputError(f"The search starts at --racers, so raise --max-racers to {racers}.")
        max_p99 = max_p99 or _SEARCH_P99_MS
    plan = Plan(
        urls=tuple(map(read_server, urls)),
        racers=racers,
        room_size=room_size,
        size=str(read_size(size)),
        tps=tps,
        chosen_ramp_s=ramp,
        seconds=seconds,
        watchers=watchers,
        most_processes=processes,
        drop_share=drop,
        illegal_share=illegal,
        max_p99_ms=max_p99,
        script=Script.read(script) if script else None,
    )
    earlier = baseline and criteria.read_baseline(
        baseline, plan, max_racers if find_capacity else None
    )
    kind = CapacityReport if find_capacity else Report
    bounds = [criteria.read_threshold(text, kind) for text in threshold or ()]
    for path in filter(None, (json, html)):
        _require_writable(path)

    with ExitStack() as stack:
        start_workers: Callable[[Plan], runner.WorkerPool] = runner.LocalWorkers
        if dask is not None:
            from tilerace_load import cluster

            scheduler = stack.enter_context(cluster.connect(dask))
            plan = replace(plan, most_processes=len(scheduler.nthreads()))
            start_workers = partial(cluster.DaskWorkers, scheduler)
        run = partial(runner.run, start_workers=start_workers)
        report = capacity.find(plan, max_racers, run) if find_capacity else run(plan)

    if earlier:
        criteria.compare(report, earlier, max_regression)
    criteria.check_thresholds(report, bounds)
    try:  # A full disk does not cost the tester the report, and nor does a closed terminal.
        if json:
            _write(json, msgspec.json.format(msgspec.json.encode(report)) + b"\n")
        if html:
            _write(html, page.render(report).encode())
    finally:
        summary.show(report, stderr=_STANDARD_OUTPUT in (json, html))
    raise typer.Exit(0 if report.passed else 1)


def _require_apart(reports: dict[str, Path | None], inputs: dict[str, Path | None]) -> None:
    """Refuses a report that would overwrite another of the test's files. Each is by its flag."""
    for flag, path in reports.items():
        for other_flag, other in (inputs | reports).items():
            if path and other and flag != other_flag and _same_file(path, other):
                raise InputError(f"{flag} and {other_flag} cannot both be {path}. Give two files.")


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:  # one is not there yet
        return os.path.realpath(first) == os.path.realpath(second)


def _require_writable(path: Path) -> None:
    """For before the test, so that none is run for nothing. It leaves no empty file behind."""
    if path == _STANDARD_OUTPUT:
        return
    try:
        existed = path.exists()
        path.open("a").close()
        if not existed:
            path.resolve().unlink()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _write(path: Path, data: bytes) -> None:
    if path == _STANDARD_OUTPUT:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
