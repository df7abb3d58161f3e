import asyncio
import gzip
import io
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from harness.layout import sqlite_folder
from harness.processes import ROOT, TILERACE, RedisProcess, free_port
from harness.relay import Relay
from harness.replicated import Sentinels
from harness.waiting import eventually
from tests.support.commands import run
from tests.support.deployment import slow_loops
from tests.support.storage import KeptIn, long_record, solo_race
from tests.support.wire import SOLUTION
from tilerace import InputError
from tilerace_server.config import DAY, HOUR
from tilerace_server.store.admin import backup
from tilerace_server.store.choice import open_store
from tilerace_server.store.redis import keys

FORMAT_1 = ROOT / "tests/fixtures/backup-1"


async def saved_from(config, **store):
    async with open_store(replace(config, **store), "read") as (stores, _):
        return [saved async for saved in backup.save_all(stores, pytest.fail)]


async def restore_into(config, all_saved, **store):
    async with open_store(replace(config, **store), "restore") as (stores, _):
        return [added async for _, added in backup.restore_all(stores, all_saved)]


@slow_loops
@pytest.mark.parametrize("kept_in", ["sqlite", "redis_cluster"], indirect=True)
async def test_a_store_moves_whole_through_a_pipe_and_a_second_restore_adds_nothing(
    start_site, kept_in, redis, config
):
    old = await start_site(**kept_in.settings)
    records = [(await solo_race(old, "小明"))["record"], await long_record(old, 2, 20_000)]
    par = await old.json(f"api/races/{records[0]}/par")
    command = [*TILERACE, "backup", "-", *kept_in.flags]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (0, b"Saved 2 rooms and 2 records.")

    code, output, errors = await run("restore", "-", "--redis", redis.url, stdin=done.stdout)
    assert (code, f"Store: Redis at {redis.url}" in errors) == (0, True)
    assert output.startswith("Added 2 rooms and 2 records. Skipped 0 rooms and 0 records")
    all_saved = list(backup.read(io.BytesIO(done.stdout)))
    for store in (kept_in.settings, {"redis": redis.url}):
        assert await restore_into(config, all_saved, **store) == [False] * 4
    assert redis.run("HGET", keys.record(records[0]), "par") == par["moves"]
    new = await start_site(redis=redis.url)
    for record in records:
        assert await new.json(f"api/races/{record}") == await old.json(f"api/races/{record}")
    left = [redis.run("PTTL", name(id)) for id in records for name in (keys.record, keys.log)]
    assert left == pytest.approx([365 * DAY] * 4, abs=HOUR / 10)
    usage = await new.nodes[0].services.partitions[0].store.records.usage()
    assert (usage.records, usage.record_bytes > 2 * 20_000 * 4) == (2, True)
    assert await eventually(lambda: new.nodes[0].services.secret) == old.nodes[0].services.secret


async def test_a_race_goes_on_in_the_other_kind_of_store(
    start_site, config, kept_in, redis, tmp_path
):
    other = KeptIn("redis", redis.url)
    if kept_in == other:
        other = KeptIn("data_dir", sqlite_folder(tmp_path / "other"))
    ana, bo = await (await start_site(**kept_in.settings)).race(2, rounds=2)
    await bo.move(SOLUTION)
    await ana.move("L")
    await bo.sees_racer(ana.seat, steps=1)
    await ana.sees_racer(bo.seat, place=1)
    all_saved = await saved_from(config, **kept_in.settings)
    assert await restore_into(config, all_saved, **other.settings) == [True]
    assert await restore_into(config, all_saved, **other.settings) == [False]
    site = await start_site(**other.settings)
    ana = await site.resume(ana)
    await ana.move("LU", at=1)
    record = await site.json(f"api/races/{(await ana.sees(phase='finished'))['record']}")
    racers = [(racer["seat"], racer["place"], racer["moves"]) for racer in record["racers"]]
    assert racers == [(bo.seat, 1, SOLUTION), (ana.seat, 2, SOLUTION)]
    assert [line["points"] for line in ana.room["match"]["racers"]] == [2, 1]


@pytest.mark.full
async def test_a_race_goes_on_under_sentinel_though_the_old_stores_clock_was_off(
    start_site, config, redis, tmp_path
):
    redis.run("HSET", keys.Scope(None).leases, "skew", -3 * HOUR)
    ana, bo, cy = await (await start_site(redis=redis.url)).race(3)
    await cy.move(SOLUTION)
    await ana.move("L")
    await bo.sees_racer(ana.seat, steps=1)
    await cy.sees_racer(place=1)
    all_saved = await saved_from(config, redis=redis.url)
    with Sentinels(tmp_path, replicas=1) as sentinels:
        assert await restore_into(config, all_saved, redis=sentinels.url) == [True]
        site = await start_site(redis=sentinels.url)
        ana, bo = await site.resume(ana), await site.resume(bo)
        await ana.move("LU", at=1)
        await bo.do("give_up")
        record = await site.json(f"api/races/{(await ana.sees(phase='finished'))['record']}")
        assert (await run("close", ana.code, "--redis", sentinels.url))[0] == 0
        await ana.closed()
    racers = [(racer["seat"], racer["place"], racer["moves"]) for racer in record["racers"]]
    assert racers == [(cy.seat, 1, SOLUTION), (ana.seat, 2, SOLUTION), (bo.seat, None, "")]
    assert record["racers"][1]["time_ms"] < HOUR / 10


