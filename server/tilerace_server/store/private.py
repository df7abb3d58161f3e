"""A Redis of the server's own: a child process on a unix socket, with its data in one folder."""

import asyncio
import fcntl
import hashlib
import os
import socket
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from tilerace import InputError
from tilerace_server.logs import log

_LONGEST_SOCKET_PATH = 100  # bytes; systems allow 104 or 108
_START_S = 30
_STOP_S = 0.5
_LOOK_S = 0.02
_WATCH_S = 1


@asynccontextmanager
async def private_redis(programs: list[str], folder: Path) -> AsyncIterator["PrivateRedis"]:
    """Keeps Redis running. One that a killed server left is taken over."""
    with _locked(folder):
        child = PrivateRedis(programs[0], folder)
        await child.start()
        watch = asyncio.create_task(child.watch())
        try:
            yield child
        finally:
            watch.cancel()
            await child.stop()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "lock").open("w")
    except OSError as error:
        raise InputError(f"Cannot use the data folder {folder}: {error.strerror}.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = f"Another server is using {folder}. Give this one its own --data-dir."
            raise InputError(message) from None
        yield


class PrivateRedis:
    def __init__(self, program: str, folder: Path) -> None:
        self.program = program
        self.socket = socket_path(folder)
        self._log = folder / "redis.log"
        self._command = [
            program,
            *("--port", "0", "--unixsocket", str(self.socket), "--unixsocketperm", "600"),
            *("--appendonly", "yes", "--save", ""),
        ]
        self._process: subprocess.Popen[bytes] | None = None

    async def start(self) -> None:
        if self._answers():
            return
        process = self._process = self._spawn()
        for _ in range(int(_START_S / _LOOK_S)):
            await asyncio.sleep(_LOOK_S)
            if self._answers():
                return
            if process.poll() is not None:
                break
        process.kill()
        raise InputError(f"{self._command[0]} did not start. Its reasons are in {self._log}.")

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_S)
            if not self._process or self._process.poll() is not None:
                try:
                    await self.start()
                except InputError as error:
                    log.error("private Redis is down", extra={"cause": str(error)})

    async def stop(self) -> None:
        # By its socket, since one that was taken over is no child of this process.
        with suppress(OSError):
            reader, writer = await asyncio.open_unix_connection(self.socket)
            try:
                writer.write(b"SHUTDOWN\r\n")
                await asyncio.wait_for(reader.read(), _STOP_S)
            finally:
                writer.close()

    def _spawn(self) -> subprocess.Popen[bytes]:
        with self._log.open("w") as output:
            # In a session of its own, so that Ctrl-C reaches it only after the last moves do.
            return subprocess.Popen(
                self._command,
                cwd=self._log.parent,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def _answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            return probe.connect_ex(str(self.socket)) == 0


def socket_path(folder: Path) -> Path:
    path = folder / "redis.sock"
    if len(bytes(path)) <= _LONGEST_SOCKET_PATH:
        return path
    # Not TMPDIR, which may itself be long, or differ at the next start.
    short = Path(f"/tmp/tilerace-{os.getuid()}")
    short.mkdir(mode=0o700, exist_ok=True)
    if short.lstat().st_uid != os.getuid():
        raise InputError(f"{short} belongs to another user. Choose a shorter --data-dir.")
    return short / f"{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.sock"
