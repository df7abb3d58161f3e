"""How the shipped Caddyfile shares requests among nodes."""

import asyncio
import json
import os
import socket
import subprocess
from contextlib import AsyncExitStack

import pytest

from harness.processes import ServerProcess, free_port, program
from harness.proxy import SHIPPED_CADDYFILE, NodeNames, caddy
from harness.waiting import eventually
from tests.support.wire import BOARD, SOLUTION, Site, fetch
from tilerace_client import create, join

HOSTS = ["127.0.0.1", "127.0.0.2"]


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def front(tmp_path, stack, port):
    """The URL of a Caddy that looks for nodes on `port` of both hosts."""
    names = stack.enter_context(NodeNames())
    names.addresses += HOSTS
    proxy = caddy(tmp_path, SHIPPED_CADDYFILE, NODE_PORT=port, NODE_LOOKUP=names.option)
    return stack.enter_context(proxy).url


def sockets(node):
    lines = fetch(f"{node.url}metrics").body.decode().splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith("tilerace_sockets "))


async def test_a_room_stays_on_one_node_and_moves_whole_when_that_freezes_or_dies(
    tmp_path, stack, port, front, redis
):
    nodes = [
        stack.enter_context(ServerProcess(tmp_path, "--redis", redis.url, host=host, port=port))
        for host in HOSTS
    ]
    clients = [await stack.enter_async_context(create(front, "Ana"))]
    for name in ("Bo", "Cy", "Di"):
        clients.append(await stack.enter_async_context(join(clients[0].invitation, name)))
    other, own = sorted(nodes, key=sockets)
    assert (sockets(other), sockets(own)) == (0, 4)

    def all_on(node):
        return all(client.online for client in clients) and sockets(node) == 4

    own.freeze()
    for client in clients:
        client.drop()
    await eventually(lambda: all_on(other))
    own.thaw()
    await eventually(lambda: sockets(own) == 0)
    other.kill()
    await eventually(lambda: all_on(own))


async def test_racers_who_solve_in_a_restart_get_back_while_their_places_are_held(
    tmp_path, stack, port, front, redis
):
    node = stack.enter_context(ServerProcess(tmp_path, "--redis", redis.url, port=port))
    settings = {"board": BOARD, "countdown_s": 0}
    host = await stack.enter_async_context(create(front, "Ana", settings))
    guest = await stack.enter_async_context(join(host.invitation, "Bo"))
    await host.start()
    await asyncio.gather(host.next_board(), guest.next_board())
    await asyncio.to_thread(node.stop)
    guest.move(SOLUTION)
    await asyncio.sleep(0.6)  # the subject is the passing of time
    host.move(SOLUTION)
    await asyncio.to_thread(node.start)
    first, second = (await host.until(lambda room: room.phase == "finished")).racers
    assert (first.name, second.time_ms - first.time_ms > 400) == ("Bo", True)


async def test_a_frozen_node_delays_the_page_once_and_not_for_each_file(
    tmp_path, stack, port, front
):
    stack.enter_context(ServerProcess(tmp_path, "--memory", port=port))
    # Like a frozen node's, this port takes connections and answers none.
    frozen = stack.enter_context(socket.create_server((HOSTS[1], port)))
    assert [(await Site(front).get("")).status for _ in range(6)] == [200] * 6
    assert [(await Site(front).get("api/races/none")).status for _ in range(2)] == [404] * 2
    frozen.setblocking(False)
    frozen.accept()[0].close()
    with pytest.raises(BlockingIOError):
        frozen.accept()


async def test_the_log_of_an_outage_has_no_rooms_code_and_no_records_id(tmp_path, port):
    record, code = "0123456789abcdef01234567", "K7QF2M"
    paths = (f"?replay={record}", f"api/races/{record}", f"ws?room={code}", code)
    with NodeNames() as names:
        names.addresses += HOSTS
        with caddy(tmp_path, SHIPPED_CADDYFILE, NODE_PORT=port, NODE_LOOKUP=names.option) as proxy:
            referer = f"{proxy.url}?challenge={record}"
            await asyncio.gather(*(Site(proxy.url).get(path, Referer=referer) for path in paths))
            await eventually(lambda: proxy.output.count("http.log.error") >= len(paths))
    assert (record in proxy.output, code in proxy.output) == (False, False)


def test_only_a_record_may_take_a_minute_to_begin():
    adapt = [program("caddy"), "adapt", "--config", SHIPPED_CADDYFILE]
    config = json.loads(subprocess.check_output(adapt, env={**os.environ, "SITE": ":80"}))
    (server,) = config["apps"]["http"]["servers"].values()
    patience = [
        (route.get("match"), handler["transport"]["response_header_timeout"] / 1e9)
        for route in server["routes"]
        for handler in route["handle"]
        if handler["handler"] == "reverse_proxy"
    ]
    assert patience == [([{"path": ["/api/races/*"]}], 60), (None, 5)]
