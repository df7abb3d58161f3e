"""Full rooms, and races in them that would take most of an hour to play.

Each racer slides one tile to and fro, ten times a second. The race is not played: its moves are
written straight into Redis. They are written in format 2, which every later version must open, so
that one benchmark serves them all.
"""

import asyncio
import json
import re
import struct
import time
from dataclasses import dataclass
from pathlib import Path

from redis import Redis

from benchmarks.stalls.clients import Socket
from harness.layout import Layout
from tilerace import read_board

RACERS = 100
TO_AND_FRO = "DU"  # always legal while the blank starts in its corner

# A room's hash as release c7bf02e stored it, just after 100 racers began a 10x10 and hung up.
_FORMAT_2_ROOM = Path(__file__).with_name("full_room.json")
_TIMESTAMP = re.compile(r"\b\d{13}\b")
_STEP_MS = 100
_SPARE_MS = 60_000  # of the race's time, in which a racer may have made thousands more moves
_LETTER_CODES = {"U": 0, "D": 1}


@dataclass(frozen=True)
class FullRoom:
    """The first token is the host's."""

    code: str
    tokens: list[str]

    async def resume(self, url: str, seat: int = 0) -> Socket:
        entry = {"type": "resume", "room": self.code, "token": self.tokens[seat]}
        return await (await Socket.open(url)).do(entry)

    async def resume_all(self, url: str) -> list[Socket]:
        return await asyncio.gather(*(self.resume(url, seat) for seat in range(RACERS)))

    async def watch(self, url: str) -> Socket:
        return await (await Socket.open(url)).do({"type": "join", "room": self.code, "watch": True})


async def race_in_a_full_room(layout: Layout, redis_url: str, steps: int) -> FullRoom:
    """Its racers have all hung up after so many steps, and keep their seats."""
    with Redis.from_url(redis_url, protocol=2) as redis:
        room = _begin_race(redis)
        _lengthen_race(redis, room, steps)
    # A spare node of the layout's version stores it in that version's format. The node that is
    # measured thus has nothing to convert, and has never seen the room.
    spare = await layout.node(redis_url)
    (await room.resume(spare.url)).hang_up()
    spare.stop()
    return room


async def end(host: Socket) -> str:
    """Gives the race's record."""
    return str((await (await host.do({"type": "end"})).sees("finished"))["record"])


def _begin_race(redis: Redis) -> FullRoom:
    """Stores the saved room, with all its times moved so that its race has just begun."""
    saved = json.loads(_FORMAT_2_ROOM.read_bytes())
    later_ms = int(time.time() * 1000) - saved["started_at_ms"]
    for field, text in saved["fields"].items():
        moved = _TIMESTAMP.sub(lambda found: str(int(found[0]) + later_ms), text)
        redis.hset(saved["key"], field, moved)
    return FullRoom(saved["code"], saved["tokens"])


def _lengthen_race(redis: Redis, room: FullRoom, steps: int) -> None:
    """Moves the race's start back, and gives each racer that even number of steps."""
    (key,) = redis.scan_iter(f"tilerace:1:*:room:{room.code}", count=1000)
    state, gate = (json.loads(redis.hget(key, field) or b"") for field in ("state", "gate"))
    race, earlier_ms = state["race"], steps * _STEP_MS + _SPARE_MS
    race["starts_at"] -= earlier_ms
    gate["opens_at"] -= earlier_ms
    redis.hset(key, mapping={"state": json.dumps(state), "gate": json.dumps(gate)})
    if not steps:
        return
    board = read_board(race["board"])
    log = key.replace(f"room:{room.code}".encode(), f"record:{race['record']}:log".encode())
    with redis.pipeline(transaction=False) as pipeline:
        for at in range(steps):
            move = at * _STEP_MS << 9 | _LETTER_CODES[TO_AND_FRO[at % 2]]
            entries = (move | lane << 2 for lane in range(RACERS))
            pipeline.rpush(log, struct.pack(f"<{RACERS}I", *entries))
        for seat in range(RACERS):
            lane = [seat, steps - 1, TO_AND_FRO[1], board.distance, steps, bytes(board.tiles).hex()]
            pipeline.hset(key, mapping={f"steps:{seat}": steps, f"lane:{seat}": json.dumps(lane)})
        pipeline.execute()
