"""A room's sockets on this node, and what each is told and when.

For a fair start, each racer is sent the board one round trip before their own start. The board's
way out and the solving move's way back together take that round trip. So the time that the store
records is the time that the racer took, however far away the racer is. A racer's own start is the
race's zero, plus any wait that an even start gives them.
"""

import asyncio
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from time import monotonic

from tilerace.messages import MAX_LAG_MS, PROTOCOL, EarlyBoard, Row, Standings, Welcome
from tilerace_server.node.heartbeat import Heartbeat
from tilerace_server.node.peer import Close, Member, frame
from tilerace_server.node.room.replica import RoomReplica
from tilerace_server.rules import even
from tilerace_server.rules.seats import hash_token, holder
from tilerace_server.rules.state import Race, Seat
from tilerace_server.rules.view import view, while_waiting

# A full room's `room` message is 45 KB, and each of a hundred finishes changes it. So after one
# is sent, the next waits for as long as this rate needs.
_ROOM_BYTES_PER_S = 50_000
# Racers who come back together may bring thousands of moves each. `room` then says less.
_MOST_STANDINGS_BYTES = 50_000

CallLater = Callable[[float, Callable[[], None]], asyncio.TimerHandle]


def head_start_ms(member: Member) -> int:
    """The cap is also the most that a client can gain by answering pings late on purpose."""
    return min(member.peer.lag_ms, MAX_LAG_MS)


