"""How often each of some very unequal racers wins with an even start, on a real server."""

import argparse
import asyncio
import random
from collections import Counter
from contextlib import AsyncExitStack, suppress
from time import monotonic
from typing import NamedTuple

from benchmarks.table import print_head, print_row
from harness.layout import APPEND_ONLY, Layout
from tilerace import solve
from tilerace_client import Client, Refused, create, join, process

_SPEED_UP = 50
_SPREAD = 0.25  # the standard deviation of a time's logarithm
_PATIENCE_S = 2  # of one who gives up, once somebody has won


class Racer(NamedTuple):
    usual_s: int
    gives_up: bool = False

    def __str__(self) -> str:
        return f"Usually {self.usual_s} s" + ", and gives up" * self.gives_up


_GROUPS = ([Racer(15), Racer(30), Racer(60), Racer(110)], [Racer(15), Racer(60, gives_up=True)])


async def _solve(client: Client, seconds: float) -> None:
    """At a steady pace, so that one who stops has come part of the way."""
    board = await client.next_board()
    began, moves = monotonic(), solve(board, quick=True)
    for step, letter in enumerate(moves, 1):
        await asyncio.sleep(began + seconds * step / len(moves) - monotonic())
        client.move(letter)


async def _race(client: Client, racer: Racer, chance: random.Random) -> None:
    seconds, race = racer.usual_s * chance.lognormvariate(0, _SPREAD), client.room.race
    solving = asyncio.create_task(_solve(client, seconds / _SPEED_UP))
    if racer.gives_up:
        await client.until(lambda room: room.race == race and any(r.place for r in room.racers))
        await asyncio.sleep(_PATIENCE_S / _SPEED_UP)
        if solving.cancel():
            with suppress(Refused):  # the last move has just solved it
                await client.give_up()
    else:
        await solving


async def _winners(
    url: str, racers: list[Racer], even: bool, races: int, chance: random.Random
) -> list[int]:
    """Plays one room's races, and gives the winning seat of each."""
    async with AsyncExitStack() as stack:
        settings = {"size": "3x3", "countdown_s": 0, "even": even}
        host = await stack.enter_async_context(create(url, "Racer", settings))
        guests = (join(host.invitation, "Racer") for _ in racers[1:])
        clients = [host, *[await stack.enter_async_context(guest) for guest in guests]]
        winners = []
        for _ in range(races):
            await host.start()
            for client in clients:
                await client.until(lambda room: room.race == host.room.race)
            await asyncio.gather(*map(_race, clients, racers, [chance] * len(racers)))
            winners.append((await host.until(lambda room: room.phase == "finished")).racers[0].seat)
        return winners


async def run(rooms: int, races: int) -> None:
    async with Layout() as layout:
        node = await layout.node(layout.redis(*APPEND_ONLY).url)

        async def row(racers: list[Racer], even: bool) -> None:
            playing = (
                _winners(node.url, racers, even, races, random.Random(n)) for n in range(rooms)
            )
            wins = Counter(seat for room in await asyncio.gather(*playing) for seat in room)
            shares = (f"{wins[seat] / wins.total():.1%}" for seat in range(len(racers)))
            print_row("On" if even else "Off", f"{wins.total():,}", *shares)

        for racers in _GROUPS:
            print_head("Even start", "Races", *map(str, racers))
            await asyncio.gather(row(racers, even=False), row(racers, even=True))
            print()


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark even", description=__doc__)
    parser.add_argument("--rooms", type=int, default=25)
    parser.add_argument("--races", type=int, default=40, help="in each room")
    options = parser.parse_args()
    process.run(run(options.rooms, options.races))


if __name__ == "__main__":
    main()
