"""One partition's calls to its Redis master. Each has a time limit, and fails as `StoreDown`."""

import asyncio
import hashlib
import re
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from time import monotonic
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import NoScriptError, OutOfMemoryError, RedisError

from tilerace_server.config import Timings
from tilerace_server.logs import warn_sparingly
from tilerace_server.store.contract import StoreDown, StoreFull, Unreadable
from tilerace_server.store.redis import keys
from tilerace_server.store.redis.locators import Locator

Argument = str | bytes | int
Command = tuple[Argument, ...]

_MOST_IN_A_PIPELINE = 128
_MOST_IN_BACKGROUND = 8  # at once, which leaves connections in the pool for the races
_KEYS_PER_SCAN = 1000
_INFO_LINE = re.compile(r"^(\w+):(\S+)", re.MULTILINE)

_sources: dict[Argument, str] = {}  # of the scripts, by their hashes


class Script:
    """A script from `lua/`. Calling it gives the command that runs it.

    Each begins with `#!lua`, so that a full Redis refuses it whole and never stops it halfway.
    """

    def __init__(self, name: str, even_if_full: bool = False) -> None:
        source = re.sub(r"(?m)^--#include (\w+)$", lambda line: _lua(line[1]), _lua(name))
        if even_if_full:
            source = source.replace("#!lua", "#!lua flags=allow-oom", 1)
        self._digest = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
        _sources[self._digest] = source

    def __call__(self, named: Sequence[str], *args: Argument) -> Command:
        return "EVALSHA", self._digest, len(named), *named, *args


def _lua(name: str) -> str:
    return (files(__package__) / "lua" / f"{name}.lua").read_text()


