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

    __slots__ = ("_counted", "_gate", "_mirror", "_most_pending", "_runners", "_unstored")

    def __init__(self, mirror: Mirror, most_pending: int) -> None:
        self._mirror = mirror
        self._most_pending = most_pending
        self._gate = Gate()
        self._runners: dict[Member, Runner] = {}
        # An ordered set. Those who solve within one batch get their places in this order.
        self._unstored: dict[Runner, None] = {}
        self._counted: dict[Member, int] = {}  # the steps that `take_new_steps` has given

    def accept(self, member: Member, move: Move, now: int) -> bool:
        """Checks and keeps a move, or raises a `Refusal`. True if it solved the board."""
        runner = self._runners.get(member) or self._new_runner(member)
        if not runner.accept(move, now):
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
        mirror = self._mirror
        if not self._unstored and not mirror.awaiting_place:
            return None
        appends, log = [], []
        for runner in list(self._unstored):
            if run := runner.pending():
                appends.append(Append(runner.connection, run))
                log.append(runner.log)
            else:
                del self._unstored[runner]
        if not appends and not mirror.awaiting_place:
            return None
        return Batch(mirror.room.code, self._gate.race_id, appends, b"".join(log))

    def take_new_steps(self) -> Iterator[tuple[Member, int]]:
        """Each racer's steps that were stored since this was last called."""
        for member, counted in self._counted.items():
            self._counted[member] = steps = self._runners[member].lane.steps
            yield member, steps - counted

    def follow_room(self) -> list[Member]:
        """After a change of state, drops the moves that the store would no longer take.

        Gives the racers whose earlier moves the store has lost. They must send them again.
        """
        room, lanes = self._mirror.room, self._mirror.lanes
        same_race, self._gate = room.race_id == self._gate.race_id, Gate.of(room)
        connections = {seat.connection.id for seat in room.seats if same_race}
        runners = {m: run for m, run in self._runners.items() if run.connection in connections}
        lost = [member for member, run in runners.items() if run.lane is not lanes.get(run.seat)]
        self._runners = {member: run for member, run in runners.items() if member not in lost}
        self._counted = {member: self._counted[member] for member in self._runners}
        for runner in self._runners.values():
            runner.may_move = self._gate.admits(runner.seat, runner.connection)
        kept = {runner for runner in self._runners.values() if runner.may_move}
        self._unstored = {runner: None for runner in (*self._unstored, *kept) if runner in kept}
        return lost

    def _new_runner(self, member: Member) -> Runner:
        race, seat, connection = self._mirror.room.race, member.seat, member.connection.id
        if not race or seat is None or not (lane := self._mirror.lanes.get(seat)):
            raise not_racing()
        runner = Runner(race, seat, connection, lane, self._most_pending)
        runner.may_move = self._gate.admits(seat, connection)
        self._runners[member], self._counted[member] = runner, lane.steps
        return runner
