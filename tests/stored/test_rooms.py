"""The rooms and records that each release stored open whole, and what was going on goes on.

`tests/fixtures/README.md` says what the stores hold.
"""

import asyncio
import csv
import json
import shutil
import sqlite3
import time
from contextlib import AsyncExitStack, closing

import pytest

from harness.layout import sqlite_folder
from harness.processes import ROOT, RedisProcess
from harness.waiting import eventually
from tests.support.commands import run
from tests.support.forked import ForkedServer
from tests.support.growth import losses, masked
from tests.support.wire import BOARD, SOLUTION, Site
from tilerace import Size, read_board, scramble, solve
from tilerace_server.config import DAY
from tilerace_server.store.redis import keys

FIXTURES = ROOT / "tests/fixtures"
RUNNING_CLOCKS = ("elapsed_ms", "starts_in_ms", "ends_in_ms")

# Each store, with the format of what it holds.
DUMPS = {f"format-{n}/killed.rdb": n for n in (1, 2, 3)}
STORES = {
    **DUMPS,
    **{f"format-{n}/stopped.rdb": n for n in (1, 2)},
    **{f"backup-1/of-format-{n}.gz": n for n in (1, 2, 3)},
    **{f"backup-1/of-format-{n}.gz into SQLite": n for n in (1, 2, 3)},
    "format-3/data": 3,
}


def opening(stores, since=1):
    return pytest.mark.parametrize("store", [name for name in stores if stores[name] >= since])


@pytest.fixture
def answers(store):
    """What the release said of its rooms and records."""
    return json.loads((FIXTURES / f"format-{STORES[store]}/answers.json").read_bytes())


def set_clock(redis, now_ms):
    """A store's time is Redis's plus a skew, so any date can be the one that a test needs."""
    seconds, _ = redis.run("TIME")
    redis.run("HSET", "tilerace:1:leases", "skew", now_ms - int(seconds) * 1000)


@pytest.fixture
def redis_of_its_own(tmp_path):
    """It is not yet started. Ask for it before `start_site`, so that it outlasts the nodes."""
    redis = RedisProcess(tmp_path)
    yield redis
    if redis.running:
        redis.stop()


@pytest.fixture
async def reopen(store, answers, redis_of_its_own, start_site, tmp_path):
    """Gives today's server on the store, a little after the release's server has stopped."""
    source = FIXTURES / store.split()[0]
    async with AsyncExitStack() as stack:

        async def reopen(after_s=0, nodes=1):
            now_ms = answers["frozen_at_ms"] + 1000 * after_s
            if source.is_dir():
                data = shutil.copytree(source, tmp_path / "data")
                with RedisProcess(data, "--appendonly", "yes") as redis:
                    set_clock(redis, now_ms)
                server = stack.enter_context(ForkedServer(tmp_path, "--data-dir", data))
                return await stack.enter_async_context(Site(server.url))
            if store.endswith("SQLite"):
                data = sqlite_folder(tmp_path / "data")
                assert (await run("restore", source, "--data-dir", data))[0] == 0
                clock = json.dumps({"skew": now_ms - int(time.time() * 1000)})
                with closing(sqlite3.connect(data / "tilerace.sqlite3")) as db, db:
                    db.execute("REPLACE INTO site VALUES ('heartbeat', ?)", [clock])
                return await start_site(data_dir=data)
            if source.suffix == ".rdb":
                shutil.copy(source, tmp_path / "dump.rdb")
            redis = redis_of_its_own.start()
            if source.suffix == ".gz":
                code, _, errors = await run("restore", source, "--redis", redis.url)
                assert code == 0, errors
            set_clock(redis, now_ms)
            return await start_site(nodes, redis=redis.url)

        yield reopen


async def resume(site, scene, *names):
    return [await (await site.open()).do("resume", **scene["seats"][name]) for name in names]


async def score(wire):
    return (await wire.do("score")).all("score")[-1]


async def record_of(site, wire):
    return await site.json(f"api/races/{(await wire.sees(phase='finished'))['record']}")


async def kept_whole(old_room, wire):
    """Once all who were connected have resumed, the room is as it was, but for its clocks."""
    connected = [racer["connected"] for racer in old_room["racers"]]
    await wire.until(lambda: [racer["connected"] for racer in wire.room["racers"]] == connected)
    assert losses(masked(old_room, *RUNNING_CLOCKS), masked(wire.room, *RUNNING_CLOCKS)) == []


async def finish(host, *racers):
    """They solve `BOARD` in this order."""
    for racer in racers:
        await racer.sees(phase="racing", race=host.room["race"], board=BOARD)
        await racer.move(SOLUTION)
        await host.sees_racer(racer.seat, status="finished")


def by_name(lines, *fields):
    """Whether a removed racer is still listed is for today's rules to say."""
    kept = (line for line in lines if line["name"] != "Removed")
    return [(line["name"], *(line[field] for field in fields)) for line in kept]


