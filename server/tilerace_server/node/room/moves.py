"""A room's moves from their arrival until they are stored. Checking one takes no `await`."""

from collections.abc import Callable, Iterator

from tilerace import Board, IllegalMove, read_size
from tilerace.messages import FREE_STEPS, STEPS_PER_S, ErrorCode, Move
from tilerace.notation import MAX_STEPS
from tilerace_server.config import flag_for
from tilerace_server.export import move_log
from tilerace_server.node.peer import Member
from tilerace_server.node.room.replica import RoomReplica, SeatProgress
from tilerace_server.rules.races import not_racing
from tilerace_server.rules.records import MOVE_BYTES
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import MoveRun, Race
from tilerace_server.store.contract import Append, Batch, Clock, Gate


class MoveBuffer:
    """Has a checker for each racer who moves here. It outlives its socket, so no move is lost.

    `solved` is called when a board is, since a finish is timed when it reaches the store.
    """

    def __init__(
        self, replica: RoomReplica, clock: Clock, most_pending: int, solved: Callable[[], None]
    ) -> None:
        self._replica = replica
        self._clock = clock
        self._most_pending = most_pending
        self._solved = solved
        self._gate = Gate()
        self._checkers: dict[Member, MoveChecker] = {}
        # An ordered set. Those who solve within one batch get their places in this order.
        self._unstored: dict[MoveChecker, None] = {}

    def accept(self, member: Member, move: Move, arrived: float, start: int = 0) -> None:
        """Checks and keeps a move, or raises a `Refusal`.

        `arrived` is on the monotonic clock. A move that waited for `start` counts from then.
        """
        checker = self._checkers.get(member) or self._new_checker(member)
        now = self._clock.at(arrived)
        if not checker.accept(move, now if now > start else start):
            return
        if not checker.board.distance:
            self._unstored.pop(checker, None)  # so that it goes behind those who solved earlier
            self._solved()
        self._unstored[checker] = None

    def batch(self) -> Batch | None:
        """All moves that the replica does not show yet, including any from a call that failed.

        While the store holds a place back, even an empty batch goes, to ask for it.
        """
        appends, log = [], []
        for checker in list(self._unstored):
            if run := checker.pending():
                appends.append(Append(checker.connection, run))
                log.append(checker.log)
            else:
                del self._unstored[checker]
        if not appends and not self._replica.awaiting_place:
            return None
        return Batch(self._replica.room.code, self._gate.race_id, appends, b"".join(log))

    def take_new_steps(self) -> Iterator[tuple[Member, int]]:
        """Each racer's steps that were stored since this was last called."""
        for member, checker in self._checkers.items():
            before, checker.charged_steps = checker.charged_steps, checker.stored.steps
            yield member, checker.charged_steps - before

    def follow_room(self) -> list[Member]:
        """After a change of state, drops the moves that the store would no longer take.

        Gives the racers whose earlier moves the store has lost. They must send them again.
        """
        room, lost = self._replica.room, []
        same_race, self._gate = room.race_id == self._gate.race_id, Gate.of(room)
        connections = {seat.connection.id for seat in room.seats if same_race}
        for member, checker in list(self._checkers.items()):
            seated = checker.connection in connections
            follows = seated and checker.stored is self._replica.progress.get(checker.seat)
            checker.may_move = follows and self._gate.admits(checker.seat, checker.connection)
            checker.wait_ms = room.race.waits.get(checker.seat, 0) if room.race else 0
            if checker.may_move:
                self._unstored.setdefault(checker)
            else:
                self._unstored.pop(checker, None)
            if not follows:
                del self._checkers[member]
                lost += [member] if seated else []
        return lost

    def _new_checker(self, member: Member) -> "MoveChecker":
        race, seat, connection = self._replica.room.race, member.seat, member.connection.id
        if not race or seat is None or not (stored := self._replica.progress.get(seat)):
            raise not_racing()
        checker = self._checkers[member] = MoveChecker(race, connection, stored, self._most_pending)
        checker.may_move = self._gate.admits(seat, connection)
        return checker


