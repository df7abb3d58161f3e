"""A Redis of the server's own: a child process on a unix socket, with its data in one folder."""

import asyncio
import hashlib
import os
import re
import socket
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

from tilerace import InputError
from tilerace_server.logs import log

_LONGEST_SOCKET_PATH = 100  # bytes; systems allow 104 or 108
_START_S = 30
_REPLY_S = 0.5
_LOOK_S = 0.02
_WATCH_S = 1
_LONGEST_WATCH_S = 60
# What Redis logs of a dump in a format that it does not know, as against a damaged file.
_FOREIGN = re.compile(rb"RDB format version|Bad file format reading .*\.base\.rdb")
_WRITER = re.compile(rb"(redis|valkey)-ver.([0-9.]+)", re.DOTALL)  # at the head of a dump


@asynccontextmanager
async def private_redis(programs: list[str], folder: Path) -> AsyncIterator["PrivateRedis"]:
    """Keeps Redis running. One that a killed server or command has left is taken over."""
    redis = PrivateRedis(programs, folder)
    try:
        await redis.start()
        watch = asyncio.create_task(redis.watch())
        try:
            yield redis
        finally:
            watch.cancel()
    finally:
        await redis.stop()


class PrivateRedis:
    """`program` is the one of `programs` that was last started."""

    def __init__(self, programs: list[str], folder: Path) -> None:
        self.program = programs[0]
        self.socket = socket_path(folder)
        self._programs = programs
        self._folder = folder
        self._log = folder / "redis.log"
        self._process: subprocess.Popen[bytes] | None = None

    async def start(self) -> None:
        """Redis and Valkey cannot read each other's newer files, so each program gets a try."""
        if self._listens():
            return
        for program in self._programs:
            self.program = program
            self._process = self._spawn()
            if await self._comes_up(self._process):
                return
        raise InputError(self._why_not_started())

    async def watch(self) -> None:
        pause_s = _WATCH_S
        while True:
            await asyncio.sleep(pause_s)
            if self._process and self._process.poll() is None:
                continue
            try:
                await self.start()
                pause_s = _WATCH_S
            except (InputError, OSError) as error:
                log.error("private Redis is down", extra={"cause": str(error)})
                pause_s = min(2 * pause_s, _LONGEST_WATCH_S)

    async def stop(self) -> None:
        """By its socket, since one that was taken over is no child of this process."""
        if b"aof_last_write_status:err" in await self._ask("INFO persistence"):
            # Its last writes are only in its memory, and it would exit without them.
            cure = f"Free space for {self._folder}, and start the server before any reboot."
            log.error("private Redis cannot write, so it is left running", extra={"cure": cure})
        else:
            await self._ask("SHUTDOWN", _START_S)  # it answers by closing, once all is on disk

    def _spawn(self) -> subprocess.Popen[bytes]:
        command = [
            self.program,
            *("--port", "0", "--unixsocket", str(self.socket), "--unixsocketperm", "600"),
            *("--appendonly", "yes", "--save", ""),
        ]
        try:
            with self._log.open("w") as output:
                # In a session of its own, so that Ctrl-C reaches it only after the last moves do.
                return subprocess.Popen(
                    command,
                    cwd=self._folder,
                    env={**os.environ, "LC_ALL": "C"},  # it exits on a locale that is not installed
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                    umask=0o077,
                )
        except OSError as error:
            message = f"Cannot start {self.program} in {self._folder}: {error.strerror}."
            raise InputError(message) from None

    async def _comes_up(self, process: subprocess.Popen[bytes]) -> bool:
        """Redis listens before it reads its data, and may yet exit. Reading may take any time."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + _START_S
        while process.poll() is None and clock() < deadline:
            await asyncio.sleep(_LOOK_S)
            reply = await self._ask("PING")
            if reply.startswith(b"-LOADING"):
                deadline = clock() + _START_S
            elif reply:
                return True
        process.kill()
        process.wait()
        return False

    def _why_not_started(self) -> str:
        if _FOREIGN.search(self._log.read_bytes()) and (writer := _writer(self._folder)):
            # Redis's log advises a repair, which would empty a file that is only foreign to it.
            return (
                f"{self.program} cannot read {self._folder}, which {writer} wrote. Put that "
                "program on PATH, or choose another --data-dir. Do not repair the files."
            )
        return f"{self.program} did not start. Its reasons are in {self._log}."

    async def _ask(self, command: str, patience_s: float = _REPLY_S) -> bytes:
        """Gives Redis's reply, or nothing if there is none in time."""
        with suppress(OSError):
            async with asyncio.timeout(patience_s):
                reader, writer = await asyncio.open_unix_connection(self.socket)
                with closing(writer):
                    writer.write(f"{command}\r\nQUIT\r\n".encode())
                    return await reader.read()
        return b""

    def _listens(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            return probe.connect_ex(str(self.socket)) == 0


def _writer(folder: Path) -> str | None:
    """The program that began the folder's append-only file, like `Valkey 9.1.0`."""
    for path in folder.glob("appendonlydir/*.base.rdb"):
        with suppress(OSError), path.open("rb") as dump:
            if found := _WRITER.search(dump.read(64)):
                return f"{found[1].decode().title()} {found[2].decode()}"
    return None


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