class Calls:
    """There are three ways to call, so that no kind of work waits behind another.

    With `confirm`, a call also waits for `replicas` replicas to hold all that it wrote or read.
    """

    def __init__(self, locator: Locator, scope: keys.Scope, timings: Timings) -> None:
        self.scope = scope
        self.replicas = 0
        self.counted_for: str | None = None  # the master whose replicas were counted, if any were
        self.timings = timings
        self._locator = locator
        self._timeout_ms = timings.store_timeout
        self._connected: tuple[str, Redis] | None = None  # a master, and its client
        self._queue: deque[tuple[Command, bool, asyncio.Future[Any]]] = deque()
        self._sending = False
        self._background = asyncio.Semaphore(_MOST_IN_BACKGROUND)
        self._tasks: set[asyncio.Task[None]] = set()
        self._full_until = 0.0

    @property
    def client(self) -> Redis:
        """It is another object whenever the master has changed, or has been reconnected to."""
        master = self._locator.master(self.scope.shard)
        if master is None:
            raise StoreDown(self._locator.trouble or "no master is known")
        if not self._connected or self._connected[0] != master:
            self._disconnect()
            self._connected = master, self._locator.url.connect(master)
        return self._connected[1]

    @property
    def master(self) -> str:
        """Its address, if that changes with the master. One server's address does not."""
        return (self._locator.url.kind and self._locator.master(self.scope.shard)) or ""

    @property
    def full(self) -> bool:
        """Whether Redis has refused a write for lack of memory in the last moments."""
        return monotonic() < self._full_until

    def reconnect(self) -> None:
        """Drops every connection, since the address may lead to another server by now."""
        self._disconnect()
        self._locator.doubt()

    async def close(self) -> None:
        self._disconnect()
        await asyncio.gather(*self._tasks)

    async def direct(self, *command: Argument, confirm: bool = False) -> Any:
        """For the heartbeat and the moves, each of which makes one call at a time."""
        (reply,) = await self._exchange([(command, confirm)])
        return self._checked(reply)

    async def shared(self, *command: Argument, confirm: bool = False) -> Any:
        """For rooms' requests. All that are waiting go in one pipeline, for one round trip."""
        reply: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._queue.append((command, confirm, reply))
        if not self._sending:
            self._sending = True
            self._keep(asyncio.create_task(self._send_queue()))
        return self._checked(await reply)

    async def background(self, *command: Argument) -> Any:
        """For records and other reads that may be large, and that no race waits for."""
        async with self._background_slot():
            return await self.direct(*command)

    async def background_all(self, commands: Sequence[Command]) -> list[Any]:
        """As `background`, in one round trip. A command whose key is damaged gives None."""
        async with self._background_slot():
            replies = await self._exchange([(command, False) for command in commands])
        return [None if _is_damage(reply) else self._checked(reply) for reply in replies]

    async def info(self, *sections: str) -> dict[str, str]:
        """Empty if this ACL user may not ask."""
        with suppress(StoreDown):
            return dict(_INFO_LINE.findall((await self.background("INFO", *sections)).decode()))
        return {}

    async def scan(self, pattern: str) -> AsyncIterator[list[str]]:
        """The codes or ids in the keys that match, some at a time.

        One may come twice, if Redis shrinks its table of keys meanwhile.
        """
        cursor = None
        while cursor != b"0":
            options = "MATCH", pattern, "COUNT", _KEYS_PER_SCAN
            cursor, found = await self.background("SCAN", cursor or 0, *options)
            if found:
                yield list(map(keys.name_in, found))

    async def replicas_holding(self, wanted: int, within_ms: int) -> int:
        """How many replicas confirm a write. It is 0 for a Redis that will not say."""
        confirming = self._confirming(wanted, within_ms)
        written, copies = await self._exchange([(command, False) for command in confirming])
        self._checked(written)
        return copies if isinstance(copies, int) else 0

    async def subscribe(self, channel: str, deliver: Callable[[bytes], None]) -> None:
        """Ends when the master has gone silent, or has changed, which closes its connections."""
        client, patience_s, pinged = self.client, self._timeout_ms / 1000, False
        listener: Any = client.pubsub()
        async with listener:
            async with asyncio.timeout(patience_s):
                # In a cluster, a sharded channel stays on its master and is not sent to all.
                await (listener.ssubscribe if self.scope.shard else listener.subscribe)(channel)
            while self.client is client:
                message = None
                # redis-py's own time limit would not cover its attempt to reconnect.
                with suppress(TimeoutError):
                    async with asyncio.timeout(patience_s):
                        message = await listener.get_message(timeout=None)
                if not message:
                    if pinged or self.client is not client:
                        return
                    async with asyncio.timeout(patience_s):  # it may connect again
                        await listener.ping()
                elif message["type"] in ("message", "smessage"):
                    deliver(message["data"])
                elif message["type"] == "sunsubscribe":  # the slot has moved
                    return
                pinged = not message

    @asynccontextmanager
    async def _background_slot(self) -> AsyncIterator[None]:
        """The wait has a limit too, or a frozen Redis would fail a long queue a few at a time."""
        try:
            async with asyncio.timeout(self._timeout_ms / 1000):
                await self._background.acquire()
        except TimeoutError:
            raise StoreDown("too many reads are waiting") from None
        try:
            yield
        finally:
            self._background.release()

    async def _send_queue(self) -> None:
        queue = self._queue
        while queue:
            sent = [queue.popleft() for _ in range(min(len(queue), _MOST_IN_A_PIPELINE))]
            try:
                replies = await self._exchange([(command, confirm) for command, confirm, _ in sent])
            except Exception as error:  # those still in the queue would only wait to fail as well
                sent += (queue.popleft() for _ in range(len(queue)))
                replies = [error] * len(sent)
            for (_, _, future), reply in zip(sent, replies, strict=True):
                if not future.done():
                    future.set_result(reply)
        self._sending = False

    async def _exchange(self, calls: list[tuple[Command, bool]]) -> list[Any]:
        """Gives each call's reply, or its error as a value."""
        try:
            async with asyncio.timeout(self._timeout_ms / 1000):
                replies = await self._pipeline(calls)
                # A script that Redis does not know has not run, so it is safe to send it in full.
                unknown = [
                    at for at, reply in enumerate(replies) if isinstance(reply, NoScriptError)
                ]
                if again := [(_in_full(calls[at][0]), calls[at][1]) for at in unknown]:
                    for at, reply in zip(unknown, await self._pipeline(again), strict=True):
                        replies[at] = reply
                return replies
        except (RedisError, OSError) as error:
            raise StoreDown(str(error) or "no answer in time") from error

    async def _pipeline(self, calls: list[tuple[Command, bool]]) -> list[Any]:
        confirms = any(confirm for _, confirm in calls)
        if confirms and self.counted_for not in (None, self.master):
            raise StoreDown("the new master's replicas have not been counted yet")
        replicas = self.replicas if confirms else 0
        confirming = self._confirming(replicas, self._timeout_ms // 2) if replicas else []
        pipeline: Any = self.client.pipeline(transaction=False)
        for command in (*(command for command, _ in calls), *confirming):
            pipeline.execute_command(*command)
        replies: list[Any] = await pipeline.execute(raise_on_error=False)
        if not replicas:
            return replies
        *replies, written, copies = replies
        failure = next((each for each in (written, copies) if isinstance(each, Exception)), None)
        if not failure and copies < replicas:
            failure = StoreDown(f"only {copies} of {replicas} replicas confirm writes")
        return [
            failure if failure and confirm and not isinstance(reply, Exception) else reply
            for (_, confirm), reply in zip(calls, replies, strict=True)
        ]

    def _confirming(self, replicas: int, within_ms: int) -> list[Command]:
        """WAIT covers only this connection's writes. After one more, it covers all before that."""
        return [("HSET", self.scope.leases, "confirming", 1), ("WAIT", replicas, within_ms)]

    def _checked(self, reply: Any) -> Any:
        if not isinstance(reply, Exception):
            return reply
        if isinstance(reply, OutOfMemoryError):
            self._full_until = monotonic() + 2
            warn_sparingly("Redis refused a write, as it is at its maxmemory")
            raise StoreFull("Redis is at its maxmemory") from reply
        if _is_damage(reply):
            raise Unreadable("one of its keys has the wrong type") from reply
        if isinstance(reply, RedisError | StoreDown):
            raise StoreDown(str(reply)) from reply
        raise reply

    def _disconnect(self) -> None:
        if self._connected:
            self._keep(asyncio.create_task(_close(self._connected[1])))
        self._connected = None

    def _keep(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


async def _close(client: Redis) -> None:
    with suppress(RedisError, OSError):
        async with asyncio.timeout(1):
            await client.aclose()


def _is_damage(reply: Any) -> bool:
    return isinstance(reply, Exception) and "WRONGTYPE" in str(reply)


def _in_full(command: Command) -> Command:
    return "EVAL", _sources[command[1]], *command[2:]
