"""One contract for every store."""

import asyncio
import dataclasses
import json
from contextlib import AsyncExitStack

import pytest
from msgspec.structs import replace

from harness.waiting import eventually
from tests.support.rooms import a_race, a_result
from tilerace_server.config import Config
from tilerace_server.export import move_log
from tilerace_server.rules import records
from tilerace_server.rules.state import Connection, MoveRun, NodePresence, RoomState, Seat
from tilerace_server.store.choice import open_store
from tilerace_server.store.contract import Append, Batch, RaceEnd, RoomWrite, StoreDown
from tilerace_server.store.redis import keys
from tilerace_server.store.shards import new_race_id, partition_of, shard

CODE, NEVER = "K7QF2M", 2**50
NEIGHBOURS = [code for n in range(99) if shard(code := f"AAAA{n:02}") == shard(CODE)]


on_redis = pytest.mark.parametrize("stores", ["redis", "cluster"], indirect=True)
unsharded = pytest.mark.parametrize("stores", ["sqlite", "redis"], indirect=True)


@pytest.fixture(params=["sqlite", "redis", "cluster"])
async def stores(request, config, redis):
    """Two nodes' ways to the partition that has CODE. SQLite has only one node."""
    if request.param == "sqlite":
        async with open_store(dataclasses.replace(config, memory=True)) as (stores, _):
            yield stores
        return
    url = redis.url if request.param == "redis" else request.getfixturevalue("redis_cluster").url
    config = dataclasses.replace(config, redis=url)
    async with AsyncExitStack() as stack:
        nodes = [(await stack.enter_async_context(open_store(config)))[0] for _ in range(2)]
        yield [partition_of(partitions, shard(CODE)) for partitions in nodes]


@pytest.fixture
def store(stores):
    return stores[0]


def rewrite_history(store, redis, beat_ago=0, outage=None):
    """Moves the latest heartbeat into the past, or sets when the latest outage was."""
    if hasattr(store, "db"):
        noted = json.loads(store.db.value("SELECT value FROM site WHERE name = 'heartbeat'"))
        noted.update(at=noted["at"] - beat_ago, outage=outage or noted["outage"])
        store.db.execute("REPLACE INTO site VALUES ('heartbeat', ?)", json.dumps(noted))
        return
    redis.run("HINCRBY", store.calls.scope.leases, "pulsed", -beat_ago)
    if outage:
        began, ended = outage
        redis.run("HSET", store.calls.scope.leases, "outage_began", began, "outage_ended", ended)


async def write(store, room, race_end=None, kept_ms=60_000, due_at=None):
    revision = (await store.load(room.code)).revision
    return await store.write(RoomWrite(room, revision, NEVER, kept_ms, due_at, None, race_end))


async def racing(store, code=CODE, closes_in=60_000, **fields):
    now = (await store.heartbeat([])).now
    race = a_race(id=new_race_id(code), starts_at=now, closes_at=now + closes_in)
    seats = tuple(
        Seat(n, "A", False, "hash", Connection(f"link{n}", "", 0), entered=True) for n in (0, 1)
    )
    return (
        await write(store, RoomState(code, seats=seats, next_seat=2, race=race, **fields))
    ).state


def append(seat, at, moves, solves=False, connection=None):
    return Append(connection or f"link{seat}", MoveRun(seat, at, moves, int(not solves), 1, "00"))


def batch(code, race_id, *appends):
    log = b"".join(move_log.pack(each.run.seat, each.run.moves, 5) for each in appends)
    return Batch(code, race_id, list(appends), log)


async def taken(store, room, *appends):
    (update,) = await store.append([batch(room.code, room.race.id, *appends)])
    assert (update.version > update.after) == bool(update.runs)
    return [(run.seat, run.moves, run.place) for run in update.runs]


async def finish(store, room):
    ended = replace(room, race=replace(room.race, phase="finished"))
    head = records.Head(ended.race, (a_result(0), a_result(1)), 0)
    await write(store, ended, RaceEnd(await store.version(room.code), head, 60_000))
    return head


async def logged(store, room):
    log = b"".join([part async for part in store.records.log(room.race.id)])
    return [move_log.letters(entries) for entries in move_log.by_lane(log, 2)]


async def test_a_room_that_does_not_exist_has_version_0(store):
    assert await store.version(CODE) == 0
    assert (await store.load(CODE)).state == RoomState(CODE)
    assert (await store.heartbeat([CODE])).versions == [0]


