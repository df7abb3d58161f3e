"""Each release's code and today's, run in processes of their own.

A release comes from an archive, so that a clone with no history can run it too.
"""

import asyncio
import os
import sys
import tarfile
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.processes import ROOT, ServerProcess

_PACKAGE_FOLDERS = ("shared", "server", "client_py", "commands")
_COMMAND = ("-m", "tilerace_server")
_PATIENCE_S = 90


def archived_files(archive: tarfile.TarFile) -> dict[str, bytes]:
    """Maps the paths in an open tar archive to their bytes."""
    return {item.name: file.read() for item in archive if (file := archive.extractfile(item))}


class Version:
    """The project's code in one folder, which is this checkout unless it is a `Release`."""

    @cached_property
    def folder(self) -> Path:
        return ROOT

    @property
    def environment(self) -> dict[str, str]:
        """Puts this version's packages before the installed ones, in child processes too."""
        path = os.pathsep.join(str(self.folder / name) for name in _PACKAGE_FOLDERS)
        return {**os.environ, "PYTHONPATH": path}

    def server(self, folder: Path, *flags: object) -> ServerProcess:
        """`tilerace serve` with these flags. Start it, or use it in a `with` block."""
        command = [sys.executable, *_COMMAND, "serve"]
        return ServerProcess(folder, *flags, command=command, env=self.environment)

    async def tilerace(self, *args: str | Path) -> str:
        """Runs a command, which must succeed, and gives its output."""
        return await self.python(*_COMMAND, *args)

    async def python(self, *args: str | Path) -> str:
        """Runs a script's path, or `-c` and its text. It must succeed. Gives its output."""
        async with self.running(*args) as process, asyncio.timeout(_PATIENCE_S):
            output, errors = (stream.decode() for stream in await process.communicate())
        assert process.returncode == 0, output + errors
        return output

    @asynccontextmanager
    async def running(self, *args: str | Path) -> AsyncIterator[asyncio.subprocess.Process]:
        """Gives Python's process, with its three streams piped, and kills it after the block."""
        process = await asyncio.create_subprocess_exec(
            sys.executable, *args, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=self.environment
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()


class Release(Version):
    """A released commit. `fixtures` holds its archive, and samples of what it stored."""

    def __init__(self, commit: str, stored_format: int) -> None:
        self.commit, self.stored_format = commit, stored_format
        self.fixtures = ROOT / f"tests/fixtures/format-{stored_format}"
        self.archive = self.fixtures / "release.tar.xz"

    @cached_property
    def folder(self) -> Path:
        self._unpacked = TemporaryDirectory(prefix="tilerace-release-")  # removed at exit
        folder = Path(self._unpacked.name).resolve()
        with tarfile.open(self.archive) as archive:
            for name, content in archived_files(archive).items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
        return folder


RELEASES = {each.commit: each for each in (Release("7543bf3", 1), Release("c7bf02e", 2))}
