"""Starts the workers, gathers their news, and stops them."""

import multiprocessing
import platform
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from multiprocessing.connection import Connection, wait
from threading import Event

from tilerace import InputError
from tilerace_client import process
from tilerace_client.load import metrics
from tilerace_client.load.plan import Plan
from tilerace_client.load.report import Report, Versions
from tilerace_client.load.tally import Tally
from tilerace_client.load.worker import work

_SPARE_FILES = 100
_LOOK_S = 0.1
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class TooFewFiles(InputError):
    """This machine cannot open the sockets that the plan needs."""


def run(plan: Plan, progress: Callable[[float, Tally], None]) -> Report:
    """Ctrl-C or SIGTERM ends the test early, and it still gives its report."""
    _require_files(plan)
    tally = Tally(plan, _versions(plan))
    readings: list[metrics.Reading | None] = []
    interrupted = Event()
    with _on_stop(lambda *_: interrupted.set()), _workers(plan) as pipes:
        working, began = set(pipes), time.monotonic()
        ends, stopped = plan.ramp_s + plan.seconds, False
        _tell(pipes, time.time())
        while working:
            elapsed = time.monotonic() - began
            if not stopped and (interrupted.is_set() or tally.aborted):
                ends, stopped = min(ends, elapsed), True
                _tell(pipes, None)
            if len(readings) < (elapsed >= plan.ramp_s) + (elapsed >= ends > plan.ramp_s):
                readings.append(metrics.read(plan.urls))
            ready = wait(working, _LOOK_S)
            for pipe in [pipe for pipe in pipes if pipe in ready]:
                try:
                    tally.add(pipes.index(pipe), pipe.recv())
                except (EOFError, ConnectionError):
                    working.remove(pipe)
            progress(min(elapsed, ends), tally)
    server = metrics.cost(*readings) if len(readings) == 2 else None
    return tally.report(max(ends - plan.ramp_s, 0), interrupted.is_set(), server)


def _versions(plan: Plan) -> Versions:
    return Versions(
        tool=metadata.version("tilerace"),
        python=f"{platform.python_implementation()} {platform.python_version()}",
        system=f"{platform.system()} {platform.machine()}",
        server=metrics.versions(plan.urls),
    )


def _require_files(plan: Plan) -> None:
    rooms = -(-plan.rooms // plan.processes)
    needed = rooms * (plan.room_size + plan.watchers) + _SPARE_FILES
    if (allowed := process.allow_files(needed)) < needed:
        raise TooFewFiles(
            f"This test needs {needed} open files in a process, and the system allows {allowed}. "
            f"Raise the hard limit (as root: ulimit -n {needed}), or pass more --processes."
        )


def _tell(pipes: list[Connection], word: float | None) -> None:
    for pipe in pipes:
        with suppress(OSError):  # that worker has finished
            pipe.send(word)


@contextmanager
def _on_stop(handler: Callable[..., object] | signal.Handlers) -> Iterator[None]:
    before = {number: signal.signal(number, handler) for number in _STOP_SIGNALS}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


@contextmanager
def _workers(plan: Plan) -> Iterator[list[Connection]]:
    context, workers, pipes = multiprocessing.get_context("spawn"), [], []
    try:
        # The workers inherit this. A signal may reach them all, and only this process is to act.
        with _on_stop(signal.SIG_IGN):
            for share in range(plan.processes):
                ours, theirs = context.Pipe()
                worker = context.Process(target=work, args=(plan, share, theirs), daemon=True)
                worker.start()
                theirs.close()
                workers.append(worker)
                pipes.append(ours)
        for pipe in pipes:
            pipe.recv()
        yield pipes
    except BaseException:
        for worker in workers:
            worker.kill()
        raise
    for worker in workers:
        worker.join()
        if worker.exitcode:
            raise RuntimeError(f"A worker of the load test died, with code {worker.exitcode}.")
