"""Connections to one Redis server, and the sending of commands over them."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, cast

import hiredis
from redis.asyncio import Redis
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

Argument = str | bytes | int
Command = tuple[Argument, ...]

_pack = cast(Callable[[Command], bytes], hiredis.pack_command)  # its stub takes one argument only


class Connections:
    """Keeps the connections that it takes from a client's pool, and uses them directly.

    A call through the pool and a pipeline takes twice the CPU time, which a node with few racers
    shares among few moves.
    """

    def __init__(self, server: str, client: Redis) -> None:
        self.server = server
        self.client = client
        self._pool: Any = client.connection_pool
        self._idle: list[AbstractConnection] = []

    async def send(self, commands: Sequence[Command]) -> list[Any]:
        """One round trip. Gives each reply as Redis wrote it, or its refusal as a value."""
        connection = self._idle.pop() if self._idle else await self._pool.get_connection()
        try:
            if await _is_stale(connection):
                await connection.disconnect(nowait=True)  # sending connects it again
            await connection.send_packed_command(b"".join(map(_pack, commands)))
            return [await _reply(connection) for _ in commands]
        except BaseException:
            await connection.disconnect(nowait=True)  # or the next call would read these replies
            raise
        finally:
            self._idle.append(connection)

    async def close(self) -> None:
        with suppress(RedisError, OSError):
            await asyncio.wait_for(self.client.aclose(), 1)


async def _is_stale(connection: AbstractConnection) -> bool:
    """Whether the server has closed it, or written to it, while it was idle."""
    try:
        return await connection.can_read()
    except RedisError:
        return True


async def _reply(connection: AbstractConnection) -> Any:
    try:
        return await connection.read_response()
    except ResponseError as refusal:
        return refusal
