"""A master is lost, and a replica takes over."""

import asyncio
import json

import pytest

from harness.processes import RedisProcess
from harness.relay import Relay
from harness.replicated import SETTINGS, RedisCluster, Sentinels, wait_until, wait_until_copied
from harness.waiting import eventually
from tests.support.commands import tilerace
from tests.support.deployment import Deployment, slow_loops
from tests.support.storage import solo_race
from tests.support.wire import SOLUTION
from tilerace_server.config import Config
from tilerace_server.store.choice import open_store
from tilerace_server.store.contract import StoreDown
from tilerace_server.store.redis.keys import Scope
from tilerace_server.store.redis.locators import locator_for
from tilerace_server.store.redis.urls import read_url
from tilerace_server.store.shards import shard


@pytest.fixture
def master(tmp_path):
    with RedisProcess(tmp_path, *SETTINGS) as master:
        yield master


@pytest.fixture
def replica(tmp_path, master):
    (folder := tmp_path / "replica").mkdir()
    with RedisProcess(folder, *SETTINGS, "--replicaof", "127.0.0.1", master.port) as replica:
        wait_until(lambda: replica.run("ROLE")[3] == "connected")
        yield replica


async def test_a_node_follows_an_address_to_the_promoted_replica(start_site, master, replica):
    async with Relay(master.port) as address:
        url = f"redis://127.0.0.1:{address.port}"
        site = await start_site(2, redis=url, replicas_to_wait_for=1)
        host, guest = await site.race()
        await guest.move("L")
        await host.sees_racer(1, steps=1)
        replica.run("REPLICAOF", "NO", "ONE")
        master.run("REPLICAOF", "127.0.0.1", replica.port)  # it stays up, and keeps its connections
        address.ports = [replica.port]
        await guest.move("LU", at=1)
        await host.sees_racer(1, place=1)
        await eventually(lambda: len(replica.run("PUBSUB", "CHANNELS")) == 2)


@pytest.mark.timings(store_timeout=1000)
async def test_waiting_for_a_replica_shows_nothing_on_any_node_that_it_lacks(
    start_site, master, replica, caplog
):
    site = await start_site(2, redis=master.url, replicas_to_wait_for=1)
    host, guest = await site.race()
    replica.freeze()
    await host.move(SOLUTION)
    await eventually(lambda: master.run("HGET", master.run("KEYS", "*:room:*")[0], "place:0"))
    late = await site.open()
    assert await late.refused("join", room=host.code, watch=True) == "unavailable"
    assert (await site.get("readyz")).status == 503
    assert [wire.racer(0)["steps"] for wire in (host, guest)] == [0, 0]
    replica.thaw()
    for wire in (host, guest):
        await wire.sees_racer(0, place=1)


@pytest.mark.timings(store_timeout=1000, replica_behind=3_600_000)
async def test_by_default_nothing_is_shown_that_a_promoted_replica_lacks(
    start_site, master, replica
):
    site = await start_site(redis=master.url)
    await eventually(lambda: site.nodes[0].services.partitions[0].store.calls.replicas)
    host, _ = await site.race()
    replica.run("REPLICAOF", "NO", "ONE")
    await host.move(SOLUTION)
    await eventually(lambda: not site.nodes[0].services.partitions[0].heartbeat.beating)
    assert host.racer()["steps"] == 0


@pytest.mark.timings(store_timeout=1000, replica_behind=1000)
async def test_by_default_a_replica_that_is_behind_is_passed_over_until_it_catches_up(
    start_site, master, replica, caplog
):
    caplog.set_level("INFO", "tilerace")
    site = await start_site(redis=master.url)
    await eventually(lambda: site.nodes[0].services.partitions[0].store.calls.replicas)
    host, _ = await site.race()
    replica.freeze()
    await host.move(SOLUTION)
    await host.sees_racer(place=1)
    assert "a replica is behind, and is passed over" in caplog.messages
    replica.thaw()
    await eventually(lambda: "a replica has caught up, and is waited for" in caplog.messages)


async def test_nothing_is_confirmed_by_the_count_of_an_earlier_masters_replicas(redis):
    async with open_store(Config(redis=redis.url), "read") as ((store,), _):
        store.calls.counted_for = "an earlier master"
        with pytest.raises(StoreDown, match="not been counted"):
            await store.require_ready()
        await store.heartbeat([])
        await store.require_ready()


async def test_the_search_for_masters_goes_on_after_an_unforeseen_error(
    redis_cluster, caplog, monkeypatch
):
    locator = locator_for(read_url(redis_cluster.url))
    following = asyncio.create_task(locator.follow())
    with monkeypatch.context() as patch:
        patch.setattr(locator, "_ask", lambda *_: 1 / 0)
        await eventually(lambda: "the search for Redis's masters failed" in caplog.messages)
    await eventually(lambda: locator.master("0"))
    following.cancel()
    await locator.close()


@pytest.mark.timings(store_timeout=1000, outage=1000)
async def test_too_few_replicas_is_an_outage_so_solvers_keep_their_order(
    start_site, master, replica
):
    site = await start_site(redis=master.url, replicas_to_wait_for=1)
    host, guest = await site.race()
    await guest.close()
    replica.freeze()
    await eventually(lambda: not site.nodes[0].services.partitions[0].heartbeat.beating)
    await asyncio.sleep(1.2)  # the subject is the passing of time
    await host.move(SOLUTION)
    replica.thaw()
    await eventually(lambda: site.nodes[0].services.partitions[0].heartbeat.beating)
    await (await site.resume(guest)).send("move", race=1, at=0, moves=SOLUTION, ago_ms=60_000)
    room = await host.sees(phase="finished")
    assert [racer["seat"] for racer in room["racers"]] == [1, 0]


