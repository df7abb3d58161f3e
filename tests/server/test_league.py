"""A league on real nodes and stores. `tests/rules/test_league.py` has its rules."""

import asyncio
import csv
import json
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from harness.layout import sqlite_folder
from harness.waiting import eventually
from tests.support.commands import run
from tests.support.storage import files_with
from tilerace import read_board, solve
from tilerace_client import Refused, create, join, try_day
from tilerace_server.config import DAY
from tilerace_server.node.league import Leagues
from tilerace_server.node.node import Node

MONDAY = date(2031, 3, 3)
TUESDAY, WEDNESDAY = MONDAY + timedelta(1), MONDAY + timedelta(2)
LEAGUE = {"size": "3x3"}


def shift_to(day):
    """To 08:00 UTC, when it is that day or the one before all over the Earth."""
    moment = datetime(day.year, day.month, day.day, 8, tzinfo=UTC)
    return (moment - datetime.now(UTC)) // timedelta(milliseconds=1)


pytestmark = pytest.mark.timings(calendar_shift=shift_to(TUESDAY))


async def begin(site, member, day=TUESDAY):
    wire = await (await site.open()).do("try", room=member.code, token=member.token, day=str(day))
    await wire.sees(phase="racing")
    return wire


async def finish(wire):
    await wire.move(solve(read_board(wire.room["board"]), quick=True))
    return await wire.sees(phase="finished")


async def league(wire, day=None):
    return (await wire.do("league", day=day and str(day))).all("league")[-1]


async def results(wire, day=TUESDAY):
    days = {each["day"]: each["results"] for each in (await league(wire, day))["days"]}
    return [(each["name"], each["status"]) for each in days[str(day)]]


async def test_each_has_one_try_at_one_secret_board_against_those_before(site):
    ana = await site.create("Ana", league=LEAGUE)
    bo, watcher = await site.join(ana, "Bo"), await site.watch(ana)
    first = await begin(site, ana)
    assert first.code != ana.code
    assert (first.seat, first.room["try_of"]) == (0, {"room": ana.code, "day": str(TUESDAY)})
    assert await results(bo) == [("Ana", "racing")]
    raced = await finish(first)
    assert await results(first) == [("Ana", "finished")]

    sheet = (await site.get(f"api/rooms/{ana.code}/league.csv")).body.decode()
    for wire in (bo, watcher):
        await league(wire)
        heard = json.dumps(wire.heard) + sheet + str(await site.json(f"api/rooms/{ana.code}"))
        secrets = raced["board"], raced["seed"], raced["record"], first.code
        assert [secret for secret in secrets if secret in heard] == []

    second = await begin(site, bo)
    assert second.room["board"] == raced["board"]
    assert [(g["name"], g["record"]) for g in second.room["ghosts"]] == [("Ana", raced["record"])]
    assert (await league(bo))["days"][1]["results"][0]["record"] == raced["record"]
    await second.do("give_up")
    assert [(each["name"], each["points"]) for each in (await league(bo))["racers"]] == [
        ("Ana", 2),
        ("Bo", 0),
    ]
    assert (await begin(site, bo, MONDAY)).room["seed"] is None
    seen = json.loads((await site.get(f"api/rooms/{ana.code}", Tilerace_Token=bo.token)).body)
    assert (seen["tried"], seen["trying"]) == ([str(MONDAY), str(TUESDAY)], [str(MONDAY)])


