"""Sharing the event loop between long work and the races."""

import asyncio
from time import monotonic

_WORK_S = 0.003
# Another room's request needs several passes of the loop, and a trip to the store. After a piece
# that took long, the rest is long enough for all of that, so that the request meets no second one.
_REST_SHARE, _LONGEST_REST_S = 1 / 3, 0.005
_IDLE_S = 0.2  # longer than any piece


class Turns:
    """Long work is cut into pieces of a few milliseconds, and takes a turn before each.

    However much of it is waiting, the loop then gets a rest at short intervals, in which it
    serves the sockets.
    """

    def __init__(self) -> None:
        self._queue = asyncio.Lock()
        self._rested_at = 0.0

    async def take(self) -> None:
        async with self._queue:
            if (since_s := monotonic() - self._rested_at) > _WORK_S:
                worked_s = since_s if since_s < _IDLE_S else _WORK_S
                await asyncio.sleep(min(worked_s * _REST_SHARE, _LONGEST_REST_S))
                self._rested_at = monotonic()
