"""The data folder: which store it gets, who may use it, and SQLite when things go wrong."""

import asyncio
import configparser
import os
import random
import resource
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from harness.layout import sqlite_folder
from harness.processes import ROOT, TILERACE, ServerProcess, tilerace
from harness.waiting import eventually
from tests.support.commands import run
from tests.support.forked import ForkedServer
from tests.support.storage import solo_race
from tests.support.wire import SOLUTION, Site, fetch
from tilerace import InputError
from tilerace_server.store.choice import open_store
from tilerace_server.store.redis.private import socket_path

NOBODY = 65534


async def refusal(config, folder, purpose="serve"):
    with pytest.raises(InputError) as refused:
        async with open_store(replace(config, data_dir=folder), purpose):
            pass
    return str(refused.value)


async def test_with_only_python_a_race_goes_on_after_a_kill(tmp_path):
    no_redis = {"PATH": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    with ServerProcess(tmp_path, env=no_redis) as server:
        async with Site(server.url) as site:
            record = (await solo_race(site))["record"]
            ana, bo = await site.race()
            await bo.move(SOLUTION)
            await ana.move("L")
            await bo.sees_racer(0, steps=1)
            seen = await ana.sees_racer(1, place=1)
            code, _, errors = await run("serve", "--port", "0", env=no_redis)
            assert (code, "Another server is using" in errors) == (2, True)
            server.kill()
            server.options["env"] = no_redis | {"PATH": os.environ["PATH"]}  # Redis comes too late
            await asyncio.to_thread(server.start)
            ana = await site.resume(ana)
            assert (ana.racer()["steps"], ana.racer(1)["time_ms"]) == (1, seen["time_ms"])
            await ana.move("LU", at=1)
            await ana.sees(phase="finished")
            assert (await site.json(f"api/races/{record}"))["racers"][0]["moves"] == SOLUTION
    assert server.output.count(f"Store: SQLite in {tmp_path}/tilerace") == 2


async def test_a_folder_of_redis_is_refused_where_there_is_no_redis(config, tmp_path, monkeypatch):
    (tmp_path / "appendonlydir").mkdir()
    monkeypatch.setenv("PATH", "")
    assert "holds a Redis's data" in await refusal(config, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["appendonlydir"]


@pytest.mark.parametrize("path", ["", os.environ["PATH"]], ids=["sqlite", "private Redis"])
async def test_only_the_owner_can_read_a_store_in_an_open_folder(
    start_site, tmp_path, monkeypatch, path
):
    monkeypatch.setenv("PATH", path)
    tmp_path.chmod(0o755)
    await solo_race(await start_site(data_dir=tmp_path))
    open_to_others = {each.name for each in tmp_path.iterdir() if each.stat().st_mode & 0o077}
    assert open_to_others <= {"redis.log"}


@pytest.mark.skipif(os.geteuid() != 0, reason="Needs root")
async def test_root_does_not_fill_another_users_folder(config, tmp_path):
    os.chown(tmp_path, NOBODY, NOBODY)
    assert "belongs to nobody" in await refusal(config, tmp_path, "restore")
    assert list(tmp_path.iterdir()) == []


async def test_the_units_command_starts_as_a_user_who_cannot_read_their_home(tmp_path):
    unit = configparser.ConfigParser(delimiters="=")
    unit.read(ROOT / "deploy/tilerace.service")
    variable, _ = unit["Service"]["Environment"].split("=")
    _, *arguments = unit["Service"]["ExecStart"].split()
    (home := tmp_path / "home").mkdir(0o000)
    variables = {"PATH": os.environ["PATH"], "HOME": str(home), variable: str(tmp_path / "data")}
    unprivileged = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
    command = *unprivileged, *TILERACE, *arguments
    with ServerProcess(tmp_path, command=command, env=variables) as server:
        await eventually(lambda: fetch(f"{server.url}readyz").status == 200)
    home.rmdir()


async def test_a_redis_that_a_killed_process_left_is_stopped_by_the_next_command(tmp_path):
    with ForkedServer(tmp_path, "--data-dir", tmp_path) as server:
        server.kill()
    assert socket_path(tmp_path).exists()
    assert (await run("status", "--data-dir", tmp_path))[0] == 0
    assert not socket_path(tmp_path).exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Needs prlimit, to stand in for a full disk")
async def test_on_a_full_disk_racing_waits_the_log_says_why_and_nothing_is_lost(tmp_path):
    def limit_files(pid, size):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    store = "--data-dir", sqlite_folder(tmp_path / "data")
    with ForkedServer(tmp_path, *store) as server:
        async with Site(server.url) as site:
            (racer,) = await site.race(1)
            limit_files(server.pid, 4096)  # which leaves room for the log
            await racer.move(SOLUTION)
            await eventually(lambda: "is full or failing" in server.output)
            await eventually(lambda: fetch(f"{server.url}readyz").status == 503)
            assert racer.racer()["steps"] == 0
            limit_files(server.pid, resource.RLIM_INFINITY)
            assert (await racer.sees(phase="finished"))["record"]
    code, output, _ = tilerace("status", *store, preexec_fn=lambda: limit_files(0, 0))
    assert (code, "Records  1," in output) == (0, True)


async def test_a_damaged_database_is_named_and_left_as_it_is(config, tmp_path):
    folder = sqlite_folder(tmp_path / "data")
    with ForkedServer(tmp_path, "--data-dir", folder) as server:
        async with Site(server.url) as site:
            await solo_race(site)
    database = folder / "tilerace.sqlite3"
    whole, noise = database.read_bytes(), random.Random(0).randbytes(4096)
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'moves'"
        moves_at = (connection.execute(query).fetchone()[0] - 1) * 4096
    for damaged in (noise * 2, whole[:10_000], whole[:moves_at] + noise + whole[moves_at + 4096 :]):
        database.write_bytes(damaged)
        assert f"{database} is damaged" in await refusal(config, folder)
        assert database.read_bytes() == damaged
    code, _, errors = await run("backup", tmp_path / "file", "--data-dir", folder)
    assert (code, "Saved 1 room and 0 records" in errors) == (1, True)


@pytest.mark.parametrize("sql", ["PRAGMA user_version = 99", "CREATE TABLE theirs (id)"])
async def test_a_database_of_a_later_release_or_another_program_is_refused(config, tmp_path, sql):
    with closing(sqlite3.connect(tmp_path / "tilerace.sqlite3")) as connection:
        connection.execute(sql)
    assert "from a later release, or from another program" in await refusal(config, tmp_path)
