import csv
import io
import re

import pytest

from tests.support.wire import BOARD, SOLUTION


async def play_round(host, *finishers, near=(), board=BOARD, solution=SOLUTION):
    """Those `near` make one good move, and the rest none."""
    race = host.room["race"] + 1
    await host.do("settings", settings={"board": board})
    await host.do("start")
    await host.sees(phase="racing", race=race)
    for wire, moves in [*((each, solution) for each in finishers), *((each, "L") for each in near)]:
        await wire.sees(phase="racing", race=race)
        await wire.move(moves)
        await wire.sees_racer(steps=len(moves))
    await host.ask("end")
    return (await host.sees(phase="finished", race=race))["match"]


def table(match):
    return [(racer["name"], racer["points"], racer["wins"]) for racer in match["racers"]]


async def test_a_match_adds_up_over_sizes_through_a_latecomer_and_a_new_host(site):
    ana = await site.create("Ana", rounds=3)
    bo, cy = await site.join(ana, "Bo"), await site.join(ana, "=Cy")
    assert ana.room["match"] == {
        "rounds": 3, "played": 0, "champion": None, "racers": [], "champions": [], "race": None,
    }  # fmt: skip
    match = await play_round(ana, ana, near=[cy])
    assert table(match) == [("Ana", 3, 1), ("=Cy", 1, 0), ("Bo", 0, 0)]

    di = await site.join(ana, "Di")
    await ana.do("leave")
    await bo.sees(host=1)
    match = await play_round(bo, di, bo, board="1 2/0 3", solution="L")
    assert table(match) == [("Di", 3, 1), ("Ana", 3, 1), ("Bo", 2, 0), ("=Cy", 1, 0)]
    assert (match["champion"], match["racers"][2]["gained"], match["racers"][3]["rose"]) == (
        None,
        2,
        -2,
    )

    match = await play_round(bo, bo, cy, near=[di])
    assert (match["played"], match["champion"]) == (3, bo.seat)
    await bo.do("rename", name="小波")
    await di.until(lambda: table(di.room["match"])[0] == ("小波", 5, 1))

    reply = await site.get(f"api/rooms/{bo.code}/match.csv")
    body, named = reply.body, reply.headers.get_filename()
    assert re.fullmatch(rf"tilerace-\d{{4}}-\d\d-\d\d-match-{bo.code}\.csv", named)
    rows = list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"))))
    assert body.startswith(b"\xef\xbb\xbf")
    columns = ["rank", "name", "points", "round 1 (3x3) points", "round 2 (2x2) place"]
    assert [[row[column] for column in columns] for row in rows] == [
        ["1", "小波", "5", "0", "2"],
        ["2", "Di", "3", "", "1"],
        ["3", "Ana", "3", "3", ""],
        ["4", "'=Cy", "3", "1", ""],
    ]

    assert table(await play_round(bo, cy)) == [("=Cy", 3, 1), ("小波", 0, 0), ("Di", 0, 0)]
    assert b"round 2" not in (await site.get(f"api/rooms/{bo.code}/match.csv")).body
    await bo.do("settings", settings={"rounds": None})
    assert (bo.room["match"], await play_round(bo, cy)) == (None, None)


async def test_a_host_who_sits_out_keeps_the_controls_and_is_not_raced(site):
    host = await site.create(rounds=2)
    guest = await site.join(host)
    await host.do("sit_out", sit_out=True)
    assert table(await play_round(host, guest)) == [("Guest", 1, 1)]
    assert {"status": "waiting", "sit_out": True}.items() <= host.racer().items()
    assert (host.all("board"), host.room["end_reason"]) == ([], "all_done")
    await host.do("sit_out", sit_out=False)
    assert table(await play_round(host, host)) == [("Host", 2, 1), ("Guest", 1, 1)]


async def test_anyone_renames_themselves_and_the_host_anyone(site):
    host = await site.create()
    guest, watcher = await site.join(host), await site.watch(host)
    await guest.do("rename", name=" Bo ")
    await host.sees_racer(1, name="Bo")
    await host.do("rename", name="Polite", seat=1)
    await guest.sees_racer(name="Polite")
    assert await guest.refused("rename", name="X", seat=0) == "not_host"
    assert await guest.refused("rename", name="") == "bad_name"
    assert await host.refused("rename", name="X", seat=9) == "bad_message"
    assert await watcher.refused("rename", name="X") == "not_in_room"