@pytest.mark.parametrize("format", ["format-1", "format-2"])
async def test_what_a_release_stored_is_carried_over(start_site, config, redis, tmp_path, format):
    shutil.copy(ROOT / "tests/fixtures" / format / "dump.rdb", tmp_path)
    with RedisProcess(tmp_path) as released:
        all_saved = await saved_from(config, redis=released.url)
        assert all(await restore_into(config, all_saved, redis=redis.url))
        held = {
            route: [key.split(":")[4] for key in released.run("KEYS", f"*:{kind}:*[^g]")]
            for kind, route in (("record", "races"), ("room", "rooms"))
        }
        old, new = [await start_site(redis=each.url) for each in (released, redis)]
        for route, names in held.items():
            assert names
            for path in (f"api/{route}/{name}" for name in names):
                # The dump's race is overdue, so each store is ending it.
                answers = [await site.json(path) | {"phase": None} for site in (new, old)]
                assert answers[0] == answers[1]


async def test_a_backup_of_format_1_opens(start_site, redis):
    code, output, _ = await run("restore", FORMAT_1 / "backup.gz", "--redis", redis.url)
    assert (code, output.split(".")[0]) == (0, "Added 1 room and 1 record")
    site, held = await start_site(redis=redis.url), json.loads((FORMAT_1 / "held.json").read_text())
    assert held["record"].items() <= (await site.json(f"api/races/{held['record']['id']}")).items()
    wire = await (await site.open()).do("resume", room=held["room"], token=held["token"])
    assert (wire.room["match"]["racers"][0]["name"], wire.room["race"]) == ("小明", 1)


def repacked(change):
    return lambda data: gzip.compress(change(gzip.decompress(data)))


def edited(number, fields=(), **changes):
    """Line 2 is a room, and line 3 a record."""

    def edit(text):
        lines = text.splitlines()
        line = json.loads(lines[number - 1]) | changes
        line["fields"].update(fields)
        lines[number - 1] = json.dumps(line).encode()
        return b"\n".join(lines)

    return repacked(edit)


def with_a_line_of_300_mb(data):
    first_line = gzip.decompress(data).splitlines(keepends=True)[0]
    return gzip.compress(first_line) + gzip.compress(b" " * 2**20) * 300


DEEP = "[" * 200_000 + "]" * 200_000


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "not a file as"),
        (gzip.decompress, "must not be unpacked"),
        (lambda data: data.decode("latin-1").encode("utf-16"), "treats it as text"),
        (lambda data: data[:-4], "cut short"),
        (lambda data: data[:30], "cut short"),
        (lambda data: data[:-8] + bytes(8), "damaged"),
        (lambda data: data + data, "two were joined"),
        (repacked(lambda text: text.rpartition(b'{"type":"end"')[0]), "cut short"),
        (repacked(lambda text: text.replace(b'backup":1', b'backup":2')), "has format 2"),
        (edited(3, log="BgoAAA=="), "Line 3 .* log does not have the racers' steps"),
        (edited(3, log="AAAA" * 5 + "AA=="), "Line 3 .* log does not have the racers' steps"),
        (edited(3, {"head": "junk"}), "Line 3 .* record is damaged"),
        (edited(3, {"head": '{"started_at":1}'}), "Line 3 .* record is damaged"),
        (edited(3, {"par": "junk"}), "Line 3 .* record is damaged"),
        (edited(3, {"bytes": "abc"}), "Line 3 .* 'bytes'"),
        (edited(3, id="0" * 25), "Line 3 .* another race"),
        (edited(3, left_ms=2**63 - 1), "Line 3 .*left_ms"),
        (edited(2, {"score": "junk"}), "Line 2 .* score is damaged"),
        (edited(2, {"state": f'{{"format":3,"seats":{DEEP}}}'}), "Line 2 .* state is damaged"),
        (edited(2, {"lane:7": '[7,0,"L",2,1,"00"]'}), "Line 2 .* not of its race"),
        (edited(2, {"later": "1"}), "Line 2 .* 'later'"),
        (edited(2, code="AAAAAA"), "Line 2 .* another room"),
        (repacked(lambda text: text.replace(b'"log"', f'"x":{DEEP},"log"'.encode())), "Line 2"),
        (with_a_line_of_300_mb, "Line 2 of the backup is over 256 MB"),
    ],
)
def test_damage_is_named(damage, cause):
    with pytest.raises(InputError, match=cause):
        list(backup.read(io.BytesIO(damage((FORMAT_1 / "backup.gz").read_bytes()))))