@pytest.mark.full
@pytest.mark.parametrize(
    ("replicated", "how"), [(Sentinels, "freeze"), (RedisCluster, "kill"), (RedisCluster, "freeze")]
)
async def test_racing_goes_on_after_a_master_is_lost_and_other_masters_rooms_never_stop(
    tmp_path, replicated, how
):
    async with Deployment(tmp_path, replicated) as deployment:
        party, redis = await deployment.room(), deployment.redis
        lost = redis.master_of(shard(party.host.room.room))
        bystanders = party
        while (
            replicated is RedisCluster and redis.master_of(shard(bystanders.host.room.room)) is lost
        ):
            bystanders = await deployment.room(2)
        await party.begin()
        party.play(5)
        await party.all_seen()
        wait_until_copied(lost)
        # No replica takes over until the bystanders are done, however long their race takes.
        held = [each for each in redis.servers if each is not lost and bystanders is not party]
        for server in held:
            server.run("CONFIG", "SET", "cluster-replica-no-failover", "yes")
            server.run("CONFIG", "SET", "cluster-replica-validity-factor", "0")
        getattr(lost, how)()
        party.play(3)
        if bystanders is not party:
            await bystanders.begin()
            assert await bystanders.finish() == []
            assert party.host.me.steps == 5, "the bystanders did not wait for the failover"
        for server in held:
            server.run("CONFIG", "SET", "cluster-replica-no-failover", "no")
        assert await party.finish() == []


@pytest.mark.full
async def test_a_race_goes_on_while_its_slot_moves_to_a_master_with_another_clock(tmp_path):
    async with Deployment(tmp_path, RedisCluster) as deployment:
        party, clock = await deployment.room(), asyncio.get_running_loop().time
        began, tag = clock(), shard(party.host.room.room)
        await party.begin()
        dealt = clock()
        party.play(5)
        await party.all_seen()
        for node in deployment.nodes:
            node.freeze()
        # The store's time is the master's plus this, so changing it stands for another clock. It
        # is too little to be taken for a jump.
        deployment.redis.master_of(tag).run("HINCRBY", Scope(tag).leases, "skew", 900)
        deployment.redis.move_slot(tag)
        for node in deployment.nodes:
            node.thaw()
        party.play(2)
        await party.all_seen()
        solving = clock()
        party.play(racers=[party.host])
        await party.host.until(lambda room: room.racers[0].distance == 0)
        stored = clock()
        assert await party.finish() == []
        assert solving - dealt - 0.5 <= party.host.me.time_ms / 1000 <= stored - began + 0.1


@slow_loops
async def test_status_and_forget_work_on_a_cluster(start_site, redis_cluster):
    site = await start_site(2, redis=redis_cluster.url)
    records = [(await solo_race(site, name))["record"] for name in ("Ana", "Bo") * 4]

    async def run(*args):
        code, output, _ = await asyncio.to_thread(tilerace, *args, "--redis", redis_cluster.url)
        assert code == 0
        return output

    await run("forget", records[0])
    assert (await run("forget", "--name", "bo", "--yes")).endswith("Forgot 4 records.\n")
    status = json.loads(await run("status", "--json"))
    assert [status[name] for name in ("nodes", "rooms", "racers", "records")] == [2, 8, 8, 3]
    replies = [(await site.get(f"api/races/{record}")).status for record in records]
    assert replies == [404, 404, *[200, 404] * 3]

    lost = redis_cluster.master_of("0")
    elsewhere = [each for each in records[2::2] if redis_cluster.master_of(each[0]) is not lost]
    lost.freeze()
    try:
        status, (code, output, errors) = await asyncio.gather(
            run("status", "--json"),
            asyncio.to_thread(tilerace, "forget", "--name", "ana", "--redis", redis_cluster.url),
        )
    finally:
        lost.thaw()
    left_out = f"of 16 shards are left out: no answer from 127.0.0.1:{lost.port}."
    assert json.loads(status)["records"] == len(elsewhere)
    assert json.loads(status)["warnings"][0].endswith(left_out)
    assert code == 1 and left_out in errors
    assert all(record in output for record in elsewhere)


def test_the_wrong_kind_of_url_is_named(redis, redis_cluster):
    for url, cure in [
        (redis_cluster.servers[0].url, "redis+cluster://"),
        (redis.url.replace("redis", "redis+cluster"), "cluster support disabled"),
        (redis.url.replace("redis", "redis+sentinel") + "/races", "unknown command"),
    ]:
        code, _, errors = tilerace("serve", "--port", "0", "--redis", url)
        assert (code, cure in errors) == (2, True), errors


@pytest.mark.timings(store_timeout=5000, outage=3000, heartbeat=250, check=1000)
async def test_many_racers_resume_at_once_over_a_slow_link_with_no_refusal_and_no_false_outage(
    start_site, redis, caplog
):
    near = await start_site(redis=redis.url)
    hosts = await asyncio.gather(*(near.create() for _ in range(200)))
    for host in hosts:
        await host.close()
    await eventually(lambda: not near.nodes[0].rooms)
    async with Relay(redis.port) as link:
        link.delay = 0.3
        far = await start_site(redis=f"redis://127.0.0.1:{link.port}")
        await asyncio.gather(*map(far.resume, hosts))
        assert (caplog.messages, redis.run("HGET", Scope(None).leases, "asleep")) == ([], None)
