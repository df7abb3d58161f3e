import json

import pytest

from tests.support.commands import run
from tests.support.deployment import slow_loops
from tests.support.storage import solo_race
from tests.support.wire import SOLUTION


async def test_rooms_lists_those_with_someone_in_them(start_site, kept_in):
    site = await start_site(2 if "redis" in kept_in else 1, **kept_in.settings)
    await (await site.create()).close()
    lobby, (racing, _) = await site.create(), await site.race(2)
    await site.watch(lobby)
    code, output, _ = await run("rooms", "--json", *kept_in.flags)
    listed = json.loads(output)
    assert (code, [0 <= room.pop("age_s") < 120 for room in listed]) == (0, [True, True])
    assert listed == [
        {"code": racing.code, "phase": "racing", "racers": 2, "watchers": 0},
        {"code": lobby.code, "phase": "lobby", "racers": 1, "watchers": 1},
    ]
    _, table, _ = await run("rooms", *kept_in.flags)
    assert table.splitlines()[2].split()[:4] == [lobby.code, "lobby", "1", "1"]


@slow_loops
@pytest.mark.parametrize("kept_in", ["sqlite", "redis_cluster"], indirect=True)
async def test_a_closed_room_ends_on_every_node_for_good_and_keeps_its_records(start_site, kept_in):
    site = await start_site(2 if "redis" in kept_in else 1, **kept_in.settings)
    host, guest = await site.race(2)
    watcher = await site.watch(host)
    await host.move(SOLUTION)
    await host.do("end")
    record, other = host.room["record"], await solo_race(site)
    await host.do("start")

    link = f"{site.url}?room={host.code.lower()}"
    code, output, errors = await run("close", link, *kept_in.flags)
    assert (code, output, str(kept_in.value) in errors) == (0, f"Closed room {host.code}.\n", True)
    assert [await wire.closed() for wire in (host, guest, watcher)] == [1012] * 3
    for kind, fields in (("resume", {"token": guest.token}), ("join", {"watch": True})):
        error = await (await site.open()).ask(kind, room=host.code, **fields)
        assert (error["code"], error["reason"]) == ("no_such_room", "closed")
    assert b"was closed" in (await site.get(f"api/rooms/{host.code}")).body
    assert (await site.get(f"api/races/{record}")).status == 200
    _, output, _ = await run("rooms", "--json", *kept_in.flags)
    assert [room["code"] for room in json.loads(output)] == [other["room"]]
    assert (await run("close", host.code, *kept_in.flags))[0] == 1
