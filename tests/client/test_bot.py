import asyncio
import random
import signal

import pytest

from tests.support.boards import solves
from tests.support.processes import TILERACE, tilerace
from tilerace import Size, scramble
from tilerace_client.bot import performance


def test_bots_solve_in_different_ways_at_about_their_pace():
    board = scramble(Size(4, 4), "a")
    runs = [list(performance(board, 4, random.Random(seed))) for seed in range(20)]
    solutions = {"".join(letter for _, letter in run) for run in runs}
    assert len(solutions) == 20
    assert all(solves(board, moves) for moves in solutions)
    waits = [wait for run in runs for wait, _ in run]
    assert len(waits) / sum(waits) == pytest.approx(4, rel=0.1)


async def test_bots_ready_up_race_rematch_and_leave_on_ctrl_c(node):
    host = await node.create(size="3x3")
    flags = ["--server", node.url, "--count", "3", "--tps", "80"]
    bots = await asyncio.create_subprocess_exec(*TILERACE, "bot", host.code.lower(), *flags)
    try:
        await host.until(lambda: sum(r["bot"] and r["ready"] for r in host.room["racers"]) == 3)
        await host.do("kick", seat=3)
        for race in (1, 2):
            await host.do("start")
            await host.sees(phase="racing", race=race)
            await host.do("give_up")
            room = await host.sees(phase="finished")
            assert [racer["place"] for racer in room["racers"]] == [1, 2, None]
    finally:
        bots.send_signal(signal.SIGINT)
        assert await bots.wait() == 0
    await host.until(lambda: sum(not racer["left"] for racer in host.room["racers"]) == 1)


async def test_a_wrong_room_gets_one_line(node):
    link = f"{node.url}?room=ZZZZZZ"
    code, _, errors = await asyncio.to_thread(tilerace, "bot", link, "--count", "3")
    assert (code, errors.count("\n")) == (1, 1)
    assert "no room ZZZZZZ" in errors
    assert (await asyncio.to_thread(tilerace, "bot", "nonsense"))[0] == 2
