"""Stores, races that leave records in them, and long races written straight to them."""

import asyncio
import json
import subprocess
from typing import NamedTuple

from tests.support.wire import BOARD, SOLUTION
from tilerace_server.config import flag_for
from tilerace_server.export import move_log
from tilerace_server.rules.state import MoveRun
from tilerace_server.store.contract import Append, Batch

START_TILES = bytes(map(int, BOARD.replace("/", " ").split())).hex()


class KeptIn(NamedTuple):
    """A store, as `start_site` takes it in `settings`, and as a command does in `flags`."""

    setting: str
    value: object

    @property
    def settings(self):
        return {self.setting: self.value}

    @property
    def flags(self):
        return flag_for(self.setting), str(self.value)


def files_with(folder, text):
    """In another process, since closing a database's file here would drop this process's locks."""
    return subprocess.run(["grep", "-rl", text, folder], capture_output=True).stdout.split()


async def solo_race(site, name="Ana", bot=False, **options):
    """Gives the finished room."""
    wire = await site.open(**options)
    await wire.do("create", name=name, bot=bot, settings={"board": BOARD, "countdown_s": 0})
    await (await wire.do("start")).sees(phase="racing")
    await wire.move(SOLUTION)
    return await wire.sees(phase="finished")


async def add_steps(site, host, steps, per_append=500):
    """Takes each seat up and down, far faster than a node would allow."""
    store = site.nodes[0].services.partition(host.code).store
    room = await store.state(host.code)
    for at in range(0, steps, per_append):
        moves, slides = "UD" * (per_append // 2), at + per_append
        appends = [
            Append(seat.connection.id, MoveRun(seat.number, at, moves, 3, slides, START_TILES))
            for seat in room.seats
        ]
        log = b"".join(move_log.pack(lane, moves, at) for lane in range(len(appends)))
        await store.append([Batch(room.code, room.race_id, appends, log)])
    await host.sees_racer(steps=steps)


async def long_record(site, racers=4, steps=20_000):
    host, *_ = await site.race(racers)
    await add_steps(site, host, steps)
    await host.do("end")
    return host.room["record"]


async def request(site, path, *headers):
    """Sends a request and reads nothing. Gives the connection's reader and writer."""
    reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
    writer.write("\r\n".join([f"GET /{path} HTTP/1.0", *headers, "", ""]).encode())
    return reader, writer


def json_body(response):
    return json.loads(response.partition(b"\r\n\r\n")[2])
