"""No Docker engine is needed: the file is validated, and its layout is run as processes."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from harness.processes import ROOT, RedisProcess, ServerProcess, free_port, program
from harness.processes import tilerace as run_tilerace
from harness.proxy import NodeNames, caddy
from harness.waiting import eventually
from tests.hosting.compose import project, services
from tests.support.wire import SOLUTION, Site, fetch

DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", "")


def instructions(name):
    return re.findall(rf"^{name} (.*)", DOCKERFILE, re.MULTILINE)


def test_the_compose_file_needs_nothing_edited(tmp_path):
    found = services(tmp_path)
    assert [name for name in found if "ports" in found[name]] == ["caddy"]
    assert (found["node"]["deploy"]["replicas"], found["caddy"]["environment"]) == (
        2,
        {"SITE": ":80"},
    )
    assert "--appendonly yes" in " ".join(found["redis"]["command"])
    assert [volume["target"] for volume in found["redis"]["volumes"]] == ["/data"]
    for service in found.values():
        assert service["restart"] == "unless-stopped"
        assert service["ulimits"]["nofile"]["soft"] >= 65_536
        assert "healthcheck" in service or ("build" in service and instructions("HEALTHCHECK"))
    images = [found["caddy"]["image"], found["redis"]["image"], *instructions("FROM")]
    assert all(re.search(r":\d+\.\d+\.\d+", image) for image in images)
    assert instructions("USER") == ["10001:10001"]
    version = subprocess.check_output([program("caddy"), "version"], text=True).split()[0]
    assert f":{version[1:]}-" in found["caddy"]["image"]


def test_an_outbound_proxy_selinux_and_a_read_only_node_are_allowed_for(tmp_path):
    found = services(tmp_path, "COMPOSE_FILE=docker-compose.yml:docker-compose.cluster.yml")
    mounts = [mount for service in found.values() for mount in service.get("volumes", [])]
    assert {mount["bind"].get("selinux") for mount in mounts if mount["type"] == "bind"} == {"z"}
    assert (found["node"]["read_only"], found["node"]["tmpfs"]) == (True, ["/tmp"])
    assert found["caddy"]["healthcheck"]["test"][1:4] == ["wget", "-Y", "off"]
    adapt = [program("caddy"), "adapt", "--config", ROOT / "deploy/Caddyfile"]
    adapted = subprocess.check_output(adapt, env={**os.environ, "SITE": ":80"}, text=True)
    assert adapted.count('"network_proxy":{"from":"none"}') == adapted.count('"reverse_proxy"') > 0


@pytest.mark.full
def test_a_checkout_on_windows_has_scripts_that_start(tmp_path):
    scripts = [*ROOT.glob("scripts/*"), *ROOT.glob("deploy/cluster/*")]
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/"]
    subprocess.run([*checkout, *scripts], cwd=ROOT, check=True)
    for script in scripts:
        assert b"\r" not in (tmp_path / script.relative_to(ROOT)).read_bytes()


async def test_one_setting_trusts_a_proxy_before_caddy_and_the_log_names_it(tmp_path):
    async def rooms_opened(dotenv):
        """By five visitors, whom a proxy at 127.0.0.1 passes to Caddy."""
        environment = services(tmp_path, f"TILERACE_MAX_ROOMS_PER_ADDRESS=3\n{dotenv}")
        node.options["env"] = environment["node"]["environment"] | {"TILERACE_REDIS": ""}
        with node:
            async with Site(front.url) as site:
                visitors = [{"X-Forwarded-For": f"203.0.113.{n}"} for n in range(5)]
                wires = [await site.open(additional_headers=visitor) for visitor in visitors]
                return [await wire.ask("create", name="A") for wire in wires].count(None)

    node = ServerProcess(tmp_path, "--memory")
    with NodeNames() as names:
        names.addresses.append(node.host)
        admin = f"127.0.0.1:{free_port()}"
        variables = {"NODE_PORT": node.port, "NODE_LOOKUP": names.option, "CADDY_ADMIN": admin}
        with caddy(tmp_path, ROOT / "deploy/Caddyfile", **variables) as front:
            assert fetch(f"http://{admin}/config/").status == 200  # its health check
            assert await rooms_opened("") == 3
            assert await rooms_opened("TILERACE_TRUSTED_PROXIES=10.0.0.1,127.0.0.1") == 5
    assert node.output.count("--trusted-proxies") == 1
    assert "/config/" not in front.output


def test_caddy_alone_has_ipv6_so_that_it_sees_each_visitors_own_address(tmp_path):
    found = project(tmp_path)
    with_ipv6 = {name for name, network in found["networks"].items() if network.get("enable_ipv6")}
    members = [name for name, one in found["services"].items() if with_ipv6 & set(one["networks"])]
    assert members == ["caddy"]
    assert not project(tmp_path, "IPV6=false")["networks"]["edge"]["enable_ipv6"]


def test_records_fit_in_redis_by_default_and_both_bounds_can_be_set(tmp_path):
    def bounds(dotenv=None):
        found = services(tmp_path, dotenv)
        command = found["redis"]["command"]
        memory = command[command.index("--maxmemory") + 1]
        return memory, found["node"]["environment"]["TILERACE_RECORD_MB"]

    assert bounds() == ("1gb", "512")
    assert bounds("REDIS_MAXMEMORY=4gb\nTILERACE_RECORD_MB=2000") == ("4gb", "2000")


async def test_a_failed_snapshot_does_not_block_writes(tmp_path):
    redis = RedisProcess(tmp_path)
    # Only the compose file's settings, and the address.
    redis.command[redis.command.index("--save") :] = services(tmp_path)["redis"]["command"][1:]
    with redis:
        (tmp_path / "dump.rdb").mkdir()
        redis.run("BGSAVE")
        await eventually(lambda: redis.run("INFO")["rdb_last_bgsave_status"] == "err")
        assert redis.run("SET", "key", "value")


def test_the_upgrade_command_has_caddy_read_its_files_again(tmp_path):
    mounts = {mount["target"]: mount["source"] for mount in services(tmp_path)["caddy"]["volumes"]}
    assert mounts["/etc/caddy"] == str(tmp_path / "deploy")
    (upgrade,) = re.findall(r"^git pull .*", (ROOT / "docs/backup.md").read_text(), re.MULTILINE)
    assert upgrade.endswith("docker compose restart caddy")


def test_the_example_settings_reach_the_services_and_a_domain_turns_on_https(tmp_path):
    example = re.sub(r"^#(?=\w+=)", "", (ROOT / ".env.example").read_text(), flags=re.MULTILINE)
    found = services(tmp_path, example)
    assert found["node"]["environment"]["TILERACE_EXEMPT_NETWORKS"] == "172.16.0.0/12"
    adapt = [program("caddy"), "adapt", "--config", ROOT / "deploy/Caddyfile"]
    adapted = subprocess.check_output(adapt, env={**os.environ, **found["caddy"]["environment"]})
    (server,) = json.loads(adapted)["apps"]["http"]["servers"].values()
    assert (server["listen"], server["routes"][0]["match"]) == (
        [":443"],
        [{"host": ["race.example.org"]}],
    )
    assert server["protocols"] == ["h1", "h2"], "HTTP/3's UDP port is not published"


@pytest.fixture
def image(tmp_path):
    """Runs the Dockerfile's own COPY and RUN lines, and gives the environment for its commands."""
    source, target = tmp_path / "src", tmp_path / "opt"
    source.mkdir()
    for line in instructions("COPY")[:-1]:
        *names, place = line.split()
        for name in names:
            assert f"!{name}\n" in (ROOT / ".dockerignore").read_text()
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(
                ROOT / name, source / place
            )
    building = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    building["CC"] = "false"  # no compiler
    for line in instructions("RUN")[:-2]:  # the last two change the base image
        command = line.replace("/opt/tilerace", str(target))
        subprocess.run(command, shell=True, check=True, cwd=source, env=building)
    shutil.rmtree(source)
    assert list(target.glob("lib/*/site-packages/tilerace_server/__pycache__/serve.*.pyc"))
    variables = dict(each.split("=") for each in instructions("ENV")[0].split())
    return variables | {"PATH": str(target / "bin")}


