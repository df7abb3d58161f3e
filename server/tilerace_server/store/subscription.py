"""Hearing what other nodes publish, through any change of master."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import Any

from redis.exceptions import RedisError

from tilerace_server.config import Timings
from tilerace_server.store.calls import Calls
from tilerace_server.store.contract import StoreDown

_LOOK_S = 0.25


async def subscribe(
    calls: Calls, channel: str, timings: Timings, deliver: Callable[[bytes], None]
) -> None:
    """Runs until it is cancelled. Pulses report any outage, and find what was missed in it."""
    while True:
        try:
            await _listen(calls, channel, timings.store_timeout / 1000, deliver)
        except (RedisError, OSError, StoreDown):
            await asyncio.sleep(min(timings.tick / 1000, _LOOK_S))


async def _listen(
    calls: Calls, channel: str, patience_s: float, deliver: Callable[[bytes], None]
) -> None:
    """Returns when the master has changed or gone silent."""
    client = calls.client
    listener: Any = client.pubsub()
    async with listener:
        async with asyncio.timeout(patience_s):
            # In a cluster, a sharded channel stays on its master and is not sent to all.
            await (listener.ssubscribe if calls.scope.shard else listener.subscribe)(channel)
        heard_at, pinged = monotonic(), False
        while calls.client is client and monotonic() - heard_at < 2 * patience_s:
            if message := await listener.get_message(timeout=_LOOK_S):
                heard_at, pinged = monotonic(), False
                if message["type"] in ("message", "smessage"):
                    deliver(message["data"])
                elif message["type"] == "sunsubscribe":  # the slot has moved
                    return
            elif not pinged and monotonic() - heard_at > patience_s:
                pinged = True
                await listener.ping()
