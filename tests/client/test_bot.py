import asyncio
import random
import signal

import pytest
from redis import Redis

from harness.processes import TILERACE, tilerace
from harness.waiting import PATIENCE_S
from tests.support import in_process
from tests.support.boards import solves
from tilerace import Size, scramble
from tilerace_client import create
from tilerace_client.bot import performance, play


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
    assert in_process.tilerace("bot", "nonsense")[0] == 2


@pytest.mark.parametrize("same_board", [False, True])
async def test_bots_race_a_rematch_that_a_failover_lost_and_the_host_starts_again(
    start_site, redis, same_board
):
    site = await start_site(redis=redis.url)
    settings = {"size": "3x3", "countdown_s": 0}
    async with create(site.url, "Ana", settings, bot=False) as host:

        async def race(seed):
            await host.settings(seed=seed)
            await host.start()
            await host.next_board()
            await host.give_up()
            async with asyncio.timeout(PATIENCE_S):
                room = await host.until(lambda room: room.phase == "finished")
            return room.race, room.racers[0].bot, room.racers[0].place

        bot = asyncio.create_task(play(host.invitation, 0, 80, print))
        await host.until(lambda room: len(room.racers) == 2)
        assert await race("first") == (1, True, 1)
        with Redis.from_url(redis.url) as store:
            replica = {key: store.dump(key) for key in store.keys("*:room:*")}
            assert await race("lost") == (2, True, 1)
            with store.pipeline() as failover:
                for key, value in replica.items():
                    failover.restore(key, 60_000, value, replace=True)
                failover.execute()
        await host.until(lambda room: room.race == 1 and all(r.connected for r in room.racers))
        assert await race("lost" if same_board else "new") == (2, True, 1)
        bot.cancel()
        await asyncio.wait([bot])
