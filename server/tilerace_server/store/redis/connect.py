"""Opening the store at a Redis URL, and saying what is wrong if that cannot be done."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from redis.exceptions import (
    AuthenticationError,
    BusyLoadingError,
    ClusterCrossSlotError,
    ClusterDownError,
    RedisError,
    ResponseError,
)

from tilerace import InputError
from tilerace_server.config import Config
from tilerace_server.store.redis.calls import Calls
from tilerace_server.store.redis.keys import Scope
from tilerace_server.store.redis.locators import Locator, locator_for
from tilerace_server.store.redis.store import RedisStore
from tilerace_server.store.redis.urls import read_url

_OLDEST_REDIS = 7
_LOADING = "it is loading its data"


@asynccontextmanager
async def connect(
    url: str, name: str, node: str, config: Config, serving: bool
) -> AsyncIterator[tuple[list[RedisStore], str]]:
    """Gives the partitions, and `name` with any trouble added.

    A server waits for a Redis that does not answer. A command does only while Redis loads its data.
    """
    async with AsyncExitStack() as stack:
        locator = locator_for(read_url(url))
        stack.push_async_callback(locator.close)
        await locator.look()
        stack.callback(asyncio.create_task(locator.follow()).cancel)
        while (trouble := await _trouble(locator, name, config)) == _LOADING and not serving:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        if serving and trouble not in (None, _LOADING):
            name += f" does not answer ({trouble}). Check the address; this server keeps trying."
        # That asked only the first shard's master, and a cluster has others.
        if not serving and trouble and (locator.trouble or locator.url.kind != "cluster"):
            raise InputError(f"{name} does not answer ({trouble}).")
        stores = []
        for shard in locator.shards:
            calls = Calls(locator, Scope(shard), config.timings)
            stack.push_async_callback(calls.close)
            stores.append(RedisStore(node, calls, config.replicas_to_wait_for, config.timings))
        yield stores, name


async def _trouble(locator: Locator, name: str, config: Config) -> str | None:
    """Why Redis is out of reach for now. Raises where waiting would not help."""
    master = locator.master(locator.shards[0])
    if master is None:
        if re.search(
            "auth|password|cluster support disabled|unknown command", locator.trouble, re.I
        ):
            own = locator.url.kind == "sentinel" and "unknown" not in locator.trouble
            hint = " For a password that the sentinels have, add ?sentinel_password=…" * own
            raise InputError(f"{name} cannot be used: {locator.trouble}{hint}")
        return locator.trouble
    # Keys of two shards, which a server in cluster mode refuses.
    keys = [] if locator.url.kind == "cluster" else [Scope(shard).leases for shard in "01"]
    try:
        async with asyncio.timeout(config.timings.store_timeout / 1000):
            async with locator.url.connect(master) as client:
                probe = "return redis.REDIS_VERSION or '6 or older'"
                version = await client.eval(probe, len(keys), *keys)
    except BusyLoadingError:
        return _LOADING
    except AuthenticationError:
        raise InputError(f"{name} refused the user name or password.") from None
    except (ClusterCrossSlotError, ClusterDownError):
        raise InputError(f"{name} is in a cluster. Write redis+cluster://HOST:PORT,….") from None
    except ResponseError as error:
        sentinel = "unknown command" in str(error)
        hint = " For Sentinel, write redis+sentinel://HOST:PORT/NAME." if sentinel else ""
        raise InputError(f"{name} cannot be used: {str(error)[:100]}{hint}") from None
    except (RedisError, OSError) as error:
        cause = error.__context__
        refused = isinstance(cause, ConnectionRefusedError)
        return "connection refused" if refused else str(cause or error) or "timed out"
    if int(re.split(rb"\D", version)[0]) < _OLDEST_REDIS:
        raise InputError(f"{name} is version {version.decode()}. Tilerace needs 7.0 or newer.")
    return None
