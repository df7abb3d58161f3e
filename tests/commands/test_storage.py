import asyncio
import json
import os
import resource
import shutil

import pytest

from harness.layout import sqlite_folder
from harness.processes import ROOT, RedisProcess, ServerProcess, free_port
from harness.waiting import eventually
from tests.support.commands import run, tilerace
from tests.support.forked import ForkedServer
from tests.support.storage import files_with, solo_race
from tests.support.wire import BOARD, SOLUTION, Site
from tilerace_server.store.redis import keys


@pytest.mark.config(record_bytes=2000)
async def test_status_counts_what_is_there_and_warns_of_the_budget(start_site, redis):
    site = await start_site(2, redis=redis.url)
    await solo_race(site)
    await site.watch(await site.create())
    _, output, _ = await run("status", "--json", env={**os.environ, "TILERACE_REDIS": redis.url})
    status = json.loads(output)
    counts = {"nodes": 2, "rooms": 2, "rooms_in_use": 2, "racers": 2, "watchers": 1, "records": 1}
    assert (counts | {"budget_bytes": 2000}).items() <= status.items()
    peoples = status["record_bytes"] + status["room_bytes"] - status["spare_bytes"]
    assert peoples / 2000 == pytest.approx(status["share"], abs=0.001)
    code, output, _ = await run("status", "--redis", redis.url)
    assert (code, "Warning: Storage is spent" in output) == (0, True)


async def test_a_forgotten_record_is_gone_from_every_node_at_once(start_site, redis):
    site = await start_site(2, redis=redis.url)
    record, other = [(await solo_race(site))["record"] for _ in range(2)]
    paths = [
        f"api/races/{record}{part}" for part in ("", "/results.csv", "/par") for _ in site.urls
    ]
    tag, *_ = [(await site.get(path)).getheader("ETag") for path in paths]
    link = f"Look! {site.url}?replay={record}。"
    done = await run("forget", link, "--redis", redis.url)
    assert done == (0, f"Forgot {record}.\n", f"Store: Redis at {redis.url}\n")
    assert {(await site.get(path, If_None_Match=tag)).status for path in paths} == {404}
    assert b"Ana" not in (await site.get(f"?challenge={record}")).body
    assert {key.split(":")[4] for key in redis.run("KEYS", "*:record:*")} == {other}
    await eventually(lambda: site.nodes[0].services.storage.usage.records == 1)
    assert (await run("forget", record, "--redis", redis.url))[0] == 1


async def test_forgetting_by_name_or_age_lists_first_and_works_on_a_full_redis(
    start_site, tmp_path
):
    shutil.copy(ROOT / "tests/fixtures/format-1/dump.rdb", tmp_path)
    with RedisProcess(tmp_path) as redis:
        site = await start_site(redis=redis.url)
        rude, polite = [
            (await solo_race(site, name))["record"] for name in ("Ｖery RUDE", "Polite")
        ]
        # The dump has one record, and a race that the node now ends.
        await eventually(lambda: site.nodes[0].services.storage.usage.records == 4)
        redis.run("CONFIG", "SET", "maxmemory", 1)

        async def forget(*flags):
            code, output, _ = await run("forget", *flags, "--redis", redis.url)
            assert code == 0
            return output.splitlines()

        listed, in_rooms, total = await forget("--name", "very rude")
        assert (listed[:25], total) == (rude, "1 record would go. Add --yes to delete.")
        assert await forget("--name", "very rude", "--yes") == [
            listed,
            in_rooms.replace("would be taken", "is now"),
            "Forgot 1 record.",
        ]
        assert await forget("--name", "Polite", "--older-than", "1h", "--yes") == [
            "No record matches."
        ]
        *listed, _ = await forget("--older-than", "0d")
        assert (sum("小明" in line for line in listed), polite in "".join(listed)) == (2, True)
        assert json.loads((await run("status", "--json", "--redis", redis.url))[1])["records"] == 3


@pytest.fixture(params=["sqlite", "private Redis"])
def folder(request, tmp_path):
    return sqlite_folder(tmp_path / "data") if request.param == "sqlite" else tmp_path / "data"


