"""Hearing what other nodes publish, through any change of master."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from redis.exceptions import RedisError

from tilerace_server.config import Timings
from tilerace_server.store.calls import Calls
from tilerace_server.store.contract import StoreDown

_RETRY_S = 0.25


async def subscribe(
    calls: Calls, channel: str, timings: Timings, deliver: Callable[[bytes], None]
) -> None:
    """Runs until it is cancelled. Pulses report any outage, and find what was missed in it."""
    while True:
        try:
            await _listen(calls, channel, timings.store_timeout / 1000, deliver)
        except (RedisError, OSError, StoreDown):
            await asyncio.sleep(min(timings.tick / 1000, _RETRY_S))


async def _listen(
    calls: Calls, channel: str, patience_s: float, deliver: Callable[[bytes], None]
) -> None:
    """Ends when the master has gone silent, or has changed, which closes its connections."""
    connections = calls.connections
    listener: Any = connections.client.pubsub()
    async with listener:
        async with asyncio.timeout(patience_s):
            # In a cluster, a sharded channel stays on its master and is not sent to all.
            await (listener.ssubscribe if calls.scope.shard else listener.subscribe)(channel)
        pinged = False
        while calls.connections is connections:
            message = await _next_message(listener, patience_s)
            if not message:
                if pinged or calls.connections is not connections:
                    return
                await asyncio.wait_for(listener.ping(), patience_s)  # it may connect again
            elif message["type"] in ("message", "smessage"):
                deliver(message["data"])
            elif message["type"] == "sunsubscribe":  # the slot has moved
                return
            pinged = not message


async def _next_message(listener: Any, patience_s: float) -> Any:
    """redis-py's own time limit would not cover its attempt to reconnect."""
    with suppress(TimeoutError):
        async with asyncio.timeout(patience_s):
            return await listener.get_message(timeout=None)
    return None
