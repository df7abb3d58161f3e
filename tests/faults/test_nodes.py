import asyncio
import os
import socket

from tests.support.deployment import NODE
from tests.support.forked import ForkedServer
from tests.support.wire import Site


async def test_a_node_killed_in_the_countdown(deployment):
    party = await deployment.room(countdown_s=2)
    await party.host.start()
    deployment.nodes[0].kill()
    await party.deal()
    assert await party.finish() == []


async def test_a_node_killed_in_mid_race(deployment, party):
    party.play(3)
    await asyncio.sleep(0)  # lets those moves out
    deployment.nodes[1].kill()
    party.play(3)
    await party.all_seen()
    assert await party.finish() == []


async def test_a_node_killed_between_a_solve_and_its_broadcast(deployment, party):
    deployment.links[0].down = lambda data: b"" if b"runs" in data else data
    party.play(racers=[party.host])
    await party.racers[1].until(lambda room: room.racers[0].place)
    assert party.host.me.place is None
    deployment.nodes[0].kill()
    assert await party.finish() == []
    assert party.host.me.place == 1


async def test_a_node_thawed_after_its_racers_moved_on(deployment, party):
    frozen, stayed = deployment.nodes[0], party.racers[1]
    frozen.freeze()
    party.play(2)  # these wait in the frozen node's sockets
    await stayed.until(lambda room: sum(racer.connected for racer in room.racers) == 2)
    deployment.doors[0].ports.reverse()
    for racer in party.racers[::2]:
        racer.drop()
    party.play(2)
    await party.all_seen()
    frozen.thaw()
    async with Site(frozen.url) as site:
        view = await (await site.open()).do("join", room=stayed.room.room, watch=True)
        assert await party.finish() == []
        await view.sees(phase="finished")
        assert all(racer["connected"] for racer in view.room["racers"])


async def test_a_rolling_restart_of_all_nodes(deployment, party):
    for node in deployment.nodes:
        party.play(2)
        assert await deployment.restart(node) == 0
    assert await party.finish() == []


async def test_a_dead_node_s_racers_become_away_and_its_watchers_are_forgotten(deployment):
    async with Site(*(node.url for node in deployment.nodes)) as site:
        host = await site.create()
        await site.join(host)
        await site.open()
        await site.watch(host)
        await host.do("ready", ready=True)
        await host.sees(watchers=1)
        deployment.nodes[1].kill()
        await host.sees_racer(1, connected=False)
        assert host.room["watchers"] == 0


async def test_sigterm_stores_what_is_pending_and_closes_with_1012(tmp_path, redis):
    never_ticks = {**os.environ, "QUICK_NODE_TICK": "3600000"}
    with ForkedServer(tmp_path, "--redis", redis.url, command=NODE, env=never_ticks) as node:
        async with Site(node.url) as site:
            (host,) = await site.race(1)
            await host.move("UDUD")
            with socket.create_connection(("127.0.0.1", node.port)):  # idle, and no reason to wait
                assert await asyncio.to_thread(node.stop) == 0
            assert (await host.closed(), host.racer()["steps"]) == (1012, 0)
            node.start()
            assert (await site.resume(host)).racer()["steps"] == 4
    assert len(node.output.splitlines()) == 6, "only the two start-ups are worth a word"
