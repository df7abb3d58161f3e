"""Redis, nodes and Caddy on loopback, which are started together and stop together."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from harness.processes import TILERACE, Process, RedisProcess, ServerProcess, free_port
from harness.proxy import SHIPPED_CADDYFILE, NodeNames, caddy

APPEND_ONLY = ("--appendonly", "yes")  # as Redis runs under Compose
STORES = ("SQLite", "Redis")


def sqlite_folder(folder: Path) -> Path:
    """With an empty database in it, a folder gets SQLite even where Redis is installed."""
    folder.mkdir()
    (folder / "tilerace.sqlite3").touch()
    return folder


def flags_for(store: str | Path) -> tuple[str, str]:
    """A store is a Redis's URL, or a data folder."""
    return "--data-dir" if isinstance(store, Path) else "--redis", str(store)


class Layout(AsyncExitStack):
    """All that it starts ends with its `async with` block, and so does its `folder`.

    Its nodes are this checkout's, unless `tilerace` is the path of another version's executable.
    """

    def __init__(self, tilerace: str | None = None) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(TemporaryDirectory(prefix="tilerace-")))
        self.redises: list[RedisProcess] = []
        self._serve = [tilerace, "serve"] if tilerace else [*TILERACE, "serve"]

    def redis(self, *settings: object) -> RedisProcess:
        self.redises.append(RedisProcess(Path(mkdtemp(dir=self.folder)), *settings))
        return self.enter_context(self.redises[-1])

    def store(self, kind: str) -> str | Path:
        """One of `STORES`, as durable as a host gets it."""
        if kind == "SQLite":
            return sqlite_folder(self.folder / "data")
        return self.redis(*APPEND_ONLY).url

    async def node(
        self, store: str | Path, *flags: str, host: str = "127.0.0.1", port: int | None = None
    ) -> ServerProcess:
        node = ServerProcess(
            self.folder, *flags_for(store), *flags, command=self._serve, host=host, port=port
        )
        self.push(node)
        # In a thread, since the node may reach Redis through a relay on this event loop.
        return await asyncio.to_thread(node.start)

    async def nodes_behind_caddy(
        self,
        count: int,
        redis_url: str,
        *flags: str,
        caddyfile: Path = SHIPPED_CADDYFILE,
        caddy_port: int | None = None,
    ) -> tuple[list[ServerProcess], Process]:
        """As under Compose, the nodes have one port and an address each, which DNS gives."""
        names, port = self.enter_context(NodeNames()), free_port()
        names.addresses += [f"127.0.0.{number + 1}" for number in range(count)]
        starting = (self.node(redis_url, *flags, host=host, port=port) for host in names.addresses)
        nodes = await asyncio.gather(*starting)
        front = caddy(self.folder, caddyfile, caddy_port, NODE_PORT=port, NODE_LOOKUP=names.option)
        return nodes, self.enter_context(front)
