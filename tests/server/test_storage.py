"""Records are small, and racing goes on when there is no room for them."""

import asyncio
from ipaddress import ip_network

import pytest

from harness.processes import RedisProcess
from harness.waiting import eventually
from tests.support.commands import run
from tests.support.storage import add_steps, long_record, solo_race
from tests.support.wire import SOLUTION
from tilerace_server import logs
from tilerace_server.config import DAY
from tilerace_server.store.redis.keys import Scope

MB = 2**20


def usage(site):
    return site.nodes[0].services.storage.usage


async def fill(site, size):
    """Has people race until every node knows that their rooms and records take that much."""
    rooms = []
    while usage(site).share(size) < 1:
        rooms.append(await solo_race(site))
        await eventually(
            lambda: all(node.services.storage.usage.records == len(rooms) for node in site.nodes)
        )
    return rooms


@pytest.fixture
def own_redis(tmp_path):
    with RedisProcess(tmp_path) as redis:
        yield redis


def limit_memory(redis, headroom):
    redis.run("CONFIG", "SET", "maxmemory", redis.run("INFO", "memory")["used_memory"] + headroom)


async def test_a_move_takes_about_four_bytes_and_the_count_of_them_is_near(start_site, redis):
    site = await start_site(redis=redis.url)
    host, *_ = await site.race(8)
    await add_steps(site, host, 2000, per_append=2)
    await host.do("end")
    taken = sum(
        redis.run("MEMORY", "USAGE", key, "SAMPLES", 0) for key in redis.run("KEYS", "*:record:*")
    )
    assert 4 <= taken / 16_000 < 4.6
    assert await eventually(lambda: usage(site).record_bytes) == pytest.approx(taken, rel=0.1)


@pytest.mark.config(record_bytes=6000)
async def test_when_the_budget_is_spent_races_go_on_unrecorded_and_nothing_is_deleted(site, caplog):
    rooms = await fill(site, 6000)
    assert {room["no_record"] for room in rooms} == {None}
    assert "storage is spent: races go unrecorded" in caplog.messages
    metrics = (await site.get("metrics")).body.decode()
    assert float(metrics.partition("\ntilerace_storage_share ")[2].split()[0]) > 1

    host, guest = await site.race(rounds=2)
    assert host.room["no_record"] == "storage_full"
    await guest.move(SOLUTION)
    await host.sees_racer(1, place=1)
    await host.do("end")
    await guest.sees(phase="finished", record=None, no_record="storage_full")
    (past,) = (await host.do("score")).all("score")[0]["races"]
    assert (past["winner"], past["record"], host.room["match"]["played"]) == ("Guest 1", None, 1)
    assert {(await site.get(f"api/races/{room['record']}")).status for room in rooms} == {200}


@pytest.mark.config(record_bytes=20_000)
async def test_the_log_warns_from_four_fifths_of_the_budget(node, caplog):
    await fill(node, 16_000)
    assert "storage is nearly spent" in caplog.messages
    assert "storage is spent: races go unrecorded" not in caplog.messages


@pytest.mark.timings(record_kept=1500, room_kept=1500)
async def test_records_and_rooms_that_expire_make_room_again(site):
    await solo_race(site)
    await eventually(lambda: usage(site).records and usage(site).room_bytes)
    await site.wires[0].close()
    await eventually(lambda: (usage(site).record_bytes, usage(site).room_bytes) == (0, 0))


@pytest.mark.config(record_bytes=12_000)
async def test_idle_rooms_that_nobody_raced_in_make_way_and_never_cost_people_a_record(site):
    raced, in_use, idle = await solo_race(site), await site.create(), []
    await site.wires[0].close()
    for number in range(20):
        idle.append(await site.create(league={} if number % 2 else None))
        await idle[-1].close()

    async def statuses(*codes):
        return [(await site.get(f"api/rooms/{code}")).status for code in codes]

    await eventually(lambda: not any(w.code in node.rooms for w in idle for node in site.nodes))
    await eventually(lambda: usage(site).spare_bytes and usage(site).excess(12_000) <= 0)
    assert (await solo_race(site))["record"]
    assert await statuses(raced["room"], in_use.code) == [200, 200]

    async def made_way():
        return (await statuses(*(wire.code for wire in idle))).count(404) >= 10

    await eventually(made_way)