async def test_a_racer_whose_phone_still_looks_connected_goes_on_from_another_device(site):
    host = await site.create(rounds=2)
    phone = await site.join(host, "Bo")
    await play_round(host, phone)
    await host.do("settings", settings={"board": BOARD})
    await host.do("start")
    await phone.sees(phase="racing", race=2)
    await phone.move("L")
    await host.sees_racer(1, steps=1)
    laptop = await site.join(host, "Bo again")
    assert await laptop.refused("hand_over", seat=1, to=2) == "not_host"
    await host.do("hand_over", seat=1, to=2)
    assert (await phone.closed(), await laptop.closed()) == (1012, 1012)
    error = await (await site.open()).ask("resume", room=host.code, token=phone.token)
    assert (error["code"], error["reason"]) == ("bad_token", "handed_over")
    laptop = await site.resume(laptop)
    await laptop.move("LU", at=1)
    await laptop.sees_racer(1, place=1)
    await host.do("end")
    assert table(host.room["match"]) == [("Bo", 4, 2), ("Host", 0, 0)]
    assert len(host.room["racers"]) == 2


async def test_points_won_on_the_new_device_before_a_hand_over_join_the_seat_s(site):
    host = await site.create(rounds=3)
    phone = await site.join(host, "Bo")
    await play_round(host, phone)
    await phone.close()
    await host.sees_racer(1, connected=False)
    await play_round(host, await site.join(host, "Bo again"))
    await host.do("hand_over", seat=1, to=2)
    assert table(host.room["match"]) == [("Bo", 4, 2), ("Host", 0, 0)]
    sheet = (await site.get(f"api/rooms/{host.code}/match.csv")).body.decode("utf-8-sig")
    totals = [row[1:4] for row in csv.reader(io.StringIO(sheet))][1:]
    assert totals == [["Bo", "4", "2"], ["Host", "0", "0"]]
    await host.do("kick", seat=1)
    assert table(host.room["match"]) == [("Host", 0, 0)]


async def test_a_locked_room_gives_no_new_seat_and_the_host_may_lock_it_in_a_race(site):
    host, guest = await site.race()
    assert await guest.refused("settings", settings={"locked": True}) == "not_host"
    assert await host.refused("settings", settings={"locked": True, "size": "5"}) == "wrong_phase"
    await host.do("settings", settings={"locked": True})
    error = await (await site.open()).ask("join", room=host.code, name="Late")
    assert (error["code"], error["reason"]) == ("room_full", "locked")
    assert (await site.json(f"api/rooms/{host.code}"))["locked"] is True
    await site.watch(host)
    await (await site.resume(guest)).move(SOLUTION)
    await host.sees_racer(1, place=1)


@pytest.mark.timings(bots_awaited=100)
async def test_the_server_ends_a_race_that_only_bots_hold_up(site):
    host = await site.create(board=BOARD, wait_for_bots=False)
    await site.join(host, bot=True)
    await (await host.do("start")).sees(phase="racing")
    await host.move(SOLUTION)
    await host.sees(phase="finished", end_reason="bots")


async def test_a_solve_with_help_is_a_whole_solve_and_is_marked(site):
    (host,) = await site.race(1)
    await host.do("move", race=1, at=0, moves=SOLUTION, helped=True)
    room = await host.sees(phase="finished")
    (recorded,) = (await site.json(f"api/races/{room['record']}"))["racers"]
    for racer in (room["racers"][0], recorded):
        assert (racer["place"], racer["steps"], racer["helped"]) == (1, 3, True)


@pytest.mark.timings(second=200)
async def test_the_finish_window_is_announced_and_ends_the_race(site):
    host, stuck = await site.race(finish_window_s=5)
    await host.move(SOLUTION)
    room = await stuck.sees(phase="finished", end_reason="finish_window")
    assert room["elapsed_ms"] == room["racers"][0]["time_ms"] + 1000
    warning = next(each for each in stuck.all("room") if each["end_reason"] == "finish_window")
    assert (warning["phase"], warning["ends_in_ms"] <= 1000) == ("racing", True)