class Audience:
    def __init__(self, replica: RoomReplica, heartbeat: Heartbeat, call_later: CallLater) -> None:
        self._replica = replica
        self._heartbeat = heartbeat
        self._now = heartbeat.store.clock.now
        self._call_later = call_later
        self._members: set[Member] = set()
        self._outdated: set[Member] = set()  # those who have not had the latest `room`
        self._dealt: dict[Member, str] = {}  # the id of the last race whose board each was sent
        self._sent_steps: dict[int, int] = {}  # by seat, the steps that every member has had
        self._sent_version = 0
        self._quiet_until = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._timed_for: object = None  # the race, and its waits, that these two are for
        self._deal_timers: dict[Member, asyncio.TimerHandle] = {}
        self._zero = asyncio.Event()

    def __iter__(self) -> Iterator[Member]:
        return iter(list(self._members))

    def __contains__(self, member: object) -> bool:
        return member in self._members

    def __len__(self) -> int:
        return len(self._members)

    def admit(self, newcomer: Member) -> Member:
        """Welcomes a socket whose entry is stored, and gives it its seat."""
        room = self._replica.room
        seat = holder(room, hash_token(newcomer.token)) if newcomer.token else None
        if newcomer.token and not seat:
            newcomer.peer.close(Close.RESTART, "The seat was freed as you took it.")
            return newcomer
        member = replace(newcomer, seat=seat.number if seat else None)
        if not self._members:
            self._mark_steps_sent()
        self._members.add(member)
        self._outdated.add(member)
        member.peer.send(frame(Welcome(PROTOCOL, room.code, member.seat, member.token)))
        return member

    def remove(self, member: Member) -> None:
        self._members.discard(member)
        self._outdated.discard(member)
        self._dealt.pop(member, None)

    def room_changed(self, at_once: bool) -> None:
        self._outdated = set(self._members)
        if at_once:
            self._mark_steps_sent()
            self._broadcast_room()
        elif not self._timer:
            wait_s = max(self._quiet_until - monotonic(), 0)
            self._timer = self._call_later(wait_s, self._broadcast_room)

    def send_room(self, members: Collection[Member]) -> int:
        """Sends `room` now to those of these members who lack it. Gives the message's size."""
        outdated = self._outdated.intersection(members)
        if not outdated:
            return 0
        self._outdated -= outdated
        room, facts = self._replica.room, self._heartbeat.facts(self._replica.runs)
        seen = view(room, facts)
        waiting = {seat.number for seat in room.seats if even.is_waiting(room, seat, facts.now)}
        framed = frame(seen)
        for member in outdated:
            waits = member.seat in waiting and not self._was_dealt(member)
            member.peer.send(frame(while_waiting(seen, member.seat)) if waits else framed)
        return len(framed)

    def send_standings(self) -> None:
        """Sends everyone the moves that were stored since the last time, if there are any."""
        replica, sent, rows = self._replica, self._sent_steps, []
        if replica.version == self._sent_version:
            return
        self._sent_version = replica.version
        for seat, stored in replica.progress.items():
            steps, before = stored.steps, sent[seat]
            if steps > before:
                moves = stored.moves[before - steps :].decode()
                rows.append(Row(seat, steps, stored.latest.distance, moves))
                sent[seat] = steps
        if not rows or not replica.room.race:
            return
        framed = frame(Standings(replica.room.race.number, rows))
        if len(framed) > _MOST_STANDINGS_BYTES:
            self.room_changed(at_once=True)
            return
        # These writes are a third of a move's cost, and `send` would add a tenth to that.
        for member in self._members:
            try:
                member.peer.write(framed)
            except RuntimeError:
                continue

    def close_displaced(self, members: Collection[Member]) -> None:
        """Closes the socket of each of these members that the stored room no longer has."""
        room = self._replica.room
        seats = {seat.number: seat for seat in room.seated}
        for member in self._members.intersection(members):
            seat, own = None if member.seat is None else seats.get(member.seat), member.connection
            if own.id in room.kicked:
                member.peer.close(Close.KICKED, "The host removed you.")
            elif seat and seat.connection == own and seat.connected:
                continue
            elif seat and seat.connection != own and seat.connection.since >= own.since:
                member.peer.close(Close.REPLACED, "A newer socket took this seat.")
            elif member.seat is not None or not room.exists:
                member.peer.close(Close.RESTART, "The store no longer holds this connection.")

    def _mark_steps_sent(self) -> None:
        self._sent_steps = {seat: each.steps for seat, each in self._replica.progress.items()}

    def _broadcast_room(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        self._quiet_until = monotonic() + self.send_room(self._members) / _ROOM_BYTES_PER_S

    # Dealing the board

    def deal_when_due(self) -> None:
        """Called when the state or the audience has changed."""
        room = self._replica.room
        if (starts := (room.race_id, room.race and room.race.waits)) != self._timed_for:
            self.stop_dealing()
            self._timed_for, self._zero = starts, asyncio.Event()
        if room.phase != "countdown":
            self._zero.set()
        due = {seat.number for seat in room.seated if self._awaits_board(seat)}
        for member in self if due else ():
            known = member in self._deal_timers or self._was_dealt(member)
            if room.race and member.seat in due and not known:
                member.peer.measure_lag()
                self._deal_in_time(member, room.race)

    async def wait_for_start(self, member: Member) -> int:
        """A racer who has the board may act a little before their start, and must wait for it.

        Gives the time of that start, or 0 for one who was not sent the board.
        """
        race = self._replica.room.race
        if race and race.phase == "countdown" and race.starts_at - self._now() <= MAX_LAG_MS:
            await self._zero.wait()
        if not race or not self._was_dealt(member):
            return 0
        if (early_ms := race.start_of(member.seat) - self._now()) > 0:
            await asyncio.sleep(early_ms / 1000)
        return race.start_of(member.seat)

    def stop_dealing(self) -> None:
        for timer in self._deal_timers.values():
            timer.cancel()
        self._deal_timers = {}
        self._zero.set()

    def _awaits_board(self, seat: Seat) -> bool:
        room = self._replica.room
        counting_down = room.phase == "countdown" and not seat.sit_out
        return counting_down or even.is_waiting(room, seat, self._now())

    def _deal_in_time(self, member: Member, race: Race) -> None:
        # The lag is still being measured, so it is not read until a board could first be due.
        left_ms = race.start_of(member.seat) - self._now()
        wait_ms = left_ms - (MAX_LAG_MS if left_ms > MAX_LAG_MS else head_start_ms(member))
        self._deal_timers.pop(member, None)
        if member in self and wait_ms > 0:
            again = partial(self._deal_in_time, member, race)
            self._deal_timers[member] = self._call_later(wait_ms / 1000, again)
        elif member in self:
            self._deal(member)

    def _deal(self, member: Member) -> None:
        """Sends `board` to a racer who lacks it, and any `room` that was kept from them."""
        room = self._replica.room
        race, seat = room.race, room.seat(member.seat)
        if not race or not seat:
            return
        if race.phase == "countdown" and not seat.sit_out:
            self.send_room([member])
        elif race.phase == "racing" and seat.may_move and seat.number in race.waits:
            self._outdated.add(member)
        else:
            return
        self._dealt[member] = race.id
        member.peer.send(frame(EarlyBoard(race.number, race.board)))
        self.send_room([member])

    def _was_dealt(self, member: Member) -> bool:
        return self._dealt.get(member) == self._replica.room.race_id
