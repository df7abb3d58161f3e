"""A node that is behind with its moves refuses new rooms, and nothing else."""

import asyncio
import logging
from time import monotonic

import pytest

from harness.waiting import eventually
from tilerace_client import create
from tilerace_server.config import Timings
from tilerace_server.node import batcher
from tilerace_server.node.node import Overload

WAITS_S = {"q": 0.1, "L": 0.3, "S": 60}  # quick, late, and after a stall


@pytest.mark.parametrize(
    ("looks", "expected"),
    [
        ("LLLLLLLLLqqqqqqqqq", ".......BBBBBBBBB.."),
        ("qSLLqqqSLLqqq", "............."),
        ("LLLqLLLqLLLLqqqLLLqq", "...........BBBBBBBBB"),
    ],
    ids=["behind for 2 s, then caught up", "stalls", "mostly behind"],
)
def test_a_node_is_busy_from_when_it_has_been_behind_until_it_has_caught_up(looks, expected):
    overload, found = Overload(Timings()), ""
    for look in looks:
        before = overload.busy
        assert overload.look(WAITS_S[look]) == (overload.busy != before)
        found += "B" if overload.busy else "."
    assert found == expected


def watch_wait(patch, reads=0, put=lambda wait_s: None):
    """Each batcher's `wait_s` then reads as given, and what it measures goes to `put`."""
    wait_s = property(lambda _: reads, lambda _, value: put(value))
    patch.setattr(batcher.MoveBatcher, "wait_s", wait_s, raising=False)


async def gauge_is(site, value):
    return f"\ntilerace_busy {value}".encode() in (await site.get("metrics")).body


@pytest.mark.timings(behind=0, move_late=1000)
async def test_a_busy_node_refuses_only_new_rooms_and_tells_its_host(node, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "tilerace")
    host, guest = await node.race()

    async def open_a_room():
        async with create(node.url, "Patient") as client:
            return client.room.phase

    with monkeypatch.context() as patch:
        watch_wait(patch, reads=5)
        await eventually(lambda: gauge_is(node, 1))
        patient = asyncio.create_task(open_a_room())
        error = await (await node.open()).ask("create", name="Late")
        assert (error["code"], error["reason"]) == ("unavailable", "busy")
        await node.join(host)
        await node.resume(guest)
        await host.move("L")
        await host.sees_racer(steps=1)
        assert (await node.get("readyz")).status == 200
        assert not patient.done()
    assert await patient == "lobby"
    assert await gauge_is(node, 0)
    told = [record.message for record in caplog.records if "new rooms" in record.message]
    assert [message.split(",")[0] for message in told] == ["node is busy", "node has caught up"]


async def test_a_store_that_has_slowed_makes_moves_wait_and_a_distant_one_does_not(
    node, monkeypatch
):
    (racer,) = await node.race(1)
    partition, calls_s, waits = node.nodes[0].services.partitions[0], [], []
    append, trips_s = partition.store.append, iter([100, 100, 400])

    async def append_from_afar(batches):
        calls_s.append(next(trips_s))
        return await append(batches)

    monkeypatch.setattr(partition.store, "append", append_from_afar)
    monkeypatch.setattr(batcher, "monotonic", lambda: monotonic() + sum(calls_s))
    watch_wait(monkeypatch, put=waits.append)
    for at, (letter, minutes) in enumerate([("L", 0), ("R", 0), ("L", 5)]):
        await racer.move(letter, at)
        await racer.sees_racer(steps=at + 1)
        assert round(max(waits) / 60) == minutes
