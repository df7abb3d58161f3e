"""A process that plays its share of the rooms, and reports once a second."""

import asyncio
import time
from contextlib import suppress
from multiprocessing.connection import Connection

from tilerace_client import process
from tilerace_client.load.plan import Plan, Slice
from tilerace_client.load.room import Room
from tilerace_client.load.state import WorkerState

_LOOK_S = 0.05


def work(plan: Plan, share: int, parent: Connection) -> None:
    """Says that it is ready, and is told when to begin. Any later word from the parent stops it."""
    with suppress(EOFError, BrokenPipeError):  # the parent was killed, so nobody wants a report
        parent.send(None)
        began = parent.recv() - time.time() + time.monotonic()
        process.run(_play(plan, share, began, parent))


async def _play(plan: Plan, share: int, began: float, parent: Connection) -> None:
    worker = WorkerState(plan, began)
    rooms = [Room(worker, number) for number in range(share, plan.rooms, plan.processes)]
    playing = asyncio.gather(*(room.run() for room in rooms))
    cpu_s = time.process_time()
    while not playing.done():
        await asyncio.wait([playing], timeout=_LOOK_S - (time.monotonic() - began) % _LOOK_S)
        now = time.monotonic()
        if now >= worker.ends or parent.poll():
            worker.stop()
        if int(now - began) > worker.slice.second or playing.done():
            news, worker.slice = worker.slice, Slice(int(now - began))
            news.cpu_s, cpu_s = time.process_time() - cpu_s, time.process_time()
            news.aborted = worker.aborted
            parent.send(news)
    playing.result()
