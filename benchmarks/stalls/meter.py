"""Measures a block of a case, and prints its row."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from redis import Redis

from benchmarks.stalls.bystander import Bystander
from benchmarks.table import print_head, print_row

_SETTLE_S = 0.25  # for work that outlasts its request, such as the standings that follow moves
_PATIENCE_S = 60
_SLOW_US = 1000
_RESET_PEAK_MEMORY = "5"


def print_heading() -> None:
    print_head(
        "While", "Worst wait", "CPU in a wait", "Wait for `score`", "Redis", "Memory", "Took"
    )


class Meter:
    def __init__(self, racer: Bystander, scorer: Bystander, redis: Redis, node_pid: int) -> None:
        self._racer, self._scorer = racer, scorer
        self._redis = redis
        self._node = Path(f"/proc/{node_pid}")
        redis.config_set("slowlog-log-slower-than", _SLOW_US)
        redis.config_set("slowlog-max-len", 10_000)

    @asynccontextmanager
    async def __call__(self, title: str) -> AsyncIterator[list[str]]:
        """Gives a list, to which the block may add remarks for its row."""
        remarks: list[str] = []
        await asyncio.sleep(_SETTLE_S)
        await self._let_redis_finish_rewriting()
        self._redis.slowlog_reset()
        (self._node / "clear_refs").write_text(_RESET_PEAK_MEMORY)
        self._take_waits()
        began = time.monotonic()
        async with asyncio.timeout(_PATIENCE_S):
            yield remarks
        took = ", ".join([f"{time.monotonic() - began:.2f} s", *remarks])
        await asyncio.sleep(_SETTLE_S)
        waits = (f"{ms:.0f} ms" for ms in self._take_waits())
        print_row(title, *waits, self._slowest_command(), f"{self._peak_mb():.0f} MB", took)

    def _take_waits(self) -> tuple[float, float, float]:
        return *self._racer.take_waits(), self._scorer.take_waits().longest_ms

    async def _let_redis_finish_rewriting(self) -> None:
        """An hour's moves, written at once, make it rewrite its file. That is no part of a case."""
        while self._redis.info("persistence")["aof_rewrite_in_progress"]:  # noqa: ASYNC110
            await asyncio.sleep(_SETTLE_S)

    def _slowest_command(self) -> str:
        slow = self._redis.slowlog_get(-1)
        if not slow:
            return "under 1 ms"
        slowest = max(slow, key=lambda entry: int(entry["duration"]))
        return f"{slowest['duration'] / 1000:.0f} ms, {slowest['command'].split()[0].decode()}"

    def _peak_mb(self) -> float:
        (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", (self._node / "status").read_text())
        return int(kilobytes) / 1024