async def test_commands_find_a_folders_store_while_its_server_runs_and_after(
    folder, tmp_path, redis
):
    store, elsewhere = ("--data-dir", folder), {**os.environ, "TILERACE_REDIS": redis.url}
    with ForkedServer(tmp_path, *store, env=elsewhere) as server:
        async with Site(server.url) as site:
            record = (await solo_race(site))["record"]
            status = (await run("status", *store))[1]
            assert ("Nodes    1" in status, "of a budget of 512 MB" in status) == (True, True)
            assert (await site.get("readyz")).status == 200
    # A flag beats a variable, and two commands at once take turns.
    both = run("forget", record, *store, env=elsewhere), run("rooms", *store)
    forgot, listed = await asyncio.gather(*both)
    assert (forgot[0], listed[0], str(folder) in forgot[2]) == (0, 0, True)
    status = json.loads((await run("status", "--json", *store))[1])
    assert (status["nodes"], status["rooms"], status["records"]) == (0, 1, 0)


async def test_a_forgotten_name_is_nowhere_and_no_backup_brings_it_back(
    folder, start_site, tmp_path
):
    site, store, file = await start_site(data_dir=folder), ("--data-dir", folder), tmp_path / "file"
    host = await site.create(board=BOARD, rounds=3, title="Rudeword’s fans")
    rude = await site.join(host, "Rudeword")
    await host.do("start")
    await rude.sees(phase="racing")
    await rude.move(SOLUTION)
    await host.sees_racer(1, place=1)
    await host.do("end")
    record = host.room["record"]
    await rude.do("leave")
    challenger, closed = await site.create(challenge=record), await site.create()
    await challenger.do("start")
    await challenger.sees(phase="racing")
    assert (await run("backup", file, *store))[0] == 0
    assert files_with(folder, "Rudeword")

    assert (await run("close", closed.code, *store))[0] == 0
    assert (await run("forget", "--name", "rudew", "--yes", *store))[0] == 0
    assert files_with(folder, "Rudeword") == []
    for wire in (host, challenger):
        await wire.until(lambda wire=wire: "Rudeword" not in json.dumps(wire.room))
    await challenger.move(SOLUTION)
    ghosted = (await challenger.sees(phase="finished"))["record"]
    paths = f"api/rooms/{host.code}", f"api/rooms/{host.code}/match.csv", f"api/races/{ghosted}"
    replies = [await site.get(path) for path in paths]
    assert [(each.status, b"Rudeword" in each.body) for each in replies] == [(200, False)] * 3
    (past,) = (await host.do("score")).all("score")[0]["races"]
    assert (past["winner"], host.room["match"]["racers"][0]["points"]) == ("???", 2)

    assert (await run("restore", file, *store))[1].startswith("Added 0 rooms and 0 records.")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("status --data-dir /no/such/folder", "no store in"),
        (f"status --redis redis://:hunter2@127.0.0.1:{free_port()}", "connection refused"),
        ("close nonsense!", "not a room code"),
        ("backup /no/such/folder/file --data-dir /no/such/folder", "no store in"),
        ("restore /no/such/file", "Cannot read /no/such/file"),
        ("forget", "Give either"),
        ("forget nonsense", "names no race"),
        ("forget --older-than soon", "not like 30d"),
        ("forget --name= --yes", "every record"),
    ],
    ids=lambda value: value[:14],
)
def test_a_wrong_use_gets_one_line(args, cause):
    code, output, errors = tilerace(*args.split())
    assert (code, output, errors.count("\n"), "hunter2" in errors) == (2, "", 1, False)
    assert cause in errors


async def test_with_few_files_newcomers_get_1013_and_those_seated_race_on(tmp_path, redis):
    def lower():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))

    with ServerProcess(tmp_path, "--redis", redis.url, preexec_fn=lower) as server:
        async with Site(server.url) as site:
            host = await site.create()
            for _ in range(47):
                await site.open()
            for _ in range(100):
                assert await (await site.open()).closed() == 1013
            await (await host.do("start")).sees(phase="racing")
    assert "ulimit -n" in server.output


async def test_forget_names_what_it_cannot_read_and_says_that_it_is_not_done(start_site, redis):
    record = (await solo_race(await start_site(redis=redis.url), "Rude"))["record"]
    redis.run("HSET", keys.record("0" * 25), "head", "junk")
    code, output, errors = await run("forget", "--name", "rude", "--yes", "--redis", redis.url)
    assert (code, record in output, "0" * 25 in errors) == (1, True, True)
