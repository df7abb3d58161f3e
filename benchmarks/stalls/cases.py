"""What is asked of the node while the bystander races on it."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from benchmarks.layout import Servers
from benchmarks.stalls.clients import Socket, download, read_status, request, require
from benchmarks.stalls.long_races import (
    RACERS,
    TO_AND_FRO,
    FullRoom,
    end,
    full_room,
    lengthen_format_1_record,
    lengthen_race,
)
from benchmarks.stalls.meter import Meter

_WATCHERS = 200
_BURST_STEPS = 4000
_BURST_MESSAGES = 990  # with the few around them, all that a socket may send at once
_ROUNDS = 25
# Normalising has to sort these marks, and they are in the worst order.
_MARKS = "a" + "\u0301" * 4000 + "\u0316" * 4000
_SLOW_BOARD = "1//1//1//\n" * 299  # among the slowest to read of 5,000 patterns


@dataclass(frozen=True)
class Stage:
    servers: Servers
    url: str  # of the node that is measured
    measure: Meter

    async def race_from_another_node(self, steps: int, per_append: int = 1) -> FullRoom:
        with self.servers.node() as other:
            room = await full_room(other.url)
        lengthen_race(self.servers, room, steps, per_append)
        return room

    def record_url(self, record: str) -> str:
        return f"{self.url}api/races/{record}"


async def at_rest(stage: Stage) -> None:
    async with stage.measure("Nothing else happens"):
        await asyncio.sleep(2)


async def long_race(steps: int, stage: Stage) -> None:
    room, label = await stage.race_from_another_node(steps), f"{steps:,} steps"
    async with stage.measure(f"{label}: a watcher joins"):
        watcher = await room.watch(stage.url)
        _require_steps(watcher, steps)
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


async def format_1(steps: int, stage: Stage) -> None:
    label = f"{steps:,} steps, format 1"
    with stage.servers.first_release() as old:
        room, ended = await full_room(old.url), await full_room(old.url)
        record = await end(await ended.resume(old.url))
    lengthen_race(stage.servers, room, steps)
    lengthen_format_1_record(stage.servers, record, steps)
    async with stage.measure(f"{label}: a racer resumes, and the race ends"):
        host = await room.resume(stage.url)
        _require_steps(host, steps)
        await end(host)
    host.hang_up()
    await _read_record(stage, record, label)


async def coming_back(stage: Stage) -> None:
    room = await stage.race_from_another_node(0)
    async with stage.measure(f"{_WATCHERS} watchers join"):
        watchers = await asyncio.gather(*(room.watch(stage.url) for _ in range(_WATCHERS)))
    async with stage.measure(f"Before them, all come back with {_BURST_STEPS:,} moves each"):
        moves = {"type": "move", "race": 1, "at": 0, "moves": TO_AND_FRO * (_BURST_STEPS // 2)}
        racers = await room.resume_all(stage.url, moves)
    async with stage.measure("That race ends"):
        await end(racers[0])
        await asyncio.gather(*(watcher.sees("finished") for watcher in watchers))
    _require_steps(watchers[-1], _BURST_STEPS)
    async with stage.measure("They all hang up"):
        _hang_up([*racers, *watchers])


async def record_of_bursts(stage: Stage) -> None:
    room = await stage.race_from_another_node(30_000, per_append=_BURST_STEPS)
    host = await room.resume(stage.url)
    record = await end(host)
    host.hang_up()
    async with stage.measure(f"A record of 30,000 steps, stored {_BURST_STEPS:,} at a time"):
        await download(stage.record_url(record))


async def floods(stage: Stage) -> None:
    room = await stage.race_from_another_node(0)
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


async def costly_text(stage: Stage) -> None:
    sockets = await asyncio.gather(*(Socket.open(stage.url) for _ in range(20)))

    async def all_are_refused(*messages: dict[str, object]) -> None:
        refusals = await asyncio.gather(*(socket.ask(*messages) for socket in sockets))
        require(set(refusals) == {len(messages)}, "the text was accepted")

    def create(**settings: str) -> dict[str, object]:
        return {"type": "create", "name": "Ana", "settings": settings}

    async with stage.measure("20 sockets send 16 KB of combining marks in each field"):
        await all_are_refused(
            {"type": "create", "name": _MARKS},
            {"type": "join", "room": _MARKS, "name": "Ana"},
            *(create(**{setting: _MARKS}) for setting in ("seed", "size", "board")),
        )
    async with stage.measure("20 sockets send the slowest board text five times"):
        await all_are_refused(*[create(board=_SLOW_BOARD)] * 5)
    _hang_up(sockets)


async def qr_codes(stage: Stage) -> None:
    links = (f"https://{'a' * 199}/%3Froom%3D{number:06}" for number in range(200))
    async with stage.measure("200 QR codes at once"):
        await asyncio.gather(*(download(f"{stage.url}api/qr?link={link}") for link in links))


async def long_match(stage: Stage) -> None:
    room = await full_room(stage.url, start=False)
    host = await room.resume(stage.url, 0, {"type": "settings", "settings": {"rounds": _ROUNDS}})
    async with stage.measure(f"{RACERS} play {_ROUNDS} rounds, each on another size"):
        for width, height in itertools.product(range(6, 11), repeat=2):
            await host.do({"type": "settings", "settings": {"size": f"{width}x{height}"}})
            race = (await (await host.do({"type": "start"})).sees("racing"))["race"]
            await host.do({"type": "move", "race": race, "at": 0, "moves": TO_AND_FRO})
            await end(host)
    require(host.latest("room")["match"]["played"] == _ROUNDS, "the match is not over")
    racers = await room.resume_all(stage.url)
    async with stage.measure("All ask for that `score` at once"):
        await asyncio.gather(*(racer.do({"type": "score"}) for racer in racers))
    async with stage.measure("All fetch its `match.csv` at once"):
        sheet = f"{stage.url}api/rooms/{room.code}/match.csv"
        await asyncio.gather(*(download(sheet) for _ in racers))
    _hang_up(racers)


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
    "race": partial(long_race, 3_000),
    "long-race": partial(long_race, 30_000),
    "old-race": partial(format_1, 3_000),
    "long-old-race": partial(format_1, 30_000),
    "coming-back": coming_back,
    "bursts": record_of_bursts,
    "floods": floods,
    "text": costly_text,
    "qr": qr_codes,
    "match": long_match,
}
