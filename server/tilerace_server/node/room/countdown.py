"""A fair start: each racer is sent the board one round trip before the race's clock starts.

The board's way out and the solving move's way back together take that round trip. So the time
that the store records is the time that the racer took, however far away the racer is.
"""

import asyncio
from functools import partial

from tilerace.messages import MAX_LAG_MS, EarlyBoard
from tilerace_server.node.peer import frame
from tilerace_server.node.room.audience import Audience, CallLater
from tilerace_server.node.room.member import Member
from tilerace_server.node.room.mirror import Mirror
from tilerace_server.rules.state import Race
from tilerace_server.store.clock import Clock


def head_start_ms(member: Member) -> int:
    """The cap is also the most that a client can gain by answering pings late on purpose."""
    return min(member.peer.lag_ms, MAX_LAG_MS)


class Countdown:
    def __init__(
        self, mirror: Mirror, audience: Audience, clock: Clock, call_later: CallLater
    ) -> None:
        self.running = False
        self._mirror = mirror
        self._audience = audience
        self._now = clock.now
        self._call_later = call_later
        self._race_id = ""
        self._timers: dict[Member, asyncio.TimerHandle | None] = {}  # None once it has the board
        self._over = asyncio.Event()

    def follow_room(self) -> None:
        """Called when the state or the audience has changed."""
        race = self._mirror.room.race
        if self.running and not (race and race.phase == "countdown" and race.id == self._race_id):
            self.stop()
        if not race or race.phase != "countdown":
            return
        if not self.running:
            self.running, self._race_id, self._over = True, race.id, asyncio.Event()
        racers = {seat.number for seat in self._mirror.room.seated if not seat.sit_out}
        for member in self._audience:
            if member.seat in racers and member not in self._timers:
                member.peer.measure_lag()
                self._send_when_due(member, race)

    async def last_moments(self) -> None:
        """Waits for the countdown's end if any racer may have the board by now."""
        race = self._mirror.room.race
        if self.running and race and race.starts_at - self._now() <= MAX_LAG_MS:
            await self._over.wait()

    def stop(self) -> None:
        for timer in filter(None, self._timers.values()):
            timer.cancel()
        self.running, self._timers = False, {}
        self._over.set()

    def _send_when_due(self, member: Member, race: Race) -> None:
        # The lag is still being measured, so it is not read until a board could first be due.
        left_ms = race.starts_at - self._now()
        wait_ms = left_ms - (MAX_LAG_MS if left_ms > MAX_LAG_MS else head_start_ms(member))
        if wait_ms > 0:
            again = partial(self._send_when_due, member, race)
            self._timers[member] = self._call_later(wait_ms / 1000, again)
            return
        self._timers[member] = None
        seat = self._mirror.room.seat(member.seat)
        if member in self._audience and seat and not seat.sit_out:
            self._audience.send_room([member])
            member.peer.send(frame(EarlyBoard(race.number, race.board)))
