"""One racer or watcher in one room, and the ways in, which are async context managers.

`patience_s` is how long the client keeps trying while the server or its store is away. At the end
of the block it waits for its moves to be stored, then frees the seat unless `keep_seat` is set.
"""

import asyncio
import itertools
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from datetime import date
from typing import Any

from tilerace import Board, Size
from tilerace import messages as m
from tilerace_client.address import invitation_to, read_invitation, read_server
from tilerace_client.errors import Closed, Refused
from tilerace_client.socket import ReconnectingSocket
from tilerace_client.view import OwnMoves, RoomView

_EVENTS_KEPT = 1000
_RETRY_S = 0.25
_LEAVE_S = 2.0

Listener = Callable[[m.ServerMessage], None]
Entering = AbstractAsyncContextManager["Client"]
_Request = m.Command | m.AskScore | m.AskLeague
_Answer = m.Score | m.League
_Reply = m.Error | _Answer | None

_PATIENCE_S = 60.0


class Client:
    """Made by `create`, `join` or another way in. It reconnects and resends by itself.

    Once it cannot, whatever waits or moves raises `Closed`, or `Refused` if the seat is gone.
    """

    def __init__(self, server: str, entry: m.Entry, patience_s: float) -> None:
        self.seat: int | None = None
        self.token: str | None = None
        self.lag_ms: int | None = None
        self._socket = ReconnectingSocket(server, entry, patience_s, self._hear, self._dropped)
        self._view = RoomView(self._socket.send)
        self._patience_s = patience_s
        self._listeners: list[Listener] = []
        self._waiting: dict[asyncio.Future[m.Room], Callable[[m.Room], object]] = {}
        self._asking: dict[int, asyncio.Future[_Reply | Closed]] = {}
        self._reply: _Reply = None  # since the last pong
        self._sent_unchecked = False  # since the last request
        self._pings = itertools.count(-1, -1)  # unlike the ids that a script would `send`
        self._new_socket = True
        self._drops = 0  # the load test does not time moves that waited for one
        self._moved: Callable[[OwnMoves, int], None] | None = None  # and is told of each move
        # Not a race's number: a store that lost a race in a failover gives that number out again.
        self._dealt: OwnMoves | None = None
        self._task = asyncio.create_task(self._socket.run())

    @property
    def room(self) -> m.Room:
        """The latest `room`, with `steps` and `distance` brought up to date by the standings."""
        return self._view.room

    @property
    def me(self) -> m.Racer | None:
        """This seat as the store holds it. None for a watcher."""
        return self._view.me

    @property
    def online(self) -> bool:
        return self._socket.online

    @property
    def invitation(self) -> str:
        return invitation_to(self._socket.server, self.room.room)

    def board_of(self, seat: int) -> Board | None:
        """That seat's stored board, if it is in the race."""
        return self._view.board_of(seat)

    async def until(self, condition: Callable[[m.Room], object]) -> m.Room:
        """Gives the room as soon as the condition holds for it."""
        if self.online and condition(self.room):
            return self.room
        met: asyncio.Future[m.Room] = asyncio.get_running_loop().create_future()
        self._waiting[met] = condition
        try:
            await self._wait_for(met)
            return met.result()
        finally:
            del self._waiting[met]

    async def wait_closed(self) -> None:
        """Waits for as long as the client lives, and raises what ended it."""
        await self._wait_for(asyncio.get_running_loop().create_future())

    async def next_board(self) -> Board:
        """Waits for a race that this seat is running, other than the last that this call gave."""
        while True:
            await self.until(lambda _: self._undealt)
            if own := self._undealt:
                self._dealt = own
                return own.board.copy()

    def move(self, moves: Iterable[str], *, helped: bool = False) -> bool:
        """Plays plain letters on the board from `next_board`. False once that race is over for you.

        Raises `IllegalMove`, and plays nothing, if a letter has no tile to move. Once any move is
        `helped`, the solve is marked as such, and sets no best.
        """
        self._raise_if_ended()
        own = self._view.own
        if not own or own is not self._dealt or not self._racing or not own.board.distance:
            return False
        steps = own.play("".join(moves))
        if self._moved:
            self._moved(own, steps)
        own.helped |= helped
        if own.board.distance:
            self._view.flush_soon()
        else:
            self._view.flush()
            self._socket.hurry(True)
        return True

    async def stored(self) -> None:
        """Waits until the store holds every move made so far, or the race is over for you."""
        await self.until(lambda _: not (self._racing and self._view.unacknowledged))

    async def events(self) -> AsyncIterator[m.ServerMessage]:
        """The current `room`, then each message. A slow reader gets the latest 1,000."""
        unread: deque[m.ServerMessage] = deque([self.room], _EVENTS_KEPT)
        self.listen(unread.append)
        try:
            while True:
                while unread:
                    yield unread.popleft()
                await self.until(lambda _: unread)
        finally:
            self._listeners.remove(unread.append)

    def listen(self, listener: Listener) -> None:
        """Has each message passed to a function the moment that it is read."""
        self._listeners.append(listener)

    async def settings(self, **settings: Any) -> None:
        await self._command(m.ChangeSettings(_written(settings)))

    async def ready(self, ready: bool = True) -> None:
        await self._command(m.Ready(ready))

    async def start(self) -> None:
        race = self.room.race
        await self._command(m.Start(), lambda: self.room.race > race)

    async def give_up(self) -> None:
        await self._command(m.GiveUp(self.room.race), lambda: not self._racing)

    async def end(self) -> None:
        await self._command(m.End(self.room.race), lambda: self.room.phase != "racing")

    async def kick(self, seat: int) -> None:
        """Removes a racer, or one who has left, from the room, its table and its score."""
        await self._command(m.Kick(seat), if_repeated="no_such_seat")

    async def readmit(self, seat: int) -> None:
        """Undoes a removal."""
        await self._command(m.Readmit(seat), if_repeated="no_such_seat")

    async def lock(self, locked: bool = True) -> None:
        """A locked room gives no new seats. This works during a race too."""
        await self.settings(locked=locked)

    async def sit_out(self, sit_out: bool = True) -> None:
        await self._command(m.SitOut(sit_out))

    async def rename(self, name: str, seat: int | None = None) -> None:
        await self._command(m.Rename(name, seat))

    async def hand_over(self, seat: int, to: int) -> None:
        """Gives a racer's seat and points to whoever sits in the seat `to`."""
        await self._command(m.HandOver(seat, to), lambda: self._is_gone(to))

    async def score(self, size: Size | str | None = None) -> m.Score:
        """The running score on that size, or on the latest race's."""
        score = await self._command(m.AskScore(_written(size)))
        assert isinstance(score, m.Score)  # it came before the pong that ended the command
        return score

    async def league(self, day: date | str | None = None) -> m.League:
        """The league's week that holds that day, or else this week in UTC."""
        league = await self._command(m.AskLeague(None if day is None else _read_day(day)))
        assert isinstance(league, m.League)
        return league

    def send(self, message: m.ClientMessage) -> None:
        """For testing a server: sends a message as it is, after any moves, if online."""
        self._view.flush()
        self._socket.send(message)
        self._sent_unchecked = True

    def drop(self) -> None:
        """For testing a server: breaks the connection, as a network might."""
        if self._socket.wire:
            self._drops += 1
            self._socket.wire.drop("The connection was dropped on purpose.")

    async def _leave(self, keep_seat: bool) -> None:
        try:
            if self.online and not keep_seat:
                with suppress(TimeoutError, Closed, Refused):
                    async with asyncio.timeout(_LEAVE_S):
                        await self._ask(m.Leave())
        finally:
            self._view.stop()
            self._task.cancel()
            await asyncio.gather(self._task, return_exceptions=True)

    @property
    def _racing(self) -> bool:
        me = self._view.me
        return me is not None and me.status == "racing"

    @property
    def _undealt(self) -> OwnMoves | None:
        own = self._view.own
        return own if self._racing and own is not self._dealt else None

    def _is_gone(self, seat: int) -> bool:
        return all(racer.left or racer.seat != seat for racer in self.room.racers)

    async def _command(
        self, message: _Request, done: Callable[[], bool] = lambda: False, if_repeated: str = ""
    ) -> _Answer | None:
        """Sends it again after a drop or `unavailable`, unless it turns out to have been done.

        That shows in the room, as `done` reads it, or in a refusal for the reason `if_repeated`.
        """
        loop = asyncio.get_running_loop()
        give_up_at, in_doubt = loop.time() + self._patience_s, False
        while True:
            await self.until(lambda _: True)
            outcome = None if in_doubt and done() else await self._ask(message)
            if not isinstance(outcome, m.Error | Closed):
                return outcome
            repeated = isinstance(outcome, m.Error) and outcome.reason == if_repeated
            if in_doubt and (repeated or done()):
                return None
            passing = isinstance(outcome, Closed) or outcome.code == "unavailable"
            if not passing or loop.time() > give_up_at:
                raise outcome if isinstance(outcome, Closed) else Refused(outcome)
            in_doubt = True
            await asyncio.sleep(_RETRY_S)

    async def _ask(self, message: _Request) -> _Reply | Closed:
        """Messages are handled in order, so what comes between two pongs answers this one."""
        if not self.online:
            return Closed("The connection was lost.")
        self._view.flush()
        if self._sent_unchecked:
            self._sent_unchecked = False
            self._ping()  # takes the answers to what `send` sent, for which nobody waits
        self._socket.send(message)
        answer = self._ping()
        await self._wait_for(answer)
        return answer.result()

    def _ping(self) -> asyncio.Future[_Reply | Closed]:
        ping = next(self._pings)
        self._asking[ping] = asyncio.get_running_loop().create_future()
        self._socket.send(m.Ping(ping))
        return self._asking[ping]

    async def _wait_for(self, future: asyncio.Future[Any]) -> None:
        await asyncio.wait([future, self._task], return_when=asyncio.FIRST_COMPLETED)
        if not future.done():
            self._raise_if_ended()

    def _raise_if_ended(self) -> None:
        if self._task.done():
            if self._task.cancelled():
                raise Closed("This client has left.", 1000)
            self._task.result()

    def _hear(self, message: m.ServerMessage) -> None:
        if isinstance(message, m.Standings):
            self._view.take_standings(message)
        elif isinstance(message, m.Room):
            self._view.take_room(message, self.seat, self._new_socket)
            self._new_socket = False
            self._socket.hurry(self._view.holds_a_solve)
        elif isinstance(message, m.EarlyBoard):
            self._view.take_board(message)
        elif isinstance(message, m.Lag):
            self.lag_ms = message.ms
        elif isinstance(message, m.Welcome):
            self.seat, self.token, self._new_socket = message.seat, message.token, True
        elif isinstance(message, m.Error) and message.request == "move":
            self._view.take_refusal(message)
        elif isinstance(message, m.Error | _Answer) and self._asking:
            self._reply = message
        elif isinstance(message, m.Pong) and message.id in self._asking:
            self._asking.pop(message.id).set_result(self._reply)
            self._reply = None
            return
        for listener in self._listeners:
            listener(message)
        for met, condition in self._waiting.items():
            if self._socket.online and not met.done():
                try:
                    if condition(self._view.room):
                        met.set_result(self.room)
                except Exception as error:  # the waiter's fault, so it is the waiter's to see
                    met.set_exception(error)

    def _dropped(self, why: Closed) -> None:
        asking, self._asking, self._reply = self._asking, {}, None
        for answer in asking.values():
            answer.set_result(why)


