"""A node's copy of what the store holds for one room. Only the store's updates change it.

Updates come as replies to this node's calls and as publications of other nodes' calls, so they
can be late, out of order or lost. Each names the version that it follows. One that comes early
waits for the gap to fill, and if the gap stays the whole room is loaded again.
"""

import asyncio
from collections.abc import Callable

from tilerace import Board, read_board
from tilerace_server.export import move_log
from tilerace_server.rules.state import MoveRun, RoomState
from tilerace_server.store.contract import Store, Unreadable, Update

_MOST_EARLY = 256
# A missing update is usually on its way. Several short waits let a busy loop read it in between.
_WAITS, _WAIT_S = 10, 0.005


class SeatProgress:
    """How far one seat has come in one race, by the moves that the store holds.

    A run says all that matters of the race so far, so only the `latest` is needed. `moves` begins
    at step `first`, which is where this node began to follow the race.
    """

    __slots__ = ("first", "lane", "latest", "moves", "steps")

    def __init__(self, seat: int, lane: int, start: Board) -> None:
        self.lane = lane  # its number in the race's log
        self.first = self.steps = 0
        self.moves = bytearray()
        self.latest = MoveRun(seat, 0, "", start.distance, 0, bytes(start.tiles).hex())

    def extend(self, run: MoveRun) -> None:
        if not self.first <= run.at <= self.steps:
            self.first = run.at
        self.moves[run.at - self.first :] = run.moves.encode()
        self.steps = self.first + len(self.moves)
        self.latest = run


class RoomReplica:
    """Calls `lagging` when `catch_up` should run, and `changed` after each change.

    `changed` gets the room as it was, and the update, or None after a reload.
    """

    def __init__(
        self,
        code: str,
        store: Store,
        changed: Callable[[RoomState, Update | None], None],
        lagging: Callable[[], None],
    ) -> None:
        self.room = RoomState(code)
        self.version = self.revision = 0
        self.progress: dict[int, SeatProgress] = {}
        self.awaiting_place: set[int] = set()  # seats that solved while places are held back
        self._store = store
        self._changed = changed
        self._lagging = lagging
        self._early: dict[int, Update] = {}  # by the version that each follows
        self._latest = 0
        self._store_forgot = False
        self._loading = False

    @property
    def behind(self) -> bool:
        return self._store_forgot or self._latest > self.version

    @property
    def runs(self) -> dict[int, MoveRun]:
        """Each seat's latest, which is all that the rules know of its race."""
        return {seat: each.latest for seat, each in self.progress.items()}

    def take(self, update: Update, asked_at: int = 0) -> None:
        """For a reply, `asked_at` is this replica's version when the call was made."""
        if update.fault:
            raise Unreadable(update.fault)
        if update.version > update.after and len(self._early) < _MOST_EARLY:
            self._early[update.after] = update
            self._apply_in_order()
        self.note_version(update.version, asked_at)

    def note_version(self, version: int, asked_at: int) -> None:
        """Notes the store's version. One below `asked_at` means that the store has lost writes."""
        self._store_forgot |= version < asked_at
        self._latest = max(self._latest, version)
        if self.behind:
            self._lagging()

    async def catch_up(self) -> None:
        """Returns once it holds every version that has been noted so far."""
        target = self._latest
        for _ in range(_WAITS if self.version else 0):
            if self.version < target:
                await asyncio.sleep(_WAIT_S)
        if self._store_forgot or self.version < target:
            await self._reload()

    def _apply_in_order(self) -> None:
        while not self._loading and (update := self._early.pop(self.version, None)):
            before, self.version = self.room, update.version
            if update.state:
                self.revision = update.version
                self._adopt(update.state, new_race=update.state.race_id != before.race_id)
            self._extend(update.runs)
            self._changed(before, update)
        if self._early:
            self._early = {at: early for at, early in self._early.items() if at >= self.version}

    async def _reload(self) -> None:
        """A seat's progress stays the same object unless the store has lost some of its steps.

        That is how a `MoveChecker` can tell whether its moves still follow the stored ones.
        """
        self._loading = True
        try:
            snapshot = await self._store.load(self.room.code)
        finally:
            self._loading = False
        before, stored = self.room, {run.seat: run.steps for run in snapshot.runs}
        old = self.progress if snapshot.state.race_id == before.race_id else {}
        self._adopt(snapshot.state, new_race=True)
        for seat in self.progress.keys() & old.keys():
            if old[seat].steps <= stored.get(seat, 0):
                self.progress[seat] = old[seat]
        self._extend(snapshot.runs)
        self.version, self.revision = snapshot.version, snapshot.revision
        self._latest, self._store_forgot = self.version, False
        self._changed(before, None)
        self._apply_in_order()

    def _adopt(self, room: RoomState, new_race: bool) -> None:
        self.room = room
        if new_race:
            self.progress, self.awaiting_place = {}, set()
        if room.race and room.phase != "countdown" and not self.progress:
            start = read_board(room.race.board)
            lanes = move_log.lanes_of(seat.number for seat in room.seats if seat.entered)
            self.progress = {seat: SeatProgress(seat, lane, start) for seat, lane in lanes.items()}

    def _extend(self, runs: list[MoveRun]) -> None:
        for run in runs:
            self.progress[run.seat].extend(run)
            if not run.distance:
                self.revision = self.version
                self.awaiting_place.add(run.seat)
                if run.place:
                    self.awaiting_place.remove(run.seat)
