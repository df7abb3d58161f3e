import asyncio
import os
import signal
import socket
import tomllib

import pytest

from harness.certificate import make_certificate
from harness.processes import ROOT, TILERACE, RedisProcess, ServerProcess, free_port
from harness.waiting import eventually
from tests.support.commands import tilerace
from tests.support.forked import ForkedServer
from tests.support.wire import SOLUTION, Site, fetch
from tilerace_server.store.redis.private import socket_path


def refusal(*flags, **options):
    code, output, errors = tilerace("serve", *flags, **options)
    assert (code, output, errors.count("\n")) == (2, "", 1), errors
    return errors


@pytest.mark.parametrize(
    ("how", "folder"),
    [(signal.SIGINT, "my races"), (signal.SIGKILL, "a long name, " * 10 + "100% 华容道")],
    ids=["interrupted", "killed, with a long path"],
)
async def test_with_redis_installed_a_restart_keeps_rooms_and_records(tmp_path, how, folder):
    environment = {**os.environ, "XDG_DATA_HOME": str(tmp_path / folder)}
    with ForkedServer(tmp_path, env=environment) as server:
        async with Site(server.url) as site:
            (host,) = await site.race(1)
            await host.move(SOLUTION)
            record = (await host.sees(phase="finished"))["record"]
            assert "Another server is using" in refusal("--port", "0", env=environment)
            await asyncio.to_thread(server.stop, how)
            server.start()
            assert (await site.resume(host)).racer()["place"] == 1
            assert (await site.json(f"api/races/{record}"))["racers"][0]["moves"] == SOLUTION
    assert "private redis-server" in server.output
    await eventually(lambda: not socket_path(tmp_path / folder / "tilerace").exists())


async def test_a_private_redis_that_dies_is_started_again(tmp_path):
    with ForkedServer(tmp_path, "--data-dir", tmp_path / "data") as server:
        async with Site(server.url) as site:
            host = await site.create()
            with socket.socket(socket.AF_UNIX) as redis:
                redis.connect(str(socket_path(tmp_path / "data")))
                redis.sendall(b"SHUTDOWN\r\n")
                assert redis.recv(1) == b""
            await eventually(lambda: fetch(f"{server.url}readyz").status == 200)
            assert (await site.join(host)).seat == 1


def test_closing_the_terminal_stops_the_private_redis_too(tmp_path):
    def heed():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with ServerProcess(tmp_path, "--data-dir", tmp_path, preexec_fn=heed) as server:
        assert server.stop(signal.SIGHUP) == 0
    assert "shutdown" in (tmp_path / "redis.log").read_text()


def test_every_flag_is_also_an_environment_variable(tmp_path):
    variables = {"TILERACE_MEMORY": "1", "TILERACE_PUBLIC_URL": "https://example.org/puzzle"}
    with ServerProcess(tmp_path, env={**os.environ, **variables}) as server:
        assert "in memory" in server.output
        assert "can join at https://example.org/puzzle/" in server.output
    assert server.process.returncode == 0


def test_the_variables_that_kubernetes_sets_for_services_are_no_settings(tmp_path):
    variables = {}
    for service in ("TILERACE", "TILERACE_REDIS", "TILERACE_DATA"):
        variables |= {
            f"{service}_SERVICE_HOST": "127.0.0.9",
            f"{service}_SERVICE_PORT": "80",
            f"{service}_PORT": "tcp://127.0.0.9:80",
            f"{service}_PORT_80_TCP": "tcp://127.0.0.9:80",
        }
    # The next mistake is found only once all variables have been read.
    assert "not both" in refusal("--memory", "--redis", "x", env={**os.environ, **variables})
    assert "--port" in refusal(env={**os.environ, "TILERACE_PORT": "eighty"})


def test_in_a_container_port_and_redis_url_count_unless_our_own_are_given(tmp_path, redis):
    port = free_port()
    theirs = {"PORT": str(port), "REDIS_URL": redis.url, "TILERACE_CONTAINER": "1"}
    server = ForkedServer(tmp_path, port=port, env=theirs)
    server.command = [*TILERACE, "serve"]
    with server:
        assert f"on port {port} of its container" in server.output
        assert (redis.url in server.output, "http://" in server.output) == (True, False)
        with ForkedServer(tmp_path, "--memory", env=theirs) as beside:
            assert "in memory" in beside.output


def test_version_prints_the_version_of_the_project():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert tilerace("--version") == (0, f"tilerace {version}\n", "")


def test_a_taken_port_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal("--port", str(port))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--redis http://:hunter2@127.0.0.1", "Redis URL is not valid"),
        ("--redis redis://:hunter2@127.0.0.1:port", "Redis URL is not valid"),
        ("--redis redis://:1/hunter2@127.0.0.1", "Redis URL is not valid"),
        ("--redis redis://127.0.0.1:1?pasword=hunter2", "Redis URL is not valid"),
        ("--redis redis://127.0.0.1:1 --memory", "not both"),
        ("--public-url example.org", "--public-url"),
        ("--trusted-proxies 10.0.0.0/99", "--trusted-proxies"),
        ("--max-sockets 0", "--max-sockets"),
        ("--data-dir /dev/null/data", "Cannot use the data folder"),
    ],
)
def test_a_wrong_setting_gets_one_line_with_no_password(flags, cause):
    line = refusal("--port", "0", *flags.split())
    assert cause in line
    assert "hunter2" not in line


def test_a_redis_that_does_not_answer_gets_one_line_and_the_server_waits(tmp_path):
    port = free_port()
    with ForkedServer(tmp_path, "--redis", f"redis://:hunter2@127.0.0.1:{port}") as server:
        assert [fetch(server.url + path).status for path in ("healthz", "readyz")] == [200, 503]
    assert (
        f"Redis at redis://127.0.0.1:{port} does not answer (connection refused)" in server.output
    )
    assert "hunter2" not in server.output
    assert "Traceback" not in server.output


async def test_tls_and_an_acl_user_work_and_a_wrong_password_is_named(tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    make_certificate(key, certificate)
    with RedisProcess(
        tmp_path,
        *("--tls-port", port, "--tls-auth-clients", "no"),
        *("--tls-cert-file", certificate, "--tls-key-file", key),
        *(
            "--user",
            "racer",
            "on",
            ">hunter2",
            "~tilerace:*",
            "&tilerace:*",
            "+@all",
            "-@dangerous",
        ),
    ):
        url = f"rediss://racer:hunter2@127.0.0.1:{port}/1?ssl_ca_certs={certificate}"
        line = refusal("--port", "0", "--redis", url.replace("hunter2", "hunter3"))
        assert "refused the user name or password" in line
        assert "hunter" not in line
        with ForkedServer(tmp_path, "--redis", url) as server:
            async with Site(server.url) as site:
                (host,) = await site.race(1)
                await host.move(SOLUTION)
                await host.sees(phase="finished")
