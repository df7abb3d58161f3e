"""One socket's conversation: its messages are handled in order, each answered or refused."""

import secrets
from collections import deque
from time import monotonic
from typing import Any, NamedTuple

import msgspec

from tilerace import messages as m
from tilerace.notation import challenge_in_place_of_board
from tilerace_server.logs import log
from tilerace_server.node.node import Inside, Node, Visitor
from tilerace_server.node.peer import Close, Member, frame
from tilerace_server.node.room.room import LiveRoom
from tilerace_server.rules.commands import refuse_watcher
from tilerace_server.rules.refusal import Refusal, unavailable
from tilerace_server.store.contract import StoreDown, Unreadable

_BACKLOG = 64  # messages that wait behind a request before the socket is read no further
_LONGEST_ECHO = 200

_decode = msgspec.json.Decoder(m.ClientMessage).decode
_UNREADABLE = (msgspec.DecodeError, RecursionError)


class _Envelope(msgspec.Struct):
    type: str


class Malformed(NamedTuple):
    problem: str
    request: str | None = None


Inbound = m.ClientMessage | Malformed
_Backlog = deque[tuple[Inbound, float]]  # each message with the monotonic time of its arrival


def read_message(text: str | None) -> Inbound:
    """The one place where a frame's text becomes a message. A binary frame has no text."""
    if text is None:
        return Malformed("Send JSON in a text frame, not a binary one.")
    try:
        message: m.ClientMessage = _decode(text)
    except _UNREADABLE as error:
        problem = f"This message cannot be read: {str(error)[:_LONGEST_ECHO]}."
        try:
            return Malformed(
                problem, msgspec.json.decode(text, type=_Envelope).type[:_LONGEST_ECHO]
            )
        except _UNREADABLE:
            return Malformed(problem)
    return message


class Session:
    __slots__ = (
        "_backlog",
        "_closed",
        "_inside",
        "_node",
        "_peer",
        "_token",
        "_visitor",
        "outside_since",
    )

    def __init__(self, node: Node, visitor: Visitor) -> None:
        self.outside_since: float | None = monotonic()
        self._node = node
        self._visitor = visitor
        self._peer = visitor.peer
        self._inside: Inside | None = None
        self._backlog: _Backlog | None = None  # set while a request is with the store
        self._token: str | None = None
        self._closed = False

    @property
    def store_down_since(self) -> float | None:
        """For this socket's room. Outside a room, it is down only if every partition is."""
        if self._inside:
            return self._inside.room.partition.heartbeat.down_since
        times = [partition.heartbeat.down_since for partition in self._node.services.partitions]
        return max(filter(None, times)) if all(times) else None

    def receive(self, message: Inbound, now: float) -> None:
        """Moves and pings need no task, so they are handled at once unless others wait."""
        inside = self._inside
        if self._backlog is not None:
            self._backlog.append((message, now))
            if len(self._backlog) == _BACKLOG:
                self._peer.set_reading(False)
        elif type(message) is m.Move and inside:
            try:
                inside.room.moves.accept(inside.member, message, now)
            except Refusal:  # it may only be a little early, so it is tried again after any wait
                self._begin_backlog(message, now)
            except Exception as error:
                self._answer_failure(message, error)
        elif type(message) is m.Ping:
            self._peer.send(frame(m.Pong(message.id)))
        else:
            self._begin_backlog(message, now)

    def close(self, by_client: bool) -> None:
        """Waiting messages are still handled if the client closed, but not if the server did."""
        self._closed = True
        if self._backlog and not by_client:
            self._backlog.clear()
        if self._backlog is None or not by_client:
            self._step_out()

    def _begin_backlog(self, message: Inbound, now: float) -> None:
        self._backlog = deque([(message, now)])
        self._node.services.spawn(self._work_through(self._backlog))

    async def _work_through(self, backlog: _Backlog) -> None:
        while backlog:
            message, arrived = backlog.popleft()
            try:
                await self._handle(message, arrived)
            except Exception as error:
                self._answer_failure(message, error)
        self._backlog = None
        self._peer.set_reading(True)
        if self._closed:
            self._step_out()

    async def _handle(self, message: Inbound, arrived: float) -> None:
        if isinstance(message, Malformed):
            raise Refusal("bad_message", message.problem)
        if isinstance(message, m.Create | m.ChangeSettings) and message.settings:
            _take_challenge_link(message.settings)
        if isinstance(message, m.Ping):
            self._peer.send(frame(m.Pong(message.id)))
        elif isinstance(message, m.Entry):
            await self._enter(message)
        elif not self._inside:
            raise Refusal("not_in_room", "Create or join a room first.")
        elif isinstance(message, m.AskScore):
            self._peer.send(frame(await self._inside.room.score(self._inside.member, message.size)))
        elif isinstance(message, m.AskLeague):
            (room, member), try_of = self._inside, self._inside.room.replica.room.try_of
            code, token = try_of.group if try_of else room.code, member.token or member.shown_token
            self._peer.send(frame(await self._node.leagues.week(code, message.day, token)))
        elif isinstance(message, m.Move):
            room, member = self._inside
            room.moves.accept(member, message, arrived, await room.audience.wait_for_start(member))
        else:
            await self._command(*self._inside, message)

    async def _enter(self, message: m.Entry) -> None:
        if self._inside:
            raise Refusal("already_in_room", "You are in a room already. Leave it first.")
        if isinstance(message, m.Resume | m.Try):
            token = message.token
        elif isinstance(message, m.Join) and message.watch:
            token = None
        else:
            # An entry that fails with `unavailable` may still have been stored. Trying again with
            # the same token then finds that seat, and does not take a second.
            token = self._token = message.token or self._token or secrets.token_urlsafe(24)
        self._inside = await self._node.enter(self._visitor, token, message)
        self._token = self.outside_since = None

    async def _command(self, room: LiveRoom, member: Member, message: m.Command) -> None:
        if isinstance(message, m.GiveUp | m.End):
            await room.audience.wait_for_start(member)
        if member.seat is not None:
            await self._node.command(room, member, message)
        elif not isinstance(message, m.Leave):
            raise refuse_watcher(message)
        if isinstance(message, m.Leave):
            self._step_out()
            self._peer.send(frame(m.Left()))

    def _step_out(self) -> None:
        if self._inside:
            room, member = self._inside
            self._inside, self.outside_since = None, monotonic()
            room.release(member)

    def _answer_failure(self, message: Inbound, error: Exception) -> None:
        if isinstance(error, Refusal):
            self._refuse(message, error)
        elif isinstance(error, StoreDown):
            self._refuse(message, unavailable())
        elif isinstance(error, Unreadable):
            log.warning("request is left to other nodes", extra={"cause": str(error)})
            self._peer.close(Close.OVERLOAD, "This node cannot answer that. Another may.")
        else:
            log.error("session failed", exc_info=error)
            self._peer.close(Close.FAULT, "The server failed on this socket.")

    def _refuse(self, message: Inbound, refusal: Refusal) -> None:
        self._node.services.metrics.refusals.labels(refusal.code).inc()
        request = (
            message.request if isinstance(message, Malformed) else message.__struct_config__.tag
        )
        self._peer.send(frame(refusal.error(None if request is None else str(request))))


def _take_challenge_link(settings: dict[str, Any]) -> None:
    """A challenge's link, pasted where a board belongs, sets that challenge."""
    text = settings.get("board")
    race_id = isinstance(text, str) and challenge_in_place_of_board(text)
    if race_id and settings.get("challenge") is None:
        settings.update(board=None, challenge=race_id)