async def test_a_try_is_refused_with_its_reason_and_its_room_is_nobody_elses(site):
    ana, plain = await site.create(league=LEAGUE), await site.create()
    tried, stranger = await begin(site, ana), await site.open()
    for fields in ({"name": "Cy"}, {"watch": True}, {"name": "Cy", "token": plain.token}):
        assert await stranger.refused("join", room=tried.code, **fields) == "bad_token"
    await finish(tried)
    assert await tried.refused("start") == "wrong_phase"
    for room, token, day, refusal in [
        (ana.code, ana.token, TUESDAY, ("wrong_phase", "tried")),
        (ana.code, ana.token, WEDNESDAY, ("wrong_phase", "day_not_open")),
        (ana.code, ana.token, MONDAY - timedelta(1), ("wrong_phase", "day_not_open")),
        (ana.code, ana.token, date.max, ("wrong_phase", "day_not_open")),
        (ana.code, ana.token, "soon", ("bad_message", None)),
        (ana.code, plain.token, TUESDAY, ("bad_token", None)),
        (plain.code, plain.token, TUESDAY, ("wrong_phase", "no_league")),
        ("AAAAAA", ana.token, TUESDAY, ("no_such_room", None)),
    ]:
        error = await stranger.ask("try", room=room, token=token, day=str(day))
        assert (error["code"], error.get("reason")) == refusal
    assert [(await league(ana, day))["racers"] for day in (date.min, date.max)] == [[], []]
    assert (await site.get(f"api/rooms/{ana.code}/league.csv?day=soon")).status == 400


async def test_tabs_that_begin_at_once_on_any_nodes_come_to_one_try(site):
    ana = await site.create("Ana", league=LEAGUE)
    tabs = [await site.open() for _ in range(6)]
    await asyncio.gather(
        *(tab.send("try", room=ana.code, token=ana.token, day=str(TUESDAY)) for tab in tabs)
    )
    await eventually(lambda: all(tab.code for tab in tabs))
    last = await begin(site, ana)
    assert {tab.code for tab in tabs} == {last.code}
    await finish(last)
    assert await results(ana) == [("Ana", "finished")]


async def test_a_result_comes_home_unasked_and_a_reader_finishes_what_a_node_did_not(
    site, monkeypatch
):
    ana = await site.create("Ana", league=LEAGUE)
    await finish(await begin(site, ana, MONDAY))
    await ana.until(lambda: ana.room["league_changes"] == 3)  # switched on, begun and filed
    monkeypatch.setattr(Leagues, "hand_in", lambda *_: None)
    await finish(await begin(site, ana))
    assert await results(ana) == [("Ana", "finished")]
    monkeypatch.undo()
    assert await results(ana) == [("Ana", "finished")]


@pytest.mark.timings(calendar_shift=shift_to(TUESDAY), second=1)
async def test_a_try_that_is_left_or_never_opened_counts_as_unfinished_when_its_time_is_up(
    node, monkeypatch
):
    ana = await node.create("Ana", league=LEAGUE)
    bo = await node.join(ana, "Bo")
    await (await begin(node, ana)).close()

    async def die(*_):
        raise asyncio.CancelledError

    monkeypatch.setattr(Node, "_enter", die)
    await (await node.open()).send("try", room=bo.code, token=bo.token, day=str(TUESDAY))

    async def both_over():
        return sorted(await results(ana)) == [("Ana", "dnf"), ("Bo", "dnf")]

    await eventually(both_over)


async def test_a_code_that_is_another_rooms_is_drawn_again(node, monkeypatch):
    ana, other = await node.create("Ana", league=LEAGUE), await node.create()
    monkeypatch.setattr(Node, "_codes_to_try", lambda *_: iter([other.code, "BBBBBB", "CCCCCC"]))
    assert (await begin(node, ana)).code == "BBBBBB"


@pytest.mark.config(record_bytes=1)
async def test_a_try_counts_though_storage_is_full(site):
    ana = await site.create("Ana", league=LEAGUE)
    await finish(await begin(site, ana, MONDAY))
    await eventually(lambda: all(node.services.storage.why_no_record(()) for node in site.nodes))
    assert (await finish(await begin(site, ana)))["no_record"] == "storage_full"
    assert await results(ana) == [("Ana", "finished")]


async def test_a_locked_rooms_past_is_for_those_who_hold_a_token(node):
    ana = await node.create("Ana", league=LEAGUE)
    bo = await node.join(ana, "Bo")
    await bo.do("leave")
    await ana.do("settings", settings={"locked": True})
    stranger = await node.watch(ana)
    await bo.do("join", room=ana.code, watch=True, token=bo.token)
    for kind in ("score", "league"):
        error = await stranger.ask(kind)
        assert (error["code"], error["reason"]) == ("not_in_room", "locked")
        await bo.do(kind)
    for sheet, status in (("match", 404), ("league", 200)):
        path = f"api/rooms/{ana.code}/{sheet}.csv"
        replies = await node.get(path), await node.get(path, Tilerace_Token=ana.token)
        assert [reply.status for reply in replies] == [403, status]


