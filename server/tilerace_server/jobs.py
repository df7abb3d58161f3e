"""Long work, such as making a download or greeting a crowd, done so that no race waits for it."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar, TypeVarTuple

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")
_REST_S = 0.001


class Busy(Exception):
    """As many jobs of this kind are under way as there may be."""


@dataclass(slots=True)
class _Job(Generic[_Result]):
    task: asyncio.Future[_Result]
    waiting: int = 0


class Jobs(Generic[_Result]):
    """One kind of long work, of which `most` jobs may be under way.

    All who ask for the same job meanwhile share it, and it is dropped when nobody waits for it.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._jobs: dict[Hashable, _Job[_Result]] = {}

    def __len__(self) -> int:
        return len(self._jobs)

    async def run(self, key: Hashable, work: Callable[[], Awaitable[_Result]]) -> _Result:
        """Calls `work`, unless the job with this key is under way. Raises `Busy` past the bound."""
        if not (job := self._jobs.get(key)):
            if len(self._jobs) >= self._most:
                raise Busy
            job = self._jobs[key] = _Job(asyncio.ensure_future(work()))
        job.waiting += 1
        try:
            return await asyncio.shield(job.task)
        finally:
            job.waiting -= 1
            if not job.waiting:
                job.task.cancel()
                del self._jobs[key]


class Pacer:
    """For work that needs its socket, and so cannot go to another process.

    It comes in small pieces, which take turns. However many are waiting, only `at_once`
    of them run before the loop serves the other sockets. That is a count and not a time, so that
    the work still gets its turns when the races keep the loop busy.
    """

    def __init__(self, at_once: int) -> None:
        self._free = at_once
        self._line: deque[Callable[[], object]] = deque()

    def call(self, piece: Callable[[], object]) -> None:
        """Calls it in its turn, which may be now. Until then it costs far less than a task."""
        if self._free:
            self._free -= 1
            asyncio.get_running_loop().call_later(_REST_S, self._end_turn)
            piece()
        else:
            self._line.append(piece)

    async def wait(self) -> None:
        turn = asyncio.Event()
        self.call(turn.set)
        await turn.wait()

    def _end_turn(self) -> None:
        self._free += 1
        if self._line:
            self.call(self._line.popleft())


async def compute(
    function: Callable[[*_Arguments], _Result], *arguments: *_Arguments, slow: bool = False
) -> _Result:
    """Calls a pure function in another process. A thread would hold the interpreter's lock.

    Calls that may take seconds are `slow`. They have their own worker, so no quick one waits.
    """
    worker = _SLOW if slow else _QUICK
    async with worker.queue:  # where a call can still be dropped, as it cannot in the pool's
        with suppress(BrokenProcessPool):  # its process was killed, perhaps long ago
            return await worker.call(function, *arguments)
        return await worker.call(function, *arguments)


def stop_workers() -> None:
    """Without this, Python would wait for their calls to end before it exits."""
    for process in multiprocessing.active_children():
        process.kill()
    _QUICK.stop()
    _SLOW.stop()


class _Worker:
    def __init__(self) -> None:
        self.queue = asyncio.Lock()
        self._pool: ProcessPoolExecutor | None = None

    async def call(
        self, function: Callable[[*_Arguments], _Result], *arguments: *_Arguments
    ) -> _Result:
        """Its one process starts when it is first needed, and again after it has died."""
        if not self._pool:
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_worker)
        try:
            return await asyncio.wrap_future(self._pool.submit(function, *arguments))
        except BrokenProcessPool:
            self.stop()
            raise

    def stop(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown()


_QUICK, _SLOW = _Worker(), _Worker()


def _start_worker() -> None:
    """A worker leaves Ctrl-C to its node, and ends with the node even if that is killed."""

    def end_with_node() -> None:
        if node := multiprocessing.parent_process():
            node.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_node, daemon=True).start()
