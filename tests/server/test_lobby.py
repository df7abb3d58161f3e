import asyncio
import re

import pytest
from websockets.asyncio.client import connect

from harness.waiting import eventually
from tests.support.wire import BOARD, SOLUTION, Wire


async def test_create_is_answered_by_welcome_then_room(site):
    host = await (await site.open()).do("create", name=" Ana ", future_field=1)
    welcome, room = host.heard[:2]
    assert re.fullmatch("[0-9A-HJKMNP-TV-Z]{6}", host.code)
    assert welcome == {
        "type": "welcome", "protocol": 1, "room": host.code, "seat": 0, "token": host.token,
    }  # fmt: skip
    assert room == {
        "type": "room", "room": host.code, "phase": "lobby", "host": 0, "race": 0, "watchers": 0,
        "settings": {
            "size": "4x4", "blank": "anywhere", "chosen": False,
            "countdown_s": 3, "time_limit_s": 3600, "max_racers": 100,
            "choice": None, "challenge": None, "rounds": None, "finish_window_s": None,
            "locked": False, "wait_for_bots": True, "even": False,
            "title": None, "league": None, "shuffle": "full", "hints": False,
        },
        "starts_in_ms": None, "elapsed_ms": None, "size": None, "blank": None, "chosen": None,
        "board": None, "seed": None, "record": None, "previous": None,
        "ends_in_ms": None, "end_reason": None, "challenge": None, "ghosts": [], "match": None,
        "no_record": None, "creator": 0, "challenge_gone": False, "offer_even": False,
        "kept_days": 1, "absent": [], "locked_by": None, "league_changes": 0, "try_of": None,
        "shuffle": None, "hints": False, "even": False,
        "racers": [{
            "seat": 0, "name": "Ana", "bot": False, "connected": True, "left": False,
            "ready": False, "status": "waiting", "steps": 0, "distance": None, "board": None,
            "place": None, "time_ms": None, "slides": None, "sit_out": False,
            "dnf_reason": None, "helped": False, "named_by_host": False, "removed": False,
            "wait_ms": 0, "own_ms": None, "usual_ms": None, "member": False,
        }],
    }  # fmt: skip


async def test_a_new_room_gets_the_code_that_its_socket_hinted_at_if_that_is_free(site):
    async def code_for(hint):
        site.wires.append(
            wire := Wire(await connect(f"ws{site.url[4:]}ws?room={hint}", proxy=None))
        )
        return (await wire.do("create", name="Ana")).code

    first, second, third = [await code_for(hint) for hint in ("K7QF2M", "K7QF2M", "UUUUUU")]
    assert (first, second != first, third != "UUUUUU") == ("K7QF2M", True, True)


async def test_a_code_is_read_loosely_and_names_may_be_shared(site):
    host = await site.create("Ana")
    typed = f"{host.code[:3]}-{host.code[3:]} ".lower().replace("0", "o")
    guest = await (await site.open()).do("join", room=typed, name="Ana", bot=True)
    assert guest.code == host.code
    await host.sees_racer(1, name="Ana", bot=True)


async def test_a_token_goes_to_its_owner_alone(site):
    host = await site.create()
    guest, watcher = await site.join(host), await site.watch(host)
    await host.sees_racer(1)
    assert host.token != guest.token
    assert guest.token not in str(host.heard + watcher.heard)


async def test_entering_is_refused_by_name(site):
    host, wire = await site.create(max_racers=1), await site.open()
    assert await wire.refused("create", name=" ") == "bad_name"
    assert await wire.refused("create", name="A", settings={"size": "1"}) == "bad_settings"
    assert await wire.refused("join", room="ZZZZZZ", name="A") == "no_such_room"
    assert await wire.refused("join", room="not a code", name="A") == "no_such_room"
    assert await wire.refused("resume", room="ZZZZZZ", token="x") == "no_such_room"
    assert await wire.refused("join", room=host.code, name="A" * 25) == "bad_name"
    assert await wire.refused("join", room=host.code, name="A") == "room_full"
    assert await wire.refused("resume", room=host.code, token="") == "bad_token"
    assert await host.refused("create", name="A") == "already_in_room"
    assert await host.refused("join", room="ZZZZZZ", name="") == "already_in_room"
    assert len(host.room["racers"]) == 1


async def test_outside_a_room_only_entering_and_ping_work(node):
    wire = await node.open()
    for kind in ("start", "give_up", "end", "leave"):
        assert await wire.refused(kind) == "not_in_room"
    assert await wire.refused("move", race=1, at=0, moves="L") == "not_in_room"


async def test_checks_go_host_then_phase_then_values(site):
    host, guest = await site.race()
    for kind, fields in [
        ("settings", {"settings": {"size": "99"}}),
        ("start", {}),
        ("end", {}),
        ("kick", {"seat": 9}),
    ]:
        assert await guest.refused(kind, **fields) == "not_host"
    assert await host.refused("settings", settings={"size": "99"}) == "wrong_phase"
    assert await host.refused("start") == "wrong_phase"
    assert await host.refused("end", race=2) == "wrong_phase"
    assert await host.refused("kick", seat=9) == "bad_message"


