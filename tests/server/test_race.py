import asyncio
import itertools
from datetime import UTC, datetime

import pytest

from harness.waiting import eventually
from tests.support.wire import BOARD, SOLUTION
from tilerace import read_board, read_size, scramble, solve


def results(wire):
    keys = ("seat", "status", "place", "time_ms", "steps")
    return [tuple(map(racer.get, keys)) for racer in wire.room["racers"]]


async def test_nobody_learns_the_board_in_the_countdown(site):
    host = await site.create(board=BOARD, countdown_s=30)
    await host.do("start")
    watcher = await site.watch(host)
    for wire in (host, watcher):
        room = await wire.sees(phase="countdown", race=1, size="3x3", chosen=True, elapsed_ms=None)
        assert 0 < room["starts_in_ms"] <= 30_000
        assert not room["settings"]["chosen"]
        assert BOARD not in str(wire.heard)
    assert await host.refused("move", race=1, at=0, moves="L") == "not_racing"
    assert await host.refused("end") == "wrong_phase"


async def test_all_who_are_seated_when_the_countdown_ends_race_one_board(site):
    host = await site.create(countdown_s=1)
    dropped = await site.join(host)
    await dropped.close()
    await host.do("start")
    room = await host.sees(phase="racing", seed=None, record=None, chosen=False)
    assert [(r["status"], r["board"]) for r in room["racers"]] == [("racing", room["board"])] * 2
    await host.do("end")
    assert str(scramble(read_size("4x4"), host.room["seed"])) == room["board"]


async def test_a_chosen_seed_holds_for_one_race(site):
    host = await site.create(seed="friday night", size="3x3", blank="corner")
    await host.do("start")
    room = await host.sees(phase="racing", chosen=True, blank="corner", seed=None)
    assert room["board"] == str(scramble(read_size("3"), "friday night", "corner"))
    await host.do("end")
    await host.sees(phase="finished", seed="friday night")
    await host.do("start")
    await host.sees(phase="racing", race=2, chosen=False)


async def test_ten_starts_at_once_make_one_race(site):
    host = await site.create()
    await site.join(host)
    await asyncio.gather(*(host.send("start") for _ in range(10)))
    await host.settle()
    await host.sees(phase="racing", race=1)
    assert [error["code"] for error in host.all("error")] == ["wrong_phase"] * 9
    assert [racer["status"] for racer in host.room["racers"]] == ["racing"] * 2


async def test_a_latecomer_waits_and_races_next(site):
    (host,) = await site.race(1)
    late = await site.join(host)
    assert {"status": "waiting", "steps": 0, "board": None}.items() <= late.racer().items()
    assert await late.refused("move", race=1, at=0, moves="L") == "not_racing"
    await host.move(SOLUTION)
    first = (await host.sees(phase="finished"))["record"]
    await host.do("start")
    await late.sees(phase="racing", race=2, record=None, previous={"race": 1, "record": first})
    assert results(late) == [(0, "racing", None, None, 0), (1, "racing", None, None, 0)]


async def test_standings_carry_the_latest_letters_of_those_who_moved(site):
    host, guest = await site.race()
    await guest.move("UD")
    await host.sees_racer(1, steps=2)
    await guest.move("L", at=2)
    await host.sees_racer(1, steps=3)
    assert host.all("standings") == [
        {"type": "standings", "race": 1, "rows": [[1, 2, 3, "UD"]]},
        {"type": "standings", "race": 1, "rows": [[1, 3, 2, "L"]]},
    ]


@pytest.mark.timings(tick=100)
async def test_standings_come_at_most_once_a_tick(site):
    (host,) = await site.race(1)
    began = asyncio.get_running_loop().time()
    for step, letter in zip(range(60), itertools.cycle("UD")):
        await host.move(letter, at=step)
    await host.sees_racer(steps=60)
    assert len(host.all("standings")) <= 10 * (asyncio.get_running_loop().time() - began) + 2


@pytest.mark.timings(tick=3_600_000)
async def test_only_stored_steps_are_shown_and_a_solving_move_does_not_wait(site):
    host, _ = await site.race()
    await host.move("LL")
    assert host.racer()["steps"] == 0
    error = await host.ask("move", race=1, at=2, moves="L")
    assert (error["code"], error["steps"]) == ("illegal_move", 2)
    await host.move("U", at=2)
    await host.sees_racer(steps=3, place=1)