async def sheet_is_kept(site, path, old_text):
    """A spreadsheet's rows may gain columns at their end, and cells that were empty."""
    old, new = (
        [row for row in csv.reader(text.splitlines()) if row[1] != "Removed"]
        for text in (old_text, (await site.get(path)).body.decode())
    )
    rows = zip(old, new, strict=True)
    assert [[was and now for was, now in zip(*row, strict=False)] for row in rows] == old


@opening(STORES)
async def test_records_keep_their_moves_ghosts_par_and_results(reopen, answers):
    site = await reopen()
    assert len(answers["replies"]) >= 5
    for path, old in answers["replies"].items():
        if path.endswith(".csv"):
            await sheet_is_kept(site, path, old)
        else:
            assert losses(old, await site.json(path)) == []


@opening(STORES)
async def test_a_race_in_mid_flight_goes_on_with_its_rooms_score(reopen, answers):
    site, scene = await reopen(), answers["scenes"]["race"]
    room, old_score = scene["room"], scene["score"]
    ana, _, late = await resume(site, scene, "ana", "ming", "late")
    await kept_whole(room, late)
    assert late.room["elapsed_ms"] >= room["elapsed_ms"]
    assert losses(old_score, await score(ana)) == []

    await ana.move(SOLUTION)  # with the step that is already stored, as a client resends it
    await ana.sees_racer(place=2)
    (away,) = await resume(site, scene, "away")
    await away.move("U", at=2)
    record = await record_of(site, ana)
    assert by_name(record["racers"], "place", "moves") == [
        ("小明", 1, SOLUTION),
        ("Ana", 2, SOLUTION),
        ("Away", 3, SOLUTION),
        ("Quitter", None, "U"),
    ]
    assert record["racers"][0]["time_ms"] == room["racers"][0]["time_ms"]
    assert (await run("verify", f"{site.url}?replay={record['id']}"))[0] == 0

    new_score = await score(ana)
    assert losses(old_score["races"], new_score["races"][1:]) == []
    bests = dict(by_name(old_score["racers"], "best_ms"))
    assert set(by_name(new_score["racers"][:3], "races", "wins", "best_ms")) == {
        ("Ana", 2, 1, bests["Ana"]),
        ("小明", 2, 1, bests["小明"]),
        ("Away", 2, 0, bests["Away"]),
    }
    await ana.do("start")
    await late.sees_racer(status="racing")


@opening(DUMPS)
async def test_a_race_whose_time_ran_out_meanwhile_ends_with_all_its_moves(reopen, answers):
    site = await reopen(after_s=3 * 3600)
    (ana,) = await resume(site, answers["scenes"]["race"], "ana")
    moves = by_name((await record_of(site, ana))["racers"], "moves")
    assert dict(moves) == {"小明": SOLUTION, "Ana": "L", "Away": "LL", "Quitter": "U"}


@opening(DUMPS)
async def test_a_lobby_keeps_its_settings_and_a_countdown_its_time(reopen, answers):
    site = await reopen()
    lobby, countdown = answers["scenes"]["lobby"], answers["scenes"]["countdown"]
    (waiting,) = await resume(site, countdown, "host")
    await kept_whole(countdown["room"], waiting)
    assert 0 < waiting.room["starts_in_ms"] <= countdown["room"]["starts_in_ms"]

    host, guest = await resume(site, lobby, "host", "guest")
    await kept_whole(lobby["room"], guest)
    await host.do("start")
    await guest.sees(phase="racing", board=str(scramble(Size(4, 3), "种子", "corner")))


@opening(DUMPS)
async def test_a_countdown_runs_on_into_its_race(reopen, answers):
    site, board = await reopen(after_s=28), str(scramble(Size(4, 3), "种子", "corner"))
    (host,) = await resume(site, answers["scenes"]["countdown"], "host")
    await host.sees(phase="racing", board=board)
    await host.move(solve(read_board(board), quick=True))
    await host.sees(phase="finished", seed="种子")


@opening(DUMPS)
async def test_a_long_log_opens_on_two_nodes_at_once(reopen, answers, redis_of_its_own):
    site, moves = await reopen(nodes=2), "UD" * 40
    scene = answers["scenes"]["long log"]
    (host,), (guest,) = await asyncio.gather(*(resume(site, scene, n) for n in ("host", "guest")))
    for wire in (host, guest):
        await wire.move(SOLUTION, len(moves))
    record = await record_of(site, host)
    assert [racer["moves"] for racer in record["racers"]] == [moves + SOLUTION] * 2
    assert [racer["slides"] for racer in host.room["racers"]] == [82, 82]
    assert redis_of_its_own.run("KEYS", f"*:room:{host.code}:log*") == [], "the old log is deleted"


