"""A fair start: each racer is sent the board one round trip before their own start.

The board's way out and the solving move's way back together take that round trip. So the time
that the store records is the time that the racer took, however far away the racer is. A racer's
own start is the race's zero, plus any wait that an even start gives them.
"""

import asyncio
from functools import partial

from tilerace.messages import MAX_LAG_MS
from tilerace_server.node.room.audience import Audience, CallLater
from tilerace_server.node.room.member import Member
from tilerace_server.node.room.mirror import Mirror
from tilerace_server.rules import even
from tilerace_server.rules.state import Race, Seat
from tilerace_server.store.contract import Clock


def head_start_ms(member: Member) -> int:
    """The cap is also the most that a client can gain by answering pings late on purpose."""
    return min(member.peer.lag_ms, MAX_LAG_MS)


class Countdown:
    def __init__(
        self, mirror: Mirror, audience: Audience, clock: Clock, call_later: CallLater
    ) -> None:
        self._mirror = mirror
        self._audience = audience
        self._now = clock.now
        self._call_later = call_later
        self._race_id = ""
        self._timers: dict[Member, asyncio.TimerHandle] = {}
        self._zero = asyncio.Event()

    def follow_room(self) -> None:
        """Called when the state or the audience has changed."""
        room = self._mirror.room
        if room.race_id != self._race_id:
            self.stop()
            self._race_id, self._zero = room.race_id, asyncio.Event()
        if room.phase != "countdown":
            self._zero.set()
        due = {seat.number for seat in room.seated if self._awaits_board(seat)}
        for member in self._audience if due else ():
            known = member in self._timers or self._audience.was_dealt(member)
            if room.race and member.seat in due and not known:
                member.peer.measure_lag()
                self._deal_when_due(member, room.race)

    async def wait_for_start(self, member: Member) -> int:
        """A racer who has the board may act a little before their start, and must wait for it.

        Gives the time of that start, or 0 for one who was not sent the board.
        """
        race = self._mirror.room.race
        if race and race.phase == "countdown" and race.starts_at - self._now() <= MAX_LAG_MS:
            await self._zero.wait()
        if not race or not self._audience.was_dealt(member):
            return 0
        if (early_ms := race.start_of(member.seat) - self._now()) > 0:
            await asyncio.sleep(early_ms / 1000)
        return race.start_of(member.seat)

    def stop(self) -> None:
        for timer in self._timers.values():
            timer.cancel()
        self._timers = {}
        self._zero.set()

    def _awaits_board(self, seat: Seat) -> bool:
        room = self._mirror.room
        counting_down = room.phase == "countdown" and not seat.sit_out
        return counting_down or even.is_waiting(room, seat, self._now())

    def _deal_when_due(self, member: Member, race: Race) -> None:
        # The lag is still being measured, so it is not read until a board could first be due.
        left_ms = race.start_of(member.seat) - self._now()
        wait_ms = left_ms - (MAX_LAG_MS if left_ms > MAX_LAG_MS else head_start_ms(member))
        self._timers.pop(member, None)
        if member not in self._audience:
            return
        if wait_ms > 0:
            again = partial(self._deal_when_due, member, race)
            self._timers[member] = self._call_later(wait_ms / 1000, again)
        else:
            self._audience.deal(member)
