"""Two browsers with an even start. One is 300 ms away, and its node restarts while it waits."""

import asyncio
from statistics import median

import pytest

from harness.processes import ServerProcess
from harness.relay import Relay
from tests.support.wire import BOARD, SOLUTION

SLOWER_BY_S = 2


async def test_four_races_have_the_right_waits_through_a_restart_and_a_reload(
    browse, site, redis, tmp_path
):
    with ServerProcess(tmp_path, "--redis", redis.url) as node:
        async with Relay(node.port) as relay:
            host = await site.create()
            await host.do("sit_out", sit_out=True)
            await host.do("settings", settings={"even": True})
            fast = await (await browse(f"{relay.url}?room={host.code}")).join("Fast")
            slow = await (await browse(f"{site.url}?room={host.code}")).join("Slow")
            relay.delay = 0.15
            own = {1: [], 2: []}

            async def solve(page, after_s):
                await page.racing()
                await asyncio.sleep(after_s)
                await page.keys(SOLUTION)

            for race in range(1, 5):
                usual = {seat: median(times[-3:] or [0]) for seat, times in own.items()}
                waits = {seat: 0.9 * (max(usual.values()) - ms) for seat, ms in usual.items()}
                assert {s: host.racer(s)["wait_ms"] for s in own} == pytest.approx(waits, abs=2)
                await host.do("settings", settings={"board": BOARD})
                await host.do("start")
                for page in (fast, slow):
                    await page.shows("race")
                solving = asyncio.create_task(solve(slow, SLOWER_BY_S))
                if race == 3:
                    await asyncio.to_thread(node.kill)
                    await asyncio.to_thread(node.start)
                elif race == 4:
                    await fast.page.reload()
                await asyncio.gather(solve(fast, 0), solving)
                room = await host.sees(phase="finished", race=race)
                for racer in (await site.json(f"api/races/{room['record']}"))["racers"]:
                    assert racer["wait_ms"] == pytest.approx(waits[racer["seat"]], abs=2)
                    assert (racer["moves"], racer["times_ms"][0] >= racer["wait_ms"]) == (
                        SOLUTION,
                        True,
                    )
                    own[racer["seat"]].append(racer["time_ms"] - racer["wait_ms"])
                for page in (fast, slow):
                    await page.shows("room")
