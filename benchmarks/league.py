"""What a large league costs in its first week and after a year, and how it holds up other rooms."""

import argparse
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from benchmarks import cpu
from benchmarks.stalls.bystander import COMMAND, bystander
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


class Meter:
    """Notes the CPU time that these processes and their workers use in each block."""

    def __init__(self, pids: list[int]) -> None:
        self.blocks_s: list[float] = []
        self._pids = pids

    @contextmanager
    def running(self) -> Iterator[None]:
        before = cpu.with_children_s(self._pids)
        yield
        self.blocks_s.append(cpu.with_children_s(self._pids) - before)


async def _ask(owner: Client, _seat: int, meter: Meter) -> None:
    with meter.running():
        await owner.league()


async def _end_a_try(owner: Client, seat: int, meter: Meter) -> None:
    """From the solving move until the group's room tells that the try is in its week."""
    changes = owner.room.league_changes
    async with try_day(owner.invitation, _token(seat), _SUNDAY) as own:
        moves = solve(await own.next_board(), quick=True)
        await owner.until(lambda room: room.league_changes == changes + 1)
        with meter.running():
            own.move(moves)
            await owner.until(lambda room: room.league_changes == changes + 2)


async def measure(kind: str, members: int, weeks: int, runs: int) -> None:
    noon = datetime(_SUNDAY.year, _SUNDAY.month, _SUNDAY.day, 12, tzinfo=UTC)
    shift_ms = (noon - datetime.now(UTC)) // timedelta(milliseconds=1)
    async with Layout() as layout:
        kept = layout.store(kind)
        config = Config(data_dir=kept) if isinstance(kept, Path) else Config(redis=kept)
        async with open_store(config, "restore") as ((store,), _):
            await store.restore(_full_league(members, weeks, 2 * runs))
            size = (await store.records.usage()).room_bytes
        command = sys.executable, "-c", _SERVE.format(shift_ms), "serve"
        node = layout.enter_context(ServerProcess(layout.folder, *flags_for(kept), command=command))
        pids = [node.pid, *(each.pid for each in layout.redises)]
        figures: list[str] = []
        async with resume(f"{node.url}?room={_CODE}", _token(0), keep_seat=True) as owner:
            for step in (_ask, _end_a_try):
                # The cost is measured first, since a bystander would add its own.
                meter = Meter(pids)
                for seat in range(runs):
                    await step(owner, seat, meter)
                cost_ms = 1000 * median(meter.blocks_s)
                with bystander(node.url, COMMAND, pids) as racer:
                    racer.take_waits()
                    for seat in range(runs, 2 * runs):
                        await step(owner, seat, meter)
                    figures += f"{cost_ms:.0f} ms", f"{racer.take_waits().longest_ms:.0f} ms"
        print_row(kind, weeks, f"{size / 1000:,.0f} KB", *figures)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark league", description=__doc__)
    parser.add_argument("--members", type=int, default=200)
    parser.add_argument("--runs", type=int, default=20, help="of each step, for each figure")
    options = parser.parse_args()
    if not 0 < 2 * options.runs <= options.members:
        parser.error("--runs must be from 1 to half of --members")
    print_head("Store", "Weeks", "Size", "Asking", "Worst wait", "Ending a try", "Worst wait")
    for kind in STORES:
        for weeks in (1, league.WEEKS_KEPT):
            process.run(measure(kind, options.members, weeks, options.runs))


if __name__ == "__main__":
    main()
