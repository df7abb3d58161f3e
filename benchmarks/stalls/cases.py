"""What is asked of the node while the bystander races on it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from benchmarks.stalls.clients import (
    Failed,
    Socket,
    download,
    open_connection,
    read_status,
    request,
    require,
)
from benchmarks.stalls.long_races import RACERS, TO_AND_FRO, end, race_in_a_full_room
from benchmarks.stalls.meter import Meter
from harness.layout import Layout
from harness.waiting import eventually

_STEPS = 30_000  # of each racer in the long race
_BURST_MESSAGES = 990  # with the few around them, all that a socket may send at once
_PIPELINED = 85  # with three lines each, all that a connection may send at once


@dataclass(frozen=True)
class Stage:
    layout: Layout
    redis_url: str
    url: str  # of the node that is measured
    measure: Meter

    def record_url(self, record: str) -> str:
        return f"{self.url}api/races/{record}"


async def at_rest(stage: Stage) -> None:
    async with stage.measure("Nothing else happens"):
        await asyncio.sleep(2)


async def long_race(stage: Stage) -> None:
    room = await race_in_a_full_room(stage.layout, stage.redis_url, _STEPS)
    label = f"{_STEPS:,} steps"
    async with stage.measure(f"{label}: a watcher joins"):
        watcher = await room.watch(stage.url)
        _require_steps(watcher, _STEPS)
        watcher.hang_up()
    async with stage.measure(f"{label}: all resume"):
        racers = await room.resume_all(stage.url)
    async with stage.measure(f"{label}: the race ends"):
        record = await end(racers[0])
    _hang_up(racers)
    await _read_record(stage, record, label)
    async with stage.measure(f"{label}: its CSV and par"):
        await download(f"{stage.record_url(record)}/results.csv")
        await download(f"{stage.record_url(record)}/par")
    async with stage.measure(f"{label}: 30 slow readers"):
        with ExitStack() as stack:
            asking = (request(stage.record_url(record), slow=True) for _ in range(30))
            readers = map(stack.enter_context, await asyncio.gather(*asking))
            await asyncio.gather(*map(read_status, readers))
            await asyncio.sleep(0.5)


async def floods(stage: Stage) -> None:
    room = await race_in_a_full_room(stage.layout, stage.redis_url, 0)
    racers = await room.resume_all(stage.url)
    async with stage.measure("A burst of 1,000 moves"):
        letters = enumerate(TO_AND_FRO * (_BURST_MESSAGES // 2))
        await racers[1].do(*({"type": "move", "race": 1, "at": n, "moves": m} for n, m in letters))
    await end(racers[0])
    rooms_before = racers[2].counts["room"]
    async with stage.measure("`ready` 200 times a second in a full room"):
        for turn in range(400):
            racers[2].send({"type": "ready", "ready": turn % 2 == 0})
            await asyncio.sleep(1 / 200)
        require(racers[2].counts["room"] > rooms_before, "`ready` changed nothing")
    _hang_up(racers)


async def pipelining(stage: Stage) -> None:
    requests = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n" * _PIPELINED
    async with stage.measure(f"Ten times, 1,000 send {_PIPELINED} requests and hang up"):
        for _ in range(10):
            for connection in [await open_connection(stage.url) for _ in range(1000)]:
                with connection:
                    connection.send(requests)
            await eventually(lambda: _answers(stage.url))


async def _answers(url: str) -> bool:
    """A request waits its turn behind the others, or is turned away while the node is full."""
    with suppress(ConnectionError, Failed):
        await download(f"{url}healthz")
        return True
    return False


async def _read_record(stage: Stage, record: str, label: str) -> None:
    tiny = await _tiny_record(stage.url)
    async with stage.measure(f"{label}: 100 ask for the record and hang up") as remarks:
        asking = (request(stage.record_url(record)) for _ in range(100))
        for connection in await asyncio.gather(*asking):
            connection.close()
        began = time.monotonic()
        await download(stage.record_url(tiny))
        remarks.append(f"a tiny record {1000 * (time.monotonic() - began):.0f} ms")
        await asyncio.sleep(1)  # until the node has noticed that they are gone
    async with stage.measure(f"{label}: the record"):
        await download(stage.record_url(record))


async def _tiny_record(url: str) -> str:
    racer, settings = await Socket.open(url), {"board": "1 2 3/0 4 5/7 8 6", "countdown_s": 0}
    await racer.do({"type": "create", "name": "Ana", "settings": settings}, {"type": "start"})
    await racer.sees("racing")
    await racer.do({"type": "move", "race": 1, "at": 0, "moves": "LLU"})
    record: str = (await racer.sees("finished"))["record"]
    racer.hang_up()
    return record


def _require_steps(socket: Socket, steps: int) -> None:
    shown = [racer["steps"] for racer in socket.latest("room")["racers"]]
    require(shown == [steps] * RACERS, f"not every racer is shown with {steps} steps")


def _hang_up(sockets: Iterable[Socket]) -> None:
    for socket in sockets:
        socket.hang_up()


CASES: dict[str, Callable[[Stage], Awaitable[None]]] = {
    "rest": at_rest,
    "long-race": long_race,
    "floods": floods,
    "pipelining": pipelining,
}
