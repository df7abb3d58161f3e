"""Lets many tasks wait for the outcome of a call that one loop makes again and again."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from tilerace_server.store.contract import StoreDown


class SharedCall:
    def __init__(self) -> None:
        self._waiting: list[asyncio.Future[StoreDown | None]] = []

    async def next(self) -> None:
        """Waits for the end of a call that has not yet begun, and raises its `StoreDown`."""
        outcome: asyncio.Future[StoreDown | None] = asyncio.get_running_loop().create_future()
        self._waiting.append(outcome)
        if (failure := await outcome) is not None:
            raise type(failure)(*failure.args)  # a copy, so that each task has its own traceback

    @contextmanager
    def making(self) -> Iterator[None]:
        """Wraps the call. A `StoreDown` is passed to the waiting tasks, and not raised here."""
        waiting, self._waiting = self._waiting, []
        failure = None
        try:
            yield
        except StoreDown as error:
            failure = error
        for outcome in waiting:
            if not outcome.done():
                outcome.set_result(failure)
