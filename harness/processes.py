"""Real programs, started on loopback and stopped again."""

import os
import signal
import socket
import subprocess
import sysconfig
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import redis

from harness.programs import ROOT as ROOT
from harness.programs import program

TILERACE = [str(Path(sysconfig.get_path("scripts"), "tilerace"))]

# Below the ports that the system hands out, and apart for each worker, so none is ever snatched.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
_ports = iter(range(20_000 + 1000 * (_WORKER % 12), 32_000))


def free_port() -> int:
    for port in _ports:
        with socket.socket() as probe:
            try:
                probe.bind(("", port))
            except OSError:
                continue
            return port
    raise AssertionError("no port is free")


def tilerace(*args: str | Path, stdin: bytes = b"", **options: Any) -> tuple[int, str, str]:
    """Runs a command to its end, and gives its exit code, output and errors."""
    done = subprocess.run(
        [*TILERACE, *args], input=stdin, capture_output=True, timeout=90, **options
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()


class Process:
    """A server that can be killed, frozen and started again on its port.

    `options` go to `subprocess.Popen`.
    """

    process: subprocess.Popen[bytes]  # from its latest start

    def __init__(
        self,
        command: Iterable[object],
        port: int,
        log: Path,
        host: str = "127.0.0.1",
        **options: Any,
    ) -> None:
        self.command, self.port, self.host, self.log = list(map(str, command)), port, host, log
        self.options = options
        self._starts = 0

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        if self.running:
            self.thaw()
            self.stop()

    @property
    def running(self) -> bool:
        return self._starts > 0 and self.process.poll() is None

    @property
    def pid(self) -> int:
        return self.process.pid

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}/"

    @property
    def output(self) -> str:
        return self.log.read_text()

    def start(self) -> Self:
        self.process = self.spawn()
        self._starts += 1
        deadline = time.monotonic() + 60
        while not self.answers():
            assert self.running and time.monotonic() < deadline, self.output
            time.sleep(0.01)
        return self

    def spawn(self) -> subprocess.Popen[bytes]:
        with self.log.open("a") as log:
            return subprocess.Popen(self.command, stdout=log, stderr=log, **self.options)

    def answers(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((self.host, self.port)) == 0

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)


class RedisProcess(Process):
    def __init__(self, folder: Path, *settings: object) -> None:
        port = free_port()
        command = [program("redis-server", "valkey-server"), "--bind", "127.0.0.1", "--port", port]
        super().__init__(
            [*command, "--save", "", *settings], port, folder / "redis.log", cwd=folder
        )

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}"

    def answers(self) -> bool:
        try:
            return bool(self.run("PING"))
        except redis.ConnectionError:  # also while it loads its data
            return False

    def run(self, *command: object) -> Any:
        with redis.Redis.from_url(self.url, decode_responses=True, protocol=2) as client:
            return client.execute_command(*command)


class ServerProcess(Process):
    """`tilerace serve`, as a host starts it."""

    def __init__(
        self,
        folder: Path,
        *flags: object,
        command: Iterable[object] = (*TILERACE, "serve"),
        host: str = "127.0.0.1",
        port: int | None = None,
        **options: Any,
    ) -> None:
        port = port or free_port()
        log = folder / f"server-{host}-{port}.log"
        super().__init__(
            [*command, "--host", host, "--port", port, *flags], port, log, host, **options
        )

    def answers(self) -> bool:
        return self.output.count("Other devices") == self._starts
