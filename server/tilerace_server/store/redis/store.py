"""One partition of the store on Redis. The scripts in `lua/` do the work."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any

import msgspec
from redis.exceptions import RedisError

from tilerace_server.config import Timings
from tilerace_server.logs import log
from tilerace_server.rules.league import Week
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import MoveRun, RoomState
from tilerace_server.store import formats
from tilerace_server.store.contract import (
    MOST_OVERDUE,
    Batch,
    Clock,
    Gate,
    HeartbeatReply,
    RoomWrite,
    SavedRoom,
    Snapshot,
    StoreDown,
    StoreFull,
    Survey,
    Unreadable,
    Update,
)
from tilerace_server.store.redis import keys, migrate
from tilerace_server.store.redis.calls import Argument, Calls, Command, Script
from tilerace_server.store.redis.records import RedisRecords, delete
from tilerace_server.store.redis.replicas import Replicas
from tilerace_server.store.shards import SHARDS, shard

_LOAD, _HEARTBEAT, _APPEND = Script("load"), Script("heartbeat"), Script("append")
_NODES = Script("nodes")
_WRITE, _ERASE = Script("write"), Script("write", even_if_full=True)

_LOOK_S = 0.05  # between looks at whether Redis has rewritten its files

_encode = msgspec.json.encode
_updates, _runs = msgspec.json.Decoder(Update), msgspec.json.Decoder(MoveRun)


class RedisStore:
    """`replicas` is the number that must hold each write, or None for those that keep up."""

    def __init__(self, node: str, calls: Calls, replicas: int | None, timings: Timings) -> None:
        self.node = node
        self.shard = calls.scope.shard
        self.clock = Clock()
        self.calls = calls
        self.records = RedisRecords(calls)
        self._replicas = Replicas(calls, replicas, timings)
        self._timings = timings
        self._publish = "SPUBLISH" if self.shard else "PUBLISH"

    async def run(self, deliver: Callable[[Update], None]) -> None:
        def deliver_all(data: bytes) -> None:
            for update in _read_updates(data):
                deliver(update)

        async with asyncio.TaskGroup() as loops:
            loops.create_task(self._replicas.follow())
            while True:
                # Heartbeats report any outage, and find what was missed in it.
                with suppress(RedisError, OSError, StoreDown):
                    await self.calls.subscribe(self.calls.scope.channels + self.node, deliver_all)
                await asyncio.sleep(min(self._timings.tick, self._timings.heartbeat) / 1000)

    async def heartbeat(self, codes: Sequence[str]) -> HeartbeatReply:
        try:
            with self._blaming_the_leases():
                await self._replicas.know()
                if self.calls.replicas:
                    # Races wait while there are too few, so that time must count as an outage.
                    await self.calls.direct("EXISTS", self.calls.scope.leases, confirm=True)
                now, asleep, nodes, versions, began, ended, skew, due = await self._renew(codes)
        except StoreDown as error:
            if not isinstance(error, StoreFull):
                self.calls.reconnect()
            raise
        leased, overdue = frozenset(node.decode() for node in nodes), list(map(keys.name_in, due))
        return HeartbeatReply(now, asleep, leased, versions, began, ended, skew, overdue)

    async def _renew(self, codes: Sequence[str]) -> Any:
        timings, named = self._timings, [self.calls.scope.due, *map(keys.room, codes)]
        # With no reply, Redis's clock is not as expected. Redis cannot tell a jump from a heartbeat
        # that was held up, but that one came back in time. So the second says that it is a jump.
        for surely_jumped in (0, 1):
            asked_at = time.monotonic()
            args = timings.lease, timings.room_kept, timings.check, MOST_OVERDUE, surely_jumped
            if reply := await self.calls.direct(*self._timed(_HEARTBEAT, named, *args)):
                break
        self.clock.observe(reply[0], asked_at)
        return reply

    async def resign(self) -> None:
        await self.calls.direct("HDEL", self.calls.scope.leases, f"node:{self.node}")

    async def require_ready(self) -> None:
        await self.calls.shared("EXISTS", self.calls.scope.leases, confirm=True)
        if self.calls.full:
            raise StoreFull("Redis is at its maxmemory")

    async def secret(self, proposed: str) -> str:
        kept = await self.calls.background("GET", keys.SECRET)
        kept = kept or await self.calls.background("SET", keys.SECRET, proposed, "NX", "GET")
        return kept.decode() if kept else proposed

    async def version(self, code: str) -> int:
        return int(await self.calls.shared("HGET", keys.room(code), "version") or 0)

    async def state(self, code: str) -> RoomState:
        state = await self.calls.shared("HGET", keys.room(code), "state")
        if state and formats.format_of(state) < formats.FORMAT:
            return (await self.load(code)).state
        return formats.read_room(state) if state else RoomState(code)

    async def score(self, code: str) -> Score:
        score = await self.calls.shared("HGET", keys.room(code), "score", confirm=True)
        return formats.read_score(score)

    async def week(self, code: str, monday: date) -> Week:
        week = await self.calls.shared("HGET", keys.room(code), f"week:{monday}", confirm=True)
        return formats.read_week(week)

    async def load(self, code: str) -> Snapshot:
        while held := await self.calls.shared(*_LOAD([keys.room(code)]), confirm=True):
            version, revision, state, runs = held
            if formats.format_of(state or b"") >= formats.FORMAT:
                room = formats.read_room(state)
                with formats.reading("progress"):
                    return Snapshot(int(version), int(revision), room, _runs.decode_lines(runs))
            await migrate.upgrade_room(self.calls, code, state)
        return Snapshot(0, 0, RoomState(code), [])

    async def write(self, change: RoomWrite) -> Update:
        return await self._write(_WRITE, change, change.state.race_id)

    async def _write(self, script: Script, change: RoomWrite, race_id: str) -> Update:
        state, end, scope = change.state, change.race_end, self.calls.scope
        race_id = race_id or shard(state.code)  # unused, its keys must still share the tag
        named = [keys.room(state.code), keys.record(race_id), keys.log(race_id)]
        named += keys.usage(race_id[0]), scope.spares, scope.due, keys.erased(race_id[0])
        parts = {
            f"week:{day}": "" if week is None else formats.as_json(week)
            for day, week in change.weeks.items()
        }
        parts |= {} if change.score is None else {"score": formats.as_json(change.score)}
        args: list[Argument] = [state.code, change.revision, change.expires_at]
        args += ("" if ms is None else ms for ms in (change.kept_ms, change.due_at))
        args += int(script is _ERASE), _encode(state), _encode(Gate.of(state))
        args += " ".join(state.nodes), migrate.spare(state), msgspec.msgpack.encode(parts)
        if end:
            args += end.version, end.outage_ended
        if end and end.head:
            args += _encode(end.head), end.kept_ms, end.head.stored_bytes, migrate.spare(end.head)
        reply = await self.calls.shared(*self._timed(script, named, *args), confirm=True)
        return (await self._updates(reply, self.calls.shared))[0]

    async def append(self, batches: Sequence[Batch]) -> list[Update]:
        named = [key for each in batches for key in (keys.room(each.code), keys.log(each.race_id))]
        command = self._timed(_APPEND, named, *_for_append(batches), self._timings.race_kept)
        with self._blaming_the_leases():
            reply = await self.calls.direct(*command, confirm=True)
        return await self._updates(reply, self.calls.direct)

    async def drop_spare(self) -> int | None:
        for key in await self.calls.background("ZRANGE", self.calls.scope.spares, 0, 0):
            return await delete(self.calls, key.decode(), keys.shard_in(key)) or 0
        return None

    # For a host's commands

    @property
    def address(self) -> str:
        return self.calls.master or "their master"

    async def survey(self) -> Survey:
        flat = await self.calls.background("HGETALL", self.calls.scope.leases)
        noted = {name.decode(): value for name, value in zip(flat[::2], flat[1::2], strict=True)}
        skew, redis_s = int(noted.get("skew", 0)), int((await self.calls.background("TIME"))[0])
        # Each heartbeat removes the leases that have run out, so all are good unless none came.
        beating = redis_s * 1000 + skew - int(noted.get("pulsed", 0)) < self._timings.lease
        nodes = frozenset(name[5:] for name in noted if beating and name.startswith("node:"))
        has_secret = self.shard in (None, SHARDS[0])
        secret = await self.calls.background("GET", keys.SECRET) if has_secret else None
        return Survey(skew, nodes, await self.records.budget(), secret.decode() if secret else None)

    async def rooms(self) -> AsyncIterator[tuple[str, list[str]]]:
        async for codes in self.calls.scan(self.calls.scope.any_room):
            # One script for them all, since a call for each would be slow.
            lines = await self.calls.background(*_NODES(list(map(keys.room, codes))))
            for code, nodes in zip(codes, lines.decode().split("\n"), strict=True):
                yield code, nodes.split()

    async def save(self, code: str) -> SavedRoom | None:
        return await migrate.save_room(self.calls, code)

    async def restore(self, saved: SavedRoom) -> bool:
        return await migrate.put_room(self.calls, saved)

    async def erase(self, change: RoomWrite) -> bool:
        race_id = (await self.state(change.state.code)).race_id  # whose log may have to go
        return (await self._write(_ERASE, change, race_id)).state is not None

    async def rewrite_files(self) -> None:
        async def idle() -> dict[str, str]:
            while True:
                info = await self.calls.info("persistence")
                if "1" not in (
                    info.get(f"aof_rewrite_{is_}") for is_ in ("in_progress", "scheduled")
                ):
                    return info
                await asyncio.sleep(_LOOK_S)

        # A rewrite that is under way may have begun before the last deletion.
        if not (before := await idle()):
            raise StoreDown("this user may not ask Redis about its files")
        if before.get("aof_enabled") == "1":
            await self.calls.background("BGREWRITEAOF")
            if (await idle()).get("aof_last_bgrewrite_status") != "ok":
                raise StoreDown("Redis could not rewrite its append-only file")

    async def _updates(self, reply: list[Any], call: Callable[..., Awaitable[Any]]) -> list[Update]:
        """Reads a script's reply, and publishes what it left for the replicas to confirm first."""
        updates, *publications = reply
        with suppress(StoreDown):  # the other nodes' checks will find what they missed
            for channel, text in publications:
                await call(self._publish, channel, text)
        return _read_updates(updates)

    @contextmanager
    def _blaming_the_leases(self) -> Iterator[None]:
        """For a script that passes over damaged rooms, so that only its own keys can fail it."""
        try:
            yield
        except Unreadable as error:
            raise StoreDown(f"{self.calls.scope.leases} has the wrong type") from error

    def _timed(self, script: Script, named: list[str], *args: Argument) -> Command:
        """For a script that includes `prelude.lua`, which explains the first argument."""
        calls, timings = self.calls, self._timings
        setting = (
            self.node,
            calls.master,
            self.clock.now() if self.clock.known else 0,
            (timings.store_timeout, timings.outage, timings.places_held),
            (calls.scope.channels, not calls.replicas and self._publish),
        )
        return script([calls.scope.leases, *named], _encode(setting), *args)


