"""What a large league costs in its first week and after a year, and how it holds up other rooms."""

import argparse
import asyncio
import random
import sys
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from benchmarks.stalls.bystander import COMMAND, Bystander, bystander
from benchmarks.table import print_head, print_row
from harness.layout import STORES, Layout, flags_for
from harness.processes import ServerProcess
from tilerace import solve
from tilerace_client import Client, process, resume, try_day
from tilerace_server.config import DAY, Config
from tilerace_server.rules import league, seats
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import (
    DayBoard,
    FreedSeat,
    LeagueBoards,
    Result,
    RoomSettings,
    RoomState,
)
from tilerace_server.store.choice import open_store
from tilerace_server.store.contract import SavedRoom
from tilerace_server.store.shards import new_race_id

_CODE = "K7QF2M"
_SUNDAY = date(2031, 3, 9)  # the node's calendar is moved to this day, so that a whole week is open
_SERVE = """import functools, tilerace_commands as commands
commands.serve.Timings = functools.partial(commands.serve.Timings, calendar_shift={})
commands.main()"""


def _token(seat: int) -> str:
    return f"member {seat}"


def _full_league(members: int, weeks: int, yet_to_try: int) -> SavedRoom:
    """Every member has tried every day, but for the first few on the last day."""
    chance, saved, boards = random.Random(0), {}, {}
    freed = tuple(
        FreedSeat(
            seat, f"Member {seat}", False, seats.hash_token(_token(seat)), "absent", member=True
        )
        for seat in range(members)
    )
    settings = RoomSettings(countdown_s=0, league=LeagueBoards("3x3"))
    room = RoomState(_CODE, settings, next_seat=members, freed=freed, lasting=True)

    def result(who: FreedSeat) -> Result:
        figures = 1, chance.randrange(5000, 90_000), chance.randrange(30, 200), 30, 0
        return Result(who.number, who.name, False, *figures, record=new_race_id(_CODE))

    for back in reversed(range(weeks)):
        monday, days = league.monday_of(_SUNDAY) - timedelta(weeks=back), {}
        for day in (monday + timedelta(number) for number in range(7)):
            tried = freed[yet_to_try if day == _SUNDAY else 0 :]
            days[day] = league.PlayedDay("3x3", "full", tuple(map(result, tried)))
            if not back:
                boards[day] = DayBoard("3x3", "full", str(day), tuple(who.number for who in tried))
        room, saved[monday] = league.file(room, monday, league.Week(days))
    return SavedRoom(1, replace(room, days=boards), Score(), [], [], b"", 300 * DAY, saved)


async def _ask(owner: Client, _: int) -> float:
    began = time.monotonic()
    await owner.league()
    return time.monotonic() - began


async def _end_a_try(owner: Client, seat: int) -> float:
    """From the solving move until the group's room tells that the try is in its week."""
    changes = owner.room.league_changes
    async with try_day(owner.invitation, _token(seat), _SUNDAY) as own:
        moves = solve(await own.next_board(), quick=True)
        await owner.until(lambda room: room.league_changes == changes + 1)
        await asyncio.sleep(0.3)  # so that the room's last message does not put off the next
        began = time.monotonic()
        own.move(moves)
        await owner.until(lambda room: room.league_changes == changes + 2)
        return time.monotonic() - began


async def _figures(step: Callable[[int], Awaitable[float]], runs: int, racer: Bystander) -> str:
    racer.take_waits()
    took_s = median([await step(number) for number in range(runs)])
    return f"{1000 * took_s:.0f} ms | {racer.take_waits().longest_ms:.0f} ms"


async def measure(kind: str, members: int, weeks: int, runs: int) -> None:
    noon = datetime(_SUNDAY.year, _SUNDAY.month, _SUNDAY.day, 12, tzinfo=UTC)
    shift_ms = (noon - datetime.now(UTC)) // timedelta(milliseconds=1)
    async with Layout() as layout:
        kept = layout.store(kind)
        config = Config(data_dir=kept) if isinstance(kept, Path) else Config(redis=kept)
        async with open_store(config, "restore") as ((store,), _):
            await store.restore(_full_league(members, weeks, runs))
            size = (await store.records.usage()).room_bytes
        command = sys.executable, "-c", _SERVE.format(shift_ms), "serve"
        node = layout.enter_context(ServerProcess(layout.folder, *flags_for(kept), command=command))
        with bystander(node.url, COMMAND, [node.pid]) as racer:
            async with resume(f"{node.url}?room={_CODE}", _token(0), keep_seat=True) as owner:
                steps = partial(_ask, owner), partial(_end_a_try, owner)
                figures = [await _figures(step, runs, racer) for step in steps]
        print_row(kind, weeks, f"{size / 1000:,.0f} KB", *figures)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark league", description=__doc__)
    parser.add_argument("--members", type=int, default=200)
    parser.add_argument("--runs", type=int, default=20, help="of each step, at most the members")
    options = parser.parse_args()
    print_head("Store", "Weeks", "Size", "Asking", "Worst wait", "Ending a try", "Worst wait")
    for kind in STORES:
        for weeks in (1, league.WEEKS_KEPT):
            process.run(measure(kind, options.members, weeks, min(options.runs, options.members)))


if __name__ == "__main__":
    main()
