"""A room that this node serves. It lives while it has sockets here, or work left to do."""

import asyncio
import secrets
from collections.abc import Callable

from msgspec.structs import replace

from tilerace import messages as m
from tilerace import read_size
from tilerace_server.logs import log
from tilerace_server.node.audience import Audience, Member
from tilerace_server.node.desk import Desk
from tilerace_server.node.feed import Feed
from tilerace_server.node.mirror import Mirror
from tilerace_server.node.peer import Close
from tilerace_server.node.services import Services
from tilerace_server.node.track import Track
from tilerace_server.rules import races, score
from tilerace_server.rules.commands import Entrance, Order, Rule
from tilerace_server.rules.refusal import refusing, unavailable
from tilerace_server.rules.seats import hash_token, holder
from tilerace_server.rules.state import Room
from tilerace_server.store.contract import StoreDown, Update, new_record_id


class LiveRoom:
    def __init__(self, code: str, services: Services, retire: Callable[[str], object]) -> None:
        self.code = code
        self.mirror = Mirror(code)
        self.feed = Feed(self.mirror, services.store, self._changed, self.wake)
        self.track = Track(self.mirror, self.feed, services)
        self._audience = Audience(self.mirror, services.heart.now)
        self._desk = Desk(self.track, self._audience, services)
        self._services = services
        self._retire = retire
        self._working = False
        self._retired = False
        self._timer: asyncio.TimerHandle | None = None

    async def enter(self, member: Member, message: m.Entry) -> None:
        token_hash = hash_token(member.token or "")
        entrance = Entrance(message, member.link, token_hash, self._services.limits.max_watchers)

        def admit() -> None:
            seat = holder(self.mirror.room, token_hash)
            if member.token and not seat:
                member.peer.close(Close.RESTART, "The seat was freed as you took it.")
                return
            member.seat = seat.number if seat else None
            self._audience.admit(member)

        await self._request(member, entrance, admit)

    async def command(self, member: Member, message: m.Command) -> None:
        def draw() -> tuple[str, str]:
            return secrets.token_hex(16), new_record_id(self.code)

        def granted() -> None:
            if member.leaving:
                self._audience.remove(member)

        member.leaving = isinstance(message, m.Leave)
        await self._request(member, Order(message, member.link, draw), granted)

    async def score(self, size: str | None) -> m.Score:
        with refusing("bad_message"):
            size = None if size is None else str(read_size(size))
        return score.view(await self._services.store.score(self.code), self.mirror.room, size)

    def release(self, member: Member) -> None:
        self._audience.remove(member)
        self.wake()

    def check(self) -> None:
        """Called at each pulse: nothing else notices a dead node or a long absence."""
        if not self._audience.members or self._desk.due:
            self.wake()

    def wake(self) -> None:
        if not self._working and not self._retired:
            self._working = True
            self._services.spawn(self._work())

    async def _request(self, member: Member, rule: Rule, granted: Callable[[], None]) -> None:
        outcome = self._desk.submit(member, rule, granted)
        self.wake()
        if refusal := await outcome:
            raise refusal

    async def _work(self) -> None:
        try:
            await self._settle()
            owes_the_store = self.track.batch() is not None
        except StoreDown:
            self._desk.refuse_all(unavailable())
            owes_the_store = self.mirror.room.exists  # the next pulse that gets through wakes it
        except Exception:
            log.exception("room failed")
            self._desk.refuse_all(unavailable())
            for member in list(self._audience.members):
                member.peer.close(Close.FAULT, "The server failed in this room.")
                self._audience.remove(member)
            owes_the_store = False
        self._working = False
        self._retired = not owes_the_store and not self._audience.members
        if self._retired:
            self.track.shift.rooms -= 1
            self._retire(self.code)
        self._set_timer()

    async def _settle(self) -> None:
        while True:
            await self._services.heart.fresh()
            await self.feed.catch_up()
            if self._desk.due:
                await self._desk.try_once()
            elif not self.feed.behind:
                return

    def _changed(self, before: Room, update: Update | None) -> None:
        room, audience = self.mirror.room, self._audience
        if update and update.strides:
            self.track.shift.unshown.add(audience)
            if finishers := {stride.seat for stride in update.strides if stride.place}:
                audience.room_changed(at_once=False)
                audience.show_room([each for each in audience.members if each.seat in finishers])
                self.wake()
            return
        if room.race_id != before.race_id:
            for member in audience.members:
                member.runner = None
        audience.verify(audience.members)
        self.track.review(audience.members)
        if not update or replace(room, posts=before.posts) != before:
            audience.room_changed(at_once=not update or room.stage != before.stage)
        self.wake()

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        deadline = races.deadline(self.mirror.room)
        if deadline and not self._retired:
            # One that has passed met an outage, and is tried again a tick later.
            wait_ms = deadline - self._services.heart.now()
            wait_ms = wait_ms if wait_ms >= 0 else self._services.timings.tick
            self._timer = asyncio.get_running_loop().call_later((wait_ms + 1) / 1000, self.wake)