async def test_a_write_needs_the_current_revision(store):
    room = await racing(store)
    lost = await store.write(RoomWrite(replace(room, host=1), 0, NEVER))
    assert (lost.state, lost.after) == (None, await store.version(CODE))
    assert (await store.load(CODE)).state == room


async def test_a_write_that_comes_too_late_is_refused(store):
    await store.heartbeat([])
    with pytest.raises(StoreDown, match="too late"):
        await store.write(RoomWrite(RoomState(CODE, next_seat=1), 0, 1))
    assert await store.version(CODE) == 0


async def test_moves_leave_the_revision_alone_and_a_finish_does_not(store):
    room = await racing(store)
    revision = (await store.load(CODE)).revision
    await taken(store, room, append(0, 0, "LL"))
    assert (await store.load(CODE)).revision == revision < await store.version(CODE)
    await taken(store, room, append(0, 2, "U", solves=True))
    assert (await store.load(CODE)).revision == await store.version(CODE)


async def test_a_run_may_overlap_but_not_repeat_or_leave_a_gap(store):
    room = await racing(store)
    assert await taken(store, room, append(0, 0, "UD")) == [(0, "UD", None)]
    assert await taken(store, room, append(0, 0, "UD"), append(1, 1, "D")) == []
    assert await taken(store, room, append(0, 1, "DL")) == [(0, "DL", None)]
    assert [run.at for run in (await store.load(CODE)).runs] == [1]
    await finish(store, room)
    assert await logged(store, room) == ["UDL", ""]


async def test_the_log_has_only_the_runs_of_a_batch_that_count(store):
    room = await racing(store)
    assert await taken(store, room, append(0, 1, "DD"), append(1, 0, "LR")) == [(1, "LR", None)]
    await finish(store, room)
    assert await logged(store, room) == ["", "LR"]


def resumed(room, seat):
    return room.with_seat(room.seats[seat], connection=Connection("new", "", 0))


async def test_a_seat_s_new_connection_fences_out_its_old_one(store):
    room = await racing(store)
    await write(store, resumed(room, 0))
    both = append(0, 0, "L"), append(0, 0, "U", connection="new")
    assert await taken(store, room, *both) == [(0, "U", None)]


async def test_a_seat_that_has_solved_moves_no_more_even_from_a_new_connection(store):
    room = await racing(store)
    await taken(store, room, append(0, 0, "LLU", solves=True))
    assert await taken(store, room, append(0, 3, "D")) == []
    await write(store, resumed(room, 0))
    assert await taken(store, room, append(0, 3, "D", connection="new")) == []


async def test_a_new_race_has_none_of_the_last_one_s_fences(store):
    room = await racing(store)
    rematch = replace(room, seats=room.seats[:1], race=replace(room.race, id=new_race_id(CODE)))
    await write(store, rematch)
    assert await taken(store, rematch, append(0, 0, "L"), append(1, 0, "L")) == [(0, "L", None)]


@pytest.mark.parametrize("stores", ["redis"], indirect=True)
async def test_a_race_stored_with_only_its_gate_goes_on_once_a_racer_resumes(store, redis):
    room = await racing(store)
    await taken(store, room, append(0, 0, "L"))
    plain_fields = "race", "closes_at", "logged", "fence:0", "fence:1"
    assert redis.run("HDEL", keys.room(CODE), *plain_fields) == len(plain_fields)
    await write(store, resumed(room, 0))
    both = append(0, 1, "L", connection="new"), append(1, 0, "U")
    assert await taken(store, room, *both) == [(0, "L", None), (1, "U", None)]


async def test_old_connections_other_races_and_late_moves_are_fenced_out(store):
    room = await racing(store)
    assert await taken(store, room, append(0, 0, "L", connection="old")) == []
    other = replace(room, race=replace(room.race, id=new_race_id(CODE)))
    assert await taken(store, other, append(0, 0, "L")) == []
    await write(store, room.with_seat(room.seats[1], gave_up=True))
    assert await taken(store, room, append(1, 0, "L")) == []
    late = await racing(store, closes_in=0)
    assert await taken(store, late, append(0, 0, "LLU", solves=True), append(1, 0, "L")) == []