async def test_an_illegal_letter_voids_its_whole_message(site):
    (host,) = await site.race(1)
    await host.move("L")
    assert await host.ask("move", race=1, at=1, moves="LL") == {
        "type": "error", "code": "illegal_move", "message": "No tile can move left.",
        "request": "move", "race": 1, "at": 1, "steps": 1, "board": "1 2 3/4 0 5/7 8 6",
    }  # fmt: skip
    await host.move("LU", at=1)
    await host.sees_racer(steps=3, place=1)


@pytest.mark.parametrize(("at", "moves"), [(3, "L"), (0, "UL"), (1, "LL")])
async def test_a_gap_or_a_different_past_is_out_of_sync(site, at, moves):
    (host,) = await site.race(1)
    await host.move("UD")
    error = await host.ask("move", race=1, at=at, moves=moves)
    expected = {"code": "out_of_sync", "race": 1, "at": at, "steps": 2, "board": BOARD}
    assert expected.items() <= error.items()


async def test_resending_is_safe_even_after_the_finish(site):
    (host,) = await site.race(1)
    await host.move("UD")
    await host.sees_racer(steps=2)
    await host.move("U")
    await host.move("DL", at=1)
    await host.move("UDLLUDDDD")
    await host.sees(phase="finished")
    again = await site.resume(host)
    await again.move("UDLLUDDDD")
    await again.move("U", at=4)
    assert await again.refused("move", race=1, at=5, moves="D") == "not_racing"
    assert again.racer()["steps"] == 5


async def test_a_move_for_another_race_is_not_racing(site):
    (host,) = await site.race(1)
    assert await host.refused("move", race=2, at=0, moves="L") == "not_racing"
    assert await host.refused("give_up", race=2) == "not_racing"


async def test_too_many_steps_too_soon_are_too_fast(site):
    (host,) = await site.race(1)
    error = await host.ask("move", race=1, at=0, moves="UD" * 2048)
    assert {"code": "too_fast", "steps": 0, "board": BOARD}.items() <= error.items()
    await host.move("UD" * 100)


async def test_a_record_holder_s_burst_hits_no_limit(site):
    (host,) = await site.race(1)
    for step, letter in enumerate("UD" * 45 + SOLUTION):
        await host.send("move", race=1, at=step, moves=letter)
    await host.sees_racer(steps=93, place=1)
    assert not host.all("error")


async def test_fifty_who_solve_at_once_get_places_1_to_50_the_same_for_all(site):
    wires = await site.race(50)
    await asyncio.gather(*(wire.send("move", race=1, at=0, moves=SOLUTION) for wire in wires))
    for wire in wires:
        await wire.sees(phase="finished")
    racers = wires[0].room["racers"]
    assert [racer["place"] for racer in racers] == list(range(1, 51))
    assert [racer["time_ms"] for racer in racers] == sorted(racer["time_ms"] for racer in racers)
    assert all(results(wire) == results(wires[0]) for wire in wires)


async def test_racers_are_listed_in_standings_order(site):
    quitter, slow, idle, wanderer, near, winner = await site.race(6)
    await site.join(quitter)
    await quitter.move("LL")
    await quitter.do("give_up")
    for wire, moves in ((slow, "U"), (wanderer, "UD"), (near, "L"), (winner, SOLUTION)):
        await wire.move(moves)
        await wire.sees_racer(steps=len(moves))
    watcher = await site.watch(idle)
    assert [racer["seat"] for racer in watcher.room["racers"]] == [5, 4, 3, 1, 2, 0, 6]


async def test_a_race_ends_when_nobody_is_racing(site):
    host, guest, leaver = await site.race(3)
    await leaver.move("L")
    await leaver.do("leave")
    await guest.do("give_up", race=1)
    assert await guest.refused("give_up") == "not_racing"
    assert await guest.refused("move", race=1, at=0, moves="L") == "not_racing"
    await host.move(SOLUTION)
    room = await guest.sees(phase="finished", end_reason="all_done")
    assert [(r["seat"], r["status"], r["steps"], r["left"]) for r in room["racers"]] == [
        (0, "finished", 3, False), (2, "dnf", 1, True), (1, "dnf", 0, False),
    ]  # fmt: skip
    assert [racer["slides"] for racer in room["racers"]] == [2, 1, 0]
    assert room["elapsed_ms"] >= room["racers"][0]["time_ms"]
    await host.do("start")
    assert [racer["seat"] for racer in host.room["racers"]] == [0, 1]


