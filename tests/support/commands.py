"""The `tilerace` command in a forked process. `harness.processes.tilerace` starts it afresh."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.processes import TILERACE
from tests.support.forked import Forked


def tilerace(*args, stdin=b"", env=None):
    """Runs a command to its end, and gives its exit code, output and errors."""
    with TemporaryDirectory() as folder:
        typed, output, errors = (Path(folder, name) for name in ("typed", "output", "errors"))
        typed.write_bytes(stdin)
        process = Forked([*TILERACE, *args], output, errors, typed, env)
        try:
            return process.wait(90), output.read_bytes().decode(), errors.read_bytes().decode()
        finally:
            process.kill()


async def run(*args, **options):
    """The same, while this process's servers go on."""
    return await asyncio.to_thread(tilerace, *args, **options)
