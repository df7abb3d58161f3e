"""A socket that enters a room, and connects and resumes again whenever it is lost."""

import asyncio
import random
import secrets
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from time import monotonic
from urllib.parse import urlencode

from tilerace import messages as m
from tilerace.links import CODE_ALPHABET, CODE_LENGTH
from tilerace_client.address import authorization
from tilerace_client.errors import Closed, Refused
from tilerace_client.wire import Wire

_FINAL_CODES = (1008, 1009, 4001, 4002)
_TRY_AGAIN_LATER = 1013
_FIRST_RETRY_S, _LONGEST_RETRY_S = 0.1, 3.0
_HURRIED_RETRY_S = 0.2
_LONGEST_QUIET_S = 10.0


class ReconnectingSocket:
    """`online` is true from the `room` that follows a `welcome` until the socket ends."""

    def __init__(
        self,
        server: str,
        entry: m.Entry,
        patience_s: float,
        heard: Callable[[m.ServerMessage], None],
        dropped: Callable[[Closed], None],
    ) -> None:
        self.server = server
        self.online = False
        self.wire: Wire | None = None
        self._entry = entry
        self._patience_s = patience_s
        self._quiet_s = min(patience_s / 6, _LONGEST_QUIET_S)
        self._heard = heard
        self._dropped = dropped
        self._refusal: m.Error | None = None
        self._welcomed = False
        self._hinted = True
        self._lost_at = monotonic()
        self._hurried = asyncio.Event()

    def send(self, message: m.ClientMessage) -> None:
        if self.wire and self.online:
            self.wire.send(message)

    def hurry(self, hurried: bool) -> None:
        """While hurried it retries often: a solve keeps its own time only if it is back soon."""
        (self._hurried.set if hurried else self._hurried.clear)()

    async def run(self) -> None:
        """Ends only by raising `Closed` or `Refused`. A server never reached is not tried again."""
        retry_s = _FIRST_RETRY_S
        while True:
            closed = await self._hold_a_socket()
            # The hint leads to the same node every time. If that node cannot serve, the next try
            # goes without it, and the one after has it again, to keep the room together.
            busy = closed.code == _TRY_AGAIN_LATER
            unserved = not self.online and self.wire is not None and self.wire.reached
            self._hinted = not (self._hinted and (busy or unserved))
            if self.online:
                self.online, self._lost_at, retry_s = False, monotonic(), _FIRST_RETRY_S
                self._dropped(closed)
            refusal, self._refusal = self._refusal, None
            if refusal:
                hopeless = refusal.code != "unavailable"
            elif self._welcomed:
                hopeless = closed.code in _FINAL_CODES
            else:
                hopeless = self._hinted or not busy  # a full node is worth one try at another
            if hopeless or self._out_of_patience:
                raise Refused(refusal) if refusal else closed
            await self._pause(retry_s * random.uniform(0.5, 1))
            retry_s = min(2 * retry_s, _LONGEST_RETRY_S)

    async def _pause(self, seconds: float) -> None:
        await asyncio.sleep(min(seconds, _HURRIED_RETRY_S))
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds - _HURRIED_RETRY_S):
                await self._hurried.wait()

    async def _hold_a_socket(self) -> Closed:
        """Follows redirects to another socket's address, but not to some other page."""
        hint = _hint_for(self._entry) if self._hinted else ""
        closed, wire = await self._hold(self.server, hint)
        if not HTTPStatus.MULTIPLE_CHOICES <= wire.status < HTTPStatus.BAD_REQUEST:
            return closed
        from tilerace_client.download import DownloadError, destination  # httpx is slow to load

        url = f"{self.server}ws{hint}"
        try:
            url = await asyncio.to_thread(destination, url, 2 * self._quiet_s, self._has_token)
        except DownloadError as error:
            return Closed(f"Cannot enter {wire.name}: {error}.")
        url = url.removesuffix(hint)
        if not url.endswith("/ws") or "?" in url:
            return closed
        closed, _ = await self._hold(url.removesuffix("ws"), hint)
        return closed

    async def _hold(self, server: str, hint: str, challenged: bool = False) -> tuple[Closed, Wire]:
        password = authorization(server)
        headers = password if challenged or server.startswith("https:") else {}
        wire = self.wire = Wire(server, hint, headers, self._entry, self._hear)
        try:
            # A first socket is not tried again, so it waits for as long as it may.
            longest_s = min(self._patience_s, 2 * _LONGEST_QUIET_S)
            await wire.connect(2 * self._quiet_s if self._welcomed else longest_s)
            wire.keep_alive(self._quiet_s)
            closed = await wire.ended
        except BaseException:
            self.online = False
            raise
        finally:
            wire.close()
        if wire.status == HTTPStatus.UNAUTHORIZED and headers != password:
            return await self._hold(server, hint, challenged=True)
        return closed, wire

    def _hear(self, message: m.ServerMessage) -> None:
        """Hears a new socket until it is in the room. Later messages need not pass here."""
        assert self.wire
        if isinstance(message, m.Error):
            self._turned_away(self.wire, message)
            return
        if isinstance(message, m.Welcome):
            self._welcomed, self._refusal = True, None
            self.server = self.wire.server
            if message.token:
                self._entry = m.Resume(message.room, message.token)
        elif isinstance(message, m.Room):
            self.online, self.wire.heard = True, self._heard
        self._heard(message)

    def _turned_away(self, wire: Wire, refusal: m.Error) -> None:
        self._refusal = refusal
        # A join may have worked all the same, and only this socket can find that seat again.
        # A token works on any node, and another may be better off, as when this one is busy.
        elsewhere = self._has_token or refusal.reason == "busy"
        if refusal.code == "unavailable" and not elsewhere and not self._out_of_patience:
            asyncio.get_running_loop().call_later(_FIRST_RETRY_S, wire.send, self._entry)
        else:
            wire.close()

    @property
    def _has_token(self) -> bool:
        return isinstance(self._entry, m.Resume | m.Try)

    @property
    def _out_of_patience(self) -> bool:
        return monotonic() - self._lost_at > self._patience_s


def _hint_for(entry: m.Entry) -> str:
    """The `?room=CODE` in a socket's URL, by which a proxy can keep a room on one node.

    A new room has no code yet, so this proposes one, which the server takes if it is free.
    """
    if isinstance(entry, m.Create):
        code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
    else:
        code = entry.room
    return "?" + urlencode({"room": code})