async def test_a_hundred_join_at_once_and_no_more(site):
    host = await site.create()
    wires = [await site.open() for _ in range(104)]
    errors = await asyncio.gather(*(wire.ask("join", room=host.code, name="A") for wire in wires))
    assert [error["code"] for error in errors if error] == ["room_full"] * 5
    assert sorted(wire.seat for wire in wires if wire.seat) == list(range(1, 100))
    await host.until(lambda: len(host.room["racers"]) == 100)


async def test_ready_starts_nothing_and_is_cleared_by_start(site):
    host = await site.create()
    guest = await site.join(host)
    await guest.do("ready", ready=True)
    await host.do("ready", ready=True)
    await host.sees_racer(1, ready=True)
    assert host.room["phase"] == "lobby"
    await host.do("start")
    assert [racer["ready"] for racer in host.room["racers"]] == [False, False]


async def test_settings_left_out_keep_their_value(site):
    host = await site.create(size="3", time_limit_s=60)
    await host.do("settings", settings={"blank": "corner", "seed": "secret"})
    assert host.room["settings"] == {
        "size": "3x3", "blank": "corner", "chosen": True,
        "countdown_s": 0, "time_limit_s": 60, "max_racers": 100,
        "choice": "seed", "challenge": None, "rounds": None, "finish_window_s": None,
        "locked": False, "wait_for_bots": True, "even": False,
        "title": None, "league": None, "shuffle": "full", "hints": False,
    }  # fmt: skip
    assert "secret" not in str(host.heard)


async def test_bad_settings_change_nothing_and_give_a_reason_to_translate(site):
    host = await site.create()
    before = host.room["settings"]
    error = await host.ask("settings", settings={"countdown_s": 9, "board": "1 2 3/4 5 5/7 8 0"})
    assert (error["code"], error["reason"]) == ("bad_settings", "wrong_tiles")
    lists = {"repeated": "5", "unexpected": "", "extra": "5", "missing": "6"}
    assert error["args"] == {"last": 8, **lists}
    assert (await site.join(host)).room["settings"] == before


async def test_leave_frees_the_seat_voids_the_token_and_allows_another_room(site):
    host = await site.create()
    guest = await site.join(host)
    await host.sees_racer(1)
    await guest.do("leave")
    assert guest.heard[-2] == {"type": "left"}
    await host.until(lambda: not host.racer(1))
    assert await guest.refused("resume", room=host.code, token=guest.token) == "bad_token"
    await guest.do("join", room=host.code, name="Again")
    assert guest.seat == 2


async def test_kick_acts_as_leave_and_closes_with_4002(site):
    host, guest = await site.race()
    await host.do("kick", seat=1)
    assert await guest.closed() == 4002
    await host.sees_racer(1, left=True, status="dnf", connected=False)
    assert (
        await (await site.open()).refused("resume", room=host.code, token=guest.token)
        == "bad_token"
    )


async def test_a_watcher_sees_the_race_and_takes_no_part(site):
    (host,) = await site.race(1, max_racers=1)
    watcher = await site.watch(host)
    assert (watcher.seat, watcher.token) == (None, None)
    assert (watcher.room["watchers"], watcher.room["board"]) == (1, BOARD)
    assert await watcher.refused("ready", ready=True) == "not_in_room"
    assert await watcher.refused("move", race=1, at=0, moves="L") == "not_racing"
    assert await watcher.refused("give_up") == "not_racing"
    assert await watcher.refused("end") == "not_host"
    await host.move("L")
    await watcher.sees_racer(0, steps=1)
    await watcher.do("leave")
    assert watcher.all("left")


async def test_a_watcher_s_arrival_sends_no_room_message(site):
    host = await site.create()
    await site.watch(host)
    await host.do("ready", ready=True)
    assert [room["watchers"] for room in host.all("room")] == [0, 1]


async def test_messages_sent_without_waiting_are_handled_in_order(site):
    wire = await site.open()
    await wire.send("create", name="Ana", settings={"board": BOARD, "countdown_s": 0})
    await wire.send("start")
    await wire.sees(phase="racing")
    await wire.send("move", race=1, at=0, moves=SOLUTION[:2])
    await wire.send("give_up")
    for _ in range(150):
        await wire.send("ready", ready=True)
    await wire.send("leave")
    await wire.settle()
    assert not wire.all("error")
    assert {"steps": 2, "status": "dnf"}.items() <= wire.racer().items()


async def test_what_was_sent_before_a_close_still_counts(site):
    host, guest = await site.race()
    await guest.send("ready", ready=True)
    await guest.send("move", race=1, at=0, moves=SOLUTION)
    await guest.close()
    await host.sees_racer(1, place=1, connected=False)


@pytest.mark.timings(room_kept=1000)
async def test_a_room_outlasts_its_time_while_in_use_and_ends_after_it(site):
    host = await site.create()
    await asyncio.sleep(1.2)  # the subject is the passing of time
    await host.do("ready", ready=True)
    await host.close()

    async def gone():
        return (await site.get(f"api/rooms/{host.code}")).status == 404

    await eventually(gone)
    assert await (await site.open()).refused("resume", room=host.code, token="x") == "no_such_room"
