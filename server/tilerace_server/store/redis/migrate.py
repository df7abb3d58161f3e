"""Moving whole rooms and records out of Redis and into it, in calls that no race waits for.

A backup moves them to another store this way. A room or record of an earlier format is moved into
the same keys, once, which leaves it in today's format.
"""

import itertools
import secrets
from collections.abc import AsyncIterator
from contextlib import suppress

from tilerace_server.config import FOR_EVER, MINUTE
from tilerace_server.jobs import compute
from tilerace_server.rules import upkeep
from tilerace_server.rules.records import MOVE_BYTES, Head
from tilerace_server.rules.state import RoomState
from tilerace_server.store import formats
from tilerace_server.store.contract import SavedRecord, SavedRoom, Unreadable
from tilerace_server.store.formats import Fields
from tilerace_server.store.redis import keys
from tilerace_server.store.redis.calls import Calls, Script
from tilerace_server.store.shards import shard

_PUT, _CONVERT = Script("put"), Script("put", even_if_full=True)

_ITEMS_READ_AT_ONCE = 256
_ITEM_BYTES, _BYTES_WRITTEN_AT_ONCE = 4096, 64 * 4096  # of a log that is put in
_DRAFT_KEPT = 10 * MINUTE


def spare(stored: RoomState | Head) -> str:
    """As `count.lua` takes it."""
    if isinstance(stored, Head):
        return "now" if stored.bots_alone else ""
    return "now" if upkeep.makes_way(stored) else "later" if upkeep.is_spare(stored) else ""


async def log_of(calls: Calls, race_id: str) -> AsyncIterator[bytes]:
    """A race's moves, whether or not it has ended."""
    for first in itertools.count(0, _ITEMS_READ_AT_ONCE):
        last = first + _ITEMS_READ_AT_ONCE - 1
        items = await calls.background("LRANGE", keys.log(race_id), first, last)
        yield b"".join(items)
        if len(items) < _ITEMS_READ_AT_ONCE:
            return


async def save_room(calls: Calls, code: str) -> SavedRoom | None:
    fields, left_ms = await _read_hash(calls, keys.room(code))
    if not fields:
        return None
    lasts_ms = calls.timings.room_lasts
    if formats.format_of(state := fields.get("state", "")) == 1:
        lines = await calls.background("GET", f"{keys.room(code)}:log")
        if await calls.background("HGET", keys.room(code), "state") != state.encode():
            return await save_room(calls, code)  # a node has converted it, and deleted those lines
        return await compute(formats.room_from, fields, lines or b"", left_ms, lasts_ms, slow=True)
    room, log = formats.read_room(state), b""
    if room.in_race:
        # Moves may have come since the fields were read. They are at the log's end.
        with formats.reading("progress"):
            steps = sum(int(value) for name, value in fields.items() if name.startswith("steps:"))
        log = b"".join([part async for part in log_of(calls, room.race_id)])[: steps * MOVE_BYTES]
    return formats.room_from(fields, log, left_ms, lasts_ms)


async def save_record(calls: Calls, race_id: str) -> SavedRecord | None:
    fields, left_ms = await _read_hash(calls, keys.record(race_id))
    if not fields:
        return None
    if formats.is_format_1_head(fields.get("head", "")):  # which has its log in a field
        return await compute(formats.record_from, fields, b"", left_ms, slow=True)
    log = b"".join([part async for part in log_of(calls, race_id)])
    if not await calls.background("EXISTS", keys.record(race_id)):
        return None  # it has gone meanwhile, and part of the log with it
    return formats.record_from(fields, log, left_ms)


async def put_room(calls: Calls, saved: SavedRoom, old_state: bytes = b"") -> bool:
    room = saved.state
    race_id = room.race_id if room.in_race else shard(room.code)  # a name for no log
    busy = int(upkeep.is_busy(room))
    args = "state", old_state, saved.left_ms, room.code, race_id, busy, spare(room)
    fields = formats.fields_of_room(saved)
    return await _put(calls, keys.room(room.code), race_id, saved.log, args, fields)


async def put_record(calls: Calls, saved: SavedRecord, old_head: bytes = b"") -> bool:
    race_id = saved.head.race.id
    args = "head", old_head, saved.left_ms, race_id, race_id, 0, spare(saved.head)
    fields = formats.fields_of_record(saved)
    return await _put(calls, keys.record(race_id), race_id, saved.log, args, fields)


async def upgrade_room(calls: Calls, code: str, old_state: bytes) -> None:
    if saved := await save_room(calls, code):
        await put_room(calls, saved, old_state)


async def upgrade_all(calls: Calls) -> None:
    """Once for each store, does what cannot wait until a room or record is next read.

    No earlier release counted its rooms, kept them long, or noted which are in a race. Format 1
    did not count its records either.
    """
    scope = calls.scope
    if await calls.background("EXISTS", scope.upgraded):
        return
    async for codes in calls.scan(scope.any_room):
        states = await calls.background_all([("HGET", keys.room(code), "state") for code in codes])
        for code, state in zip(codes, states, strict=True):
            with suppress(Unreadable):
                if state and formats.format_of(state) < formats.FORMAT:
                    await upgrade_room(calls, code, state)
    async for ids in calls.scan(scope.any_record):
        counted = await calls.background_all([("HEXISTS", keys.record(id), "expiry") for id in ids])
        for race_id in (id for id, is_counted in zip(ids, counted, strict=True) if not is_counted):
            with suppress(Unreadable):
                head = await calls.background("HGET", keys.record(race_id), "head")
                if saved := await save_record(calls, race_id):
                    await put_record(calls, saved, head)
    await calls.background("SET", scope.upgraded, 1)


async def _read_hash(calls: Calls, key: str) -> tuple[Fields, int]:
    left_ms, flat = await calls.background_all([("PTTL", key), ("HGETALL", key)])
    with formats.reading("hash"):
        texts = [each.decode() for each in flat]
    fields = dict(zip(texts[::2], texts[1::2], strict=True))
    return fields, FOR_EVER if left_ms == -1 else min(max(left_ms, 1), FOR_EVER)


async def _put(
    calls: Calls,
    key: str,
    race_id: str,
    log: bytes,
    args: tuple[str | bytes | int, ...],
    fields: Fields,
) -> bool:
    draft = f"{keys.log(race_id)}:{secrets.token_hex(6)}"  # another node may be doing the same
    for start in range(0, len(log), _BYTES_WRITTEN_AT_ONCE):
        part = log[start : start + _BYTES_WRITTEN_AT_ONCE]
        items = (part[at : at + _ITEM_BYTES] for at in range(0, len(part), _ITEM_BYTES))
        await calls.background_all([("RPUSH", draft, *items), ("PEXPIRE", draft, _DRAFT_KEPT)])
    named = key, keys.log(race_id), draft, f"{key}:log", keys.erased(race_id[0])
    indexes = keys.usage(race_id[0]), calls.scope.spares, calls.scope.due
    command = (_CONVERT if args[1] else _PUT)(
        [*named, *indexes], *args, *itertools.chain(*fields.items())
    )
    return bool(await calls.background(*command))
