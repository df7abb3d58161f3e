"""The bytes that a record and its room take in Redis, after a race at a person's pace."""

import argparse
import asyncio
import random
from contextlib import AsyncExitStack

from benchmarks.table import print_head, print_row
from harness.layout import APPEND_ONLY, Layout
from harness.processes import RedisProcess
from tilerace import Board
from tilerace.messages import Room
from tilerace_client import Client, create, join, process
from tilerace_client.bot import performance

_ROOM_SIZES = (1, 8, 100)
_STEPS_PER_S = 5


async def play(client: Client, board: Board) -> None:
    for wait_s, letter in performance(board, _STEPS_PER_S, random.Random(client.seat)):
        await asyncio.sleep(wait_s)
        client.move(letter)


async def race(url: str, racers: int, bot: bool = True) -> Room:
    """Gives the finished room."""
    settings = {"size": "4x4", "seed": "records", "countdown_s": 0}
    async with AsyncExitStack() as stack:
        options = {"bot": bot, "keep_seat": True}
        host = await stack.enter_async_context(create(url, "Racer 0", settings, **options))
        guests = (join(host.invitation, f"Racer {seat}", **options) for seat in range(1, racers))
        clients = [host, *[await stack.enter_async_context(guest) for guest in guests]]
        await host.start()
        boards = [await client.next_board() for client in clients]
        await asyncio.gather(*map(play, clients, boards))
        return await host.until(lambda room: room.phase == "finished")


def print_sizes(redis: RedisProcess, room: Room) -> None:
    """The fixed part is the record's hash."""
    keys = sorted(redis.run("KEYS", f"*:record:{room.record}*"))
    fixed, *logs = (redis.run("MEMORY", "USAGE", key, "SAMPLES", 0) for key in keys)
    whole, moves = fixed + sum(logs), sum(racer.steps for racer in room.racers)
    sizes = f"{whole:,}", f"{fixed:,}", f"{(whole - fixed) / moves:.1f}", f"{whole / moves:.1f}"
    (room_key,) = redis.run("KEYS", f"*:room:{room.room}")
    kept = redis.run("MEMORY", "USAGE", room_key, "SAMPLES", 0)
    print_row(len(room.racers), f"{moves:,}", *sizes, f"{kept:,}")


async def run(executable: str | None) -> None:
    async with Layout(executable) as layout:
        redis = layout.redis(*APPEND_ONLY)
        node = await layout.node(redis.url)
        rooms = await asyncio.gather(*(race(node.url, racers) for racers in _ROOM_SIZES))
        print_head(
            "Racers", "Moves", "Record", "Fixed part", "A move, without it", "With it", "Room"
        )
        for room in rooms:
            print_sizes(redis, room)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark records", description=__doc__)
    parser.add_argument("--tilerace", metavar="PATH", help="another version's executable")
    process.run(run(parser.parse_args().tilerace))


if __name__ == "__main__":
    main()