@pytest.mark.config(trusted_proxies=(ip_network("127.0.0.1"),))
@pytest.mark.limits(max_record_mb_per_address=1)
async def test_an_address_s_allowance_counts_the_bytes_of_its_records(node):
    storage, greedy = node.nodes[0].services.storage, {"X-Forwarded-For": "203.0.113.1"}
    storage.charge(MB - 3000, "203.0.113.1")  # leaves enough for a room, a record and 135 moves
    wire = await node.open(additional_headers=greedy)
    await wire.do("create", name="A", settings={"board": "1 2/0 3", "countdown_s": 0})
    await (await wire.do("start")).sees(phase="racing", no_record=None)
    await wire.move("DU" * 100)
    await wire.sees(phase="racing", no_record="address_limit")
    assert (await solo_race(node, additional_headers={"X-Forwarded-For": "203.0.113.2"}))["record"]


@pytest.mark.config(trusted_proxies=(ip_network("127.0.0.1"),))
@pytest.mark.limits(max_record_mb_per_address=1)
async def test_a_latecomer_whose_allowance_is_spent_costs_a_running_race_nothing(node):
    node.nodes[0].services.storage.charge(2 * MB, "203.0.113.1")
    (racer,) = await node.race(1)
    late = await node.open(additional_headers={"X-Forwarded-For": "203.0.113.1"})
    await (await late.do("join", room=racer.code, name="Late")).do("ready", ready=True)
    await racer.move(SOLUTION)
    assert (await racer.sees(phase="finished"))["record"]


@pytest.mark.config(record_bytes=MB)
@pytest.mark.parametrize("damage", [("LPUSH", "junk"), ("SET", "junk")])
async def test_a_damaged_budget_is_written_again(start_site, redis, damage):
    redis.run(damage[0], Scope(None).budget, damage[1])
    await start_site(redis=redis.url)
    await eventually(lambda: redis.run("MGET", Scope(None).budget) == [str(MB)])


@pytest.mark.config(trusted_proxies=(ip_network("127.0.0.1"),))
@pytest.mark.limits(max_record_mb_per_address=1)
async def test_a_race_is_recorded_if_anyone_in_it_has_allowance_and_they_pay(
    node, caplog, monkeypatch
):
    monkeypatch.setattr(logs, "_quiet_until", {})
    storage, spent, fresh = node.nodes[0].services.storage, "203.0.113.1", "203.0.113.2"
    storage.charge(2 * MB, spent)
    storage.charge(MB - 3000, fresh)
    host, guest = [
        await node.open(additional_headers={"X-Forwarded-For": a}) for a in (fresh, spent)
    ]
    await host.do("create", name="Host", settings={"board": "1 2/0 3", "countdown_s": 0})
    await guest.do("join", room=host.code, name="Guest")
    await (await host.do("start")).close()
    await guest.sees_racer(0, connected=False)
    await guest.sees(phase="racing", no_record=None)
    await guest.move("DU" * 100)
    await guest.sees(no_record="address_limit")
    assert any("allowance is spent" in message for message in caplog.messages)


@pytest.mark.config(record_bytes=13_000)
async def test_bots_records_make_way_oldest_first_and_never_cost_people_theirs(site):
    of_bots = [(await solo_race(site, bot=True))["record"] for _ in range(8)]
    for wire in site.wires:
        await wire.close()
    of_people = [(await solo_race(site))["record"] for _ in range(2)]

    async def kept():
        found = [(await site.get(f"api/races/{id}")).status for id in of_bots + of_people]
        return found[:4] == [404] * 4 and found[-2:]

    assert await eventually(kept) == [200, 200]


