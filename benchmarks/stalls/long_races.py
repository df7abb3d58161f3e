"""Full rooms, and races in them that would take most of an hour to play.

A node seats the racers and starts the race. Once that node has stopped, the race's start is moved
back and its moves are written straight into Redis, in the format in which the node stored the room.
Each racer slides one tile to and fro, ten times a second.
"""

import asyncio
import json
import struct
from dataclasses import dataclass

from benchmarks.layout import Servers
from benchmarks.stalls.clients import Message, Socket
from tilerace import Board, read_board

RACERS = 100
TO_AND_FRO = "DU"  # always legal while the blank starts in its corner

_STEP_MS = 100
_SPARE_MS = 60_000  # of the race's time, in which a racer may have made thousands more moves
_LETTER_CODES = {"U": 0, "D": 1}


@dataclass(frozen=True)
class FullRoom:
    """The first token is the host's."""

    code: str
    tokens: list[str]

    async def resume(self, url: str, seat: int = 0, *then: Message) -> Socket:
        entry = {"type": "resume", "room": self.code, "token": self.tokens[seat]}
        return await (await Socket.open(url)).do(entry, *then)

    async def resume_all(self, url: str, *then: Message) -> list[Socket]:
        return await asyncio.gather(*(self.resume(url, seat, *then) for seat in range(RACERS)))

    async def watch(self, url: str) -> Socket:
        return await (await Socket.open(url)).do({"type": "join", "room": self.code, "watch": True})


async def full_room(url: str, start: bool = True) -> FullRoom:
    """Its racers have all hung up, and keep their seats."""
    settings = {"size": "10x10", "blank": "corner", "countdown_s": 0}
    host, *guests = await asyncio.gather(*(Socket.open(url) for _ in range(RACERS)))
    await host.do({"type": "create", "name": "Host", "settings": settings})
    code = host.latest("welcome")["room"]
    joins = ({"type": "join", "room": code, "name": f"Racer {n}"} for n in range(1, RACERS))
    await asyncio.gather(*map(Socket.do, guests, joins))
    for guest in guests:
        guest.hang_up()
    if start:
        await (await host.do({"type": "start"})).sees("racing")
    host.hang_up()
    return FullRoom(code, [each.latest("welcome")["token"] for each in (host, *guests)])


async def end(host: Socket) -> str:
    """Gives the race's record."""
    return str((await (await host.do({"type": "end"})).sees("finished"))["record"])


def lengthen_race(servers: Servers, room: FullRoom, steps: int, per_append: int = 1) -> None:
    """`steps` is even. In format 2, Redis gets `per_append` of each racer's steps at a time."""
    redis, (key,) = servers.redis, servers.keys(f"room:{room.code}")
    state, gate = (json.loads(redis.hget(key, field) or b"") for field in ("state", "gate"))
    race, earlier_ms = state["race"], steps * _STEP_MS + _SPARE_MS
    race["starts_at"] -= earlier_ms
    gate["opens_at"] -= earlier_ms
    redis.hset(key, mapping={"state": json.dumps(state), "gate": json.dumps(gate)})
    if not steps:
        return
    board = read_board(race["board"])
    redis.hset(key, mapping={f"steps:{seat}": steps for seat in range(RACERS)})
    if "format" not in state:
        redis.set(key + b":log", _format_1_log(board, steps))
        return
    log = key.replace(f"room:{room.code}".encode(), f"record:{race['record']}:log".encode())
    with redis.pipeline(transaction=False) as pipeline:
        for first in range(0, steps, per_append):
            pipeline.rpush(log, _format_2_append(range(first, min(first + per_append, steps))))
        for seat in range(RACERS):
            lane = [seat, steps - 1, TO_AND_FRO[1], board.distance, steps, bytes(board.tiles).hex()]
            pipeline.hset(key, f"lane:{seat}", json.dumps(lane))
        pipeline.execute()


def lengthen_format_1_record(servers: Servers, record: str, steps: int) -> None:
    (key,) = servers.keys(f"record:{record}")
    race = json.loads(servers.redis.hget(key, "head") or b"")["race"]
    servers.redis.hset(key, "log", _format_1_log(read_board(race["board"]), steps))


def _format_1_log(board: Board, steps: int) -> bytes:
    seats, ticks = [f"[{seat}" for seat in range(RACERS)], []
    for at in range(steps):
        board.move(letter := TO_AND_FRO[at % 2])
        rest = f',{at},"{letter}",[{at * _STEP_MS}],{board.distance}]\n'
        ticks.append(rest.join(seats) + rest)
    return "".join(ticks).encode()


def _format_2_append(steps: range) -> bytes:
    moves = [at * _STEP_MS << 9 | _LETTER_CODES[TO_AND_FRO[at % 2]] for at in steps]
    entries = [move | lane << 2 for lane in range(RACERS) for move in moves]
    return struct.pack(f"<{len(entries)}I", *entries)
