"""The hot path's first half: a room's moves are checked in memory, with no task and no await."""

from tilerace.messages import Move
from tilerace_server.node.audience import Member
from tilerace_server.node.feed import Feed
from tilerace_server.node.mirror import Mirror
from tilerace_server.node.services import Services
from tilerace_server.rules.progress import Runner
from tilerace_server.rules.races import not_racing
from tilerace_server.store.contract import Append, Batch, Gate


class Track:
    """Holds the runners with moves to store, also after their sockets close."""

    def __init__(self, mirror: Mirror, feed: Feed, services: Services) -> None:
        self.mirror = mirror
        self.feed = feed
        self.shift = services.ledger.enrol()
        self._services = services
        self._runners: dict[Runner, None] = {}  # a set, in the order in which they get places

    def move(self, member: Member, move: Move) -> None:
        race, services = self.mirror.room.race, self._services
        if not race or move.race != race.number:
            raise not_racing()
        runner = member.runner or self._new_runner(member)
        if not runner.accept(move, max(services.heart.now() - race.starts_at, 0), member.may_move):
            return
        if not runner.board.distance:
            self._runners.pop(runner, None)
            services.ledger.hurry([self])
        self._runners[runner] = None
        self.shift.unstored.add(self)

    def batch(self) -> Batch | None:
        """All that is not yet known to be stored. A stride that was lost is thus sent again."""
        appends = []
        for runner in list(self._runners):
            if stride := runner.pending():
                appends.append(Append(runner.link, stride))
            else:
                del self._runners[runner]
        room = self.mirror.room
        return Batch(room.code, room.race_id, appends) if appends else None

    def review(self, members: set[Member]) -> None:
        """After a change of state, keeps the runners whose moves the store can still take."""
        runners = [*self._runners, *(member.runner for member in members if member.runner)]
        fences, lanes = Gate.of(self.mirror.room).fences, self.mirror.lanes
        self._runners = {
            runner: None
            for runner in runners
            if fences.get(str(runner.seat)) == runner.link and runner.lane is lanes[runner.seat]
        }
        if self._runners:
            self.shift.unstored.add(self)

    def _new_runner(self, member: Member) -> Runner:
        if member.seat is None or not (lane := self.mirror.lanes.get(member.seat)):
            raise not_racing()
        most_pending = self._services.limits.max_pending_moves
        member.runner = Runner(member.seat, member.link.id, lane, most_pending)
        return member.runner
