"""A room that this node serves. It lives while it has sockets here, or moves left to store."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from tilerace import messages as m
from tilerace import read_size
from tilerace_server.jobs import Busy, Jobs
from tilerace_server.logs import log
from tilerace_server.node.peer import Close, Member
from tilerace_server.node.room.audience import Audience, head_start_ms
from tilerace_server.node.room.moves import MoveBuffer
from tilerace_server.node.room.replica import RoomReplica
from tilerace_server.node.room.requests import RequestQueue
from tilerace_server.node.services import Services
from tilerace_server.rules import league, races, records, score, seats
from tilerace_server.rules.commands import EntryCommand, Rule, SeatCommand
from tilerace_server.rules.records import Head
from tilerace_server.rules.refusal import Refusal, refusing, unavailable
from tilerace_server.rules.state import Attempt, RoomState
from tilerace_server.store.contract import StoreDown, Unreadable, Update
from tilerace_server.store.shards import new_race_id

# With nobody away and no other node, time brings a room nothing that is urgent and has no timer.
_STEADY_CHECKS_SKIPPED = 4
_MOST_SCORES = 100  # being read at once for one room, which is more than there are sizes


class LiveRoom:
    """A fault in any of its parts ends in `fail`, which closes this room's sockets and no others.

    `retired` is called once, at the end: with True if the store may still list sockets here.
    `owes` is called while it is a try's room that has a result to hand in.
    """

    def __init__(
        self,
        code: str,
        services: Services,
        retired: Callable[[bool], None],
        owes: Callable[[Attempt], None],
    ) -> None:
        self.code = code
        self.partition = partition = services.partition(code)
        self._services = services
        self._clock = partition.store.clock
        self._retired = retired
        self._owes = owes
        self.replica = RoomReplica(code, partition.store, self._changed, self._wake)
        most_pending = services.limits.max_pending_moves
        hurry = partial(partition.batcher.hurry, self)
        self.moves = MoveBuffer(self.replica, self._clock, most_pending, solved=hurry)
        self.audience = Audience(self.replica, partition.heartbeat, self._call_later)
        self._requests = RequestQueue(self.replica, services)
        self._scores: Jobs[m.Score] = Jobs(_MOST_SCORES)
        self._records_due = 0
        self._live = True
        self._working: asyncio.Task[None] | None = None
        self._checks_to_skip = 0
        self._deadline: asyncio.TimerHandle | None = None
        partition.batcher.add(self)

    # What a session asks

    async def enter(
        self,
        newcomer: Member,
        message: m.Entry,
        challenged: Head | None,
        ticket: league.Ticket | None,
    ) -> Member:
        """Gives the member with its seat."""
        token_hash, limits = seats.hash_token(newcomer.token or ""), self._services.limits
        connection, most_watchers = newcomer.connection, limits.max_watchers
        rule = EntryCommand(message, connection, token_hash, most_watchers, challenged, ticket)
        member = await self._request(newcomer, rule) or newcomer
        member.peer.measure_lag()
        return member

    async def command(self, member: Member, message: m.Command, challenged: Head | None) -> None:
        if isinstance(message, m.Start) and self.replica.room.settings.challenge:
            await self._look_for_records()
        draw = races.Draw(new_race_id(self.code), secrets.token_hex(16))
        rule = SeatCommand(message, member.connection, draw, head_start_ms(member), challenged)
        await self._request(member, rule)
        if isinstance(message, m.Start) and (race := self.replica.room.race) and race.recorded:
            results = len(self.replica.room.seats) + len(race.ghosts)
            self._charge(member, records.head_bytes(results))
        if isinstance(message, m.End):
            # `end` only closes the race to moves. A request behind it waits for the results too.
            await self._request(member, lambda room, _: room)

    async def apply(self, rule: Rule) -> RoomState:
        """For the node's own changes. Gives the room once the rule's outcome is stored."""
        await self._request(None, rule)
        return self.replica.room

    async def score(self, member: Member, size: str | None) -> m.Score:
        seats.require_insider(self.replica.room, member.token or member.shown_token)
        with refusing("bad_message"):
            size = None if size is None else str(read_size(size))

        async def read() -> m.Score:
            stored = await self.partition.store.score(self.code)
            return score.view(stored, self.replica.room, size)

        try:  # It can be large, and everyone asks when a race ends.
            return await self._scores.run((self.replica.revision, size), read)
        except Busy:
            raise unavailable() from None

    def release(self, member: Member) -> None:
        self.audience.remove(member)
        self._wake()

    # What the node passes on from the store

    def deliver(self, update: Update) -> None:
        self._guarded(lambda: self.replica.take(update))

    def check(self, version: int, asked_at: int) -> None:
        """Called regularly, since no event tells of a lost update, a dead node or an absence."""

        def check() -> None:
            self.replica.note_version(version, asked_at)
            room, now = self.replica.room, self._clock.now()
            if now >= self._records_due and records.offered_by(room):
                self._records_due = now + self._services.timings.records
                self._services.spawn(self._look_for_records())
            steady = self.audience and len(room.nodes) == 1 and not any(s.away for s in room.seats)
            if steady and self._checks_to_skip:
                self._checks_to_skip -= 1
                return
            self._checks_to_skip = _STEADY_CHECKS_SKIPPED
            self._charge_for_moves()
            if not self.audience or self._requests.has_work(self.audience):
                self._wake()

        self._guarded(check)

    async def _look_for_records(self) -> None:
        """Nothing tells a room that a record has expired, or that a host has had it forgotten."""
        offered, store_of = records.offered_by(self.replica.room), self._services.records
        with suppress(StoreDown):
            if gone := [each for each in offered if not await store_of(each).exists(each)]:
                self._requests.records_gone = gone
                self._wake()

    # Deciding requests, in one task at a time

    async def _request(self, member: Member | None, rule: Rule) -> Member | None:
        if not self._live:
            raise unavailable()
        pending = self._requests.submit(member, rule)
        self._wake()
        if isinstance(outcome := await pending, Refusal):
            raise outcome
        return outcome

    def _wake(self) -> None:
        if self._live and not self._working:
            self._working = self._services.spawn(self._work())

    async def _work(self) -> None:
        try:
            await self._settle()
            needed = self.moves.batch() is not None
        except StoreDown:
            self._requests.refuse_all(unavailable())
            needed = self.replica.room.exists  # `check` wakes it again once the store is back
            self._checks_to_skip = 0
        except Exception as error:
            self.fail(error)
            return
        self._working = None
        if (ended := self.replica.room.try_of) and ended.result and not ended.credited:
            self._owes(ended)
        if needed or self.audience:
            self._set_deadline()
        else:
            self._retire(stale=False)

    async def _settle(self) -> None:
        """Returns once there is nothing left to decide, and the replica is up to date."""
        while self._live:
            await self._requests.pace()
            await self.partition.heartbeat.fresh()
            await self.replica.catch_up()
            if self._requests and self.moves.batch():
                # Moves that arrived before a request, such as `give_up`, must count before it.
                await self.partition.batcher.store_now(self)
            if self._requests.has_work(self.audience):
                self._answer(await self._requests.commit(self.audience))
            elif not self.replica.behind:
                return

    def _answer(self, refusals: list[Refusal | None]) -> None:
        answered = []
        for request, refusal in zip(self._requests, refusals, strict=False):
            member = request.member
            if member and not refusal and isinstance(request.rule, EntryCommand):
                member = self.audience.admit(member)
            elif member and not refusal and _leaves(request.rule):
                self.audience.remove(member)
            self._requests.answer_first(refusal or member)
            answered += [member] if member else []
        self.audience.close_displaced(answered)
        self.audience.deal_when_due()  # first, so that none whose `room` lacks the board is missed
        self.audience.send_room(answered)

    def _set_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        facts = self.partition.heartbeat.facts(self.replica.runs)
        if deadline := races.deadline(self.replica.room, facts):
            wait_ms = deadline.at - facts.now
            # A deadline in the past means that the store was down when it fell due. Retry soon.
            wait_ms = wait_ms if wait_ms >= 0 else self._services.timings.tick
            self._deadline = self._call_later((wait_ms + 1) / 1000, self._wake)

    # Following the replica

    def _changed(self, before: RoomState, update: Update | None) -> None:
        if not update or update.state:
            self._state_changed(before, reloaded=not update)
        elif finishers := {run.seat for run in update.runs if run.place}:
            self.audience.room_changed(at_once=False)
            self.audience.send_room([each for each in self.audience if each.seat in finishers])
            self._wake()

    def _state_changed(self, before: RoomState, reloaded: bool) -> None:
        room, audience = self.replica.room, self.audience
        # One who asked to leave has lost the seat too, but gets `left` and keeps the socket.
        leaving = {request.member for request in self._requests if _leaves(request.rule)}
        audience.close_displaced(set(audience) - leaving)
        self._charge_for_moves()
        for member in self.moves.follow_room():
            if member in audience:
                member.peer.close(Close.RESTART, "The store lost moves. Resume and resend.")
        if reloaded or replace(room, nodes=before.nodes) != before:
            audience.room_changed(at_once=reloaded or room.stage != before.stage)
        self.audience.deal_when_due()
        self._wake()

    def _charge_for_moves(self) -> None:
        race = self.replica.room.race
        for member, steps in self.moves.take_new_steps():
            if race and race.recorded:
                self._charge(member, steps * records.MOVE_BYTES)

    def _charge(self, member: Member, size: int) -> None:
        self._services.storage.charge(size, member.address, *self._requests.payers())

    # Faults, and the end

    def _call_later(self, delay_s: float, action: Callable[[], None]) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(delay_s, self._guarded, action)

    def _guarded(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Exception as error:
            self.fail(error)

    def fail(self, error: Exception) -> None:
        if not self._live:
            return
        members, unreadable = list(self.audience), isinstance(error, Unreadable)
        self._retire(stale=bool(members) and not unreadable)
        for member in [*members, *filter(None, (request.member for request in self._requests))]:
            if unreadable:
                member.peer.close(Close.OVERLOAD, "This node cannot serve the room. Another may.")
            else:
                member.peer.close(Close.FAULT, "The server failed in this room.")
        self._requests.refuse_all(unavailable())
        if unreadable:
            log.warning("room is left to other nodes", extra={"cause": str(error)})
        else:
            log.error("room failed", exc_info=error)

    def _retire(self, stale: bool) -> None:
        if self._live:
            self._live = False
            self.partition.batcher.remove(self)
            self.audience.stop_dealing()
            if self._deadline:
                self._deadline.cancel()
            self._retired(stale)


def _leaves(rule: Rule) -> bool:
    return isinstance(rule, SeatCommand) and isinstance(rule.message, m.Leave)