async def test_the_order_of_a_backups_rooms_and_records_does_not_matter(redis):
    first, room, record, last = gzip.decompress((FORMAT_1 / "backup.gz").read_bytes()).splitlines()
    swapped = gzip.compress(b"\n".join([first, record, room, last, b""]))
    _, output, _ = await run("restore", "-", "--redis", redis.url, stdin=swapped)
    assert output.startswith("Added 1 room and 1 record.")


async def test_a_damaged_file_changes_nothing(redis):
    cut = (FORMAT_1 / "backup.gz").read_bytes()[:-4]
    code, _, errors = await run("restore", "-", "--redis", redis.url, stdin=cut)
    assert (code, "cut short" in errors, redis.run("DBSIZE")) == (2, True, 0)


async def test_a_damaged_room_is_named_and_the_rest_is_saved(start_site, redis, tmp_path):
    site = await start_site(redis=redis.url)
    short, _ = [(await solo_race(site))["record"] for _ in range(2)]
    redis.run("SET", keys.room("AAAAAA"), "not a hash")
    redis.run("LTRIM", keys.log(short), 1, -1)
    code, _, errors = await run("backup", tmp_path / "file", "--redis", redis.url)
    assert (code, re.findall(r"(\w+) is left out", errors)) == (1, ["AAAAAA", short])
    assert "2 rooms and 1 record" in errors
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o600

    earlier = (tmp_path / "file").read_bytes()
    await solo_race(site)
    code, _, errors = await run("backup", tmp_path / "file", "--redis", redis.url)
    assert (code, (tmp_path / "file").read_bytes(), "file.partial" in errors) == (1, earlier, True)
    with (tmp_path / "file.partial").open("rb") as partial:
        assert len(list(backup.read(partial))) == 5


@pytest.mark.parametrize(("name", "cause"), [("held.json", "not a backup"), ("backup.gz", "empty")])
async def test_a_slip_of_the_hand_destroys_no_file(redis, tmp_path, name, cause):
    file = shutil.copy(FORMAT_1 / name, tmp_path)
    code, _, errors = await run("backup", file, "--redis", redis.url)
    assert (code, cause in errors) == (2, True)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [(FORMAT_1 / name).read_bytes()]


@pytest.mark.parametrize("full", ["memory", "disk"])
async def test_backup_and_status_work_on_a_redis_that_takes_no_writes(start_site, tmp_path, full):
    with RedisProcess(tmp_path, "--save", "3600 1") as redis:
        await solo_race(await start_site(redis=redis.url))
        if full == "memory":
            redis.run("CONFIG", "SET", "maxmemory", 1)
        else:  # Redis then refuses writes with MISCONF, as it does for its append-only file
            (tmp_path / "dump.rdb").mkdir()
            redis.run("BGSAVE")
            await eventually(lambda: redis.run("INFO")["rdb_last_bgsave_status"] == "err")
        code, _, errors = await run("backup", tmp_path / "file", "--redis", redis.url)
        assert (code, errors.splitlines()[-1]) == (0, "Saved 1 room and 1 record.")
        assert "Records  1," in (await run("status", "--redis", redis.url))[1]
        redis.kill()


async def test_the_draft_of_a_backup_that_was_killed_goes_with_the_next(redis, tmp_path):
    def drafts():
        return [path for path in tmp_path.iterdir() if path.name != "races.gz"]

    redis.run("HSET", keys.room("AAAAAA"), "state", "so that the backup has something to read")
    command = [*TILERACE, "backup", tmp_path / "races.gz", "--redis"]
    async with Relay(redis.port) as link:
        link.down = lambda data: b"" if b"AAAAAA" in data else data
        killed = await asyncio.create_subprocess_exec(*command, f"redis://127.0.0.1:{link.port}")
        await eventually(drafts)
        killed.kill()
        await killed.wait()
    assert drafts()
    await run("backup", tmp_path / "races.gz", "--redis", redis.url)
    assert (drafts(), (tmp_path / "races.gz").exists()) == ([], True)


def test_the_compose_recipe_keeps_earlier_backups_and_keeps_them_private(redis, tmp_path):
    (recipe,) = re.findall(r"(?ms)^\(umask .*?\)$", (ROOT / "docs/backup.md").read_text())
    (docker := tmp_path / "docker").write_text(f'#!/bin/sh\nshift 5; exec {TILERACE[0]} "$@"\n')
    docker.chmod(0o755)
    (folder := tmp_path / "backups").mkdir()

    def follow_recipe(url):
        variables = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "TILERACE_REDIS": url}
        subprocess.run(["sh", "-c", recipe], cwd=folder, env=variables, umask=0o022)
        return [(path.read_bytes(), path.stat().st_mode & 0o777) for path in folder.glob("*.gz")]

    ((good, mode),) = follow_recipe(redis.url)
    assert (list(backup.read(io.BytesIO(good))), mode) == ([], 0o600)
    assert follow_recipe(f"redis://127.0.0.1:{free_port()}") == [(good, mode)]
