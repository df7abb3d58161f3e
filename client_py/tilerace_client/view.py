"""What a client knows of its room, and which of its own moves the server still lacks."""

import asyncio
from collections.abc import Callable
from time import monotonic

from msgspec.structs import replace

from tilerace import Board, read_board
from tilerace import messages as m

_UNKNOWN = "?"  # a step that another client made from this seat
_LETTERS_PER_MESSAGE = 500

_APART_S = 0.008
_PACING_S = 0.1
_RETRY_S = 0.5


class OwnMoves:
    """A racer's own moves in one race, with the board that they lead to."""

    def __init__(self, race: int, start: str) -> None:
        self.race = race
        self.start = start
        self.board: Board = read_board(start)
        self.letters = ""
        self.sent = 0  # the steps that this socket has been given
        self.solved_at: float | None = None  # on the monotonic clock
        self.helped = False

    def play(self, moves: str) -> int:
        steps = self.board.play(moves)
        self.letters += moves[:steps]
        if not self.board.distance:
            self.solved_at = monotonic()
        return steps

    def reconcile(self, steps: int, board: str) -> None:
        """Keeps the later letters if the earlier ones lead to that board, and adopts it if not."""
        earlier, later = self.board.copy(), self.letters[steps:]
        if steps <= len(self.letters) and _UNKNOWN not in later:
            earlier.undo(later)
            if str(earlier) == board:
                return
        self.adopt(steps, board)

    def adopt(self, steps: int, board: str) -> None:
        self.letters, self.board, self.sent = _UNKNOWN * steps, read_board(board), steps
        self.solved_at = None

    def next_message(self, most_steps: int) -> m.Move:
        """The first of the letters that are not yet sent."""
        at = self.sent
        moves = self.letters[at:most_steps][:_LETTERS_PER_MESSAGE]
        self.sent += len(moves)
        ago_ms = None  # lets the server give a solve that was made during an outage its own time
        if self.solved_at is not None and self.sent == len(self.letters):
            ago_ms = round((monotonic() - self.solved_at) * 1000)
        return m.Move(self.race, at, moves, ago_ms, self.helped)


class RoomView:
    """The stored room. A rival's moves are only kept, and played when `board_of` asks."""

    room: m.Room

    def __init__(self, send: Callable[[m.Move], None]) -> None:
        self.me: m.Racer | None = None
        self.own: OwnMoves | None = None
        self._send = send
        # By seat: the racer, and the letters since the latest `room`, which its `board` lacks.
        self._racers: dict[int, tuple[m.Racer, list[str]]] = {}
        self._zero = self._flushed_at = 0.0
        self._resend = False  # whether the next flush goes back to the acknowledged step
        self._sending: asyncio.Handle | None = None
        self._early: m.EarlyBoard | None = None

    @property
    def unacknowledged(self) -> int:
        return len(self.own.letters) - self.me.steps if self.own and self.me else 0

    @property
    def holds_a_solve(self) -> bool:
        return bool(self.own and self.own.board.solved and self.unacknowledged)

    def board_of(self, seat: int) -> Board | None:
        racer, since_room = self._racers.get(seat, (None, ()))
        if not racer or not racer.board:
            return None
        board = read_board(racer.board)
        board.play("".join(since_room))
        return board

    def take_room(self, room: m.Room, seat: int | None, new_socket: bool) -> None:
        self._resend |= new_socket
        if room.phase == "countdown" and self._early and self._early.race == room.race:
            room = _begun(room, self._early.board)
            self._zero = monotonic() + m.MAX_LAG_MS / 1000  # never earlier than the server's
        else:
            self._early, self._zero = None, monotonic() - (room.elapsed_ms or 0) / 1000
        self.room = room
        self._racers = {racer.seat: (racer, []) for racer in room.racers}
        me = self.me = self._racers[seat][0] if seat in self._racers else None
        if not me or not me.board or not room.board:
            self.own = None
            return
        if not self.own or (self.own.race, self.own.start) != (room.race, room.board):
            self.own = OwnMoves(room.race, room.board)
        if me.status == "dnf":
            self.own.adopt(me.steps, me.board)
        else:
            self.own.reconcile(me.steps, me.board)
        self.flush()

    def take_board(self, early: m.EarlyBoard) -> None:
        if self.me and self.room.phase == "countdown":
            self._early = early
            self.take_room(self.room, self.me.seat, new_socket=False)

    def take_standings(self, standings: m.Standings) -> None:
        for row in standings.rows:
            racer, since_room = self._racers[row.seat]
            if (new := row.steps - racer.steps) > 0:
                since_room.append(row.moves[-new:])
                racer.steps, racer.distance = row.steps, row.distance

    def take_refusal(self, error: m.Error) -> None:
        own = self.own
        if error.code == "unavailable":
            self.stop()
            self._resend = True
            self._sending = asyncio.get_running_loop().call_later(_RETRY_S, self.flush)
        elif own and error.race == own.race and error.board and error.steps is not None:
            if error.code == "too_fast":
                own.adopt(error.steps, error.board)
            else:
                own.reconcile(error.steps, error.board)
            if error.code == "out_of_sync" and not self._resend:
                own.sent = error.steps
                self.flush()

    def flush_soon(self) -> None:
        """Moves made close together share a message, which keeps messages within their limit."""
        if self._sending:
            return
        if (wait := self._flushed_at + _APART_S - monotonic()) > 0:
            self._sending = asyncio.get_running_loop().call_later(wait, self.flush)
        else:
            self.flush()

    def flush(self) -> None:
        """Sends what the server's limit on pace allows by now, and the rest later."""
        if self._sending:
            self.stop()
        if not (own := self.own) or not self.me:
            return
        if self._resend:
            own.sent, self._resend = self.me.steps, False
        now = self._flushed_at = monotonic()
        raced_s = now - self._zero if now > self._zero else 0
        allowed = m.FREE_STEPS + int(raced_s * m.STEPS_PER_S)
        while own.sent < len(own.letters):
            if own.sent >= allowed:
                self._sending = asyncio.get_running_loop().call_later(_PACING_S, self.flush)
                return
            self._send(own.next_message(allowed))

    def stop(self) -> None:
        if self._sending:
            self._sending.cancel()
            self._sending = None


def _begun(room: m.Room, board: str) -> m.Room:
    """A room in its countdown, as it will be at zero. For one who has the board, the race is on."""
    distance = read_board(board).distance
    racers = [
        racer if racer.sit_out else replace(racer, status="racing", board=board, distance=distance)
        for racer in room.racers
    ]
    return replace(
        room, phase="racing", starts_in_ms=None, elapsed_ms=0, board=board, racers=racers
    )
