"""A process that plays its share of the rooms, and reports once a second."""

import asyncio
import time
from multiprocessing.connection import Connection

from tilerace_client import process
from tilerace_client.load.bench import Bench
from tilerace_client.load.plan import Plan, Slice
from tilerace_client.load.room import Room

_LOOK_S = 0.05


def work(plan: Plan, share: int, parent: Connection) -> None:
    """Says that it is ready, and is told when to begin. Any later word from the parent stops it."""
    parent.send(None)
    began = parent.recv() - time.time() + time.monotonic()
    process.run(_play(plan, share, began, parent))


async def _play(plan: Plan, share: int, began: float, parent: Connection) -> None:
    bench = Bench(plan, began)
    rooms = [Room(bench, number) for number in range(share, plan.rooms, plan.processes)]
    playing = asyncio.gather(*(room.run() for room in rooms))
    cpu_s = time.process_time()
    while not playing.done():
        await asyncio.wait([playing], timeout=_LOOK_S - (time.monotonic() - began) % _LOOK_S)
        now = time.monotonic()
        if now >= bench.ends or parent.poll():
            bench.stop()
        if int(now - began) > bench.slice.second or playing.done():
            news, bench.slice = bench.slice, Slice(int(now - began))
            news.cpu_s, cpu_s = time.process_time() - cpu_s, time.process_time()
            news.aborted = bench.aborted
            parent.send(news)
    playing.result()
