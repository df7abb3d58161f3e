"""Sharing one loop's calls to the store among all who wait for them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from tilerace_server.store.contract import StoreDown


class Attempts:
    def __init__(self) -> None:
        self._waiting: list[asyncio.Future[str | None]] = []

    async def next(self) -> None:
        """Waits for an attempt that has not yet begun, and fails if it does."""
        outcome: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self._waiting.append(outcome)
        if (failure := await outcome) is not None:
            raise StoreDown(failure)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Hands the block's `StoreDown`, or its success, to those who wait."""
        waiting, self._waiting = self._waiting, []
        failure = None
        try:
            yield
        except StoreDown as error:
            failure = str(error)
        for outcome in waiting:
            if not outcome.done():
                outcome.set_result(failure)
