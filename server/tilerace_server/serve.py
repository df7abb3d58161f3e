"""A server from start to stop."""

import asyncio
import errno
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

from tilerace import InputError
from tilerace_server.config import Config
from tilerace_server.jobs import stop_workers
from tilerace_server.net.addresses import lan_url, own_url
from tilerace_server.net.listener import MOST_HTTP, NEWCOMERS_AT_ONCE, Listener
from tilerace_server.net.routes import Routes
from tilerace_server.node.node import Node
from tilerace_server.node.services import Services
from tilerace_server.store.choice import open_store
from tilerace_server.store.contract import Store


@dataclass(frozen=True)
class Running:
    port: int
    node: Node
    loops: list[asyncio.Task[None]]  # one ends only by a fault, and the node should then stop


async def serve(config: Config, say: Callable[[str], None], stop: asyncio.Event) -> None:
    """Serves until `stop` is set, which a fault in one of the node's loops also does."""
    with bind(config) as port, ExitStack() as at_the_end:
        at_the_end.callback(stop_workers)
        async with open_store(config) as (stores, told), running(config, port, stores) as server:
            say(_banner(config, server.port, told))
            for loop in server.loops:
                loop.add_done_callback(lambda _: stop.set())
            await stop.wait()


def bind(config: Config) -> socket.socket:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    both = config.host == "::" and socket.has_dualstack_ipv6()
    try:
        address = socket.getaddrinfo(config.host, config.port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            message = f"Port {config.port} is in use. Stop what holds it, or pass another --port."
        else:
            cause = os.strerror(number) if number > 0 else "no such host"
            message = f"Cannot listen on {config.host!r}, port {config.port}: {cause}."
        raise InputError(message) from None


@asynccontextmanager
async def running(
    config: Config, port: socket.socket, stores: Sequence[Store]
) -> AsyncIterator[Running]:
    """Serves during the block, then stores what is pending and closes every socket."""
    services, number = Services(config, stores), port.getsockname()[1]
    node = Node(services)
    listener = Listener(config, node, Routes(config, number, node))
    loop = asyncio.get_running_loop()
    loops = [asyncio.create_task(node.run()), asyncio.create_task(listener.sweep())]
    # uvloop accepts one connection for each listening socket in a pass of the loop. A full node
    # makes few passes a second, so with one socket its newcomers would wait for many seconds.
    copies = [port, *(port.dup() for _ in range(NEWCOMERS_AT_ONCE - 1))]
    servers = [await loop.create_server(listener.accept, sock=s, backlog=MOST_HTTP) for s in copies]
    try:
        yield Running(number, node, loops)
    finally:
        for server in servers:
            server.close()
        services.halt()
        listener.close_all()
        with suppress(TimeoutError):
            async with asyncio.timeout(config.timings.stopping / 1000):
                await _for_all(each.batcher.store_all_now() for each in services.partitions)
                await _cancel(loops)  # or the next heartbeat would renew the lease
                await _for_all(store.resign() for store in stores)
                await listener.closed()
        listener.abort_all()
        await _cancel(loops)


async def _for_all(calls: Iterable[Awaitable[None]]) -> None:
    """A partition that is down does not keep the others from finishing."""
    await asyncio.gather(*calls, return_exceptions=True)


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    """Raises what any of them failed with."""
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    for task in tasks:
        if not task.cancelled():
            task.result()


def _banner(config: Config, port: int, store: str) -> str:
    here = f"Tilerace is at {own_url(config.host, port)}"
    others = "cannot join. To let them in, start with --host 0.0.0.0"
    if config.container:
        here = f"Tilerace is on port {port} of its container"
        others = "join wherever that port is published or proxied"
    if url := config.public_url or lan_url(config, port):
        others = f"can join at {url}"
    password = "Visitors need the password\n" if config.password else ""
    return f"{here}\nStore: {store}\n{password}Other devices {others}"
