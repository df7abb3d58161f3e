"""One seat's stored progress in one race."""

from tilerace import Board
from tilerace_server.rules.state import MoveRun


class Lane:
    """Only the mirror changes a lane. Rules read it as a `Progress`.

    A run says all that matters of the race so far, so a lane needs only the latest. It has
    `moves` only from step `first`, which is where this node began to follow the race.
    """

    __slots__ = ("_latest", "_size", "_text", "distance", "first", "moves", "number", "steps")

    def __init__(self, number: int, start: Board) -> None:
        self.number = number  # as the race's log has it
        self.first = 0
        self.moves = bytearray()
        self.steps = 0
        self.distance = start.distance
        self._size = start.size
        self._latest = MoveRun(0, 0, "", start.distance, 0, bytes(start.tiles).hex())
        self._text = ""  # the board's, once it has been asked for

    @property
    def slides(self) -> int:
        return self._latest.slides

    @property
    def place(self) -> int | None:
        return self._latest.place

    @property
    def time_ms(self) -> int | None:
        return self._latest.time_ms

    @property
    def helped(self) -> bool:
        return self._latest.helped

    @property
    def board(self) -> Board:
        return Board(self._size, bytes.fromhex(self._latest.tiles))

    @property
    def board_text(self) -> str:
        self._text = self._text or str(self.board)
        return self._text

    def extend(self, run: MoveRun) -> None:
        if not self.first <= run.at <= self.steps:
            self.first = run.at
        self.moves[run.at - self.first :] = run.moves.encode()
        self.steps = self.first + len(self.moves)
        self.distance, self._latest, self._text = run.distance, run, ""
