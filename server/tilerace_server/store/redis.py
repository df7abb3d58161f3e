"""The store on Redis 7.0 or newer, or Valkey."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

import msgspec

from tilerace_server.config import HOUR, Timings
from tilerace_server.rules import upkeep
from tilerace_server.rules.results import with_score
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import Room
from tilerace_server.store import formats, keys, migrate
from tilerace_server.store.calls import Calls, run, script
from tilerace_server.store.clock import Clock
from tilerace_server.store.connections import Argument, Command
from tilerace_server.store.contract import (
    Batch,
    Change,
    Gate,
    Pulse,
    Snapshot,
    StoreDown,
    StoreFull,
    Unreadable,
    Update,
)
from tilerace_server.store.redis_records import RedisRecords
from tilerace_server.store.shards import shard
from tilerace_server.store.subscription import subscribe

_LOAD = script("load")
_PULSE = script("pulse")
_APPEND = script("append")
_WRITE = script("write")

_NEVER = 2**53

_encode = msgspec.json.encode


class RedisStore:
    def __init__(self, node: str, calls: Calls, timings: Timings) -> None:
        self.node = node
        self.shard = calls.scope.shard
        self.clock = Clock()
        self.calls = calls
        self._timings = timings
        # A race lasts an hour at most, so its log outlives a room that nobody comes back to.
        self._log_kept = timings.room_kept + 2 * HOUR
        self._publish = "SPUBLISH" if self.shard else "PUBLISH"
        self.records = RedisRecords(calls)

    async def listen(self, deliver: Callable[[Update], None]) -> None:
        def deliver_all(data: bytes) -> None:
            for update in formats.read_updates(data):
                deliver(update)

        await subscribe(
            self.calls, self.calls.scope.channels + self.node, self._timings, deliver_all
        )

    async def pulse(self, codes: Sequence[str]) -> Pulse:
        try:
            with self._blaming_the_leases():
                if self.calls.replicas:
                    # Races wait while there are too few, so that time must count as an outage.
                    await self.calls.direct("EXISTS", self.calls.scope.leases, confirm=True)
                now, asleep, nodes, *rest = await self._renew(list(map(keys.room, codes)))
        except StoreDown as error:
            if not isinstance(error, StoreFull):
                self.calls.reconnect()
            raise
        return Pulse(now, asleep, frozenset(node.decode() for node in nodes), *rest)

    async def _renew(self, rooms: list[str]) -> Any:
        # With no reply, Redis's clock is not as expected. Redis cannot tell a jump from a pulse
        # that was held up, but that one came back in time. So the second says that it is a jump.
        for surely_jumped in (0, 1):
            asked_at = monotonic()
            args = self._timings.lease, self._timings.room_kept, surely_jumped
            if reply := await self.calls.direct(*self._timed(_PULSE, rooms, *args)):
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
        if kept := await self.calls.background("GET", keys.SECRET):
            return str(kept.decode())
        kept = await self.calls.background("SET", keys.SECRET, proposed, "NX", "GET")
        return kept.decode() if kept else proposed

    async def version(self, code: str) -> int:
        return int(await self.calls.shared("HGET", keys.room(code), "version") or 0)

    async def state(self, code: str) -> Room:
        state = await self.calls.shared("HGET", keys.room(code), "state")
        return migrate.read_room(state) if state else Room(code)

    async def score(self, code: str) -> Score:
        score = await self.calls.shared("HGET", keys.room(code), "score", confirm=True)
        return migrate.read_score(score) if score else Score()

    async def load(self, code: str) -> Snapshot:
        while held := await self.calls.shared(*run(_LOAD, [keys.room(code)]), confirm=True):
            version, revision, state, lanes = held
            if not migrate.needs_upgrade(state or b""):
                room, strides = migrate.read_room(state), formats.read_strides(lanes)
                if migrate.lacks_table(room):
                    room = with_score(room, await self.score(code))
                return Snapshot(int(version), int(revision), room, strides)
            await migrate.upgrade_room(self.calls, code, self._log_kept)
        return Snapshot(0, 0, Room(code), [])

    async def write(self, change: Change) -> Update:
        state, end = change.state, change.race_end
        race_id = state.race_id or shard(state.code)  # unused, its keys must still share the tag
        named = [
            keys.room(state.code),
            keys.record(race_id),
            keys.log(race_id),
            keys.usage(race_id),
        ]
        args: list[Argument] = [state.code, change.revision, change.expires_at]
        args += self._timings.room_kept, _encode(state), _encode(Gate.of(state))
        args.append(" ".join(state.nodes))
        if end:
            args += end.version, end.outage_ended, _encode(end.score)
        if end and end.head:
            args += _encode(end.head), end.kept_ms, end.head.stored_bytes
        reply = await self.calls.shared(*self._timed(_WRITE, named, *args), confirm=True)
        return (await self._updates(reply, self.calls.shared))[0]

    async def append(self, batches: Sequence[Batch]) -> list[Update]:
        named = [key for each in batches for key in (keys.room(each.code), keys.log(each.race_id))]
        command = self._timed(_APPEND, named, *_for_append(batches), self._log_kept)
        with self._blaming_the_leases():
            reply = await self.calls.direct(*command, confirm=True)
        return await self._updates(reply, self.calls.direct)

    # For a host's commands, which do not pulse

    async def skew(self) -> int:
        """The store's time less Unix time."""
        return int(await self.calls.background("HGET", self.calls.scope.leases, "skew") or 0)

    def codes(self) -> AsyncIterator[str]:
        return self.calls.scan(self.calls.scope.any_room)

    async def close_room(self, code: str) -> bool:
        """False if there is no such room."""
        while (held := await self.load(code)).state.exists:
            if (await self.write(Change(upkeep.closed(held.state), held.revision, _NEVER))).state:
                return True
        return False

    async def _updates(self, reply: list[Any], call: Callable[..., Awaitable[Any]]) -> list[Update]:
        """Reads a script's reply, and publishes what it left for the replicas to confirm first."""
        updates, *publications = reply
        with suppress(StoreDown):  # the other nodes' checks will find what they missed
            for channel, text in publications:
                await call(self._publish, channel, text)
        return formats.read_updates(updates)

    @contextmanager
    def _blaming_the_leases(self) -> Iterator[None]:
        """For a script that passes over damaged rooms, so that only one key can fail it."""
        try:
            yield
        except Unreadable as error:
            raise StoreDown(f"{self.calls.scope.leases} has the wrong type") from error

    def _timed(self, digest: str, named: list[str], *args: Argument) -> Command:
        """A script that includes `prelude.lua`, which explains the first argument."""
        calls, timings = self.calls, self._timings
        setting = (
            self.node,
            calls.master,
            self.clock.now() if self.clock.known else 0,
            (timings.store_timeout, timings.outage, timings.places_held),
            (calls.scope.channels, not calls.replicas and self._publish),
        )
        return run(digest, [calls.scope.leases, *named], _encode(setting), *args)


def _for_append(batches: Sequence[Batch]) -> tuple[bytes, bytes]:
    """The batches as `append.lua` takes them, and their logs, which its MessagePack cannot read.

    An offer is a stride as JSON, after all that decides whether it counts. To save Redis time, the
    lists are flat, and what it will store is text already.
    """
    rooms = [(each.code, each.race_id, len(each.appends), len(each.log)) for each in batches]
    offers: list[str | int] = []
    for batch in batches:
        for append in batch.appends:
            stride = append.stride
            seat, ends, solves = stride.seat, stride.at + len(stride.moves), not stride.distance
            json = _encode(stride).decode()
            offers += f"{seat}", append.connection, stride.at, ends, f"{ends}", solves, json
    return msgspec.msgpack.encode((*zip(*rooms, strict=True), offers)), b"".join(
        [batch.log for batch in batches]
    )
