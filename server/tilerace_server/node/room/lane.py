"""One seat's stored progress in one race."""

from itertools import permutations

from tilerace import Board
from tilerace_server.rules.state import Stride

_TURNS = [bytes(pair) for pair in permutations(b"UDLR", 2)]


class Lane:
    """Only the mirror changes a lane. Rules read it as a `Progress`."""

    __slots__ = ("_board", "_played", "distance", "moves", "place", "time_ms")

    def __init__(self, start: Board) -> None:
        self.moves = bytearray()
        self.distance = start.distance
        self.place: int | None = None
        self.time_ms: int | None = None
        self._board = start.copy()
        self._played = 0

    @property
    def steps(self) -> int:
        return len(self.moves)

    @property
    def board(self) -> Board:
        """Moves are played on it only when it is asked for, since standings do not need it."""
        self._played += self._board.play(self.moves[self._played :].decode())
        return self._board

    @property
    def board_text(self) -> str:
        return str(self.board)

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
