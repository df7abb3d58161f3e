"""Checks one connection's moves against its board."""

from tilerace import IllegalMove
from tilerace.messages import FREE_STEPS, STEPS_PER_S, ErrorCode, Move
from tilerace.notation import MAX_STEPS
from tilerace_server.config import flag_for
from tilerace_server.node.room.lane import Lane
from tilerace_server.rules import move_log
from tilerace_server.rules.races import not_racing
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import MoveRun, Race


class Runner:
    """Runs ahead of a lane: it holds the moves that are checked until the lane shows them.

    Only the store decides which runs count. A runner judges messages, by the board and by the
    steps that are not stored yet, so that a racer is told at once why one is refused.
    """

    __slots__ = (
        "_at",
        "_helped",
        "_last_letter",
        "_letters",
        "_most_pending",
        "_race",
        "_slides",
        "_solved_ms",
        "_starts_at",
        "_wait_ms",
        "board",
        "connection",
        "lane",
        "log",
        "may_move",
        "seat",
    )

    def __init__(
        self, race: Race, seat: int, connection: str, lane: Lane, most_pending: int
    ) -> None:
        self.seat = seat
        self.connection = connection
        self.lane = lane
        self.board = lane.board
        self.log = b""  # `_letters` with their times, as the race's log takes them
        self.may_move = False  # the buffer keeps this in step with the room
        self._race, self._starts_at = race.number, race.starts_at
        self._wait_ms = race.waits.get(seat, 0)
        self._most_pending = most_pending
        self._at = lane.steps  # the step at which `_letters` begin
        self._letters = ""
        self._slides = lane.slides
        self._last_letter = lane.moves[-1:].decode() or "-"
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
        if elapsed_ms < self._wait_ms:
            raise self._refusal("too_fast", "Your wait is not over yet.", move)
        try:
            letters = letters[: board.play(letters)]
        except IllegalMove as error:
            raise self._refusal("illegal_move", str(error), move) from None
        steps += len(letters)
        too_fast = steps > MAX_STEPS or steps > FREE_STEPS + elapsed_ms * STEPS_PER_S // 1000
        if too_fast or steps - self.lane.steps > self._most_pending:
            board.undo(letters)
            raise self._too_fast(move) if too_fast else self._too_many_pending()
        self._letters += letters
        self.log += move_log.pack(self.lane.number, letters, elapsed_ms)
        for letter in letters:
            if letter != self._last_letter:
                self._last_letter, self._slides = letter, self._slides + 1
        if not board.distance:
            self._solved_ms = max(elapsed_ms - (move.ago_ms or 0), self._wait_ms)
            self._helped = move.helped
        return True

    def pending(self) -> MoveRun | None:
        """The letters that the store is not yet known to hold. `log` then has the same ones."""
        if stored := self.lane.steps - self._at:
            self._at += stored
            self._letters = self._letters[stored:]
            self.log = self.log[stored * move_log.MOVE_BYTES :]
        if not self._letters:
            return None
        after = self.board.distance, self._slides, bytearray(self.board.tiles).hex()
        return MoveRun(
            self.seat, self._at, self._letters, *after, None, self._solved_ms, self._helped
        )

    def _agrees(self, at: int, letters: str) -> bool:
        """Whether these are the letters that were taken from that step on, as far as it knows."""
        first = min(self.lane.first, self._at)
        known = self.lane.moves[: self._at - first].decode() + self._letters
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
