import asyncio
import json
import os
import shutil

import pytest

from harness.waiting import eventually
from tests.support.wire import SOLUTION, Site, fetch
from tilerace_client import Refused, join


async def readiness(deployment, status):
    async def reached():
        replies = [await asyncio.to_thread(fetch, f"{node.url}readyz") for node in deployment.nodes]
        return all(reply.status == status for reply in replies)

    await eventually(reached)


async def test_redis_killed_and_restarted(deployment, party):
    deployment.redis.kill()
    party.play(3)
    party.play(racers=party.racers[:1])
    await eventually(lambda: "out of reach" in deployment.nodes[0].output)
    assert [racer.steps for racer in party.host.room.racers] == [5] * 4
    await deployment.start(deployment.redis)
    await party.all_seen()
    assert await party.finish() == []
    await eventually(lambda: "store is back" in deployment.nodes[0].output)
    events = [json.loads(line)["event"] for line in deployment.nodes[0].output.splitlines()[3:]]
    assert events[:2] == ["store is out of reach", "store is back"]


async def test_redis_frozen_for_ten_seconds_counts_nobody_away(deployment, party):
    absences = []
    party.host.listen(
        lambda _: absences.extend(r for r in party.host.room.racers if not r.connected)
    )
    deployment.redis.freeze()
    for _ in range(10):
        party.play(1)
        await asyncio.sleep(1)  # five times a lease in all
    deployment.redis.thaw()
    assert await party.finish() == []
    assert absences == []


async def test_redis_absent_at_start_up(deployment):
    deployment.redis.kill()
    await asyncio.gather(*map(deployment.restart, deployment.nodes))
    await readiness(deployment, 503)
    async with Site(deployment.nodes[0].url) as site:
        assert await (await site.open()).refused("create", name="Ana") == "unavailable"
    await deployment.start(deployment.redis)
    party = await deployment.room()
    await party.begin()
    assert await party.finish() == []


async def test_redis_out_of_memory(deployment, party):
    deployment.redis.run("CONFIG", "SET", "maxmemory", "1")
    party.play()
    await readiness(deployment, 503)
    assert party.host.me.steps == 5
    deployment.redis.run("CONFIG", "SET", "maxmemory", "0")
    assert await party.finish() == []


async def test_a_node_that_alone_loses_redis_sends_its_racers_to_another(deployment):
    deployment.nodes[1].options["env"] = {**os.environ, "QUICK_NODE_STRANDED": "500"}
    await deployment.restart(deployment.nodes[1])
    party = await deployment.room()
    await party.begin()
    deployment.links[1].refusing = True
    deployment.links[1].cut()
    deployment.doors[1].ports.reverse()  # as round robin does, sooner or later
    assert await party.finish() == []


async def test_redis_s_scripts_flushed(deployment, party):
    deployment.redis.run("SCRIPT", "FLUSH")
    assert await party.finish() == []


async def test_a_commit_s_reply_lost(deployment, party):
    lost = []
    deployment.links[0].down = lambda data: lost.append(data) or b"" if b"runs" in data else data
    party.play(2, party.racers[::2])
    await eventually(lambda: lost)
    deployment.links[0].down = lambda data: data
    party.play(1)
    await party.all_seen()
    assert await party.finish() == []


async def test_a_join_s_reply_lost_seats_nobody_twice(deployment):
    async with Site(deployment.nodes[0].url) as site:
        host, guest = await site.create(), await site.open()
        deployment.links[0].down = lambda data: b"" if b'"state":' in data else data
        assert await guest.refused("join", room=host.code, name="Bo") == "unavailable"
        deployment.links[0].down = lambda data: data
        await guest.do("join", room=host.code, name="Bo")
        assert [racer["seat"] for racer in guest.room["racers"]] == [0, 1]


async def test_the_client_too_is_seated_once_when_that_reply_is_lost(deployment):
    party = await deployment.room(1)

    def lose_one(data):
        if b'"state":' not in data:
            return data
        deployment.links[0].down = lambda data: data
        return b""

    deployment.links[0].down = lose_one
    async with join(party.host.invitation, "Bo") as guest:
        assert [racer.seat for racer in guest.room.racers] == [0, 1]


async def test_the_last_publication_of_a_race_lost(deployment, party):
    party.play(racers=party.racers[1:])
    await party.all_seen()
    lost = []
    deployment.links[1].down = lambda data: lost.append(data) or b"" if b"message" in data else data
    assert await party.finish() == []
    assert lost


async def test_redis_forgets_the_latest_moves_and_the_racers_resend_them(deployment, party):
    party.store_may_forget = True
    data, backup = deployment.folder / "appendonlydir", deployment.folder / "backup"
    deployment.redis.freeze()
    shutil.copytree(data, backup)
    deployment.redis.thaw()
    party.play(3)
    party.play(racers=party.racers[:2])
    await party.all_seen()
    deployment.redis.kill()
    shutil.rmtree(data)
    backup.rename(data)
    await deployment.start(deployment.redis)
    assert await party.finish() == []


async def test_a_lost_room_closes_with_1012_and_is_then_no_such_room(deployment, party):
    async with Site(deployment.nodes[0].url) as site:
        watcher = await (await site.open()).do("join", room=party.host.room.room, watch=True)
        deployment.redis.run("FLUSHALL")
        assert await watcher.closed() == 1012
    with pytest.raises(Refused, match="no_such_room"):
        await party.host.wait_closed()


@pytest.mark.limits(max_pending_moves=4)
@pytest.mark.timings(store_timeout=1000, outage=1500, host_away=2000)
async def test_an_outage_bounds_pending_moves_and_is_no_absence(deployment, start_site):
    for node in deployment.nodes:
        node.kill()
    site = await start_site(redis=deployment.redis.url)
    host, guest = await site.race()
    await host.close()
    await guest.sees_racer(0, connected=False)
    deployment.redis.freeze()
    await guest.move("UDUD")
    error = await guest.ask("move", race=1, at=4, moves=SOLUTION)
    assert (error["code"], "--max-pending-moves" in error["message"]) == ("unavailable", True)
    await asyncio.sleep(2.5)  # longer than a host may be away
    deployment.redis.thaw()
    await guest.sees_racer(steps=4)
    watcher = await site.watch(guest)
    assert watcher.room["host"] == 0
    await guest.sees(host=1)