async def test_the_python_client_plays_a_day_and_a_try_outlasts_its_block(node):
    settings = {"league": LEAGUE, "countdown_s": 0}
    async with create(node.url, "Ana", settings) as ana, join(ana.invitation, "Bo") as bo:
        async with try_day(bo.invitation, bo.token, TUESDAY) as attempt:
            board = await attempt.next_board()
        async with try_day(bo.invitation, bo.token, str(TUESDAY)) as attempt:
            assert await attempt.next_board() == board
            attempt.move(solve(board))
        assert [(line.name, line.points) for line in (await ana.league()).racers] == [("Bo", 1)]
        with pytest.raises(Refused, match="had your try"):
            await try_day(bo.invitation, bo.token, TUESDAY).__aenter__()


async def test_a_league_moves_in_a_backup_closes_its_week_and_can_be_erased(
    start_site, config, redis, tmp_path
):
    old, file = await start_site(redis=redis.url), tmp_path / "file"
    ana = await old.create("Ana", league=LEAGUE)
    rude = await old.join(ana, "Rudeword")
    for member in (rude, ana):
        await finish(await begin(old, member, MONDAY))
    await finish(await begin(old, rude))
    running = await begin(old, ana)
    assert (await run("backup", file, "--redis", redis.url))[0] == 0
    folder = sqlite_folder(tmp_path / "data")
    assert (await run("restore", file, "--data-dir", folder))[0] == 0

    later = replace(config.timings, calendar_shift=shift_to(MONDAY + timedelta(8)))
    new = await start_site(data_dir=folder, timings=later)
    ana = await new.resume(ana)
    assert (await league(ana, MONDAY))["closed"] is False, "a try that began in time is running"
    resumed = await begin(new, ana)
    assert resumed.code == running.code
    await resumed.do("give_up")
    week = await league(ana, MONDAY)
    assert (week["closed"], week["champions"]) == (True, [rude.seat])
    assert (await league(ana))["weeks"] == [
        {"monday": str(MONDAY), "champions": [{"seat": 1, "name": "Rudeword"}]}
    ]
    sheet = (await new.get(f"api/rooms/{ana.code}/league.csv?day={TUESDAY}")).body.decode(
        "utf-8-sig"
    )
    rows = [(row["name"], int(row["points"])) for row in csv.DictReader(sheet.splitlines())]
    assert rows == [(line["name"], line["points"]) for line in week["racers"]]

    await ana.do("kick", seat=rude.seat)
    assert (await league(ana))["weeks"][0]["champions"] == [{"seat": 0, "name": "Ana"}]
    await ana.do("readmit", seat=rude.seat)
    assert (await league(ana, MONDAY))["racers"] == week["racers"]
    assert (await run("forget", "--name", "rudeword", "--yes", "--data-dir", folder))[0] == 0
    assert files_with(folder, "Rudeword") == []
    assert (await run("close", ana.code, "--redis", redis.url))[0] == 0
    (key,) = redis.run("KEYS", f"*:room:{ana.code}")
    assert [field for field in redis.run("HKEYS", key) if field.startswith("week")] == []


async def test_a_room_lasts_once_two_people_have_begun_a_race_or_it_has_a_league(site):
    async def kept(host):
        store = site.nodes[0].services.partition(host.code).store
        return host.room["kept_days"], round((await store.save(host.code)).left_ms / DAY)

    host = await site.create()
    await site.join(host, bot=True)
    for days in (1, 365):
        await (await host.do("start")).sees(phase="racing")
        await host.do("end")
        assert await kept(host) == (days, days)
        await site.join(host)
    assert await kept(await site.create(league={})) == (365, 365)
