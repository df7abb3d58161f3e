"""A node: the rooms that it serves, the way into them, and its background loops."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import NamedTuple

from tilerace import InputError
from tilerace import messages as m
from tilerace.links import CODE_ALPHABET, CODE_LENGTH, read_code
from tilerace_server.config import Timings
from tilerace_server.logs import log
from tilerace_server.node.league import Leagues
from tilerace_server.node.peer import Member, Peer
from tilerace_server.node.rate_limits import RateLimit, TokenBucket
from tilerace_server.node.room.room import LiveRoom
from tilerace_server.node.services import Partition, Services
from tilerace_server.rules.league import Ticket
from tilerace_server.rules.records import Head, head_bytes
from tilerace_server.rules.refusal import CodeTaken, Refusal, busy, no_such_room
from tilerace_server.rules.state import Connection, RoomState
from tilerace_server.store.contract import Update
from tilerace_server.store.shards import RACE_ID

# The largest board's own text has 289 characters. A longer one can take 10 ms to read.
_LONG_BOARD, _LONG_BOARDS_PER_S, _LONGEST_WAIT_S = 1000, 10, 5
_NEW_ROOM_BYTES = 1500  # about what one takes in the store


class Visitor(NamedTuple):
    """A socket that may ask to enter a room."""

    peer: Peer
    address: str | None  # the one that limits count against, or None if it is exempt
    hint: str | None = None  # the room's code that the proxy chose this node by


class Inside(NamedTuple):
    room: LiveRoom
    member: Member


class Overload:
    """Whether a node is too busy to open new rooms, judged by how long moves wait.

    It looks once a heartbeat. A late look raises a level, and a quick one lowers it.
    The node is busy from when the level reaches the top until it is back at zero. A stall, however
    long, shows in one look, so it does not make the node busy. Nor do a few quick moments let more
    rooms into a node that is mostly behind.
    """

    def __init__(self, timings: Timings) -> None:
        self.busy = False
        self._late_s = timings.move_late / 1000
        self._top = max(timings.behind // timings.heartbeat, 1)
        self._level = 0

    def look(self, move_wait_s: float) -> bool:
        """Takes how long moves wait at this moment. True if that has changed `busy`."""
        step = 1 if move_wait_s > self._late_s else -1
        self._level = min(max(self._level + step, 0), self._top)
        changed = self._level == (0 if self.busy else self._top)
        self.busy ^= changed
        return changed


class Node:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.rooms: dict[str, LiveRoom] = {}
        self.leagues = Leagues(services, self._room)
        self._long_boards = TokenBucket(1, _LONG_BOARDS_PER_S)
        self._overload = Overload(services.timings)

        def limit(what: str, setting: str) -> RateLimit:
            most = getattr(services.limits, setting)
            return RateLimit(what, setting, most, services.timings.allowance)

        self._new_rooms = limit("new rooms", "max_rooms_per_address")
        self._new_races = limit("new races", "max_races_per_address")
        self._wrong_codes = limit("wrong codes", "max_wrong_codes_per_address")
        services.metrics.rooms.set_function(lambda: len(self.rooms))
        services.metrics.busy.set_function(lambda: self._overload.busy)

    async def run(self) -> None:
        partitions, began = self.services.partitions, monotonic()
        async with asyncio.TaskGroup() as loops:
            loops.create_task(self._watch_load())
            loops.create_task(self.services.share_secret())
            for number, partition in enumerate(partitions):
                loops.create_task(partition.store.run(self._deliver))
                loops.create_task(partition.batcher.run(began, number))
                loops.create_task(self.services.storage.watch(partition.store))
                loops.create_task(self._heartbeat(partition))

    async def enter(self, visitor: Visitor, token: str | None, message: m.Entry) -> Inside:
        address = visitor.address
        if isinstance(message, m.Create):
            if self._overload.busy:
                raise busy()
            with self._new_rooms.charging_success(address):
                inside = await self._create(visitor, token, message)
            self.services.storage.charge(_NEW_ROOM_BYTES, address)
            return inside
        if isinstance(message, m.Join):
            self._wrong_codes.require(address)
            # A room that is live here needs no looking up, so its code cannot be a wrong one.
            live = (room := self.rooms.get(message.room)) and room.replica.version
            with self._wrong_codes.charging_refusal(None if live else address, "no_such_room"):
                return await self._enter(_code(message.room), visitor, token, message)
        # A token is charged only after it fails, so that a racer gets back to a seat even if
        # someone at the same address has been guessing codes.
        try:
            if isinstance(message, m.Try):
                return await self._try(visitor, message)
            return await self._enter(_code(message.room), visitor, token, message)
        except Refusal as refusal:
            if refusal.code in ("no_such_room", "bad_token"):
                self._wrong_codes.spend(address)
            raise

    async def look_up(self, text: str, address: str | None) -> RoomState:
        """A room's stored state, for one who is not in it. A miss counts as a wrong code."""
        with self._wrong_codes.charging_refusal(address, "no_such_room"):
            code = _code(text)
            store = self.services.partition(code).store
            if (room := await store.state(code)).in_race and code not in self.rooms:
                # Its race may be over, with no node there to say so.
                room = await self._room(code).apply(lambda room, _: room)
            if not room.exists:
                raise no_such_room(room)
            return room

    async def command(self, room: LiveRoom, member: Member, message: m.Command) -> None:
        starter = member.address if isinstance(message, m.Start) else None
        with self._new_races.charging_success(starter):
            await room.command(member, message, await self._prepare_settings(message))

    async def _create(self, visitor: Visitor, token: str | None, message: m.Create) -> Inside:
        challenged, codes = await self._prepare_settings(message), self._codes_to_try(visitor.hint)
        while True:
            with suppress(CodeTaken):
                return await self._enter(next(codes), visitor, token, message, challenged)

    async def _try(self, visitor: Visitor, message: m.Try) -> Inside:
        async def enter(ticket: Ticket) -> Inside:
            inside = await self._enter(
                ticket.attempt.code, visitor, message.token, message, None, ticket
            )
            size = _NEW_ROOM_BYTES + head_bytes(1 + len(ticket.ghosts))
            self.services.storage.charge(size, visitor.address)
            return inside

        with self._new_races.charging_success(visitor.address):
            return await self.leagues.begin(
                _code(message.room), message, self._codes_to_try(None), enter
            )

    def _codes_to_try(self, hint: str | None) -> Iterator[str]:
        """The hinted code keeps the creator on the node to which the proxy will send the guests."""
        services, code = self.services, hint
        while True:
            if code and (services.partition(code).heartbeat.beating or not services.any_up):
                yield code
            code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))

    async def _enter(
        self,
        code: str,
        visitor: Visitor,
        token: str | None,
        message: m.Entry,
        challenged: Head | None = None,
        ticket: Ticket | None = None,
    ) -> Inside:
        partition = self.services.partition(code)
        await partition.heartbeat.fresh()
        store = partition.store
        connection = Connection(secrets.token_hex(6), store.node, store.clock.now())
        newcomer = Member(visitor.peer, connection, token, visitor.address, None, message.token)
        room = self._room(code)
        return Inside(room, await room.enter(newcomer, message, challenged, ticket))

    async def _prepare_settings(self, message: m.Create | m.Command) -> Head | None:
        """Makes a long board wait its turn. Rules do no I/O, so it gives any challenge's record."""
        settings = message.settings if isinstance(message, m.Create | m.ChangeSettings) else None
        board, race_id = map((settings or {}).get, ("board", "challenge"))
        if isinstance(board, str) and len(board) > _LONG_BOARD:
            if (wait_s := self._long_boards.seconds_until_some(monotonic())) > _LONGEST_WAIT_S:
                raise Refusal("unavailable", "This node is busy. Try again in a moment.")
            self._long_boards.overdraw(monotonic(), 1)
            await asyncio.sleep(wait_s)
        if isinstance(race_id, str) and RACE_ID.fullmatch(race_id):
            return await self.services.records(race_id).head(race_id)
        return None

    def _room(self, code: str) -> LiveRoom:
        if code not in self.rooms:
            self.rooms[code] = LiveRoom(
                code, self.services, partial(self._retired, code), self.leagues.hand_in
            )
        return self.rooms[code]

    def _retired(self, code: str, stale: bool) -> None:
        del self.rooms[code]
        if stale:
            self._room(code)  # a new one loads the room at the next check, and marks seats away

    def _deliver(self, update: Update) -> None:
        if room := self.rooms.get(update.code):
            room.deliver(update)

    async def _watch_load(self) -> None:
        services, overload = self.services, self._overload
        while True:
            # Moves that wait for a partition that is down say nothing of this node's load.
            waits = (each.batcher.wait_s for each in services.partitions if each.heartbeat.beating)
            wait_s = max(waits, default=0)
            services.metrics.move_wait_seconds.set(wait_s)
            if overload.look(wait_s):
                load = {"move_wait_ms": round(1000 * wait_s), "rooms": len(self.rooms)}
                if overload.busy:
                    log.warning("node is busy, and refuses new rooms", extra=load)
                else:
                    log.info("node has caught up, and takes new rooms", extra=load)
            await asyncio.sleep(services.timings.heartbeat / 1000)

    async def _heartbeat(self, partition: Partition) -> None:
        timings, check_at = self.services.timings, 0.0
        while True:
            began = monotonic()
            rooms = self.rooms.values() if began >= check_at else ()
            asked = [(room, room.replica.version) for room in rooms if room.partition is partition]
            versions = await partition.heartbeat.beat([room.code for room, _ in asked])
            if versions is not None and began >= check_at:
                check_at = began + timings.check / 1000
                for (room, asked_at), version in zip(asked, versions, strict=True):
                    room.check(version, asked_at)
            for code in partition.heartbeat.last.overdue if versions is not None else ():
                self._room(code)  # it loads at the next check, and does what is due
            pause_ms = (
                min(timings.tick, timings.heartbeat) if versions is None else timings.heartbeat
            )
            await asyncio.sleep(began + pause_ms / 1000 - monotonic())


def _code(text: str) -> str:
    try:
        return read_code(text)
    except InputError as error:
        raise Refusal("no_such_room", str(error)) from None
