"""Tests wait for a condition, never for a fixed time."""

import asyncio
import inspect
from collections.abc import Callable
from typing import Any

PATIENCE_S = 30


async def eventually(condition: Callable[[], Any], patience: float = PATIENCE_S) -> Any:
    """Gives the condition's first true value. It may be a coroutine function."""
    pause_s = 0.005
    async with asyncio.timeout(patience):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(pause_s)
            pause_s = min(1.2 * pause_s, 0.05)  # a long wait should not keep a core busy
