"""The compose file for Redis Cluster, with its containers run as processes."""

import asyncio
import json
import os
from collections import Counter
from contextlib import AsyncExitStack, ExitStack

import redis

from harness.processes import ROOT, Process, ServerProcess, free_port, program
from harness.proxy import SHIPPED_CADDYFILE, NodeNames, caddy
from harness.waiting import PATIENCE_S, eventually
from tests.hosting.compose import services
from tests.support.wire import BOARD, SOLUTION, fetch
from tilerace_client import create, join
from tilerace_server.store.redis import keys
from tilerace_server.store.shards import SHARDS

CLUSTER = "COMPOSE_FILE=docker-compose.yml:docker-compose.cluster.yml"
MEMBERS = [f"redis-{number}" for number in range(1, 7)]


class Containers(ExitStack):
    """Stands in for Docker: each member has a loopback address, a folder, and a name in its DNS."""

    def __init__(self, folder):
        super().__init__()
        self.services, self.folder, self.port = services(folder, CLUSTER), folder, free_port()
        self.running = {}
        server = program("redis-server", "valkey-server")
        # A name has an address for as long as its file is there.
        self._install("getent", f'cat "{folder}/$2.address" 2>/dev/null')
        listening = f'--port {self.port} --bind "$(getent hosts "$MEMBER")"'
        self._install("docker-entrypoint.sh", f'shift; exec "{server}" "$@" {listening}')
        self._install("redis-cli", f'exec "{program("redis-cli", "valkey-cli")}" "$@"')

    def _install(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def _command(self, name):
        scripts = f"{ROOT}/deploy/cluster/"
        return [word.replace("/cluster/", scripts) for word in self.services[name]["command"]]

    def _environment(self, name):
        own = self.services[name].get("environment", {})
        return {**own, "PATH": f"{self.folder}:{os.environ['PATH']}", "REDIS_PORT": str(self.port)}

    async def up(self, addresses):
        for name, address in addresses.items():
            (self.folder / f"{name}.address").write_text(f"{address}\n")
        for name, address in addresses.items():
            (data := self.folder / name).mkdir(exist_ok=True)
            options = {"cwd": data, "env": self._environment(name)}
            member = Process(self._command(name), self.port, data / "log", address, **options)
            self.running[name] = self.enter_context(member)
        forming = await asyncio.create_subprocess_exec(
            *self._command("redis"), env=self._environment("redis")
        )
        assert await forming.wait() == 0

    def kill(self, name):
        self.running.pop(name).kill()
        (self.folder / f"{name}.address").unlink()

    def ask(self, name, *command):
        with redis.Redis(self.running[name].host, self.port, protocol=2) as client:
            return client.execute_command(*command)

    def master_of(self, key):
        slot = self.ask(MEMBERS[0], "CLUSTER", "KEYSLOT", key)
        ranges = self.ask(MEMBERS[0], "CLUSTER", "SLOTS")
        (host,) = (master[0].decode() for low, high, master, *_ in ranges if low <= slot <= high)
        return next(name for name, member in self.running.items() if member.host == host)


def test_each_member_keeps_its_own_data_and_nodes_wait_for_the_cluster(tmp_path):
    single, found = services(tmp_path)["redis"], services(tmp_path, CLUSTER)
    assert [name for name in found if "ports" in found[name]] == ["caddy"]
    assert found["node"]["depends_on"]["redis"]["condition"] == "service_completed_successfully"
    assert (found["redis"]["restart"], sorted(found["redis"]["depends_on"])) == ("no", MEMBERS)
    for name in MEMBERS:
        member = found[name]
        mounts = {mount["target"]: mount["source"] for mount in member["volumes"]}
        assert mounts == {"/data": name, "/cluster": str(tmp_path / "deploy/cluster")}
        assert member["environment"] == {"MEMBER": name}
        assert json.dumps(single["command"][1:])[1:-1] in json.dumps(member["command"])
        for setting in ("image", "restart", "ulimits", "healthcheck"):
            assert member[setting] == single[setting]


async def test_a_race_outlives_its_master_and_its_record_a_restart_at_other_addresses(tmp_path):
    hosts = [f"127.0.1.{number}" for number in range(1, 9)]
    async with AsyncExitStack() as stack:
        docker, port = stack.enter_context(Containers(tmp_path)), free_port()
        addresses = dict(zip(MEMBERS, hosts, strict=False))
        await docker.up(addresses)
        tags = Counter(docker.master_of(f"{{{shard}}}") for shard in SHARDS)
        assert sorted(tags.values()) == [5, 5, 6]

        url = docker.services["node"]["environment"]["TILERACE_REDIS"]
        for name, address in addresses.items():
            url = url.replace(f"{name}:6379", f"{address}:{docker.port}")
        names = stack.enter_context(NodeNames())
        names.addresses.append(
            stack.enter_context(ServerProcess(tmp_path, "--redis", url, port=port)).host
        )
        front = stack.enter_context(
            caddy(tmp_path, SHIPPED_CADDYFILE, NODE_PORT=port, NODE_LOOKUP=names.option)
        )

        async with (
            asyncio.timeout(2 * PATIENCE_S),
            create(front.url, "Ana", {"board": BOARD, "countdown_s": 0}) as ana,
            join(ana.invitation, "Bo") as bo,
        ):
            await ana.start()
            for racer in (ana, bo):
                await racer.next_board()
                racer.move(SOLUTION[0])
                await racer.stored()
            docker.kill(docker.master_of(keys.room(ana.room.room)))
            for racer in (ana, bo):
                racer.move(SOLUTION[1:])
                await racer.stored()
            room = await bo.until(lambda room: room.phase == "finished")
        assert [(racer.name, racer.place) for racer in room.racers] == [("Ana", 1), ("Bo", 2)]

        # Four members take each other's addresses, and two take new ones.
        for name in list(docker.running):
            docker.kill(name)
        await docker.up(dict(zip(MEMBERS, hosts[2:], strict=True)))
        record = f"{front.url}api/races/{room.record}"

        async def served():
            return (await asyncio.to_thread(fetch, record)).status == 200

        await eventually(served)
        replicas = [docker.ask(name, "INFO")["connected_slaves"] for name in MEMBERS]
        assert sorted(replicas) == [0, 0, 0, 1, 1, 1]
