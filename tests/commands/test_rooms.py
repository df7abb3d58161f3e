import json
import time

import pytest

from harness.waiting import eventually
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
    fields = "code", "phase", "racers", "watchers", "members"
    assert [tuple(map(room.get, fields)) for room in listed] == [
        (racing.code, "racing", 2, 0, 2),
        (lobby.code, "lobby", 1, 1, 0),
    ]
    _, table, _ = await run("rooms", *kept_in.flags)
    assert table.splitlines()[2].split()[:4] == [lobby.code, "lobby", "1", "1"]


@slow_loops
@pytest.mark.parametrize("kept_in", ["sqlite", "redis", "redis_cluster"], indirect=True)
async def test_all_that_is_kept_is_listed_the_latest_first_with_names_as_text(start_site, kept_in):
    async def listed(*args):
        code, output, _ = await run(*args, *kept_in.flags)
        assert code == 0
        assert output.isascii() or "--json" not in args, "or it is not JSON in every encoding"
        return json.loads(output) if "--json" in args else output.splitlines()

    assert (await listed("records"), await listed("records", "--json")) == (
        ["No record is kept."],
        [],
    )
    site, name = await start_site(**kept_in.settings), "[b]小明 {0}%s"
    first = await solo_race(site, name)
    host, guest = await site.race(2, title=name)
    await guest.move("L")
    await host.do("end")
    for wire in site.wires:
        await wire.close()
    await eventually(lambda: not site.nodes[0].rooms)

    assert await listed("rooms") == ["Nobody is in any room."]
    rooms = await listed("rooms", "--all", "--json")
    kept = {room["code"]: (room["title"], room["members"]) for room in rooms}
    assert kept == {host.code: (name, 2), first["room"]: (None, 1)}
    assert time.time() + 1 > rooms[0]["last_used_ms"] / 1000 > time.time() - 120
    assert rooms[0]["last_used_ms"] >= rooms[1]["last_used_ms"]
    assert sum(line.endswith(name) for line in await listed("rooms", "--all")) == 1

    fields = "id", "size", "racers", "winner"
    assert [tuple(map(each.get, fields)) for each in await listed("records", "--json")] == [
        (host.room["record"], "3x3", ["Guest 1", "Host"], None),
        (first["record"], "3x3", [name], name),
    ]
    _, line = await listed("records", "--name", "[B]小")
    assert line.endswith(f"{first['record']}  {name}")
    assert await listed("records", "--name", "nobody") == ["No record matches."]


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
