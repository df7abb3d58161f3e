import asyncio
import gc
import sys

import pytest
from websockets.exceptions import InvalidStatus

from harness.waiting import eventually
from tests.support.wire import BOARD, SOLUTION
from tilerace import messages
from tilerace_server.node import rate_limits
from tilerace_server.node.node import Visitor
from tilerace_server.node.rate_limits import TokenBucket
from tilerace_server.node.session import Session


async def open_from(site, address):
    return await site.open(additional_headers={"X-Forwarded-For": address})


@pytest.mark.limits(max_sockets=2)
async def test_a_full_node_closes_with_1013_until_it_has_room(node):
    first, _, third = [await node.open() for _ in range(3)]
    assert await third.closed() == 1013
    assert "--max-sockets" in third.socket.close_reason
    await first.close()
    await node.get("healthz")
    await node.create()


@pytest.mark.limits(max_sockets_per_address=2)
async def test_sockets_per_address(node):
    *_, third = [await open_from(node, "203.0.113.1") for _ in range(3)]
    assert await third.closed() == 1013
    assert "--max-sockets-per-address" in third.socket.close_reason
    await (await open_from(node, "203.0.113.2")).settle()
    for _ in range(3):
        await (await node.open()).settle()


@pytest.mark.limits(max_rooms_per_address=2)
async def test_new_rooms_per_address(node):
    wire = await open_from(node, "203.0.113.1")
    for _ in range(2):
        await (await wire.do("create", name="A")).do("leave")
    error = await wire.ask("create", name="A")
    assert (error["code"], "--max-rooms-per-address" in error["message"]) == ("rate_limited", True)
    await (await open_from(node, "203.0.113.2")).do("create", name="A")


@pytest.mark.limits(max_rooms_per_address=2)
async def test_a_burst_gets_no_more_rooms_and_a_refusal_costs_none(site):
    wires = [
        await site.open(site.url, additional_headers={"X-Forwarded-For": "203.0.113.1"})
        for _ in range(9)
    ]
    for wire in wires:
        assert await wire.refused("create", name="") == "bad_name"
    errors = await asyncio.gather(*(wire.ask("create", name="A") for wire in wires))
    assert errors.count(None) == 2


@pytest.mark.limits(max_races_per_address=1)
async def test_new_races_per_address(node):
    wire = await (await open_from(node, "203.0.113.1")).do(
        "create", name="A", settings={"countdown_s": 0}
    )
    await (await wire.do("start")).sees(phase="racing")
    await wire.do("end")
    assert await wire.refused("start") == "rate_limited"


@pytest.mark.limits(max_wrong_codes_per_address=2)
async def test_guessing_codes_is_stopped_but_a_seat_can_still_be_resumed(node):
    host, wire = await node.create(), await open_from(node, "203.0.113.1")
    for _ in range(2):
        assert await wire.refused("join", room="ZZZZZZ", name="A") == "no_such_room"
    assert await wire.refused("join", room=host.code, name="A") == "rate_limited"
    assert await wire.refused("resume", room=host.code, token="x") == "rate_limited"
    await wire.do("resume", room=host.code, token=host.token)


@pytest.mark.limits(max_wrong_codes_per_address=2)
async def test_wrong_codes_sent_at_once_are_looked_up_only_within_the_limit(site):
    headers = {"X-Forwarded-For": "203.0.113.1"}
    wires = [await site.open(site.url, additional_headers=headers) for _ in range(40)]
    guesses = (wire.refused("join", room=f"ZZZZ{n:02}", name="A") for n, wire in enumerate(wires))
    assert (await asyncio.gather(*guesses)).count("no_such_room") == 2


@pytest.mark.limits(max_wrong_codes_per_address=2)
async def test_asking_about_rooms_over_http_shares_the_limit_on_wrong_codes(node):
    host = await node.create()
    codes = [host.code] * 3 + ["ZZZZZZ", "nonsense", host.code]
    replies = [await node.get(f"api/rooms/{code}", X_Forwarded_For="203.0.113.1") for code in codes]
    assert [reply.status for reply in replies] == [200, 200, 200, 404, 404, 429]


