import asyncio

import pytest

from harness.waiting import eventually
from tests.support.wire import BOARD, SOLUTION
from tilerace import read_board


async def test_resume_gives_back_board_steps_and_clock(site):
    host, guest = await site.race()
    await guest.move("LL")
    await guest.close()
    await host.sees_racer(1, connected=False, steps=2)
    back = await site.resume(guest)
    assert (back.seat, back.token) == (1, guest.token)
    assert (back.racer()["steps"], back.racer()["board"]) == (2, "1 2 3/4 5 0/7 8 6")
    assert back.room["elapsed_ms"] >= guest.room["elapsed_ms"]
    await back.move("U", at=2)
    await host.sees_racer(1, connected=True, place=1)


async def test_a_newer_socket_takes_the_seat_and_the_old_one_s_close_does_not_undo_it(site):
    (old,) = await site.race(1)
    new = await site.resume(old)
    assert await old.closed() == 4001
    await new.move(SOLUTION)
    await new.sees_racer(connected=True, place=1)


async def test_a_host_who_leaves_hands_over_to_the_lowest_connected_human(site):
    host = await site.create()
    await site.join(host, bot=True)
    await (await site.join(host)).close()
    heir, _ = await site.join(host), await site.join(host)
    await host.sees_racer(2, connected=False)
    await host.do("leave")
    await heir.sees(host=3)
    await heir.do("start")


async def test_with_only_bots_left_there_is_no_host_until_a_human_comes(site):
    host = await site.create()
    bot = await site.join(host, bot=True)
    await host.do("leave")
    await bot.sees(host=None)
    await site.join(host)
    await bot.sees(host=2)


async def test_a_short_absence_does_not_cost_the_host_anything(site):
    host = await site.create()
    guest = await site.join(host)
    await host.close()
    await guest.sees_racer(0, connected=False)
    assert await guest.refused("start") == "not_host"


@pytest.mark.timings(host_away=100)
async def test_an_away_host_hands_over_and_the_creator_is_host_again_on_resume(site):
    host = await site.create()
    guest = await site.join(host)
    await host.close()
    await guest.sees(host=1)
    await site.resume(host)
    await guest.sees(host=0)


@pytest.mark.timings(host_away=1)
async def test_a_lone_host_who_is_away_keeps_room_seat_and_role(site):
    host = await site.create()
    await host.close()
    await eventually(lambda: not any(node.rooms for node in site.nodes))
    assert (await site.watch(host)).room["host"] == 0
    await (await site.resume(host)).do("start")


@pytest.mark.timings(seat_away=100)
async def test_a_seat_that_absence_freed_comes_back_with_its_score(site):
    host, guest = await site.race()
    await guest.move(SOLUTION)
    await host.sees_racer(1, place=1)
    await host.do("end")
    await guest.close()
    await host.sees_racer(1, left=True)
    await (await host.do("start")).sees(phase="racing", race=2)
    await host.move(read_board(host.room["board"]).legal_moves[0])
    await host.do("end")
    assert not host.racer(1)
    back = await site.resume(guest)
    score = (await back.do("score")).all("score")[0]
    assert (back.seat, score["racers"][0]["name"], score["racers"][0]["wins"]) == (1, "Guest 1", 1)


@pytest.mark.timings(seat_away=400, racers_away=1)
async def test_absence_in_a_race_frees_no_seat_and_ends_no_race_without_a_finisher(site):
    host, guest = await site.race()
    await guest.close()
    await host.do("give_up")
    await asyncio.sleep(0.6)  # the subject is the passing of time
    await host.do("end")
    assert not next(r for r in host.all("room") if r["phase"] == "finished")["racers"][1]["left"]
    await host.sees_racer(1, left=True)


@pytest.mark.timings(racers_away=100)
async def test_a_race_with_a_finisher_ends_once_all_the_rest_are_long_away(site):
    host, gone, slow = await site.race(3)
    await gone.close()
    await host.move(SOLUTION)
    await slow.sees_racer(0, place=1)
    await asyncio.sleep(0.2)  # the subject is the passing of time
    await slow.move("L")
    await slow.close()
    await host.sees(phase="finished")
    assert [(r["status"], r["steps"]) for r in host.room["racers"][1:]] == [("dnf", 1), ("dnf", 0)]
    assert host.room["end_reason"] == "absence"


async def test_a_join_with_one_s_own_token_lists_nobody_twice(site):
    host, token = await site.create(board=BOARD), "a-token-of-my-own-making"
    first = await site.join(host, "Bo", token=token)
    again = await site.join(host, "Bob", token=token)
    assert (await first.closed(), again.seat, again.token) == (4001, 1, token)
    await (await host.do("start")).sees(phase="racing")
    await again.do("leave")
    await again.do("join", room=host.code, name="Bob", token=token)
    listed = [(racer["name"], racer["status"], racer["left"]) for racer in again.room["racers"]]
    assert listed == [("Host", "racing", False), ("Bob", "dnf", False)]
    short = {"room": host.code, "name": "A", "token": "short"}
    assert await (await site.open()).refused("join", **short) == "bad_message"


async def test_one_who_was_removed_while_away_is_told_so(site):
    host = await site.create()
    guest = await site.join(host)
    await guest.close()
    await host.do("kick", seat=1)
    error = await (await site.open()).ask("resume", room=host.code, token=guest.token)
    assert (error["code"], error["reason"]) == ("bad_token", "kicked")


async def test_a_room_tells_an_outsider_whether_it_is_full(site):
    host = await site.create(max_racers=2)
    await (await site.join(host)).close()
    assert await site.json(f"api/rooms/{host.code.lower()}") == {
        "room": host.code, "phase": "lobby", "racers": 2, "max_racers": 2, "full": True,
        "locked": False, "size": "4x4", "host": 0, "seats": [
            {"seat": 0, "name": "Host", "bot": False}, {"seat": 1, "name": "Guest", "bot": False},
        ],
        "title": None, "league": None, "kept_days": 1, "seat": None, "tried": None, "trying": None,
    }  # fmt: skip
