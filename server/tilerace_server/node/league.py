"""The steps of a league that span two rooms: beginning a try, and bringing its result home."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from typing import TypeVar

from tilerace import messages as m
from tilerace_server.jobs import Busy, Jobs, compute
from tilerace_server.node.room.room import LiveRoom
from tilerace_server.node.services import Services
from tilerace_server.rules import league, seats
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.refusal import CodeTaken, Refusal, no_such_room, unavailable
from tilerace_server.rules.state import Attempt, RoomState
from tilerace_server.store.contract import StoreDown, Unreadable
from tilerace_server.store.shards import new_race_id

_MOST_WEEKS = 4096  # that are being read at once

_Entered = TypeVar("_Entered")


class Leagues:
    """`live` gives a room as this node serves it, and begins to serve it if need be."""

    def __init__(self, services: Services, live: Callable[[str], LiveRoom]) -> None:
        self._services = services
        self._live = live
        self._handing_in: set[str] = set()
        self._weeks: Jobs[tuple[RoomState, m.League]] = Jobs(_MOST_WEEKS)

    async def begin(
        self,
        code: str,
        message: m.Try,
        free_codes: Iterator[str],
        enter: Callable[[league.Ticket], Awaitable[_Entered]],
    ) -> _Entered:
        """Each step can be repeated, so two tabs or two nodes at once come to the same try."""
        token_hash, day = seats.hash_token(message.token), message.day

        def claim(own_code: str, seed: str, room: RoomState, facts: Facts) -> RoomState:
            if not room.exists:
                raise no_such_room(room)
            return league.claim(room, token_hash, day, own_code, seed, facts)

        while True:
            group = await self._live(code).apply(
                partial(claim, next(free_codes), secrets.token_hex(16))
            )
            attempt = league.running(group, seats.opened_by(group, token_hash).number).get(day)
            if not attempt or await self._collect(attempt):
                raise league.tried()
            week = await self._services.partition(code).store.week(code, league.monday_of(day))
            try:
                return await enter(league.ticket(group, attempt, week, new_race_id(attempt.code)))
            except CodeTaken:
                await self._move(attempt, next(free_codes))

    def hand_in(self, ended: Attempt) -> None:
        """If this fails, the try's room stays due, and some node is soon asked to do it again."""

        async def hand_in() -> None:
            try:
                with suppress(Refusal, StoreDown):
                    await self._credit(ended)
                    await self._live(ended.code).apply(lambda room, _: league.mark_credited(room))
            finally:
                self._handing_in.remove(ended.code)

        if ended.code not in self._handing_in:
            self._handing_in.add(ended.code)
            self._services.spawn(hand_in())

    async def week(self, code: str, day: date | None, token: str | None) -> m.League:
        """The week that holds that day, as the holder of this token may see it."""
        partition, monday = self._services.partition(code), await self.monday(code, day)

        async def read() -> tuple[RoomState, m.League]:
            room, week = await self.settled(code, monday)
            facts = partition.heartbeat.facts({})
            return room, await compute(league.view, room, monday, week, facts)

        try:  # All who ask while the room is at one version share the work.
            key = code, monday, await partition.store.version(code)
            room, whole = await self._weeks.run(key, read)
        except Busy:
            raise unavailable() from None
        seats.require_insider(room, token)
        holder = seats.profile_for(room, token)
        return league.as_seen_by(whole, room, holder.number if holder else None)

    async def monday(self, code: str, day: date | None) -> date:
        """Of the week that holds that day, or else of this week in UTC."""
        heartbeat = self._services.partition(code).heartbeat
        await heartbeat.fresh()
        return league.monday_of(day or league.today(heartbeat.facts({})))

    async def settled(self, code: str, monday: date) -> tuple[RoomState, league.Week]:
        """The group's room and one of its weeks, once every try that has ended is counted."""
        store = self._services.partition(code).store
        room = await store.state(code)
        if not room.exists:
            raise no_such_room(room)
        if any(await asyncio.gather(*map(self._collect, room.attempts))):
            room = await store.state(code)
        if not room.settings.league and not room.leaders and not room.attempts:
            raise league.no_league()
        return room, await store.week(code, monday)

    async def _collect(self, claimed: Attempt) -> bool:
        """Credits a try if it has ended. One on a shard that is down stays open for now."""
        partition = self._services.partition(claimed.code)
        try:
            await partition.heartbeat.fresh()
            held, facts = await partition.store.load(claimed.code), partition.heartbeat.facts({})
            own_room, race = held.state, held.state.race
            solved = any(run.place for run in held.runs)
            if race and own_room.in_race and (solved or race.closes_at <= facts.now):
                # It is over, but the node that would have said so may have died.
                own_room = await self._live(claimed.code).apply(lambda room, _: room)
        except (StoreDown, Unreadable, Refusal):
            return False
        if ended := league.outcome(claimed, own_room, facts):
            await self._credit(ended)
        return ended is not None

    async def _move(self, claimed: Attempt, code: str) -> None:
        await self._live(claimed.group).apply(
            lambda room, _: league.move_claim(room, claimed.code, code)
        )

    async def _credit(self, ended: Attempt) -> None:
        await self._live(ended.group).apply(lambda room, _: league.credit(room, ended))
