"""One websocket, on the sans-I/O layer of `websockets`, so that a process can hold thousands."""

import asyncio
import ssl
from collections.abc import Callable
from functools import cache, lru_cache
from http import HTTPStatus
from time import monotonic
from typing import cast

import msgspec
from websockets.client import ClientProtocol
from websockets.frames import Opcode
from websockets.http11 import Response
from websockets.protocol import CONNECTING, OPEN
from websockets.uri import parse_uri

from tilerace.frames import FrameReader, client_frame
from tilerace.messages import ClientMessage, Ping, ServerMessage
from tilerace_client.address import without_credentials
from tilerace_client.errors import Closed, explain_reply

_MAX_MESSAGE_BYTES = 4 * 1024 * 1024
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(ServerMessage).decode
# Clients in one process and one room get the same standings, so they share the decoding.
_decode_standings = lru_cache(32)(_decode)
_STANDINGS = b'{"type":"standings"'
tls_context = cache(ssl.create_default_context)  # which trusts the system's certificates


class Wire(asyncio.Protocol):
    """Sends `first` once it is open. `ended` tells why it closed, also if it never opened.

    `status` is the HTTP status of the answer. `name` is the server without credentials. `query`
    is added to the socket's URL, and `headers` to its request.
    """

    def __init__(
        self,
        server: str,
        query: str,
        headers: dict[str, str],
        first: ClientMessage,
        heard: Callable[[ServerMessage], None],
    ) -> None:
        self.ended: asyncio.Future[Closed] = asyncio.get_running_loop().create_future()
        self._heard_at = monotonic()
        self._in_line_until = 0.0
        self.server = server
        self.name = without_credentials(server)
        self.status = 0
        self._headers = headers
        self._first = _encode(first)  # here, where an error reaches the script
        self.heard = heard
        self._protocol = ClientProtocol(
            parse_uri(f"ws{self.name.removeprefix('http')}ws{query}"), max_size=_MAX_MESSAGE_BYTES
        )
        self._transport: asyncio.Transport | None = None
        self._frames = FrameReader(self._protocol)

    @property
    def reached(self) -> bool:
        """Whether anything took the connection, be it only a proxy."""
        return self._transport is not None

    async def connect(self, timeout_s: float) -> None:
        """The time runs until the first message, as a crowded server lets sockets in by turns."""
        uri, loop = self._protocol.uri, asyncio.get_running_loop()
        self._in_line_until = monotonic() + timeout_s
        try:
            async with asyncio.timeout(timeout_s):
                tls = tls_context() if uri.secure else None
                await loop.create_connection(lambda: self, uri.host, uri.port, ssl=tls)
        except OSError as error:
            self.drop(f"Cannot reach {self.name}: {error.strerror or 'no answer'}.")

    def send(self, message: ClientMessage) -> None:
        self._write(_encode(message))

    def keep_alive(self, quiet_s: float, pinged_at: float = 0) -> None:
        """Pings a server that is quiet, and drops the connection if it stays so."""
        if self._heard_at < pinged_at and monotonic() >= self._in_line_until:
            self.drop(f"{self.name} has stopped answering.")
        elif monotonic() - self._heard_at >= quiet_s / 2:
            pinged_at = monotonic()
            self.send(Ping(0))
        if not self.ended.done():
            asyncio.get_running_loop().call_later(quiet_s, self.keep_alive, quiet_s, pinged_at)

    def close(self) -> None:
        if self._protocol.state is OPEN:
            self._protocol.send_close(1000)
            self._flush()
        if self._transport:
            self._transport.close()
        self._end("The client closed the connection.", 1000)

    def drop(self, why: str) -> None:
        if self._transport:
            self._transport.abort()
        self._end(why)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        request = self._protocol.connect()
        request.headers.update(self._headers)
        self._protocol.send_request(request)
        self._flush()

    def data_received(self, data: bytes) -> None:
        self._heard_at = monotonic()
        if text := self._frames.short_text(data):
            self._deliver(text)
        else:
            self._parse(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._end(f"The connection to {self.name} was lost.")

    def _parse(self, data: bytes) -> None:
        protocol = self._protocol
        # A line at a time, since the first frames may come in the same read as the handshake.
        while data and protocol.state is CONNECTING:
            line, line_end, data = data.partition(b"\n")
            protocol.receive_data(line + line_end)
            for response in protocol.events_received():
                self._answered(cast(Response, response))
        for opcode, payload in self._frames.read(data):
            if opcode is Opcode.TEXT:
                self._deliver(payload)
        if protocol.writes:
            self._flush()
        if close := protocol.close_rcvd:
            self._end(f"The server closed with {close.code}: {close.reason}", close.code)
            self.close()
        elif fault := protocol.handshake_exc or protocol.parser_exc:
            self.drop(f"{self.name} is not answering as a Tilerace server: {fault}.")

    def _answered(self, response: Response) -> None:
        self.status = response.status_code
        if self.status >= HTTPStatus.BAD_REQUEST:
            headers, body = response.headers.raw_items(), bytes(response.body)
            cause = explain_reply(self.status, response.reason_phrase, headers, body)
            self.drop(f"Cannot enter {self.name}: {cause}.")
        else:
            self._write(self._first)

    def _deliver(self, data: bytes) -> None:
        self._in_line_until = 0
        try:
            message = (_decode_standings if data.startswith(_STANDINGS) else _decode)(data)
        except msgspec.DecodeError:
            return  # the protocol may grow, and what is new is to be ignored
        try:
            if not self.ended.done():
                self.heard(message)
        except Exception as error:  # a listener's, which must reach the script and not just a log
            if not self.ended.done():
                self.ended.set_exception(error)

    def _write(self, text: bytes) -> None:
        if self._protocol.state is OPEN and self._transport and not self._transport.is_closing():
            self._transport.write(client_frame(text))

    def _flush(self) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.write(b"".join(self._protocol.data_to_send()))

    def _end(self, why: str, code: int = 1006) -> None:
        if not self.ended.done():
            self.ended.set_result(Closed(why, code))
