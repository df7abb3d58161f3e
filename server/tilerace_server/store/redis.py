"""The store on Redis 7.0 or newer, or Valkey."""

import asyncio
from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any

import msgspec
from redis.asyncio import Redis
from redis.exceptions import RedisError

from tilerace_server.config import HOUR, Timings
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import Room
from tilerace_server.store import formats, keys
from tilerace_server.store.calls import Argument, Calls, Script
from tilerace_server.store.census import Census, take_census
from tilerace_server.store.contract import (
    Batch,
    Change,
    Gate,
    Pulse,
    Snapshot,
    StoreDown,
    Unreadable,
    Update,
    new_node_id,
)
from tilerace_server.store.migration import Migration
from tilerace_server.store.redis_records import RedisRecords

_encode = msgspec.json.encode


class RedisStore:
    def __init__(self, client: Redis, timings: Timings) -> None:
        self.node = new_node_id()
        self._timings = timings
        self._calls = calls = Calls(client, timings)
        # A race lasts an hour at most, so its log outlives a room that nobody comes back to.
        self._log_kept = timings.room_kept + 2 * HOUR
        self._migration = Migration(calls, self._log_kept)
        self.records = RedisRecords(calls, self._migration)
        self._load = calls.script("load")
        self._pulse = calls.script("clock", "pulse")
        self._append = calls.script("clock", "updates", "append")
        self._write = calls.script("clock", "updates", "account", "write")
        self._offset: float | None = None  # the store's time less this machine's, roughly

    async def listen(self, deliver: Callable[[Update], None]) -> None:
        while True:
            try:
                async with self._calls.client.pubsub(ignore_subscribe_messages=True) as channel:
                    await channel.subscribe(keys.CHANNELS + self.node)
                    while True:
                        message = await channel.get_message(timeout=self._timings.lease / 1000)
                        for update in formats.read_updates(message["data"]) if message else ():
                            deliver(update)
            except (RedisError, OSError):
                # Pulses report the outage, and find whatever was published during it.
                await asyncio.sleep(self._timings.tick / 1000)

    async def pulse(self, codes: Sequence[str]) -> Pulse:
        rooms, timings = list(map(keys.room, codes)), self._timings
        try:
            # With no reply, Redis's clock is ahead of what was expected. Redis cannot tell a jump
            # from a pulse that was held up, but this one came back in time. So it is a jump.
            reply = await self._run(self._pulse, rooms, timings.lease, timings.room_kept, 0)
            reply = reply or await self._run(
                self._pulse, rooms, timings.lease, timings.room_kept, 1
            )
        except Unreadable as error:  # the script passes over a bad room, so it is the leases
            raise StoreDown(f"{keys.LEASES} has the wrong type") from error
        now, asleep, nodes, *rest = reply
        offset = now - monotonic() * 1000  # too low by however long the reply took to be read
        if self._offset is None or not 0 < self._offset - offset < timings.store_timeout:
            self._offset = offset
        return Pulse(now, asleep, frozenset(node.decode() for node in nodes), *rest)

    async def resign(self) -> None:
        await self._calls.ask(self._calls.client.hdel(keys.LEASES, f"node:{self.node}"))

    async def require_ready(self) -> None:
        await self.version("")
        if self._calls.out_of_memory:
            raise StoreDown("Redis is at its maxmemory")

    async def version(self, code: str) -> int:
        (version,) = await self._calls.fields(keys.room(code), "version")
        return int(version or 0)

    async def state(self, code: str) -> Room:
        (state,) = await self._calls.fields(keys.room(code), "state")
        return formats.read_room(state) if state else Room(code)

    async def load(self, code: str) -> Snapshot:
        while held := await self._load([keys.room(code)], []):
            version, revision, state, lanes = held
            room = formats.read_room(state or b"")
            if formats.is_current(state):
                return Snapshot(int(version), int(revision), room, formats.read_strides(lanes))
            await self._migration.upgrade_room(code)
        return Snapshot(0, 0, Room(code), [])

    async def write(self, change: Change) -> Update:
        state, end, race_id = change.state, change.race_end, change.state.race_id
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
            args += end.version, _encode(end.score)
        if end and end.head:
            args += _encode(end.head), end.kept_ms, end.head.stored_bytes
        return formats.read_updates(await self._run(self._write, named, *args))[0]

    async def append(self, batches: Sequence[Batch]) -> list[Update]:
        named = [key for each in batches for key in (keys.room(each.code), keys.log(each.race_id))]
        texts = _encode(
            [(each.code, each.race_id, each.appends, len(each.log)) for each in batches]
        )
        logs = b"".join([batch.log for batch in batches])
        reply = await self._run(self._append, named, texts, logs, self._log_kept)
        return formats.read_updates(reply)

    async def score(self, code: str) -> Score:
        (score,) = await self._calls.fields(keys.room(code), "score")
        return formats.read_score(score) if score else Score()

    async def census(self) -> Census:
        return await take_census(self._calls, self._timings)

    async def _run(self, script: Script, named: list[str], *args: Argument) -> Any:
        """Runs a script that begins with `clock.lua`, which names the first keys and arguments."""
        timings = self._timings
        expected = 0 if self._offset is None else int(monotonic() * 1000 + self._offset)
        clock = expected, timings.store_timeout, timings.outage, timings.places_held
        return await script([keys.LEASES, *named], [self.node, keys.CHANNELS, *clock, *args])
