"""Racers' moves: those that the store holds, and those that a node has accepted so far."""

from itertools import permutations

from msgspec import Struct

from tilerace import Board, IllegalMove
from tilerace.messages import FREE_STEPS, STEPS_PER_S, Move
from tilerace.notation import MAX_STEPS
from tilerace_server.config import flag_for
from tilerace_server.rules.races import not_racing
from tilerace_server.rules.refusal import Refusal

_TURNS = [bytes(pair) for pair in permutations(b"UDLR", 2)]


class Stride(Struct, array_like=True, gc=False):
    """Letters from step `at`, each with its time, and the distance after them.

    It is one line of a race's stored log, and may begin with letters that an earlier one holds.
    The store adds `place` and `time_ms` to the one that solves the board.
    """

    seat: int
    at: int
    moves: str
    times_ms: tuple[int, ...]
    distance: int
    place: int | None = None
    time_ms: int | None = None


class Lane:
    """One seat's stored progress in one race."""

    __slots__ = ("_board", "_played", "distance", "moves", "place", "time_ms")

    def __init__(self, start: Board) -> None:
        self.moves = bytearray()
        self.distance = start.distance
        self.place: int | None = None
        self.time_ms: int | None = None
        self._board = start.copy()
        self._played = 0

    @property
    def board(self) -> Board:
        """Played out only when it is asked for, which standings never do."""
        self._played += self._board.play(self.moves[self._played :].decode())
        return self._board

    @property
    def slides(self) -> int:
        return sum(map(self.moves.count, _TURNS)) + 1 if self.moves else 0

    def extend(self, stride: Stride) -> None:
        self.moves[stride.at :] = stride.moves.encode()
        self.distance, self.place, self.time_ms = stride.distance, stride.place, stride.time_ms

    def catch_up(self, other: "Lane") -> None:
        """The other lane's moves must begin with this one's."""
        self.moves, self.distance = other.moves, other.distance
        self.place, self.time_ms = other.place, other.time_ms

    def rank(self, racing: bool) -> tuple[int, ...]:
        """Sorts into standings order, but for ties, which the seat settles."""
        if self.place:
            return 0, self.place
        return 1 if racing else 2, self.distance, len(self.moves)


class Runner:
    """Checks one connection's moves, and holds them until they show in its lane."""

    __slots__ = ("_at", "_letters", "_most_pending", "_times", "board", "lane", "link", "seat")

    def __init__(self, seat: int, link: str, lane: Lane, most_pending: int) -> None:
        self.seat = seat
        self.link = link
        self.lane = lane
        self.board = lane.board.copy()
        self._most_pending = most_pending
        self._at = len(lane.moves)
        self._letters = ""
        self._times: tuple[int, ...] = ()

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
        return True

    def pending(self) -> Stride | None:
        """The letters that the store is not yet known to hold."""
        if stored := len(self.lane.moves) - self._at:
            self._at += stored
            self._letters = self._letters[stored:]
            self._times = self._times[stored:]
        if not self._letters:
            return None
        return Stride(self.seat, self._at, self._letters, self._times, self.board.distance)

    def _holds(self, at: int, letters: str) -> bool:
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