@pytest.mark.timings(racers_away=300)
async def test_a_race_ends_and_is_recorded_with_nobody_connected(site):
    winner, dropped = await site.race()
    await winner.move(SOLUTION)
    await winner.sees_racer(place=1)
    for wire in (winner, dropped):
        await wire.close()
    await eventually(lambda: usage(site).records)
    room = await site.json(f"api/rooms/{winner.code}")
    assert (room["phase"], (await site.resume(winner)).room["end_reason"]) == (
        "finished",
        "absence",
    )


@pytest.mark.timings(second=100, check=3_600_000)
async def test_whoever_reads_a_room_after_its_deadline_finds_the_race_ended(node):
    (racer,) = await node.race(1, time_limit_s=10)
    await racer.move("L")
    await racer.close()
    await eventually(lambda: not node.nodes[0].rooms)
    await asyncio.sleep(1)  # the subject is the passing of time
    assert (await node.json(f"api/rooms/{racer.code}"))["phase"] == "finished"


async def test_a_room_in_mid_race_is_kept_for_as_long_as_its_record_would_be(node):
    (racer,) = await node.race(1)
    store = node.nodes[0].services.partitions[0].store
    assert (await store.save(racer.code)).left_ms > 364 * DAY
    await racer.do("give_up")
    await racer.sees(phase="finished")
    assert (await store.save(racer.code)).left_ms <= DAY


@pytest.mark.timings(storage=3_600_000)
async def test_a_big_race_ends_with_little_memory_to_spare_and_racing_goes_on(
    start_site, own_redis
):
    site = await start_site(redis=own_redis.url)
    host, *_ = await site.race(8)
    await add_steps(site, host, 40_000)
    limit_memory(own_redis, headroom=300_000)
    await host.do("end")
    assert host.room["record"]
    assert (await solo_race(site))["racers"][0]["place"] == 1


async def test_records_leave_a_reserve_under_redis_s_own_limit(start_site, own_redis):
    site = await start_site(redis=own_redis.url)
    kept = await long_record(site, steps=40_000)
    host, *_ = await site.race(8)
    await add_steps(site, host, 40_000)
    limit_memory(own_redis, headroom=400_000)
    await host.sees(phase="racing", no_record="storage_full")
    assert [key.split(":")[4] for key in own_redis.run("KEYS", "*:log")] == [kept]


async def test_a_redis_that_is_all_but_full_is_not_ready_and_says_why(
    start_site, own_redis, caplog
):
    site = await start_site(redis=own_redis.url)
    await solo_race(site)

    async def readiness(status):
        reply = await site.get("readyz")
        return reply.status == status and reply.body

    limit_memory(own_redis, headroom=10_000)
    assert b"maxmemory" in await eventually(lambda: readiness(503))
    await eventually(lambda: any("maxmemory" in message for message in caplog.messages))
    own_redis.run("CONFIG", "SET", "maxmemory", 0)
    await eventually(lambda: readiness(200))


async def test_a_redis_that_would_lose_data_gets_a_warning(start_site, tmp_path, caplog):
    with RedisProcess(tmp_path, "--maxmemory-policy", "volatile-lru") as redis:
        await start_site(redis=redis.url)
        await eventually(lambda: len(caplog.records) == 2)
        assert "noeviction" in caplog.records[0].cure
        assert "loses every room and record since its last snapshot" in caplog.messages[1]
        assert "Warning: Redis has no append-only" in (await run("status", "--redis", redis.url))[1]


@pytest.mark.parametrize("jump_ms", [-60_000, 3_600_000])
async def test_a_jump_of_redis_s_clock_changes_no_time(start_site, redis, jump_ms):
    site, loop = await start_site(2, redis=redis.url), asyncio.get_running_loop()
    began = loop.time()
    host, guest = await site.race()
    await asyncio.sleep(0.3)  # the subject is the passing of time
    # The store's time is Redis's plus this, so a change to either looks the same.
    redis.run("HINCRBY", "tilerace:1:leases", "skew", jump_ms)
    await host.move(SOLUTION)
    time_ms = (await guest.sees_racer(0, place=1))["time_ms"]
    assert 100 <= time_ms <= (loop.time() - began) * 1000
    assert guest.racer()["status"] == "racing"
