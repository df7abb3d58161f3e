"""The store on Redis 7.0 or newer, or Valkey. `docs/architecture.md` has the key layout."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import lru_cache
from importlib.resources import files
from typing import Any, TypeVar

import msgspec
from redis.asyncio import Redis
from redis.commands.core import AsyncScript
from redis.exceptions import RedisError

from tilerace_server.config import Timings
from tilerace_server.rules.records import Head
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import Room
from tilerace_server.store import formats
from tilerace_server.store.contract import (
    Batch,
    Change,
    Gate,
    Pulse,
    Snapshot,
    StoreDown,
    StoredRecord,
    Unreadable,
    Update,
    new_node_id,
    shard,
)

_PREFIX = "tilerace:1:"
_LEASES = _PREFIX + "leases"
_CHANNELS = _PREFIX + "node:"

_T = TypeVar("_T")
_encode = msgspec.json.encode


class RedisStore:
    def __init__(self, client: Redis, timings: Timings) -> None:
        self.node = new_node_id()
        self._client = client
        self._timings = timings
        lua = files("tilerace_server.store") / "lua"

        def script(*names: str) -> AsyncScript:
            parts = ((lua / f"{name}.lua").read_text() for name in ("prelude", *names))
            return client.register_script("".join(parts))

        self._write, self._load, self._par = script("write"), script("load"), script("par")
        self._append, self._pulse = script("outage", "append"), script("outage", "pulse")
        self._outage_rules = timings.outage, timings.places_held

    async def listen(self, deliver: Callable[[Update], None]) -> None:
        while True:
            try:
                async with self._client.pubsub(ignore_subscribe_messages=True) as channel:
                    await channel.subscribe(_CHANNELS + self.node)
                    while True:
                        message = await channel.get_message(timeout=self._timings.lease / 1000)
                        for update in formats.read_updates(message["data"]) if message else ():
                            deliver(update)
            except (RedisError, OSError):
                # Pulses report the outage, and find whatever was published during it.
                await asyncio.sleep(self._timings.tick / 1000)

    async def pulse(self, codes: Sequence[str]) -> Pulse:
        timings = self._timings
        keys = [_LEASES.encode(), *(key for code in codes for key in _keys(code))]
        try:
            now, asleep, leases, versions, outage_ended = await self._run(
                self._pulse, keys, *self._outage_rules, timings.lease, timings.room_kept
            )
        except Unreadable as error:  # the script passes over a bad room, so it is the leases
            raise StoreDown(f"{_LEASES} has the wrong type") from error
        return Pulse(
            now, asleep, frozenset(node.decode() for node in leases), versions, outage_ended
        )

    async def resign(self) -> None:
        await self._ask(self._client.hdel(_LEASES, f"node:{self.node}"))

    async def version(self, code: str) -> int:
        (version,) = await self._read(_keys(code)[0], "version")
        return int(version or 0)

    async def state(self, code: str) -> Room:
        (state,) = await self._read(_keys(code)[0], "state")
        return formats.read_room(state) if state else Room(code)

    async def load(self, code: str) -> Snapshot:
        held = await self._run(self._load, _keys(code))
        if not held:
            return Snapshot(0, 0, Room(code), [])
        version, revision, state, log = held
        room = formats.read_room(state or b"")
        return Snapshot(int(version), int(revision), room, formats.read_log(log))

    async def write(self, change: Change) -> Update:
        state, end = change.state, change.race_end
        keys: list[str | bytes] = [*_keys(state.code)]
        args: list[str | bytes | int] = [state.code, change.revision, change.expires_at]
        args += self._timings.room_kept, _encode(state), _encode(Gate.of(state))
        args.append(" ".join(state.nodes))
        if end:
            args += end.version, _encode(end.score)
        if end and end.head:
            keys.append(_record_key(state.race_id))
            args += _encode(end.head), end.kept_ms
        return formats.read_updates(await self._run(self._write, keys, *args))[0]

    async def append(self, batches: Sequence[Batch]) -> list[Update]:
        keys = [_LEASES.encode(), *(key for batch in batches for key in _keys(batch.code))]
        reply = await self._run(self._append, keys, *self._outage_rules, _encode(batches))
        return formats.read_updates(reply)

    async def score(self, code: str) -> Score:
        (score,) = await self._read(_keys(code)[0], "score")
        return formats.read_score(score) if score else Score()

    async def head(self, race_id: str) -> Head | None:
        return stored.head if (stored := await self.record(race_id)) else None

    async def record(self, race_id: str) -> StoredRecord | None:
        head, log = await self._read(_record_key(race_id), "head", "log")
        return StoredRecord(formats.read_head(head, log), log) if head else None

    async def par(self, race_id: str) -> tuple[str, str | None] | None:
        head, (par,) = await self.head(race_id), await self._read(_record_key(race_id), "par")
        return (head.race.board, par and par.decode()) if head else None

    async def keep_par(self, race_id: str, moves: str) -> None:
        await self._run(self._par, [_record_key(race_id)], moves)

    async def _read(self, key: str | bytes, *fields: str) -> Any:
        return await self._ask(self._client.hmget(key, fields))

    async def _run(
        self, script: AsyncScript, keys: Sequence[str | bytes], *args: str | bytes | int
    ) -> Any:
        return await self._ask(script(keys, [self.node, _CHANNELS, *args]))

    async def _ask(self, call: Awaitable[_T]) -> _T:
        try:
            async with asyncio.timeout(self._timings.store_timeout / 1000):
                return await call
        except (RedisError, OSError) as error:
            if "WRONGTYPE" in str(error):
                raise Unreadable("one of its keys has the wrong type") from error
            raise StoreDown(str(error) or "no answer in time") from error


@lru_cache(maxsize=4096)
def _keys(code: str) -> tuple[bytes, bytes]:
    """Those of a room's state and of its log."""
    room = f"{_PREFIX}{{{shard(code)}}}:room:{code}".encode()
    return room, room + b":log"


def _record_key(race_id: str) -> str:
    return f"{_PREFIX}{{{race_id[0]}}}:record:{race_id}"
