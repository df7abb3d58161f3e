"""A server for a test to race on."""

import asyncio
import os
import re
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from subprocess import PIPE, Popen, TimeoutExpired

from tilerace_client.errors import Closed

_START_S, _STOP_S = 60, 10
# With -P, no file in the working directory can stand in for a module of the server's.
_SERVE = [sys.executable, "-P", "-m", "tilerace_commands.child", "serve"]
_FLAGS = ["--memory", "--host=127.0.0.1", "--port=0", "--exempt-networks=127.0.0.0/8"]
_SETTINGS = ("TILERACE_", "SITE_PASSWORD")  # variables that are meant for a real server
_URL = re.compile(rb"http://127\.0\.0\.1:[0-9]+/")


@asynccontextmanager
async def local_server() -> AsyncIterator[str]:
    """Gives the URL of a new server on loopback, which keeps nothing and ends with the block."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith(_SETTINGS)}
    with _process([*_SERVE, *_FLAGS], environment) as server:
        assert server.stdout
        banner = b""
        with suppress(TimeoutError):
            async with asyncio.timeout(_START_S):
                banner = await asyncio.to_thread(server.stdout.readline)
        if not (url := _URL.search(banner)):
            raise Closed("The local server did not start. What it said is on standard error.")
        try:
            yield url[0].decode()
        finally:
            server.terminate()
            with suppress(TimeoutExpired):
                await asyncio.to_thread(server.wait, _STOP_S)


@contextmanager
def _process(command: list[str], environment: dict[str, str]) -> Iterator[Popen[bytes]]:
    """It is started and at last killed with no `await`, so no cancellation can leave it running."""
    with Popen(command, stdin=PIPE, stdout=PIPE, env=environment) as process:
        try:
            yield process
        finally:
            process.kill()