def create(
    server: str,
    name: str,
    settings: dict[str, Any] | None = None,
    *,
    bot: bool = True,
    keep_seat: bool = False,
    patience_s: float = _PATIENCE_S,
) -> Entering:
    """Opens a room, as its host."""
    entry = m.Create(name, _written(settings), bot)
    return _entering(read_server(server), entry, keep_seat, patience_s)


def join(
    invitation: str,
    name: str,
    *,
    bot: bool = True,
    keep_seat: bool = False,
    patience_s: float = _PATIENCE_S,
) -> Entering:
    server, code = read_invitation(invitation)
    return _entering(server, m.Join(code, name, bot=bot), keep_seat, patience_s)


def resume(
    invitation: str, token: str, *, keep_seat: bool = False, patience_s: float = _PATIENCE_S
) -> Entering:
    """Takes back the seat of an earlier client."""
    server, code = read_invitation(invitation)
    return _entering(server, m.Resume(code, token), keep_seat, patience_s)


def try_day(
    invitation: str, token: str, day: date | str, *, patience_s: float = _PATIENCE_S
) -> Entering:
    """Begins or resumes a seat's one try at a day's board. It runs on if the block ends first."""
    server, code = read_invitation(invitation)
    return _entering(server, m.Try(code, token, _read_day(day)), True, patience_s)


def watch(invitation: str, *, patience_s: float = _PATIENCE_S) -> Entering:
    server, code = read_invitation(invitation)
    return _entering(server, m.Join(code, watch=True), True, patience_s)


def _written(value: Any) -> Any:
    """The same with every board and size as its text, which is how the protocol has them."""
    if isinstance(value, dict):
        return {name: _written(inner) for name, inner in value.items()}
    return str(value) if isinstance(value, Board | Size) else value


def _read_day(day: date | str) -> date:
    return date.fromisoformat(day) if isinstance(day, str) else day


@asynccontextmanager
async def _entering(
    server: str, entry: m.Entry, keep_seat: bool, patience_s: float
) -> AsyncIterator[Client]:
    client = Client(server, entry, patience_s)
    try:
        await client.until(lambda _: True)
        yield client
        if client._view.unacknowledged:
            await client.stored()
    finally:
        await client._leave(keep_seat)
