"""Runs one test: starts the workers, gathers their news and the server's cost, and stops them."""

import multiprocessing
import os
import platform
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from importlib import metadata
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from time import monotonic, process_time
from typing import Protocol

from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

from tilerace import InputError
from tilerace_client.download import download
from tilerace_load.plan import Plan
from tilerace_load.report import Check, Report, ServerCost, Versions
from tilerace_load.summary import progress_bar
from tilerace_load.totals import News, Totals
from tilerace_load.worker import SILENCE_S, Lost, WorkerMessage, work

_LOOK_S = 0.1
# The server's cost is read this long before the end, after which racers finish in one go.
_LAST_READING_S = 0.4
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

_COST_METRICS = (
    "process_cpu_seconds_total",
    "tilerace_moves_total",
    "process_resident_memory_bytes",
)
_SCRAPE_TIMEOUT_S = 2
_LONGEST_VERSION = 40


class WorkerPool(Protocol):
    """The workers of one test, by their numbers."""

    def name(self, worker: int) -> str: ...

    def hear(self, timeout_s: float) -> Iterator[tuple[int, WorkerMessage]]: ...

    def answer(self, worker: int, go_on: bool) -> None: ...

    def close(self) -> None: ...


def run(plan: Plan, start_workers: Callable[[Plan], WorkerPool]) -> Report:
    """Ctrl-C, SIGTERM or the loss of a worker ends the test early. It still gives its report."""
    totals = Totals(plan, _versions(plan))
    readings: list[Future[Reading | None]] = []
    ends = plan.ramp_s + plan.seconds
    readings_due = [plan.ramp_s, ends - _LAST_READING_S]
    with (
        _on_stop(lambda *_: totals.interrupt()),
        progress_bar(plan) as progress,
        closing(start_workers(plan)) as pool,
        ThreadPoolExecutor(1) as reader,
    ):
        supervisor = _Supervisor(pool, plan.processes, totals)
        supervisor.begin()
        began, cpu_s = monotonic(), process_time()
        while supervisor.heard_at and totals.interrupts < 2:  # a second Ctrl-C waits for nobody
            elapsed = monotonic() - began
            if readings_due and (elapsed >= readings_due[0] or (readings and totals.cut_short)):
                del readings_due[0]
                readings.append(reader.submit(read_metrics, plan.urls))
            for worker, message in supervisor.hear():
                assert isinstance(message, News)
                totals.add(worker, message)
                pool.answer(worker, not totals.cut_short)
            progress(min(elapsed, ends), totals)
        own_cpu_share = (process_time() - cpu_s) / max(monotonic() - began, _LOOK_S)
    server = _server_cost(*(each.result() for each in readings)) if len(readings) == 2 else None
    return totals.report(server, own_cpu_share)


class _Supervisor:
    """Keeps track of which workers are still at work."""

    def __init__(self, pool: WorkerPool, workers: int, totals: Totals) -> None:
        self.heard_at = dict.fromkeys(range(workers), monotonic())
        self._pool = pool
        self._totals = totals

    def begin(self) -> None:
        """All begin together, once all are ready, so their clocks need not agree."""
        ready: set[int] = set()
        while self.heard_at.keys() - ready and not self._totals.cut_short:
            for worker, message in self.hear():
                if isinstance(message, InputError):
                    raise message
                ready.add(worker)
            self.heard_at |= dict.fromkeys(ready & self.heard_at.keys(), monotonic())
        self.heard_at = dict.fromkeys(ready & self.heard_at.keys(), monotonic())
        for worker in self.heard_at:
            self._pool.answer(worker, True)

    def hear(self) -> Iterator[tuple[int, WorkerMessage]]:
        for worker, message in self._pool.hear(_LOOK_S):
            if worker not in self.heard_at:
                continue
            self.heard_at[worker] = monotonic()
            if isinstance(message, Lost):
                self._lose(worker, message.cause)
                continue
            yield worker, message
            if isinstance(message, News) and message.last:
                del self.heard_at[worker]
        for worker, heard_at in list(self.heard_at.items()):
            if monotonic() - heard_at > SILENCE_S:
                self._lose(worker, f"has said nothing for {SILENCE_S:g} s")

    def _lose(self, worker: int, how: str) -> None:
        del self.heard_at[worker]
        self._totals.end(Check.NO_WORKER_LOST, f"{self._pool.name(worker)} {how}")


