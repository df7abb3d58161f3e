"""Clients that cost the driver little, and that send what they are told however unwise it is."""

import asyncio
import json
import socket
from collections import Counter
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

Message = dict[str, Any]

_SMALL_WINDOW_BYTES = 4096


class Failed(Exception):
    """The server did not do what a case asked, so its figures would mean nothing."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Failed(problem)


class Socket:
    """Reads all that it is sent, but decodes only what it is asked for."""

    def __init__(self, connection: ClientConnection) -> None:
        self.counts: Counter[str] = Counter()  # of the messages of each type
        self._connection = connection
        self._latest: dict[str, bytes] = {}
        self._news = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, url: str) -> "Socket":
        return cls(await connect(f"ws{url[4:]}ws", proxy=None, ping_interval=None, max_size=None))

    def latest(self, kind: str) -> Message:
        message: Message = json.loads(self._latest[kind])
        return message

    def send(self, *messages: Message) -> None:
        """In one write."""
        texts = (json.dumps(message, ensure_ascii=False).encode() for message in messages)
        frames = (Frame(Opcode.TEXT, text).serialize(mask=True) for text in texts)
        self._connection.transport.write(b"".join(frames))

    async def ask(self, *messages: Message) -> int:
        """Returns once the server has handled them, with the number that it refused."""
        before = self.counts.copy()
        self.send(*messages, {"type": "ping", "id": 0})
        while self.counts["pong"] == before["pong"]:
            await self._next()
        return self.counts["error"] - before["error"]

    async def do(self, *messages: Message) -> "Socket":
        if await self.ask(*messages):
            raise Failed(self.latest("error")["message"])
        return self

    async def sees(self, phase: str) -> Message:
        while f'"phase":"{phase}"'.encode() not in self._latest.get("room", b""):
            await self._next()
        return self.latest("room")

    def hang_up(self) -> None:
        self._connection.transport.abort()

    async def _next(self) -> None:
        require(not self._reader.done(), f"closed with {self._connection.close_code}")
        self._news.clear()
        await self._news.wait()

    async def _read(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                text = await self._connection.recv(decode=False)
                kind = text[:32].split(b'"')[3].decode()  # the server writes `type` first
                self._latest[kind] = text
                self.counts[kind] += 1
                self._news.set()
        self._news.set()


async def open_connection(url: str, slow: bool = False) -> socket.socket:
    parts, connection = urlsplit(url), socket.socket()
    connection.setblocking(False)
    if slow:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SMALL_WINDOW_BYTES)
    await asyncio.get_running_loop().sock_connect(connection, (parts.hostname, parts.port))
    return connection


async def request(url: str, slow: bool = False) -> socket.socket:
    """Sends a request and reads nothing. A slow reader has a small window, and takes no gzip."""
    parts, connection = urlsplit(url), await open_connection(url, slow)
    target = url.removeprefix(f"http://{parts.netloc}")
    encoding = "identity" if slow else "gzip"
    headers = f"Host: {parts.netloc}\r\nAccept-Encoding: {encoding}\r\nConnection: close\r\n"
    head = f"GET {target} HTTP/1.1\r\n{headers}\r\n"
    await asyncio.get_running_loop().sock_sendall(connection, head.encode())
    return connection


async def read_status(connection: socket.socket) -> None:
    status = await asyncio.get_running_loop().sock_recv(connection, len("HTTP/1.1 200"))
    require(status.endswith(b"200"), f"got {status.decode() or 'no answer'}")


async def download(url: str) -> None:
    with await request(url) as connection:
        await read_status(connection)
        while await asyncio.get_running_loop().sock_recv(connection, 1 << 20):
            pass
