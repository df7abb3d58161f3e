"""A room's moves from their arrival until they are stored. Checking one takes no `await`."""

from collections.abc import Iterator

from tilerace.messages import Move
from tilerace_server.node.room.member import Member
from tilerace_server.node.room.mirror import Mirror
from tilerace_server.node.room.runner import Runner
from tilerace_server.rules.races import not_racing
from tilerace_server.store.contract import Append, Batch, Gate


class MoveBuffer:
    """Has a runner for each racer who moves here. It outlives its socket, so no move is lost."""

    def __init__(self, mirror: Mirror, most_pending: int) -> None:
        self._mirror = mirror
        self._most_pending = most_pending
        self._gate = Gate()
        self._runners: dict[str, Runner] = {}  # by the id of the connection
        # An ordered set. The store places those who solve within one batch in this order.
        self._unstored: dict[Runner, None] = {}
        self._counted: dict[Runner, tuple[str, int]] = {}  # its address, and its steps so far

    def accept(self, member: Member, move: Move, now: int) -> bool:
        """Checks and keeps a move, or raises a `Refusal`. True if it solved the board."""
        race = self._mirror.room.race
        if not race or move.race != race.number:
            raise not_racing()
        runner = self._runners.get(member.connection.id) or self._new_runner(member)
        may_move = self._gate.fences.get(runner.seat) == runner.connection
        if not runner.accept(move, max(now - race.starts_at, 0), may_move):
            return False
        solved = not runner.board.distance
        if solved:
            self._unstored.pop(runner, None)  # so that it goes behind those who solved earlier
        self._unstored[runner] = None
        return solved

    def batch(self) -> Batch | None:
        """All moves that the mirror does not show yet, including any from a call that failed.

        While the store holds a place back, even an empty batch goes, to ask for it.
        """
        awaiting_place = self._mirror.awaiting_place
        if not self._unstored and not awaiting_place:
            return None
        appends, log = [], []
        for runner in list(self._unstored):
            if stride := runner.pending():
                appends.append(Append(runner.connection, stride))
                log.append(runner.log)
            else:
                del self._unstored[runner]
        batch = Batch(self._mirror.room.code, self._gate.race_id, appends, b"".join(log))
        return batch if appends or awaiting_place else None

    def take_new_steps(self) -> Iterator[tuple[str, int]]:
        """Each limited address's steps that were stored since this was last called."""
        for runner, (address, counted) in self._counted.items():
            self._counted[runner] = address, runner.lane.steps
            yield address, runner.lane.steps - counted

    def follow_room(self) -> set[str]:
        """After a change of state, drops the moves that the store would no longer take.

        Gives the connections whose earlier moves the store has lost. They must send them again.
        """
        room, lanes = self._mirror.room, self._mirror.lanes
        if room.race_id != self._gate.race_id:
            self._runners = {}
        self._gate = Gate.of(room)
        connections = {seat.connection.id for seat in room.seats}
        runners = {key: runner for key, runner in self._runners.items() if key in connections}
        lost = {key for key, runner in runners.items() if runner.lane is not lanes.get(runner.seat)}
        self._runners = {key: runner for key, runner in runners.items() if key not in lost}
        self._unstored = {
            runner: None
            for runner in (*self._unstored, *self._runners.values())
            if runner.connection in self._runners
            and self._gate.fences.get(runner.seat) == runner.connection
        }
        kept = self._runners.values()
        self._counted = {
            runner: self._counted[runner] for runner in kept if runner in self._counted
        }
        return lost

    def _new_runner(self, member: Member) -> Runner:
        if member.seat is None or not (lane := self._mirror.lanes.get(member.seat)):
            raise not_racing()
        connection = member.connection.id
        runner = self._runners[connection] = Runner(
            member.seat, connection, lane, self._most_pending
        )
        if member.address:
            self._counted[runner] = member.address, lane.steps
        return runner