def _versions(plan: Plan) -> Versions:
    builds = _scrape(plan.urls, "tilerace_build_info")
    nodes = {build.labels.get("version", "")[:_LONGEST_VERSION] for (build,) in builds}
    return Versions(
        tool=metadata.version("tilerace"),
        python=f"{platform.python_implementation()} {platform.python_version()}",
        system=f"{platform.system()} {platform.machine()}",
        server=sorted(nodes) or None,
    )


@contextmanager
def _on_stop(handler: Callable[..., object] | signal.Handlers) -> Iterator[None]:
    before = {number: signal.signal(number, handler) for number in _STOP_SIGNALS}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


class LocalWorkers:
    """Workers in processes on this machine."""

    def __init__(self, plan: Plan) -> None:
        self.processes: list[BaseProcess] = []
        self.pipes: dict[int, Connection] = {}  # those that are open
        context = multiprocessing.get_context("spawn")
        # The workers inherit this. A signal may reach them all, and only this process is to act.
        with _on_stop(signal.SIG_IGN):
            for index in range(plan.processes):
                self.pipes[index], theirs = context.Pipe()
                process = context.Process(target=_work, args=(plan, index, theirs), daemon=True)
                process.start()
                theirs.close()
                self.processes.append(process)

    def name(self, worker: int) -> str:
        return f"process {self.processes[worker].pid}"

    def hear(self, timeout_s: float) -> Iterator[tuple[int, WorkerMessage]]:
        ready = wait(self.pipes.values(), timeout_s)
        for worker in [worker for worker, pipe in self.pipes.items() if pipe in ready]:
            try:
                yield worker, self.pipes[worker].recv()
            except (EOFError, OSError):
                del self.pipes[worker]
                self.processes[worker].join(1)
                code = self.processes[worker].exitcode or 0
                how = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
                yield worker, Lost(how)

    def answer(self, worker: int, go_on: bool) -> None:
        with suppress(OSError):  # `hear` will tell
            self.pipes[worker].send(go_on)

    def close(self) -> None:
        for process in self.processes:
            process.kill()
            process.join()


def _work(plan: Plan, index: int, parent: Connection) -> None:
    def ask(message: WorkerMessage) -> bool:
        try:
            parent.send(message)
            return bool(parent.recv())
        except (EOFError, OSError):  # the parent was killed
            return False

    # What a script or its subprocess prints is no part of the report.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    work(plan, index, ask)


@dataclass(frozen=True)
class Reading:
    """What the nodes' own metrics say, added up."""

    at: float
    cpu_s: float
    moves: float
    memory: float


def read_metrics(urls: tuple[str, ...]) -> Reading | None:
    nodes = _scrape(urls, *_COST_METRICS)
    if not nodes:
        return None
    totals = (sum(sample.value for sample in samples) for samples in zip(*nodes, strict=True))
    return Reading(monotonic(), *totals)


def _server_cost(first: Reading | None, last: Reading | None) -> ServerCost | None:
    if not first or not last or last.cpu_s < first.cpu_s:
        return None
    cpu_s, moves = last.cpu_s - first.cpu_s, last.moves - first.moves
    return ServerCost(
        cpu_share=round(cpu_s / (last.at - first.at), 3),
        cpu_us_per_move=round(1e6 * cpu_s / moves, 1) if moves > 0 else None,
        memory_mb=round(last.memory / 2**20, 1),
    )


def _scrape(urls: tuple[str, ...], *names: str) -> list[list[Sample]]:
    """Those samples from each node, or none unless every node gives them all."""
    nodes = []
    try:
        for url in set(urls):
            text = next(download(f"{url}metrics", _SCRAPE_TIMEOUT_S, direct=True), b"").decode()
            families = text_string_to_metric_families(text)
            samples = {sample.name: sample for family in families for sample in family.samples}
            nodes.append([samples[name] for name in names])
    except (OSError, ValueError, KeyError):
        return []
    return nodes