def test_an_allowance_refills_with_time_and_not_before(monkeypatch):
    now = 0
    monkeypatch.setattr(rate_limits, "monotonic", lambda: now)
    limit = rate_limits.RateLimit("new rooms", "max_rooms_per_address", 2, 600_000)
    limit.spend("203.0.113.1", 2)
    now = 299
    assert (limit.spent("203.0.113.1"), limit.spent("203.0.113.2")) == (True, False)
    now = 301
    assert not limit.spent("203.0.113.1")


async def test_a_class_of_60_behind_one_address_hits_no_limit(node):
    host = await node.create(board=BOARD)

    async def pupil():
        practice, wire = [await open_from(node, "203.0.113.1") for _ in range(2)]
        for _ in range(3):
            await (await practice.do("create", name="A")).do("leave")
            assert await wire.refused("join", room="ZZZZZZ", name="A") == "no_such_room"
        return await wire.do("join", room=host.code, name="A")

    pupils = await asyncio.gather(*(pupil() for _ in range(60)))
    await host.do("start")
    for wire in pupils:
        await wire.sees(phase="racing")
        await wire.move(SOLUTION)
    await host.sees_racer(pupils[-1].seat, place=60)


@pytest.mark.limits(max_watchers=2)
async def test_watchers_are_bounded_across_nodes(site):
    host = await site.create()
    first, _ = await site.watch(host), await site.watch(host)
    wire = await site.open()
    assert await wire.refused("join", room=host.code, watch=True) == "room_full"
    await first.close()

    async def let_in():
        return await wire.ask("join", room=host.code, watch=True) is None

    await eventually(let_in)


@pytest.mark.config(public_url="https://race.example/p/", allowed_origins=("https://app.example/",))
async def test_a_foreign_origin_is_refused(node):
    for origin in (None, node.url[:-1], "https://race.example", "https://app.example:443"):
        await (await node.open(origin=origin)).settle()
    for origin in ("https://evil.example", "http://127.0.0.1:1", "http://app.example", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            await node.open(origin=origin)


async def test_metrics(node):
    host, _ = await node.race()
    await host.refused("start")
    await host.move("LL")
    await host.sees_racer(steps=2)
    lines = (await node.get("metrics")).body.decode().splitlines()
    values = dict(line.rsplit(" ", 1) for line in lines if line.startswith("tilerace_"))
    assert {
        "tilerace_sockets": "2.0",
        "tilerace_rooms": "1.0",
        "tilerace_store_up": "1.0",
        "tilerace_moves_total": "2.0",
        'tilerace_refusals_total{code="wrong_phase"}': "1.0",
        "tilerace_commit_seconds_count": "1.0",
    }.items() <= values.items()
    assert float(values["tilerace_loop_lag_seconds_count"]) > 0


@pytest.mark.full
async def test_memory_is_flat_after_10000_rooms(start_site, redis):
    (node,) = (await start_site(redis=redis.url)).nodes

    class Socket:
        """Stands in for the socket, whose 10,000 handshakes would take most of the time."""

        def __init__(self):
            self.welcomed, self.heard_at = asyncio.Event(), 0

        def send(self, _):
            self.welcomed.set()

        def measure_lag(self):
            pass

        def set_reading(self, _):
            pass

    async def come_and_go(rooms):
        for _ in range(rooms // 50):
            session = Session(node, Visitor(socket := Socket(), None))
            session.receive(messages.Create("A"), 0)
            await socket.welcomed.wait()
            session.close(by_client=True)

    async def blocks_after(rooms):
        await asyncio.gather(*(come_and_go(rooms) for _ in range(50)))
        await eventually(lambda: not node.rooms)
        await asyncio.sleep(0.1)  # the last paced `room` has its timer
        gc.collect()
        return sys.getallocatedblocks()

    warm = await blocks_after(5000)  # fills the bounded caches
    assert await blocks_after(10_000) - warm < 2000, "less than one object for five rooms"


async def test_a_rooms_writes_are_paced_by_who_is_there_and_not_by_who_has_been(node, monkeypatch):
    host, costs = await node.create(), []
    for _ in range(40):
        await (await node.join(host)).close()
    await host.until(lambda: sum(racer["connected"] for racer in host.room["racers"]) == 1)
    monkeypatch.setattr(TokenBucket, "overdraw", lambda _, now, cost: costs.append(cost))
    await host.do("ready", ready=True)
    assert max(costs) == 2