async def test_places_follow_arrival_and_are_given_once(store):
    room = await racing(store)
    both = append(1, 0, "LLU", solves=True), append(0, 0, "LLU", solves=True)
    assert await taken(store, room, *both) == [(1, "LLU", 1), (0, "LLU", 2)]
    assert await taken(store, room, both[0], append(0, 3, "D", solves=True)) == []


async def solves(store, room, *claims):
    """Each claim is a seat, its time, and whether it had help."""
    appends = [append(seat, 0, "LLU", solves=True) for seat, _, _ in claims]
    for each, (_, time_ms, helped) in zip(appends, claims, strict=True):
        each.run.time_ms, each.run.helped = time_ms, helped
    (update,) = await store.append([batch(room.code, room.race.id, *appends)])
    stored = (await store.load(room.code)).runs
    assert all(run in stored for run in update.runs)
    return [(run.seat, run.place, run.helped) for run in update.runs]


async def test_a_solve_keeps_its_mark_of_help_when_it_gets_its_place(store):
    room = await racing(store)
    assert await solves(store, room, (0, 5, True), (1, 5, False)) == [(0, 1, True), (1, 2, False)]


@unsharded
async def test_places_held_after_an_outage_go_by_the_claimed_times_and_keep_the_mark_of_help(
    store, redis
):
    room = await racing(store)
    now = room.race.starts_at
    await write(store, replace(room, race=replace(room.race, starts_at=now - 9000)))
    rewrite_history(store, redis, outage=(now - 8000, now + 60_000))
    held = await solves(store, room, (0, 5000, True), (1, 4000, False))
    assert held == [(0, None, True), (1, None, False)]
    assert await solves(store, room) == []
    rewrite_history(store, redis, outage=(now - 8000, now - 7000))
    assert await solves(store, room) == [(1, 1, False), (0, 2, True)]


@unsharded
async def test_a_claimed_time_goes_back_no_further_than_the_start_of_the_outage(store, redis):
    room = await racing(store)
    now = room.race.starts_at
    await write(store, replace(room, race=replace(room.race, starts_at=now - 9000)))
    rewrite_history(store, redis, outage=(now - 8000, now + 60_000))
    await solves(store, room, (0, 5, False))
    rewrite_history(store, redis, outage=(now - 8000, now - 7000))
    await solves(store, room)
    assert [(run.place, run.time_ms) for run in (await store.load(CODE)).runs] == [(1, 1000)]


async def test_one_call_serves_many_rooms(store):
    rooms = [await racing(store, code) for code in NEIGHBOURS[:2]]
    batches = [batch(r.code, r.race.id, append(0, 0, m)) for r, m in zip(rooms, "UL", strict=True)]
    updates = await store.append([batch(CODE, new_race_id(CODE), append(0, 0, "DD")), *batches])
    for room, moves in zip(rooms, "UL", strict=True):
        await finish(store, room)
        assert await logged(store, room) == [moves, ""]
    assert [(u.code, len(u.runs)) for u in updates] == [
        (CODE, 0),
        (NEIGHBOURS[0], 1),
        (NEIGHBOURS[1], 1),
    ]


async def test_a_new_race_clears_progress_and_the_record_stays(store):
    room = await racing(store)
    await taken(store, room, append(0, 0, "LLU", solves=True))
    assert await store.records.head(room.race.id) is None
    head = await finish(store, room)
    assert await taken(store, room, append(1, 0, "L")) == []
    rematch = await racing(store)
    assert (await store.load(CODE)).runs == []
    assert await taken(store, rematch, append(0, 0, "LLU", solves=True)) == [(0, "LLU", 1)]
    assert (await store.records.head(room.race.id), await logged(store, room)) == (
        head,
        ["LLU", ""],
    )
    usage = await store.records.usage()
    assert (usage.records, 1000 < usage.record_bytes < 1200) == (1, True)


async def test_a_race_that_loses_its_record_loses_its_log_and_goes_on(store):
    room = await racing(store)
    await taken(store, room, append(0, 0, "L"))
    await write(store, replace(room, race=replace(room.race, no_record="storage_full")))
    assert await taken(store, room, append(0, 1, "LU", solves=True)) == [(0, "LU", 1)]
    await finish(store, room)
    assert await logged(store, room) == ["", ""]


