"""A node's copy of what the store holds for one room."""

from tilerace import read_board
from tilerace_server.node.room.lane import Lane
from tilerace_server.rules import move_log
from tilerace_server.rules.state import MoveRun, Room
from tilerace_server.store.contract import Snapshot, Update


class Mirror:
    """Every part of a live room reads it, and only the feed changes it."""

    def __init__(self, code: str) -> None:
        self.room = Room(code)
        self.version = 0
        self.revision = 0
        self.lanes: dict[int, Lane] = {}
        self.awaiting_place: set[int] = set()  # seats that solved while places are held back

    def apply(self, update: Update) -> None:
        """The update must follow this mirror's version."""
        self.version = update.version
        if update.state:
            self.revision = update.version
            self._adopt(update.state, new_lanes=update.state.race_id != self.room.race_id)
        self._extend(update.runs)

    def restore(self, snapshot: Snapshot) -> None:
        """Starts again from a snapshot.

        A lane stays the same object unless the store has lost some of its steps. That is how a
        runner can tell whether the moves that it holds still follow on from the stored ones.
        """
        old = self.lanes if snapshot.state.race_id == self.room.race_id else {}
        self._adopt(snapshot.state, new_lanes=True)
        stored = {run.seat: run.at + len(run.moves) for run in snapshot.runs}
        for seat in self.lanes.keys() & old.keys():
            if old[seat].steps <= stored.get(seat, 0):
                self.lanes[seat] = old[seat]
        self._extend(snapshot.runs)
        self.version, self.revision = snapshot.version, snapshot.revision

    def _adopt(self, room: Room, new_lanes: bool) -> None:
        self.room = room
        if new_lanes:
            self.lanes, self.awaiting_place = {}, set()
        if room.race and room.phase != "countdown" and not self.lanes:
            start = read_board(room.race.board)
            numbers = move_log.lanes_of(seat.number for seat in room.seats if seat.entered)
            self.lanes = {seat: Lane(number, start) for seat, number in numbers.items()}

    def _extend(self, runs: list[MoveRun]) -> None:
        for run in runs:
            self.lanes[run.seat].extend(run)
            if not run.distance:
                self.revision = self.version
                self.awaiting_place.add(run.seat)
                if run.place:
                    self.awaiting_place.remove(run.seat)
