"""The port: every connection on it, their bounds, and their deadlines."""

import asyncio
import re
from collections import Counter
from http import HTTPStatus
from time import monotonic
from typing import Generic, TypeVar

from starlette.datastructures import Headers

from tilerace.links import CODE_ALPHABET, CODE_LENGTH
from tilerace_server.config import Config, Limits, flag_for
from tilerace_server.jobs import Pacer
from tilerace_server.logs import log
from tilerace_server.net.addresses import limited_address
from tilerace_server.net.connection import Handshake, HttpConnection, uvicorn_config
from tilerace_server.net.routes import Routes
from tilerace_server.net.websocket import WebSocket
from tilerace_server.node.node import Node
from tilerace_server.node.peer import Close
from tilerace_server.store.shards import SHARDS

MOST_HTTP = 4096  # connections that are not, or not yet, websockets
NEWCOMERS_AT_ONCE = 4  # connections accepted, and requests parsed, in a pass of the loop
_HTTP_PER_SOCKET = 2  # for one address: a page loads over several connections at once
_HINT = re.compile(rf"[?&]room=([{CODE_ALPHABET}]{{{CODE_LENGTH}}})(?:&|$)")
# Kept back for the port, the workers' pipes and the log, and each partition's connections to Redis.
_SPARE_FILES, _FILES_PER_PARTITION = 52, 16

_Connection = TypeVar("_Connection")


def files_wanted(limits: Limits) -> int:
    return limits.max_sockets + MOST_HTTP + _SPARE_FILES + _FILES_PER_PARTITION * len(SHARDS)


class ConnectionCount(Generic[_Connection]):
    """Open connections, counted by address. An exempt client's address is None."""

    def __init__(self) -> None:
        self._addresses: dict[_Connection, str | None] = {}
        self._counts: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._addresses)

    def all(self) -> list[_Connection]:
        return list(self._addresses)

    def add(self, connection: _Connection, address: str | None) -> int:
        """Gives how many that address now has."""
        self._addresses[connection] = address
        if not address:
            return 0
        self._counts[address] += 1
        return self._counts[address]

    def remove(self, connection: _Connection) -> None:
        if address := self._addresses.pop(connection, None):
            self._counts[address] -= 1
            if not self._counts[address]:
                del self._counts[address]


class Listener:
    def __init__(self, config: Config, node: Node, routes: Routes) -> None:
        self._config = config
        self._node = node
        self._password = routes.password
        self._http: ConnectionCount[HttpConnection | Handshake] = ConnectionCount()
        self._uvicorn = uvicorn_config(
            routes, lambda **_: Handshake(config.timings, self._shake_hands, self._http.remove)
        )
        self._sockets: ConnectionCount[WebSocket] = ConnectionCount()
        # Apart, so that a crowd of newcomers and the racers' own large reads do not wait in line.
        self._requests, self._reads = Pacer(NEWCOMERS_AT_ONCE), Pacer(at_once=1)
        kept_back = _SPARE_FILES + _FILES_PER_PARTITION * len(node.services.partitions)
        self._most_connections = (config.most_files or files_wanted(config.limits)) - kept_back
        # If files are short, some stay free for the page, and for telling newcomers why not.
        for_requests = min(self._most_connections // 4, MOST_HTTP // 4)
        self._most_sockets = self._most_connections - for_requests
        if self._most_sockets < 0.9 * config.limits.max_sockets:
            cure = f"Raise the hard limit (ulimit -n) to {files_wanted(config.limits)}."
            details = {"sockets": self._most_sockets, "cure": cure}
            log.warning("the limit on open files allows few sockets", extra=details)
        node.services.metrics.sockets.set_function(lambda: len(self._sockets))

    def accept(self) -> HttpConnection:
        return HttpConnection(
            self._uvicorn, self._config.timings, self._requests, self._made, self._http.remove
        )

    async def sweep(self) -> None:
        """One loop looks after all deadlines, which is cheaper than a timer for each."""
        while True:
            await asyncio.sleep(self._config.timings.sweep / 1000)
            now = monotonic()
            for connection in self._connections():
                try:
                    connection.sweep(now)
                except Exception:
                    log.exception("connection failed")
                    connection.abort()

    def close_all(self) -> None:
        for connection in self._http.all():
            connection.abort()
        for socket in self._sockets.all():
            socket.close(Close.RESTART, "This node is stopping.")

    async def closed(self) -> None:
        while self._sockets:  # noqa: ASYNC110 - once, at the end, so no socket need signal it
            await asyncio.sleep(0.01)

    def abort_all(self) -> None:
        for connection in self._connections():
            connection.abort()

    def _connections(self) -> list[HttpConnection | Handshake | WebSocket]:
        return [*self._http.all(), *self._sockets.all()]

    def _made(self, connection: HttpConnection) -> None:
        address = self._address(connection.transport, None)
        most = _HTTP_PER_SOCKET * self._config.limits.max_sockets_per_address
        most_in_all = min(MOST_HTTP, self._most_connections - len(self._sockets))
        count = self._http.add(connection, address)
        if count > most or len(self._http) > most_in_all:
            connection.abort()
        elif count > most / 2 or len(self._http) > most_in_all / 2:
            connection.retire(0)  # it closes after one answer, so that idle ones keep nobody out

    def _address(self, transport: asyncio.Transport, headers: Headers | None) -> str | None:
        peer = transport.get_extra_info("peername")
        return limited_address(peer[0] if peer else "unknown", headers, self._config)

    def _shake_hands(self, handshake: Handshake) -> None:
        transport = handshake.transport
        address = self._address(transport, handshake.headers)
        self._http.add(handshake, address)  # a refused one may be slow to close
        response = handshake.answer(address, self._password, self._config)
        transport.write(response.serialize())
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self._http.remove(handshake)
            hint = _HINT.search(handshake.target)
            self._open_socket(transport, address, hint[1] if hint else None)
        else:
            transport.close()

    def _open_socket(
        self, transport: asyncio.Transport, address: str | None, hint: str | None
    ) -> None:
        limits = self._config.limits
        socket = WebSocket(transport, self._node, address, hint, self._reads, self._sockets.remove)
        if self._sockets.add(socket, address) > limits.max_sockets_per_address:
            setting = flag_for("max_sockets_per_address")
            socket.close(Close.OVERLOAD, f"Too many sockets from this address ({setting}).")
        elif len(self._sockets) > limits.max_sockets:
            socket.close(Close.OVERLOAD, f"This node is full ({flag_for('max_sockets')}).")
        elif len(self._sockets) > self._most_sockets:
            socket.close(Close.OVERLOAD, "This node is full (its limit on open files).")