class MoveChecker:
    """Plays one connection's moves on its board, and holds them until `stored` shows them.

    Only the store decides which runs count. A checker judges messages, by the board and by the
    steps that are not stored yet, so that a racer is told at once why one is refused.
    """

    def __init__(
        self, race: Race, connection: str, stored: SeatProgress, most_pending: int
    ) -> None:
        self.seat = stored.latest.seat
        self.connection = connection
        self.stored = stored
        self.board = Board(read_size(race.size), bytes.fromhex(stored.latest.tiles))
        self.charged_steps = stored.steps
        self.log = b""  # `_letters` with their times, as the race's log takes them
        self.may_move = False  # the buffer keeps this, and the wait, in step with the room
        self._race, self._starts_at = race.number, race.starts_at
        self.wait_ms = race.waits.get(self.seat, 0)
        self._most_pending = most_pending
        self._at = stored.steps  # the step at which `_letters` begin
        self._letters = ""
        self._slides = stored.latest.slides
        self._last_letter = stored.moves[-1:].decode() or "-"
        self._solved_ms: int | None = None  # as the racer claims it
        self._helped = False

    def accept(self, move: Move, now: int) -> bool:
        """Takes all of a message's new letters, or none. False if it brought nothing new."""
        board, letters = self.board, move.moves
        steps, racing = self._at + len(self._letters), self.may_move and board.distance
        if move.race != self._race:
            raise not_racing()
        if move.at != steps:
            resent = letters[: max(steps - move.at, 0)]
            if not resent or not self._agrees(move.at, resent):
                problem = f"These moves do not follow the {steps} that the server holds."
                raise self._refusal("out_of_sync", problem, move) if racing else not_racing()
            letters = letters[len(resent) :]
            if not letters or not board.distance:
                return False
        if not racing:
            raise not_racing()
        elapsed_ms = now - self._starts_at if now > self._starts_at else 0
        if elapsed_ms < self.wait_ms:
            raise self._refusal("too_fast", "Your wait is not over yet.", move)
        try:
            letters = letters[: board.play(letters)]
        except IllegalMove as error:
            raise self._refusal("illegal_move", str(error), move) from None
        steps += len(letters)
        too_fast = steps > MAX_STEPS or steps > FREE_STEPS + elapsed_ms * STEPS_PER_S // 1000
        if too_fast or steps - self.stored.steps > self._most_pending:
            board.undo(letters)
            raise self._too_fast(move) if too_fast else self._too_many_pending()
        self._letters += letters
        self.log += move_log.pack(self.stored.lane, letters, elapsed_ms)
        for letter in letters:
            if letter != self._last_letter:
                self._last_letter, self._slides = letter, self._slides + 1
        if not board.distance:
            self._solved_ms = max(elapsed_ms - (move.ago_ms or 0), self.wait_ms)
            self._helped = move.helped
        return True

    def pending(self) -> MoveRun | None:
        """The letters that the store is not yet known to hold. `log` then has the same ones."""
        if stored := self.stored.steps - self._at:
            self._at += stored
            self._letters = self._letters[stored:]
            self.log = self.log[stored * MOVE_BYTES :]
        if not self._letters:
            return None
        after = self.board.distance, self._slides, bytearray(self.board.tiles).hex()
        return MoveRun(
            self.seat, self._at, self._letters, *after, None, self._solved_ms, self._helped
        )

    def _agrees(self, at: int, letters: str) -> bool:
        """Whether these are the letters that were taken from that step on, as far as it knows."""
        first = min(self.stored.first, self._at)
        known = self.stored.moves[: self._at - first].decode() + self._letters
        return known.startswith(letters[max(first - at, 0) :], max(at - first, 0))

    def _too_fast(self, move: Move) -> Refusal:
        problem = (
            f"Too many steps: the most is {FREE_STEPS} plus {STEPS_PER_S} a second, "
            f"and {MAX_STEPS:,} in all."
        )
        return self._refusal("too_fast", problem, move)

    def _too_many_pending(self) -> Refusal:
        setting = flag_for("max_pending_moves")
        return Refusal("unavailable", f"Too many moves wait for the store ({setting}). Try again.")

    def _refusal(self, code: ErrorCode, problem: str, move: Move) -> Refusal:
        steps = self._at + len(self._letters)
        return Refusal(
            code, problem, race=move.race, at=move.at, steps=steps, board=str(self.board)
        )
