"""A fault in one room, session or update costs no other room, and nothing unknown is erased."""

import json

import pytest

from harness.waiting import eventually
from tests.support.wire import SOLUTION
from tilerace_server.node.room.audience import Audience
from tilerace_server.node.room.moves import MoveBuffer, MoveChecker
from tilerace_server.node.room.replica import RoomReplica
from tilerace_server.node.room.room import LiveRoom


@pytest.fixture
async def site(start_site, redis):
    """One node. After the test, a race that was running beside it all along must still finish."""
    site = await start_site(redis=redis.url)
    (bystander,) = await site.race(1)
    yield site
    await bystander.move(SOLUTION)
    await bystander.sees(phase="finished")


def key_of(redis, wire):
    (key,) = redis.run("KEYS", f"*:room:{wire.code}")
    return key


def logged(caplog):
    """Gives the events that were logged, and marks them as expected."""
    events = {record.message for record in caplog.records}
    caplog.get_records("call").clear()
    return events


def publish(site, redis, line):
    channel = f"tilerace:1:node:{site.nodes[0].services.partitions[0].store.node}"
    return eventually(lambda: redis.run("PUBLISH", channel, line))


@pytest.mark.parametrize(
    "line", ["nonsense", "[1]", '{"code":"CODE","after":1,"version":9007199254740991,"new":1}']
)
async def test_an_update_that_cannot_be_read_is_logged_and_its_room_goes_on(
    site, redis, caplog, line
):
    (host,) = await site.race(1)
    await publish(site, redis, line.replace("CODE", host.code))
    await eventually(lambda: "update cannot be read" in caplog.messages)
    await host.move(SOLUTION)
    await host.sees(phase="finished")


async def test_an_update_that_cannot_be_applied_closes_its_room_which_then_resumes(
    site, redis, caplog
):
    (host,) = await site.race(1)
    after = int(redis.run("HGET", key_of(redis, host), "version"))
    no_such_seat = [[9, 0, "L", 2, 1, ""]]
    update = {"code": host.code, "after": after, "version": after + 1, "runs": no_such_seat}
    await publish(site, redis, json.dumps(update))
    assert (await host.closed(), logged(caplog)) == (1011, {"room failed"})
    assert (await site.resume(host)).racer()["status"] == "racing"


async def test_a_score_that_cannot_be_read_closes_the_socket_and_releases_its_seat(site, redis):
    host = await site.create()
    guest = await site.join(host)
    redis.run("HSET", key_of(redis, host), "score", "nonsense")
    await guest.send("score")
    assert await guest.closed() == 1013
    await host.sees_racer(1, connected=False)


@pytest.mark.parametrize(
    "within",
    [
        lambda state: state,
        lambda state: state["settings"],
        lambda state: state["race"],
        lambda state: state["seats"][0],
        lambda state: state["seats"][0]["link"],
        lambda state: state["seats"][0]["away"],
    ],
    ids=["room", "settings", "race", "seat", "connection", "absence"],
)
async def test_a_room_with_an_unknown_field_is_not_written_and_is_left_to_another_node(
    site, redis, caplog, within
):
    (host,) = await site.race(1)
    await host.close()
    await eventually(lambda: host.code not in site.nodes[0].rooms)
    key = key_of(redis, host)
    state = json.loads(redis.run("HGET", key, "state"))
    within(state)["from_a_later_release"] = 1
    redis.run("HSET", key, "state", json.dumps(state))
    before = redis.run("HGETALL", key)
    watcher = await site.open()
    await watcher.send("join", room=host.code, watch=True)
    assert (await watcher.closed(), redis.run("HGETALL", key)) == (1013, before)
    assert "from_a_later_release" in caplog.records[-1].cause


async def test_a_score_with_an_unknown_field_is_not_written(site, redis):
    host, _ = await site.race()
    redis.run("HSET", key_of(redis, host), "score", '{"later":1}')
    await host.send("end")
    assert await host.closed() == 1013
    assert redis.run("HGET", key_of(redis, host), "score") == '{"later":1}'


async def test_unknown_fields_of_a_room_s_hash_outlast_a_new_race(site, redis):
    host = await site.create()
    redis.run("HSET", key_of(redis, host), "later:0", "kept")
    await (await host.do("start")).sees(phase="racing")
    assert redis.run("HGET", key_of(redis, host), "later:0") == "kept"


async def test_a_damaged_room_does_not_fail_the_call_that_stores_other_rooms_moves(site, redis):
    (host,) = await site.race(1)
    redis.run("HSET", key_of(redis, host), "gate", "nonsense")
    await host.send("move", race=1, at=0, moves=SOLUTION)  # a solve is always held to the gate
    assert await host.closed() == 1013


async def test_a_room_key_of_the_wrong_type_does_not_fail_the_heartbeat(site, redis):
    host = await site.create()
    redis.run("SET", key_of(redis, host), "text")
    assert await host.closed() == 1013
    assert (await site.get("readyz")).status == 200


@pytest.mark.parametrize(
    ("part", "method", "event"),
    [
        (MoveChecker, "accept", "session failed"),
        (MoveBuffer, "batch", "room failed"),
        (RoomReplica, "take", "room failed"),
        (Audience, "send_standings", "room failed"),
    ],
)
async def test_a_bug_on_a_move_s_path_closes_with_1011_and_the_seat_becomes_away(
    site, redis, caplog, monkeypatch, part, method, event
):
    (host,) = await site.race(1)
    await host.move("L")
    await host.sees_racer(steps=1)
    room = site.nodes[0].rooms[host.code]
    doomed = [*vars(room).values(), *room.moves._checkers.values()]
    real = getattr(part, method)

    def buggy(self, *args):
        if any(self is each for each in doomed):
            raise RuntimeError("a bug")
        return real(self, *args)

    monkeypatch.setattr(part, method, buggy)
    await host.send("move", race=1, at=1, moves="L")
    assert (await host.closed(), logged(caplog)) == (1011, {event})
    await eventually(lambda: '"away"' in redis.run("HGET", key_of(redis, host), "state"))


async def test_a_bug_in_a_request_closes_only_that_socket(site, caplog, monkeypatch):
    host = await site.create()
    guest = await site.join(host)
    monkeypatch.setattr(LiveRoom, "score", None)
    await guest.send("score")
    assert (await guest.closed(), logged(caplog)) == (1011, {"session failed"})
    await host.sees_racer(1, connected=False)
