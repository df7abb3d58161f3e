"""Sentinel and a cluster over TLS, with a certificate that is only for a host name."""

import pytest

from harness.certificate import make_certificate
from harness.processes import RedisProcess, free_port
from harness.replicated import wait_until
from tests.support.commands import run
from tests.support.deployment import slow_loops
from tests.support.storage import solo_race


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    """Gives the settings for a server, and the option by which a client trusts it."""
    folder = tmp_path_factory.mktemp("tls")
    make_certificate(key := folder / "key", certificate := folder / "cert", "DNS:localhost")
    files = "--tls-cert-file", certificate, "--tls-ca-cert-file", certificate, "--tls-key-file", key
    return (*files, "--tls-auth-clients", "no", "--tls-port"), f"ssl_ca_certs={certificate}"


@slow_loops
async def test_a_cluster_that_gives_addresses_connects_but_only_by_the_right_name(
    start_site, tls, tmp_path
):
    (settings, trust), port = tls, free_port()
    cluster = "--cluster-enabled", "yes", "--tls-cluster", "yes", "--cluster-port", free_port()
    with RedisProcess(
        tmp_path, *settings, port, *cluster, "--cluster-announce-ip", "127.0.0.1"
    ) as member:
        member.run("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        wait_until(lambda: "cluster_state:ok" in member.run("CLUSTER", "INFO"))
        site = await start_site(redis=f"rediss+cluster://localhost:{port}?{trust}")
        assert (await solo_race(site))["record"]
        code, _, errors = await run(
            "rooms", "--redis", f"rediss+cluster://127.0.0.1:{port}?{trust}"
        )
        assert (code, "certificate" in errors) == (2, True)


async def test_sentinels_may_have_a_password_of_their_own(start_site, tls, tmp_path):
    (settings, trust), port, sentinel_port = tls, free_port(), free_port()
    (folder := tmp_path / "sentinel").mkdir()
    (folder / "conf").write_text(f"sentinel monitor races 127.0.0.1 {port} 1\n")
    sentinel = RedisProcess(folder)
    program, *address = sentinel.command[:5]
    sentinel.command = [program, "conf", "--sentinel", *address, *map(str, settings)]
    sentinel.command.append(str(sentinel_port))
    with RedisProcess(tmp_path, *settings, port) as master, sentinel:
        master.run("ACL", "SETUSER", "default", ">master")
        sentinel.run("ACL", "SETUSER", "default", ">watch+me&")
        url = f"rediss+sentinel://:master@localhost:{sentinel_port}/races?{trust}"
        code, _, errors = await run("rooms", "--redis", url)
        assert (code, "sentinel_password" in errors) == (2, True)
        site = await start_site(redis=f"{url}&sentinel_password=watch+me%26")
        assert (await solo_race(site))["record"]
