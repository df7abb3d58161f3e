"""What a long race, or a greedy client, costs. `benchmarks/` measures the stalls themselves."""

import asyncio
import gzip
import json

import pytest

from harness.waiting import eventually
from tests.support.storage import add_steps, json_body, long_record, request, solo_race
from tests.support.wire import BOARD
from tilerace.proof import faults, read_record
from tilerace_server.net import downloads
from tilerace_server.node.room import requests


@pytest.fixture
def held_log(monkeypatch):
    """Makes the reading of a site's logs wait after their first part, and lists what happens."""

    def hold(site, record):
        records, events, released = site.nodes[0].services.records(record), [], asyncio.Event()
        real = records.log

        async def log(race_id):
            if race_id != record:
                async for part in real(race_id):
                    yield part
                return
            events.append("began")
            try:
                await released.wait()
            except asyncio.CancelledError:
                events.append("stopped")
                raise
            async for part in real(race_id):
                yield part

        monkeypatch.setattr(records, "log", log)
        return events, released

    return hold


async def test_entering_reads_each_racer_s_latest_run_and_not_the_race(start_site, redis):
    site = await start_site(redis=redis.url)
    host, _ = await site.race()
    await add_steps(site, host, 10_000, per_append=100)
    other = await start_site(redis=redis.url)
    watcher = await other.watch(host)
    assert (watcher.racer(1)["steps"], watcher.racer(1)["board"]) == (10_000, BOARD)
    assert [
        len(lane.moves) for lane in other.nodes[0].rooms[host.code].replica.progress.values()
    ] == [100] * 2


async def test_slides_are_counted_across_messages_and_a_resume_on_another_node(site):
    host, _ = await site.race()
    await host.move("UDL")
    await host.sees_racer(steps=3)
    host = await site.resume(host, site.urls[-1])
    await host.move("L", at=3)
    await host.move("U", at=4)
    assert (await host.sees_racer(place=1))["slides"] == 4


async def test_a_long_record_reads_the_same_plain_and_packed_and_holds(site):
    path = f"api/races/{await long_record(site)}"
    plain, packed = await site.get(path), await site.get(path, Accept_Encoding="gzip")
    assert gzip.decompress(packed.body) == plain.body
    record = read_record(plain.body)
    assert ([racer.steps for racer in record.racers], list(faults(record))) == ([20_000] * 4, [])
    assert (await site.get(path, If_None_Match=plain.getheader("ETag"))).status == 304


async def test_readers_of_a_record_share_the_work_and_a_small_one_does_not_wait(node, held_log):
    large, small = await long_record(node), (await solo_race(node))["record"]
    events, released = held_log(node, large)
    readers = [await request(node, f"api/races/{large}") for _ in range(10)]
    assert (await node.json(f"api/races/{small}"))["id"] == small
    released.set()
    assert [json_body(await reader.read())["id"] for reader, _ in readers] == [large] * 10
    assert events == ["began"]


@pytest.mark.timings(half_closed=50)
async def test_work_on_a_record_stops_when_all_its_readers_have_hung_up(node, held_log):
    record = await long_record(node)
    events, _ = held_log(node, record)
    readers = [await request(node, f"api/races/{record}") for _ in range(10)]
    await node.get("healthz")
    for _, writer in readers:
        writer.close()
    await eventually(lambda: events == ["began", "stopped"])


async def test_the_large_records_in_memory_are_bounded(node, held_log, monkeypatch):
    monkeypatch.setattr(downloads, "_MOST_LARGE", 1)
    record = await long_record(node)
    events, released = held_log(node, record)
    reader, _ = await request(node, f"api/races/{record}")
    await eventually(lambda: events)
    assert (await node.get(f"api/races/{record}/results.csv")).status == 503
    released.set()
    await reader.read()

    async def served():
        return (await node.get(f"api/races/{record}/results.csv")).status == 200

    await eventually(served)


@pytest.mark.timings(allowance=10**9)
async def test_an_address_s_downloads_are_limited_by_what_they_cost(start_site, monkeypatch):
    monkeypatch.setattr(downloads, "_WORK_MS", 50)
    node = await start_site(memory=True)
    large, small = await long_record(node), (await solo_race(node))["record"]

    async def statuses(address, path, times):
        return [(await node.get(path, X_Forwarded_For=address)).status for _ in range(times)]

    assert await statuses("203.0.113.1", f"api/races/{small}", 20) == [200] * 20
    assert await statuses("203.0.113.2", f"api/races/{large}", 2) == [200, 429]
    qr = "api/qr?link=https://example.org/%3Froom%3DK7QF2M"
    assert await statuses("203.0.113.3", qr, 6) == [200] * 5 + [429]


async def test_a_flood_of_requests_in_a_room_shares_few_writes_and_none_is_refused(
    start_site, monkeypatch
):
    monkeypatch.setattr(requests, "_WORK_BURST", 1)
    monkeypatch.setattr(requests, "_WORK_PER_S", 100)
    node = await start_site(memory=True)
    host = await node.create()
    wires = [host, *await asyncio.gather(*(node.join(host) for _ in range(8)))]
    began = asyncio.get_running_loop().time()
    for wire in wires:
        for ready in (True, False) * 3:
            await wire.send("ready", ready=ready)
    await asyncio.gather(*(wire.settle() for wire in wires))
    assert asyncio.get_running_loop().time() - began >= 5 * 0.09, "each write waited its turn"
    assert [wire.all("error") for wire in wires] == [[]] * 9


async def test_a_large_read_is_handled_whole_and_in_order_even_if_the_socket_then_closes(node):
    host, guest = await node.race()
    moves = "UD" * 90 + "LLU"
    texts = (
        json.dumps({"type": "move", "race": 1, "at": at, "moves": m}) for at, m in enumerate(moves)
    )
    guest.socket.transport.write(
        b"".join(bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text.encode() for text in texts)
    )
    guest.socket.transport.write_eof()
    await host.sees_racer(1, steps=len(moves), place=1, connected=False)
