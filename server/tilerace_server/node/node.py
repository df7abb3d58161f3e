"""A node: the rooms that it serves, the way into them, and its background loops."""

import asyncio
import secrets
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import NamedTuple

from tilerace import InputError
from tilerace import messages as m
from tilerace.text import CODE_ALPHABET, CODE_LENGTH, read_code
from tilerace_server.node.rate_limits import RateLimit
from tilerace_server.node.room.live_room import LiveRoom
from tilerace_server.node.room.member import Member
from tilerace_server.node.services import Services
from tilerace_server.rules.commands import CodeTaken
from tilerace_server.rules.records import Head
from tilerace_server.rules.refusal import Refusal, no_such_room
from tilerace_server.rules.state import Room
from tilerace_server.store.contract import RACE_ID, Update


class Inside(NamedTuple):
    room: LiveRoom
    member: Member


class Node:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.rooms: dict[str, LiveRoom] = {}

        def limit(what: str, setting: str) -> RateLimit:
            most = getattr(services.limits, setting)
            return RateLimit(what, setting, most, services.timings.allowance)

        self._new_rooms = limit("new rooms", "max_rooms_per_address")
        self._new_races = limit("new races", "max_races_per_address")
        self._wrong_codes = limit("wrong codes", "max_wrong_codes_per_address")
        services.metrics.rooms.set_function(lambda: len(self.rooms))
        services.metrics.store_up.set_function(lambda: services.heartbeat.beating)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as loops:
            loops.create_task(self.services.store.listen(self._deliver))
            loops.create_task(self.services.batcher.run())
            loops.create_task(self.services.storage.watch())
            loops.create_task(self._pulse())

    async def enter(self, newcomer: Member, message: m.Entry) -> Inside:
        address = newcomer.address
        if isinstance(message, m.Create):
            with self._new_rooms.charging_success(address):
                return await self._create(newcomer, message)
        if isinstance(message, m.Join):
            self._wrong_codes.require(address)
            # A room that is live here needs no looking up, so its code cannot be a wrong one.
            live = (room := self.rooms.get(message.room)) and room.version
            with self._wrong_codes.charging_refusal(None if live else address, "no_such_room"):
                return await self._enter(newcomer, message)
        # `resume` is charged only after it fails, so that a racer gets back to a seat even if
        # someone at the same address has been guessing codes.
        try:
            return await self._enter(newcomer, message)
        except Refusal as refusal:
            if refusal.code in ("no_such_room", "bad_token"):
                self._wrong_codes.spend(address)
            raise

    async def look_up(self, code: str, address: str | None) -> Room:
        """A room's stored state, for one who is not in it. A miss counts as a wrong code."""
        with self._wrong_codes.charging_refusal(address, "no_such_room"):
            room = await self.services.store.state(_code(code))
            if not room.exists:
                raise no_such_room(room.code)
            return room

    async def command(self, room: LiveRoom, member: Member, message: m.Command) -> None:
        # Each race leaves a record for a year, so a script that loops must not fill the store.
        with self._new_races.charging_success(
            member.address if isinstance(message, m.Start) else None
        ):
            await room.command(member, message, await self._challenged(message))

    async def _enter(self, newcomer: Member, message: m.Join | m.Resume) -> Inside:
        room = self._room(_code(message.room))
        return Inside(room, await room.enter(newcomer, message, None))

    async def _create(self, newcomer: Member, message: m.Create) -> Inside:
        challenged = await self._challenged(message)
        while True:
            room = self._room("".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH)))
            with suppress(CodeTaken):
                return Inside(room, await room.enter(newcomer, message, challenged))

    async def _challenged(self, message: m.Create | m.Command) -> Head | None:
        """Rules do no I/O, so the record that a message's settings name is fetched for them."""
        settings = message.settings if isinstance(message, m.Create | m.ChangeSettings) else None
        race_id = (settings or {}).get("challenge")
        if isinstance(race_id, str) and RACE_ID.fullmatch(race_id):
            return await self.services.store.records.head(race_id)
        return None

    def _room(self, code: str) -> LiveRoom:
        if code not in self.rooms:
            self.rooms[code] = LiveRoom(code, self.services, partial(self._retired, code))
        return self.rooms[code]

    def _retired(self, code: str, stale: bool) -> None:
        del self.rooms[code]
        if stale:
            self._room(code)  # a new one loads the room at the next pulse, and marks seats away

    def _deliver(self, update: Update) -> None:
        if room := self.rooms.get(update.code):
            room.deliver(update)

    async def _pulse(self) -> None:
        timings, check_at = self.services.timings, 0.0
        while True:
            checking = monotonic() >= check_at
            asked = [(room, room.version) for room in self.rooms.values()] if checking else []
            versions = await self.services.heartbeat.beat([room.code for room, _ in asked])
            if checking and versions is not None:
                check_at = monotonic() + timings.check / 1000
                for (room, asked_at), version in zip(asked, versions, strict=True):
                    room.check(version, asked_at)
            await asyncio.sleep((timings.tick if versions is None else timings.pulse) / 1000)


def _code(text: str) -> str:
    try:
        return read_code(text)
    except InputError as error:
        raise Refusal("no_such_room", str(error)) from None
