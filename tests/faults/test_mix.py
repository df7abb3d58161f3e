"""Races, and a league's tries, under a seeded random mix of faults.

FAULT_RACES, FAULT_ROOMS and FAULT_SEED make it longer, wider, or new.
"""

import asyncio
import os
import random
import resource
import sqlite3
from collections import Counter
from contextlib import closing
from time import monotonic

import pytest

from harness.processes import RedisProcess
from harness.replicated import RedisCluster, Sentinels
from tests.support.calendars import shift_to
from tests.support.deployment import CLEAR_GAP_S, Deployment
from tilerace_server.store.shards import shard

ROOMS = int(os.environ.get("FAULT_ROOMS", 3))
SETTLING_S = 2.5  # after an outage, until the places that were held back are given
# Each outage holds the places back anew, so under faults that never let up no race could end.
LONGEST_SPELL_S = 20


async def kill(deployment, process, pause):
    process.kill()
    await asyncio.sleep(pause)
    await deployment.start(process)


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


async def fill(deployment, pause):
    redis, deployment.was_full = deployment.redis, True
    redis.run("CONFIG", "SET", "maxmemory", "1")
    await asyncio.sleep(pause)
    redis.run("CONFIG", "SET", "maxmemory", "0")


async def fill_disk(node, pause):
    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
    await asyncio.sleep(pause)
    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


async def lock_database(deployment, pause):
    with closing(sqlite3.connect(deployment.folder / "data/tilerace.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        await asyncio.sleep(2 * pause)


async def restart_all(deployment):
    for node in deployment.nodes:
        await deployment.restart(node)


async def kill_all(deployment, pause):
    for node in deployment.nodes:
        node.kill()
    with deployment.in_outage():
        await asyncio.sleep(1 + pause)
    await asyncio.gather(*map(deployment.start, deployment.nodes))
    await asyncio.sleep(SETTLING_S)


async def freeze_redis_long(deployment, pause):
    deployment.redis.freeze()
    with deployment.in_outage():
        await asyncio.sleep(1.5 + pause)
    deployment.redis.thaw()
    await asyncio.sleep(SETTLING_S)


async def lose_master(deployment, shard, how, pause):
    """Some pauses end before a replica is promoted, and some after."""
    master = deployment.redis.master_of(shard)
    await (kill(deployment, master, 4 * pause) if how == "kill" else freeze(master, 2 * pause))
    await asyncio.to_thread(deployment.redis.settle)


def draw_fault(deployment, parties, chance):
    which, pause = chance.randrange(2), chance.uniform(0.1, 1.5)
    node, redis = (
        deployment.nodes[which % len(deployment.nodes)],
        getattr(deployment, "redis", None),
    )
    faults = {
        "node killed": lambda: kill(deployment, node, pause),
        "node frozen": lambda: freeze(node, pause),
        "racers cut off": lambda: asyncio.sleep(0, deployment.doors[which].cut()),
        "all nodes killed": lambda: kill_all(deployment, pause),
    }
    if deployment.store == "sqlite":
        faults["restart"] = lambda: restart_all(deployment)
        faults["disk full"] = lambda: fill_disk(node, pause)
        faults["database locked"] = lambda: lock_database(deployment, pause)
    elif deployment.store is not RedisProcess:
        busy = shard(chance.choice(parties).host.room.room)
        faults["master killed"] = lambda: lose_master(deployment, busy, "kill", pause)
        faults["master frozen"] = lambda: lose_master(deployment, busy, "freeze", pause)
    else:
        link = deployment.links[which]
        faults |= {
            "rolling restart": lambda: restart_all(deployment),
            "Redis killed": lambda: kill(deployment, redis, pause),
            "Redis frozen": lambda: freeze(redis, pause),
            "Redis frozen long": lambda: freeze_redis_long(deployment, pause),
            "Redis full": lambda: fill(deployment, pause),
            "scripts flushed": lambda: asyncio.to_thread(redis.run, "SCRIPT", "FLUSH"),
            "replies lost": lambda: swallow(link, b'"after":', pause),
            "publications lost": lambda: swallow(link, b"message", pause),
        }
    if deployment.store is RedisCluster:
        faults["slot moved"] = lambda: asyncio.to_thread(redis.move_slot, busy, pause)
    name = chance.choice(list(faults))
    return name, faults[name]()


REPLICATED = [pytest.param(each, marks=pytest.mark.full) for each in (RedisCluster, Sentinels)]


@pytest.fixture(
    params=["sqlite", RedisProcess, *REPLICATED], ids=["sqlite", "single", "cluster", "sentinel"]
)
async def deployment(request, tmp_path, monkeypatch):
    monkeypatch.setenv("QUICK_NODE_CALENDAR_SHIFT", str(shift_to(9, 12)))  # all 7 days are open
    async with Deployment(tmp_path, request.param) as deployment:
        if request.param is Sentinels:
            deployment.redis.hurry()
        yield deployment


async def test_a_random_mix_of_faults_breaks_no_promise(deployment):
    races, seed = int(os.environ.get("FAULT_RACES", 9)), os.environ.get("FAULT_SEED", "1")
    parties = [
        await deployment.room(countdown_s=room % 2, league={"size": "3x3"}) for room in range(ROOMS)
    ]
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

    async def try_days(party, racer, chance):
        for day in (await racer.league()).days:
            if not over.is_set():
                await party.try_day(racer, day.day, chance)

    async def harass(chance):
        spell_began = monotonic()
        while not over.is_set():
            name, fault = draw_fault(deployment, parties, chance)
            faults[name] += 1
            await fault
            await asyncio.sleep(chance.uniform(0, 1))
            if monotonic() - spell_began > LONGEST_SPELL_S:
                await asyncio.sleep(SETTLING_S)
                spell_began = monotonic()

    harassing = asyncio.create_task(harass(random.Random(seed)))
    trying = asyncio.gather(
        *(
            try_days(party, racer, random.Random(f"{seed}/{n}/{racer.seat}"))
            for n, party in enumerate(parties)
            for racer in party.racers
        )
    )
    try:
        await asyncio.gather(
            *(race(p, random.Random(f"{seed}/{n}")) for n, p in enumerate(parties))
        )
    finally:
        over.set()
        await asyncio.gather(harassing, trying)
    for party in parties:
        violations.extend(await party.check_league())
    print(f"{sum(len(party.tries) for party in parties)} tries were checked against their tables")
    print(f"{races} races, {faults.total()} faults, {len(violations)} violations: {dict(faults)}")
    print(f"{deployment.unrecorded} races had no record, as Redis was full")
    print(f"{deployment.ordered_pairs} pairs of solves during an outage were checked for order")
    assert violations == []