@pytest.mark.timings(second=200)
async def test_a_race_ends_at_the_time_limit(site):
    host = await site.create(board=BOARD, time_limit_s=5)
    await host.do("start")
    room = await host.sees(phase="racing", end_reason="time_limit")
    assert room["elapsed_ms"] + room["ends_in_ms"] == 1000
    await host.sees(phase="finished", elapsed_ms=1000, end_reason="time_limit", ends_in_ms=None)
    assert host.racer()["status"] == "dnf"
    assert await host.refused("move", race=1, at=0, moves=SOLUTION) == "not_racing"


async def test_the_host_ends_a_race_and_the_rest_keep_their_steps(site):
    host, guest = await site.race()
    await guest.move("LL")
    await guest.sees_racer(steps=2)
    await host.do("end", race=1)
    assert host.room["phase"] == "finished"
    await guest.sees(phase="finished", end_reason="host")
    assert results(guest) == [(1, "dnf", None, None, 2), (0, "dnf", None, None, 0)]


async def test_a_solo_board_that_nobody_touched_counts_for_nothing(start_site, redis):
    site = await start_site(redis=redis.url)
    (host,) = await site.race(1)
    await host.do("end")
    await host.sees(phase="finished", record=None, previous=None, no_record="untouched")
    score = (await host.do("score")).all("score")[0]
    assert (score["racers"], score["races"], redis.run("KEYS", "*:record:*")) == ([], [], [])


async def test_the_record_holds_every_move(site):
    host = await site.create("Ana", size="3x3")
    guest = await site.join(host, "Bot", bot=True)
    await host.do("start")
    room = await guest.sees(phase="racing")
    await site.join(host, "Late")
    moves = solve(board := read_board(room["board"]))
    await guest.move(moves[0])
    await guest.sees_racer(steps=1)
    await guest.move(moves)
    await host.sees_racer(1, place=1)
    await host.do("give_up")
    room = await host.sees(phase="finished")
    await host.do("start")

    record = await site.json(f"api/races/{room['record']}")
    started = datetime.strptime(record.pop("started_at"), "%Y-%m-%dT%H:%M:%S.%f%z")
    assert abs((datetime.now(UTC) - started).total_seconds()) < 120
    times, time_ms = record["racers"][0].pop("times_ms"), room["racers"][0]["time_ms"]
    assert (len(times), times[-1], times) == (len(moves), time_ms, sorted(times))
    assert record == {
        "format": 1, "id": room["record"], "size": "3x3", "seed": room["seed"],
        "blank": "anywhere", "chosen": False, "board": str(board),
        "shuffle": "full", "end_reason": "all_done",
        "racers": [
            {"seat": 1, "name": "Bot", "bot": True, "status": "finished", "place": 1,
             "time_ms": time_ms, "steps": len(moves), "moves": moves},
            {"seat": 0, "name": "Ana", "bot": False, "status": "dnf", "place": None,
             "time_ms": None, "steps": 0, "moves": "", "times_ms": [], "dnf_reason": "gave_up"},
        ],
    }  # fmt: skip


@pytest.mark.timings(bot_record_kept=200)
async def test_a_record_of_bots_alone_is_kept_for_less_time(site):
    paths = []
    for bot in (False, True):
        host = await site.create(bot=bot, board=BOARD)
        await host.do("start")
        await host.sees(phase="racing")
        await host.move("L")
        await host.do("give_up")
        paths.append(f"api/races/{host.room['record']}")

    async def gone():
        return (await site.get(paths[1])).status == 404

    await eventually(gone)
    assert {"seed": None, "chosen": True}.items() <= (await site.json(paths[0])).items()


async def test_steps_and_places_are_in_redis_and_all_that_grows_expires(start_site, redis):
    site = await start_site(redis=redis.url)
    host, guest = await site.race()
    await guest.move(SOLUTION)
    await host.sees_racer(1, place=1)
    await host.do("end")
    (key,) = redis.run("KEYS", f"tilerace:1:{{?}}:room:{host.code}")
    assert redis.run("HMGET", key, "steps:1", "place:1") == ["3", "1"]
    assert host.token not in str(redis.run("HGETALL", key))
    lives = {key.rpartition(":")[2]: redis.run("TTL", key) for key in redis.run("KEYS", "*")}
    assert lives.keys() >= {host.code, host.room["record"], "log", "usage", "leases"}
    for_good = {"secret", "upgraded", "leases"}
    assert {name for name, life in lives.items() if life < 86_000} <= for_good
