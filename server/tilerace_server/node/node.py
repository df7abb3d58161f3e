"""A node: the rooms that it serves, the way into them, and the loops that keep them true."""

import asyncio
import secrets
from contextlib import suppress

from tilerace import InputError
from tilerace import messages as m
from tilerace.text import CODE_ALPHABET, CODE_LENGTH, read_code
from tilerace_server.node.allowance import Allowance
from tilerace_server.node.audience import Member
from tilerace_server.node.room import LiveRoom
from tilerace_server.node.services import Services
from tilerace_server.rules.commands import CodeTaken
from tilerace_server.rules.refusal import Refusal
from tilerace_server.store.contract import Update


class Node:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.rooms: dict[str, LiveRoom] = {}
        bounds = services.limits, services.timings
        self._new_rooms = Allowance("new rooms", "max_rooms_per_address", *bounds)
        self._new_races = Allowance("new races", "max_races_per_address", *bounds)
        self._wrong_codes = Allowance("wrong codes", "max_wrong_codes_per_address", *bounds)
        services.metrics.rooms.set_function(lambda: len(self.rooms))
        services.metrics.store_up.set_function(lambda: services.heart.beating)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as loops:
            loops.create_task(self.services.store.listen(self._deliver))
            loops.create_task(self.services.ledger.run())
            loops.create_task(self._pulse())

    async def enter(self, member: Member, message: m.Entry, address: str | None) -> LiveRoom:
        if isinstance(message, m.Create):
            with self._new_rooms.spending(address):
                return await self._create(member, message)
        # A good token always gets in, even where a neighbour has been guessing codes.
        if isinstance(message, m.Join):
            self._wrong_codes.require(address)
        try:
            room = self._room(_code(message.room))
            await room.enter(member, message)
        except Refusal as refusal:
            if refusal.code in ("no_such_room", "bad_token"):
                self._wrong_codes.spend(address)
            raise
        return room

    async def command(
        self, room: LiveRoom, member: Member, message: m.Command, address: str | None
    ) -> None:
        # Each race leaves a record for a year, so a script that loops must not fill the store.
        with self._new_races.spending(address if isinstance(message, m.Start) else None):
            await room.command(member, message)

    async def _create(self, member: Member, message: m.Create) -> LiveRoom:
        while True:
            room = self._room("".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH)))
            with suppress(CodeTaken):
                await room.enter(member, message)
                return room

    def _room(self, code: str) -> LiveRoom:
        if code not in self.rooms:
            self.rooms[code] = LiveRoom(code, self.services, self.rooms.pop)
        return self.rooms[code]

    def _deliver(self, update: Update) -> None:
        if room := self.rooms.get(update.code):
            room.feed.take(update)

    async def _pulse(self) -> None:
        timings = self.services.timings
        while True:
            asked = [(room, room.mirror.version) for room in self.rooms.values()]
            versions = await self.services.heart.beat([room.code for room, _ in asked])
            for (room, known), version in zip(asked, versions or (), strict=False):
                room.feed.hear(version, known)
                room.check()
            await asyncio.sleep((timings.tick if versions is None else timings.pulse) / 1000)


def _code(text: str) -> str:
    try:
        return read_code(text)
    except InputError as error:
        raise Refusal("no_such_room", str(error)) from None
