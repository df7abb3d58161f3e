"""Rehearses a host's worst day: a load test, each node killed, and a restore after losing Redis."""

import argparse
import asyncio
from contextlib import AsyncExitStack

from harness.processes import TILERACE
from harness.sites import ComposeSite, ProcessSite, Site, output_of
from tilerace_client import Client, create, join, process

_PASSWORD = "rehearsal"
_PATIENCE_S = 300
_SETTINGS = {"board": "1 2 3/0 4 5/7 8 6", "countdown_s": 0}
_DETOUR, _SOLUTION = "UD", "LLU"


async def rehearse(site: Site) -> None:
    url = site.url.replace("://", f"://:{_PASSWORD}@")
    async with AsyncExitStack() as stack:
        stack.push_async_callback(site.down)
        print("Starting the site.", flush=True)
        await site.up()

        print("Running a load test through Caddy.", flush=True)
        await output_of([*TILERACE, "load", url, "--racers", "16", "--seconds", "2"])

        ana = await stack.enter_async_context(create(url, "Ana", _SETTINGS, patience_s=_PATIENCE_S))
        joining = join(f"{url}?room={ana.room.room}", "Bo", patience_s=_PATIENCE_S)
        bo = await stack.enter_async_context(joining)
        await ana.start()
        await asyncio.gather(ana.next_board(), bo.next_board())
        for node in range(site.nodes):
            print(f"Killing node {node + 1} in mid-race.", flush=True)
            await site.kill(node)
            ana.move(_DETOUR)
            await _sees(bo, ana, steps=(node + 1) * len(_DETOUR))
            await site.start(node)

        print("Backing up, losing Redis's data, and restoring.", flush=True)
        backup = await site.backup()
        await site.down()
        await site.restore(backup)
        await site.up()
        for racer in (ana, bo):
            racer.move(_SOLUTION)
        await _sees(bo, ana, steps=site.nodes * len(_DETOUR) + len(_SOLUTION))
        async with asyncio.timeout(_PATIENCE_S):
            room = await bo.until(lambda room: room.phase == "finished")

        record = f"{url}?replay={room.record}"
        print((await output_of([*TILERACE, "verify", record])).decode(), end="")


async def _sees(observer: Client, racer: Client, steps: int) -> None:
    async with asyncio.timeout(_PATIENCE_S):
        await observer.until(
            lambda room: any((r.seat, r.steps) == (racer.seat, steps) for r in room.racers)
        )


def main() -> None:
    parser = argparse.ArgumentParser("scripts/rehearse", description=__doc__)
    parser.add_argument("--processes", action="store_true", help="run the layout without Docker")
    site = ProcessSite if parser.parse_args().processes else ComposeSite
    process.run(rehearse(site(_PASSWORD)))


if __name__ == "__main__":
    main()
