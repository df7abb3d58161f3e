from contextlib import AsyncExitStack
from dataclasses import replace

import pytest
from hypothesis import settings

from harness.layout import sqlite_folder
from harness.processes import RedisProcess
from harness.replicated import RedisCluster
from tests.support.storage import KeptIn
from tests.support.wire import Site
from tilerace_server.config import Config, Limits, Timings
from tilerace_server.serve import bind, running
from tilerace_server.store.choice import open_store

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The loops are quick. The deadlines stay long unless a test shrinks the one that it is about.
QUICK = Timings(
    tick=10,
    heartbeat=40,
    check=40,
    storage=200,
    half_closed=20_000,
    lag_probe=10,
    sweep=20,
    store_timeout=20_000,
    outage=30_000,
    behind=30_000,
    stopping=5_000,
)


def pytest_configure(config):
    config.addinivalue_line("markers", "timings(**ms): durations for the servers of a test")
    config.addinivalue_line("markers", "limits(**bounds): limits for the servers of a test")
    config.addinivalue_line("markers", "config(**settings): other settings for them")
    config.addinivalue_line("markers", "animated: its pages do not ask for reduced motion")
    config.addinivalue_line("markers", "full: only `scripts/test --all` runs it")


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with RedisProcess(tmp_path_factory.mktemp("redis"), "--appendonly", "yes") as process:
        yield process


@pytest.fixture
def redis(shared_redis):
    shared_redis.run("FLUSHALL")
    return shared_redis


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory):
    with RedisCluster(tmp_path_factory.mktemp("cluster"), node_timeout_ms=60_000) as cluster:
        yield cluster


@pytest.fixture
def redis_cluster(shared_cluster):
    for master in shared_cluster.masters():
        master.run("FLUSHALL")
    return shared_cluster


@pytest.fixture(params=["sqlite", "redis"])
def kept_in(request, tmp_path):
    """A store that a host's commands can reach. A test may also ask for "redis_cluster"."""
    if request.param == "sqlite":
        return KeptIn("data_dir", sqlite_folder(tmp_path / "data"))
    return KeptIn("redis", request.getfixturevalue(request.param).url)


@pytest.fixture
def config(request):
    def marked(name):
        mark = request.node.get_closest_marker(name)
        return mark.kwargs if mark else {}

    timings = replace(QUICK, **marked("timings"))
    return Config(port=0, timings=timings, limits=Limits(**marked("limits")), **marked("config"))


@pytest.fixture
async def start_site(config, caplog):
    """Starts nodes in this process. Any error that they log fails the test."""
    async with AsyncExitStack() as stack:

        async def start(nodes=1, **changes):
            settings, servers = replace(config, **changes), []
            for _ in range(nodes):
                stores, _ = await stack.enter_async_context(open_store(settings))
                port = stack.enter_context(bind(settings))
                servers.append(await stack.enter_async_context(running(settings, port, stores)))
            site = Site(*(f"http://127.0.0.1:{server.port}/" for server in servers))
            site.nodes = [server.node for server in servers]
            return await stack.enter_async_context(site)

        yield start
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]


@pytest.fixture(params=["sqlite", "two nodes on Redis"])
async def site(request, start_site, redis):
    if request.param == "sqlite":
        return await start_site(memory=True)
    return await start_site(2, redis=redis.url)


@pytest.fixture
async def node(start_site):
    """A single node, for what the store has no part in."""
    return await start_site(memory=True)