async def test_a_race_s_end_is_not_written_if_a_move_came_after_its_results_were_read(store):
    room = await racing(store)
    end = RaceEnd(await store.version(CODE), records.Head(room.race, (), 0), 60_000)
    await taken(store, room, append(0, 0, "L"))
    assert (await write(store, room, end)).state is None
    assert await store.records.head(room.race.id) is None


@unsharded
async def test_a_race_s_end_is_not_written_after_an_outage_that_its_node_has_not_heard_of(
    store, redis, config
):
    room = await racing(store)
    end = RaceEnd(await store.version(CODE), None, 60_000)
    rewrite_history(store, redis, beat_ago=2 * config.timings.outage)
    assert (await write(store, room, end)).state is None
    end.outage_ended = (await store.heartbeat([])).outage_ended
    assert (await write(store, room, end)).state


@pytest.mark.timings(lease=60_000)
async def test_a_heartbeat_hands_out_an_overdue_room_once_and_no_room_before_its_time(store):
    now = (await store.heartbeat([])).now
    for code, due_at in zip(NEIGHBOURS, (now - 5000, now + 60_000, now - 5000), strict=False):
        await write(store, RoomState(code, next_seat=1), due_at=due_at)
    await write(store, RoomState(NEIGHBOURS[2], next_seat=1))
    assert [(await store.heartbeat([])).overdue for _ in range(2)] == [NEIGHBOURS[:1], []]


async def test_a_room_expires_unless_a_heartbeat_names_it(store):
    for code in NEIGHBOURS[:2]:
        await write(store, RoomState(code, next_seat=1), kept_ms=60_000)
    await write(store, RoomState(NEIGHBOURS[1], next_seat=1), kept_ms=1)
    await store.heartbeat(NEIGHBOURS[:1])

    async def listed():
        return [code async for code, _ in store.rooms()] == NEIGHBOURS[:1]

    await eventually(listed)
    assert (await store.save(NEIGHBOURS[0])).left_ms > 3_600_000
    assert (await store.load(NEIGHBOURS[1])).state == RoomState(NEIGHBOURS[1])


async def test_a_room_that_a_host_erased_is_not_restored_even_once_it_has_expired(store):
    await write(store, RoomState(CODE, next_seat=1))
    saved, revision = await store.save(CODE), (await store.load(CODE)).revision
    assert not await store.erase(RoomWrite(RoomState(CODE, closed=True), revision - 1, NEVER, 1))
    assert await store.erase(RoomWrite(RoomState(CODE, closed=True), revision, NEVER, kept_ms=1))

    async def expired():
        return not await store.version(CODE)

    await eventually(expired)
    assert not await store.restore(saved)
    assert await store.restore(replace(saved, state=RoomState(NEIGHBOURS[0], next_seat=1)))


@unsharded
async def test_the_first_secret_is_kept(store):
    assert [await store.secret(each) for each in ("one", "two")] == ["one", "one"]


@on_redis
async def test_updates_are_published_to_the_room_s_other_nodes(stores):
    heard = [], []
    listening = [asyncio.create_task(s.run(h.append)) for s, h in zip(stores, heard, strict=True)]
    nodes = {store.node: NodePresence(0) for store in stores}

    async def subscribed():
        await racing(stores[0], nodes=nodes)
        return heard[1]

    await eventually(subscribed)
    room = (await stores[0].load(CODE)).state
    (update,) = await stores[0].append([batch(CODE, room.race.id, append(0, 0, "L"))])
    await eventually(lambda: update in heard[1])
    assert heard[0] == []
    for task in listening:
        task.cancel()


@on_redis
@pytest.mark.timings(lease=1000)
async def test_a_lease_ends_by_time_or_by_resigning(stores):
    one, other = stores
    await other.heartbeat([])
    assert (await one.heartbeat([])).nodes == {one.node, other.node}

    async def alone():
        return (await one.heartbeat([])).nodes == {one.node}

    await eventually(alone)
    await other.heartbeat([])
    await other.resign()
    assert await alone()


async def test_on_sqlite_the_heartbeat_and_the_moves_go_ahead_of_a_crowd_of_requests():
    async with open_store(Config(memory=True), "serve") as ((store,), _):
        answered = []

        async def note(name, call):
            await call
            answered.append(name)

        crowd = [note("request", store.version("K7QF2M")) for _ in range(100)]
        await asyncio.gather(
            *crowd, note("beat", store.heartbeat([])), note("move", store.append([]))
        )
        assert {"beat", "move"} <= set(answered[:20])
