"""The private Redis on machines that are not as it would like them."""

import asyncio
import os
import resource
import sys
from contextlib import suppress

import pytest
import redis

from harness.processes import ServerProcess, program
from harness.waiting import eventually
from tests.support.commands import tilerace
from tests.support.wire import Site, fetch
from tilerace_server.store.redis.private import private_redis, socket_path


def wrapped_redis(path, first=""):
    """A program at `path` that runs a line of shell, and then is the real Redis."""
    path.write_text(f'#!/bin/sh\n{first}\nexec {program("redis-server", "valkey-server")} "$@"\n')
    path.chmod(0o755)
    return str(path)


def ask(folder, *command):
    with redis.Redis(unix_socket_path=str(socket_path(folder)), protocol=2, retry=None) as client:
        return client.execute_command(*command)


async def test_it_starts_whatever_locale_is_named(tmp_path, monkeypatch):
    for name in ("LANG", "LC_COLLATE", "LC_ALL"):
        monkeypatch.setenv(name, "xx_YY.UTF-8")
    # Redis 8 exits like this. The check is spelled out so that the test holds with Redis 7 too.
    fussy = wrapped_redis(tmp_path / "redis-server", '[ -z "$(locale 2>&1 >/dev/null)" ] || exit 1')
    async with private_redis([fussy], tmp_path):
        assert ask(tmp_path, "PING")


async def test_the_other_program_is_used_if_the_first_cannot_start(tmp_path):
    programs = [
        wrapped_redis(tmp_path / "redis-server", "exit 1"),
        wrapped_redis(tmp_path / "valkey-server"),
    ]
    async with private_redis(programs, tmp_path) as private:
        assert (private.program, ask(tmp_path, "PING")) == (programs[1], True)


@pytest.mark.parametrize(
    ("head", "writer"),
    [
        (b"VALKEY999\xfa\x0avalkey-ver\x0699.1.0\xfa", "Valkey 99.1.0"),
        (b"REDIS9999\xfa\x09redis-ver\x0699.8.0\xfa", "Redis 99.8.0"),
    ],
    ids=["Valkey", "a newer Redis"],
)
def test_a_folder_that_no_program_can_read_names_its_writer_and_stays_whole(tmp_path, head, writer):
    (tmp_path / "appendonlydir").mkdir()
    dump = tmp_path / "appendonlydir/appendonly.aof.1.base.rdb"
    dump.write_bytes(head)
    dump.with_name("appendonly.aof.manifest").write_text(f"file {dump.name} seq 1 type b\n")
    code, output, errors = tilerace("serve", "--port", "0", "--data-dir", tmp_path)
    assert (code, output, errors.count("\n")) == (2, "", 1)
    assert f"which {writer} wrote" in errors
    assert dump.read_bytes() == head


@pytest.mark.skipif(sys.platform != "linux", reason="Needs prlimit, to stand in for a full disk")
async def test_a_clean_stop_on_a_full_disk_loses_nothing_that_redis_took(tmp_path):
    folder = tmp_path / "data"
    wrapped_redis(tmp_path / "redis-server", "trap '' XFSZ")  # so that a write just fails
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}

    def limit_files(size):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def writes():
        return ask(folder, "INFO")["aof_last_write_status"]

    try:
        with ServerProcess(tmp_path, "--data-dir", folder, env=environment) as server:
            async with Site(server.url) as site:
                pid = ask(folder, "INFO")["process_id"]
                host = await site.create()
                # The one write that Redis takes as the disk fills must be this test's own.
                server.freeze()
                await asyncio.to_thread(os.waitpid, server.process.pid, os.WUNTRACED)
                ask(folder, "PING")
                limit_files(0)
                ask(folder, "SET", "key", "taken")
                server.thaw()
                await eventually(lambda: writes() == "err")
                assert server.stop() == 0
                assert "left running" in server.output

                limit_files(resource.RLIM_INFINITY)
                await eventually(lambda: writes() == "ok")
                assert server.start().stop() == 0
                await eventually(lambda: not socket_path(folder).exists())
                server.start()
                await eventually(lambda: fetch(f"{server.url}readyz").status == 200)
                assert ask(folder, "GET", "key") == b"taken"
                assert (await site.resume(host)).seat == 0
    finally:
        with suppress(redis.ConnectionError):
            ask(folder, "SHUTDOWN")