def _for_append(batches: Sequence[Batch]) -> tuple[bytes, bytes]:
    """The batches as `append.lua` takes them, and their logs, which its MessagePack cannot read.

    An offer is a run as JSON, after all that decides whether it counts. To save Redis time, the
    lists are flat, and what it will store is text already.
    """
    rooms = [(each.code, each.race_id, len(each.appends), len(each.log)) for each in batches]
    offers: list[str | int] = []
    for batch in batches:
        for append in batch.appends:
            run = append.run
            seat, ends, solves = run.seat, run.at + len(run.moves), not run.distance
            json = _encode(run).decode()
            offers += f"{seat}", append.connection, run.at, ends, f"{ends}", solves, json
    packed = msgspec.msgpack.encode((*zip(*rooms, strict=True), offers))
    return packed, b"".join([batch.log for batch in batches])


class _Envelope(msgspec.Struct):
    code: str
    version: int


def _read_updates(data: bytes) -> list[Update]:
    """Reads one update from each line. A bad line does not spoil the others."""
    try:
        return _updates.decode_lines(data)
    except (ValueError, RecursionError):
        return list(map(_read_update, data.splitlines()))


def _read_update(line: bytes) -> Update:
    try:
        with formats.reading("update"):
            return _updates.decode(line)
    except Unreadable as error:
        log.warning("update cannot be read", extra={"cause": str(error)})
    # An update with only its version leaves the node's replica behind, and so has it reloaded.
    try:
        envelope = msgspec.json.decode(line, type=_Envelope)
    except (ValueError, RecursionError):
        envelope = _Envelope("", 0)  # the regular check of versions finds the room
    return Update(envelope.code, envelope.version, envelope.version)
