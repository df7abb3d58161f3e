"""A room of format 1 is rewritten in format 2 when a node first loads it."""

import secrets

import msgspec

from tilerace_server.rules.state import Room
from tilerace_server.store import formats, keys
from tilerace_server.store.calls import Calls, run, script
from tilerace_server.store.connections import Argument
from tilerace_server.store.contract import Gate
from tilerace_server.store.format_1.log import OldLog
from tilerace_server.store.shards import shard
from tilerace_server.turns import Turns

_UPGRADE = script("upgrade")

_DRAFT_KEPT_MS = 600_000


class OldRooms:
    def __init__(self, calls: Calls, turns: Turns, log_kept: int) -> None:
        self._call = calls.aside
        self._turns = turns
        self._log_kept = log_kept

    async def upgrade(self, code: str) -> None:
        """Old nodes may still be adding moves, so it reads on until it has them all.

        It returns early if the room's state changes, and is then called again.
        """
        revision, state = await self._call("HMGET", keys.room(code), "revision", "state")
        if not state or formats.is_current(state):
            return
        room = formats.read_room(state)
        entered = [seat.number for seat in room.seats if seat.entered]
        old = OldLog(room.race, entered) if room.race else None
        # Another node may be doing the same, so each writes a draft of the new log for itself.
        draft = f"{keys.format_1_log(code)}:{secrets.token_hex(6)}"
        race_id = room.race_id or shard(code)  # unused, its key must still share the tag
        named = [keys.room(code), keys.format_1_log(code), draft, keys.log(race_id)]
        lanes: dict[int, bytes] = {}
        outcome = b"more"
        while outcome == b"more":
            args: list[Argument] = [
                revision,
                msgspec.json.encode(room),
                msgspec.json.encode(Gate.of(room)),
                self._log_kept,
            ]
            if old:
                await self._read_on(room, old, draft)
                await self._work_out_lanes(old, lanes)
            args.append(old.bytes_read if old else 0)
            args += (each for seat, lane in lanes.items() for each in (f"lane:{seat}", lane))
            outcome = await self._call(*run(_UPGRADE, named, *args))

    async def _read_on(self, room: Room, old: OldLog, draft: str) -> None:
        key = keys.format_1_log(room.code)
        while True:
            last = old.bytes_read + OldLog.PART_BYTES - 1
            part = await self._call("GETRANGE", key, old.bytes_read, last)
            await self._turns.take()
            # A finished race's record has its own copy of the log.
            if (packed := old.read(part)) and room.phase == "racing":
                await self._call("RPUSH", draft, packed)
                await self._call("PEXPIRE", draft, _DRAFT_KEPT_MS)
            if len(part) < OldLog.PART_BYTES:
                return

    async def _work_out_lanes(self, old: OldLog, lanes: dict[int, bytes]) -> None:
        for seat in old.take_movers():
            lanes[seat] = msgspec.json.encode(await old.stride(seat, self._turns))
