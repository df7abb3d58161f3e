"""Long board texts, which are slow to read, and so wait their turn."""

import asyncio

from tests.support.wire import BOARD
from tilerace_server.node import node as node_module

REMARKS = "# from the club's collection\n" * 50


async def test_a_flood_of_long_boards_is_refused_and_short_ones_pass(start_site, monkeypatch):
    monkeypatch.setattr(node_module, "_LONG_BOARDS_PER_S", 0.001)
    node = await start_site(memory=True)
    hosts = [await node.create() for _ in range(3)]
    asked = (host.ask("settings", settings={"board": REMARKS + BOARD}) for host in hosts)
    errors = list(filter(None, await asyncio.gather(*asked)))
    assert [error["code"] for error in errors] == ["unavailable"] * 2
    await hosts[0].do("settings", settings={"board": BOARD})


async def test_a_size_shapes_a_long_flat_list_in_a_new_room(node):
    host = await node.create(size="3x2", board=REMARKS + "1 2 3 4 0 5")
    assert (await (await host.do("start")).sees(phase="racing"))["board"] == "1 2 3/4 0 5"