async def test_a_log_too_large_to_convert_at_once_opens_as_a_record_and_in_mid_flight(
    redis_of_its_own, start_site, tmp_path
):
    saved, moves = json.loads((FIXTURES / "format-1/large.json").read_bytes()), "UD" * 400
    shutil.copy(FIXTURES / "format-1/large.rdb", tmp_path / "dump.rdb")
    set_clock(redis_of_its_own.start(), saved["frozen_at_ms"])
    site = await start_site(redis=redis_of_its_own.url)
    first = await site.json(f"api/races/{saved['record']}")
    assert [sum(racer["times_ms"]) for racer in first["racers"]] == saved["sums_of_times_ms"]

    host = await (await site.open()).do("resume", **saved["host"])
    await host.do("end")
    for record in (first, await record_of(site, host)):
        assert [racer["moves"] for racer in record["racers"]] == [moves] * 16


@opening(STORES, since=2)
async def test_a_match_with_a_hand_over_and_a_removal_goes_on_from_mid_race(reopen, answers):
    site, scene = await reopen(), answers["scenes"]["match"]
    ana, laptop, cy = await resume(site, scene, "ana", "laptop", "cy")
    before = scene["room"]
    old_match = before.pop("match")
    await kept_whole(before, cy)
    assert 0 < cy.room["ends_in_ms"] <= before["ends_in_ms"]
    for match in (old_match, cy.room["match"]):
        assert match["played"] == 2
        table = by_name(match["racers"], "seat", "points", "wins")
        assert table == [("Ana", 0, 7, 1), ("小明", 1, 6, 1), ("Cy", 2, 5, 0)]
    await sheet_is_kept(site, f"api/rooms/{ana.code}/match.csv", scene["sheet"])
    assert losses(scene["score"]["races"], (await score(ana))["races"]) == []
    for gone, reason in (("removed", "kicked"), ("phone", "handed_over")):
        refusal = await (await site.open()).ask("resume", **scene["seats"][gone])
        assert (refusal["code"], refusal["reason"]) == ("bad_token", reason)

    await finish(ana, ana, laptop)
    match = (await ana.sees(phase="finished"))["match"]
    assert (match["played"], match["champion"]) == (3, ana.seat)
    assert by_name(match["racers"], "points") == [("Ana", 9), ("Cy", 8), ("小明", 7)]
    assert {("Ana", 1), ("Cy", 1)} <= set(by_name((await score(ana))["racers"], "wins"))


@opening(DUMPS, since=2)
async def test_a_challenge_keeps_its_ghosts_in_a_lobby_and_in_mid_race(reopen, answers):
    site = await reopen()
    for name in ("challenge in a lobby", "challenge in a race"):
        scene = answers["scenes"][name]
        (host,) = await resume(site, scene, "host")
        await kept_whole(scene["room"], host)
        if host.room["phase"] == "lobby":
            await host.do("start")
            await host.sees(phase="racing")
        await finish(host, host)
        room = await host.sees(phase="finished", challenge=scene["origin"])
        assert [ghost["name"] for ghost in room["ghosts"]] == ["Guest 1", "Host"]
        assert losses(scene["ghosts"], room["ghosts"]) == []


@opening(STORES)
async def test_a_room_in_which_friends_raced_before_the_upgrade_lasts(reopen, answers):
    site = await reopen()
    (ana,) = await resume(site, answers["scenes"]["race"], "ana")
    assert ana.room["kept_days"] == 365


@opening(DUMPS, since=2)
async def test_idle_rooms_get_their_year_with_nobody_reading_them(
    store, answers, redis_of_its_own, start_site, tmp_path
):
    shutil.copy(FIXTURES / store, tmp_path / "dump.rdb")
    redis, scenes = redis_of_its_own.start(), answers["scenes"]
    raced, lobby = (keys.room(scenes[name]["room"]["room"]) for name in ("match", "lobby"))
    for key in (raced, lobby):
        redis.run("PEXPIRE", key, DAY)
    set_clock(redis, answers["frozen_at_ms"])
    await start_site(redis=redis.url)
    await eventually(lambda: redis.run("EXISTS", keys.Scope(None).upgraded))
    assert [round(redis.run("PTTL", key) / DAY) for key in (raced, lobby)] == [365, 1]


@opening(STORES, since=3)
async def test_an_even_start_keeps_its_wait(reopen, answers):
    site, scene = await reopen(), answers["scenes"]["even start"]
    slow, fast = await resume(site, scene, "slow", "fast")
    await kept_whole(scene["room"], fast)
    wait_ms = fast.racer()["wait_ms"]
    await finish(fast, fast, slow)
    record = await record_of(site, fast)
    assert wait_ms > 0
    assert by_name(record["racers"], "wait_ms") == [("Host", wait_ms), ("Guest 1", 0)]
    assert fast.room["match"]["played"] == 2


def test_the_comparison_allows_new_fields_and_nothing_else():
    old = {"racers": [{"seat": 0, "bot": False}], "host": None}
    assert losses(old, {"racers": [{"seat": 0, "bot": False, "new": 1}], "host": None}) == []
    assert losses(old, {"racers": [{"seat": 1, "bot": 0}]}) == [
        "/host is gone",
        "/racers/0/seat was 0, is 1",
        "/racers/0/bot was False, is 0",
    ]
