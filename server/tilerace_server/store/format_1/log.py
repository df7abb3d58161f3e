"""Format 1's log of moves, which is lines of JSON, turned into what format 2 keeps."""

import itertools
from collections.abc import Iterable

import msgspec

from tilerace import read_board
from tilerace_server.rules import move_log, standings
from tilerace_server.rules.records import Head
from tilerace_server.rules.state import Race, Result, Stride
from tilerace_server.store.formats import reading
from tilerace_server.turns import Turns

_STEPS_PER_TURN = 4000


class _Line(msgspec.Struct, array_like=True, gc=False):
    seat: int
    at: int
    moves: str
    times_ms: list[int]
    distance: int
    place: int | None = None
    time_ms: int | None = None


class Entrant(msgspec.Struct):
    seat: int
    name: str
    bot: bool


class OldHead(msgspec.Struct):
    race: Race
    entrants: list[Entrant]


_read_lines = msgspec.json.Decoder(_Line).decode_lines


class OldLog:
    """Reads a log a part at a time. A part may end in the middle of a line."""

    PART_BYTES = 32 * 1024  # a few milliseconds of work

    def __init__(self, race: Race, seats: Iterable[int]) -> None:
        self.race = race
        self.bytes_read = 0
        self._start = read_board(race.board)
        self._lanes = move_log.lanes_of(seats)
        self._moves = {seat: bytearray() for seat in self._lanes}
        self._latest: dict[int, _Line] = {}
        self._movers: set[int] = set()
        self._unfinished_line = b""

    def take_movers(self) -> set[int]:
        """The seats that have moved since this was last called."""
        movers, self._movers = self._movers, set()
        return movers

    def read(self, part: bytes) -> bytes:
        """Gives the same moves as a part of format 2's log."""
        self.bytes_read += len(part)
        whole, _, self._unfinished_line = (self._unfinished_line + part).rpartition(b"\n")
        packed = []
        with reading("log"):
            for line in _read_lines(whole):
                moves, lane = self._moves[line.seat], self._lanes[line.seat]
                known = len(moves) - line.at  # a line may repeat moves of the one before
                moves += line.moves[known:].encode()
                for letter, time in zip(line.moves[known:], line.times_ms[known:], strict=True):
                    packed.append(move_log.pack(lane, letter, time))
                self._latest[line.seat] = line
                self._movers.add(line.seat)
        return b"".join(packed)

    async def stride(self, seat: int, turns: Turns) -> Stride:
        """Where a seat that has moved stands now."""
        line, board, moves = self._latest[seat], self._start.copy(), self._moves[seat].decode()
        for first in range(0, len(moves), _STEPS_PER_TURN):
            await turns.take()
            with reading("log"):
                board.play(moves[first : first + _STEPS_PER_TURN])
        after = line.distance, self._slides(seat), bytes(board.tiles).hex()
        return Stride(seat, line.at, line.moves, *after, line.place, line.time_ms)

    def result(self, entrant: Entrant) -> Result:
        seat = entrant.seat
        line = self._latest.get(seat) or _Line(seat, 0, "", [], self._start.distance)
        figures = len(self._moves[seat]), self._slides(seat), line.distance
        return Result(seat, entrant.name, entrant.bot, line.place, line.time_ms, *figures)

    def head(self, results: Iterable[Result]) -> Head:
        ordered = tuple(result for _, result in standings.with_ghosts(self.race, results))
        return Head(self.race, ordered, self.race.starts_at)

    def _slides(self, seat: int) -> int:
        return sum(1 for _ in itertools.groupby(self._moves[seat]))
