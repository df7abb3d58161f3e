"""A room's sockets on this node, and what each is told."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass

from tilerace.messages import PROTOCOL, Row, Standings, Welcome
from tilerace_server.node.mirror import Mirror
from tilerace_server.node.peer import Close, Peer, frame
from tilerace_server.rules.progress import Runner
from tilerace_server.rules.state import Link
from tilerace_server.rules.view import view

# Paces `room` to each socket: a full room's is 45 KB, and a hundred finishes each change it.
_ROOM_BYTES_PER_S = 50_000


@dataclass(eq=False, slots=True)
class Member:
    """A socket in a room. A watcher has no seat and no token."""

    peer: Peer
    link: Link
    token: str | None
    seat: int | None = None
    runner: Runner | None = None
    may_move: bool = False
    leaving: bool = False


class Audience:
    def __init__(self, mirror: Mirror, now: Callable[[], int]) -> None:
        self.members: set[Member] = set()
        self._mirror = mirror
        self._now = now
        self._owed: set[Member] = set()  # who has not had the latest `room`
        self._shown: dict[int, int] = {}  # the steps of each seat that every member has had
        self._quiet_until = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def admit(self, member: Member) -> None:
        if not self.members:
            self._all_shown()
        self.members.add(member)
        self._owed.add(member)
        welcome = Welcome(PROTOCOL, self._mirror.room.code, member.seat, member.token)
        member.peer.send(frame(welcome))

    def remove(self, member: Member) -> None:
        self.members.discard(member)
        self._owed.discard(member)

    def room_changed(self, at_once: bool) -> None:
        self._owed = set(self.members)
        if at_once:
            self._all_shown()
            self._broadcast()
        elif not self._timer:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(max(self._quiet_until - loop.time(), 0), self._broadcast)

    def show_room(self, members: Collection[Member]) -> int:
        """Sends `room` now to those of these who are owed it. Gives the message's size."""
        owed = self._owed.intersection(members)
        if not owed:
            return 0
        self._owed -= owed
        framed = frame(view(self._mirror.room, self._mirror.lanes, self._now()))
        for member in owed:
            member.peer.send(framed)
        return len(framed)

    def show_standings(self) -> None:
        race, shown, rows = self._mirror.room.race, self._shown, []
        for seat, lane in self._mirror.lanes.items():
            steps, before = len(lane.moves), shown[seat]
            if steps > before:
                rows.append(Row(seat, steps, lane.distance, lane.moves[before:].decode()))
                shown[seat] = steps
        if race and rows:
            framed = frame(Standings(race.number, rows))
            for member in self.members:
                member.peer.send(framed)

    def verify(self, members: Collection[Member]) -> None:
        """Closes the sockets of those whom the stored room no longer knows as they are here."""
        room, lanes = self._mirror.room, self._mirror.lanes
        seats = {seat.number: seat for seat in room.seated}
        for member in [member for member in members if not member.leaving]:
            seat = None if member.seat is None else seats.get(member.seat)
            if member.link.id in room.kicked:
                member.peer.close(Close.KICKED, "The host removed you.")
            elif seat and seat.link != member.link and seat.link.since >= member.link.since:
                member.peer.close(Close.REPLACED, "A newer socket took this seat.")
            elif seat and seat.link == member.link and seat.connected:
                member.may_move = seat.may_move and room.phase == "racing"
                if member.runner and member.runner.lane is not lanes.get(seat.number):
                    member.peer.close(Close.RESTART, "The store lost moves. Resume and resend.")
            elif member.seat is not None or not room.exists:
                member.peer.close(Close.RESTART, "The store no longer holds this connection.")

    def _all_shown(self) -> None:
        self._shown = {seat: len(lane.moves) for seat, lane in self._mirror.lanes.items()}

    def _broadcast(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        size = self.show_room(self.members)
        self._quiet_until = asyncio.get_running_loop().time() + size / _ROOM_BYTES_PER_S
