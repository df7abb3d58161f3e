"""Races under a seeded random mix of faults.

FAULT_RACES, FAULT_ROOMS and FAULT_SEED make it longer, wider, or new.
"""

import asyncio
import os
import random
from collections import Counter

import pytest

from tests.support.cluster import CLEAR_GAP_S, Cluster
from tests.support.replicated import RedisCluster, Sentinels
from tilerace_server.store.contract import shard

ROOMS = int(os.environ.get("FAULT_ROOMS", 3))
SETTLING_S = 2.5  # after an outage, until the places that were held back are given


async def kill(cluster, process, pause):
    process.kill()
    await asyncio.sleep(pause)
    await cluster.start(process)


async def freeze(process, pause):
    process.freeze()
    await asyncio.sleep(2 * pause)
    process.thaw()


async def swallow(link, marker, pause):
    link.down = lambda data: b"" if marker in data else data
    await asyncio.sleep(pause)
    link.down = lambda data: data
    if marker == b"message":
        link.cut()  # half a publication may have got through


async def fill(redis, pause):
    redis.run("CONFIG", "SET", "maxmemory", "1")
    await asyncio.sleep(pause)
    redis.run("CONFIG", "SET", "maxmemory", "0")


async def restart_all(cluster):
    for node in cluster.nodes:
        await cluster.restart(node)


async def kill_all(cluster, pause):
    for node in cluster.nodes:
        node.kill()
    with cluster.in_outage():
        await asyncio.sleep(1 + pause)
    await asyncio.gather(*map(cluster.start, cluster.nodes))
    await asyncio.sleep(SETTLING_S)


async def freeze_redis_long(cluster, pause):
    cluster.redis.freeze()
    with cluster.in_outage():
        await asyncio.sleep(1.5 + pause)
    cluster.redis.thaw()
    await asyncio.sleep(SETTLING_S)


async def lose_master(cluster, shard, how, pause):
    """Some pauses end before a replica is promoted, and some after."""
    master = cluster.redis.master_of(shard)
    await (kill(cluster, master, 4 * pause) if how == "kill" else freeze(master, 2 * pause))
    await asyncio.to_thread(cluster.redis.settle)


def draw_fault(cluster, parties, chance):
    which, pause = chance.randrange(2), chance.uniform(0.1, 1.5)
    node, redis = cluster.nodes[which], cluster.redis
    faults = {
        "node killed": lambda: kill(cluster, node, pause),
        "node frozen": lambda: freeze(node, pause),
        "racers cut off": lambda: asyncio.sleep(0, cluster.doors[which].cut()),
        "all nodes killed": lambda: kill_all(cluster, pause),
    }
    if cluster.replicated:
        busy = shard(chance.choice(parties).host.room.room)
        faults["master killed"] = lambda: lose_master(cluster, busy, "kill", pause)
        faults["master frozen"] = lambda: lose_master(cluster, busy, "freeze", pause)
    else:
        link = cluster.links[which]
        faults |= {
            "rolling restart": lambda: restart_all(cluster),
            "Redis killed": lambda: kill(cluster, redis, pause),
            "Redis frozen": lambda: freeze(redis, pause),
            "Redis frozen long": lambda: freeze_redis_long(cluster, pause),
            "Redis full": lambda: fill(redis, pause),
            "scripts flushed": lambda: asyncio.to_thread(redis.run, "SCRIPT", "FLUSH"),
            "replies lost": lambda: swallow(link, b'"after":', pause),
            "publications lost": lambda: swallow(link, b"message", pause),
        }
    if cluster.replicated is RedisCluster:
        faults["slot moved"] = lambda: asyncio.to_thread(redis.move_slot, busy, pause)
    name = chance.choice(list(faults))
    return name, faults[name]()


@pytest.fixture(params=[None, RedisCluster, Sentinels], ids=["single", "cluster", "sentinel"])
async def cluster(request, tmp_path):
    flags = ("--wait-for-replicas", "1") if request.param else ()
    async with Cluster(tmp_path, request.param, flags) as cluster:
        yield cluster


async def test_a_random_mix_of_faults_breaks_no_promise(cluster):
    races, seed = int(os.environ.get("FAULT_RACES", 9)), os.environ.get("FAULT_SEED", "1")
    parties = [await cluster.room(countdown_s=room % 2) for room in range(ROOMS)]
    faults, violations, over = Counter(), [], asyncio.Event()

    async def race(party, chance):
        for _ in range(races // ROOMS):
            await party.begin(chance)
            while any(party.played[racer] < len(plan) for racer, plan in party.plans.items()):
                solves = len(party.outage_solves)
                party.play(chance.randint(1, 3), [chance.choice(party.racers)])
                await asyncio.sleep(0.02 + CLEAR_GAP_S * (len(party.outage_solves) - solves))
            violations.extend(await party.finish())
            party.violations = []

    async def harass(chance):
        while not over.is_set():
            name, fault = draw_fault(cluster, parties, chance)
            faults[name] += 1
            await fault
            await asyncio.sleep(chance.uniform(0, 1))

    harassing = asyncio.create_task(harass(random.Random(seed)))
    try:
        await asyncio.gather(
            *(race(p, random.Random(f"{seed}/{n}")) for n, p in enumerate(parties))
        )
    finally:
        over.set()
        await harassing
    print(f"{races} races, {faults.total()} faults, {len(violations)} violations: {dict(faults)}")
    print(f"{cluster.ordered_pairs} pairs of solves during an outage were checked for order")
    assert violations == []
