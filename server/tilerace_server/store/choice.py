"""Choosing and opening the store that a server's settings ask for."""

import asyncio
import os
import re
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, BusyLoadingError, RedisError, ResponseError

from tilerace import InputError
from tilerace_server.config import Config
from tilerace_server.store.contract import Store
from tilerace_server.store.memory import MemoryStore
from tilerace_server.store.redis import RedisStore

_CONNECTIONS = 16
_OLDEST_REDIS = 7
_FORGETS = "in memory, so a restart forgets every room and record"


@asynccontextmanager
async def open_store(config: Config) -> AsyncIterator[tuple[Store, str]]:
    """Gives the store, and a line that tells the host which it is."""
    async with AsyncExitStack() as stack:
        if config.redis:
            url, told = config.redis, f"Redis at {_without_secrets(config.redis)}"
        elif config.memory:
            yield MemoryStore(config.timings), f"{_FORGETS}. To keep them, leave out --memory."
            return
        elif not _redis_programs():
            cure = "To keep them, install redis-server or pass --redis URL."
            yield MemoryStore(config.timings), f"{_FORGETS}. {cure}"
            return
        else:
            url, told = await _start_private(stack, _data_folder(config))
        client = await stack.enter_async_context(connect(url))
        if trouble := await _trouble(client, told, config):
            told += f" does not answer ({trouble}). Check the address; this server keeps trying."
        yield RedisStore(client, config.timings), told


@asynccontextmanager
async def visit_store(config: Config) -> AsyncIterator[RedisStore]:
    """The store that a server with these settings has, whether or not that server is running."""
    async with AsyncExitStack() as stack:
        folder = _data_folder(config)
        if config.redis:
            url, told = config.redis, f"Redis at {_without_secrets(config.redis)}"
        elif not _redis_programs() or not (folder / "appendonlydir").is_dir():
            raise InputError(f"There is no store in {folder}. Pass --data-dir or --redis.")
        else:
            from tilerace_server.store.private import socket_path  # it needs POSIX

            url, told = _socket_url(socket_path(folder)), f"The Redis in {folder}"
            async with connect(url) as probe:
                if await _trouble(probe, told, config):
                    url, _ = await _start_private(stack, folder)
        client = await stack.enter_async_context(connect(url))
        if trouble := await _trouble(client, told, config):
            raise InputError(f"{told} does not answer ({trouble}).")
        while await _is_loading(client):  # noqa: ASYNC110 - Redis tells nobody when it is done
            await asyncio.sleep(0.05)
        yield RedisStore(client, config.timings)


async def _start_private(stack: AsyncExitStack, folder: Path) -> tuple[str, str]:
    from tilerace_server.store.private import private_redis  # it needs POSIX

    private = await stack.enter_async_context(private_redis(_redis_programs(), folder))
    return _socket_url(private.socket), f"a private {Path(private.program).name} in {folder}"


def _redis_programs() -> list[str]:
    names = ("redis-server", "valkey-server") if os.name == "posix" else ()
    return [path for name in names if (path := shutil.which(name))]


def _socket_url(path: Path) -> str:
    return f"unix://{quote(str(path))}"


async def _is_loading(client: Redis) -> bool:
    try:
        await client.ping()
    except BusyLoadingError:
        return True
    return False


def connect(url: str) -> Redis:
    try:
        # No retries: a script that ran but whose reply was lost must not run again unseen.
        pool = BlockingConnectionPool.from_url(
            url,
            max_connections=_CONNECTIONS,
            retry=Retry(NoBackoff(), 0),
            socket_timeout=None,
            protocol=2,
        )
        pool.connection_class(**pool.connection_kwargs)  # refuses an unknown option now
    except (ValueError, TypeError, RedisError):
        raise _bad_url() from None
    return Redis.from_pool(pool)


async def _trouble(client: Redis, told: str, config: Config) -> str | None:
    """Why Redis is out of reach for now. Raises where waiting would not help."""
    try:
        async with asyncio.timeout(config.timings.store_timeout / 1000):
            version = await client.eval("return redis.REDIS_VERSION or '6 or older'", 0)
    except BusyLoadingError:
        return None
    except AuthenticationError:
        raise InputError(f"{told} refused the user name or password.") from None
    except ResponseError as error:
        raise InputError(f"{told} cannot be used: {error}") from None
    except (RedisError, OSError) as error:
        cause = error.__context__
        refused = isinstance(cause, ConnectionRefusedError)
        return "connection refused" if refused else str(cause or error) or "timed out"
    if int(re.split(rb"\D", version)[0]) < _OLDEST_REDIS:
        raise InputError(f"{told} is version {version.decode()}. Tilerace needs 7.0 or newer.")
    return None


def _without_secrets(url: str) -> str:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise _bad_url() from None
    # An unescaped / ? or # in a password would push the rest of it into what is shown.
    if url.count("@") > parts.netloc.count("@"):
        raise _bad_url()
    if parts.scheme != "unix" and not re.fullmatch(r"/?[0-9]*", parts.path):
        raise _bad_url()
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _bad_url() -> InputError:
    return InputError(
        "The Redis URL is not valid. Write redis://[USER:PASSWORD@]HOST:PORT[/DB], rediss://… "
        "or unix://PATH, with special characters percent-encoded."
    )


def _data_folder(config: Config) -> Path:
    shared = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share")
    return (config.data_dir or shared / "tilerace").expanduser().resolve()