@pytest.mark.full
async def test_the_layout_as_processes(tmp_path, image):
    found, port = services(tmp_path), free_port()
    async with AsyncExitStack() as stack:
        redis = stack.enter_context(RedisProcess(tmp_path, *found["redis"]["command"][1:]))
        settings = {
            **found["node"]["environment"],
            **image,
            "TILERACE_REDIS": redis.url,
            "TILERACE_PORT": str(port),
            "HTTP_PROXY": f"http://127.0.0.1:{free_port()}",
            "TILERACE_MAX_ROOMS_PER_ADDRESS": "12",
        }
        start = json.loads(instructions("CMD")[0])
        nodes = [
            ServerProcess(tmp_path, command=start, host=f"127.0.0.{n}", port=port, env=settings)
            for n in (1, 2, 3)
        ]
        names = stack.enter_context(NodeNames())
        for node in nodes[:2]:
            names.addresses.append(stack.enter_context(node).host)
        front = stack.enter_context(
            caddy(tmp_path, ROOT / "deploy/Caddyfile", NODE_PORT=port, NODE_LOOKUP=names.option)
        )
        site = await stack.enter_async_context(Site(front.url))
        health = json.loads(instructions("HEALTHCHECK")[0].partition("CMD ")[2])
        for variables in (settings, {**settings, "TILERACE_PORT": "", "PORT": str(port)}):
            assert (await asyncio.to_thread(subprocess.run, health, env=variables)).returncode == 0

        def sockets(node):
            return float(
                re.search(rb"\ntilerace_sockets (.*)", fetch(f"{node.url}metrics").body)[1]
            )

        assert b"Tilerace" in (await site.get("")).body
        assert (await site.get("metrics")).status == 404
        racers = await site.race(4)
        assert [sockets(node) for node in nodes[:2]] == [2, 2]

        nodes[0].kill()
        names.addresses[:] = [nodes[1].host, stack.enter_context(nodes[2]).host]
        racers = [await site.resume(racer) for racer in racers]
        for racer in racers:
            await racer.move(SOLUTION)
        record = f"api/races/{(await racers[0].sees(phase='finished'))['record']}"
        direct = fetch(nodes[1].url + record).headers["Cache-Control"]
        assert (await site.get(record)).headers["Cache-Control"] == direct
        redis.run("DEL", *redis.run("KEYS", "*:record:*"))
        await eventually(lambda: fetch(front.url + record).status == 404)

        async def scaled():
            await site.open()
            return sockets(nodes[2])

        await eventually(scaled)
        load = ["load", front.url, "--size", "3", "--tps", "40", "--seconds", "2", "--ramp", "0"]
        code, output, _ = await asyncio.to_thread(run_tilerace, *load, "--racers", "16")
        assert (code, output.splitlines()[-1]) == (0, "All checks passed.")
        assert re.search("Server's version +not known", output)
        code, output, _ = await asyncio.to_thread(run_tilerace, *load, "--room-size", "1")
        assert code == 1
        assert "--max-rooms-per-address" in output
