"""Checks one connection's moves against its board."""

from tilerace import IllegalMove
from tilerace.messages import FREE_STEPS, STEPS_PER_S, Move
from tilerace.notation import MAX_STEPS
from tilerace_server.config import flag_for
from tilerace_server.node.room.lane import Lane
from tilerace_server.rules.races import not_racing
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Stride


class Runner:
    """Runs ahead of a lane: it holds the moves that are checked until the lane shows them."""

    __slots__ = (
        "_at",
        "_letters",
        "_most_pending",
        "_solved_ms",
        "_times",
        "board",
        "connection",
        "lane",
        "seat",
    )

    def __init__(self, seat: int, connection: str, lane: Lane, most_pending: int) -> None:
        self.seat = seat
        self.connection = connection
        self.lane = lane
        self.board = lane.board.copy()
        self._most_pending = most_pending
        self._at = len(lane.moves)  # the step at which `_letters` begin
        self._letters = ""
        self._times: tuple[int, ...] = ()
        self._solved_ms: int | None = None  # as the racer claims it

    def accept(self, move: Move, elapsed_ms: int, may_move: bool) -> bool:
        """Takes all of a message's new letters, or none. False if it brought nothing new."""
        board, letters = self.board, move.moves
        steps = self._at + len(self._letters)
        racing = may_move and board.distance
        if move.at != steps:
            resent = letters[: max(steps - move.at, 0)]
            if not resent or not self._holds(move.at, resent):
                problem = f"These moves do not follow the {steps} that the server holds."
                raise self._refusal("out_of_sync", problem, move) if racing else not_racing()
            letters = letters[len(resent) :]
            if not letters or not board.distance:
                return False
        if not racing:
            raise not_racing()
        try:
            played = board.play(letters)
        except IllegalMove as error:
            raise self._refusal("illegal_move", str(error), move) from None
        too_fast = steps + played > min(FREE_STEPS + elapsed_ms * STEPS_PER_S // 1000, MAX_STEPS)
        if too_fast or steps + played - len(self.lane.moves) > self._most_pending:
            board.undo(letters[:played])
            raise self._too_fast(move) if too_fast else self._too_many_pending()
        self._letters += letters[:played]
        self._times += (elapsed_ms,) * played
        if not board.distance:
            self._solved_ms = max(elapsed_ms - (move.ago_ms or 0), 0)
        return True

    def pending(self) -> Stride | None:
        """The letters that the store is not yet known to hold."""
        if stored := len(self.lane.moves) - self._at:
            self._at += stored
            self._letters = self._letters[stored:]
            self._times = self._times[stored:]
        if not self._letters:
            return None
        moves, distance = self._letters, self.board.distance
        return Stride(self.seat, self._at, moves, self._times, distance, None, self._solved_ms)

    def _holds(self, at: int, letters: str) -> bool:
        """Whether these are the letters that were accepted from that step on."""
        held = self.lane.moves[at : min(self._at, at + len(letters))].decode()
        return (held + self._letters[max(at - self._at, 0) :]).startswith(letters)

    def _too_fast(self, move: Move) -> Refusal:
        problem = (
            f"Too many steps: the most is {FREE_STEPS} plus {STEPS_PER_S} a second, "
            f"and {MAX_STEPS:,} in all."
        )
        return self._refusal("too_fast", problem, move)

    def _too_many_pending(self) -> Refusal:
        setting = flag_for("max_pending_moves")
        return Refusal("unavailable", f"Too many moves wait for the store ({setting}). Try again.")

    def _refusal(self, code: str, problem: str, move: Move) -> Refusal:
        steps = self._at + len(self._letters)
        return Refusal(
            code, problem, race=move.race, at=move.at, steps=steps, board=str(self.board)
        )
