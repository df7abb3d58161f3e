"""Keeping a mirror true, although updates come by two paths: late, out of order, or never."""

import asyncio
from collections.abc import Callable

from tilerace_server.node.mirror import Mirror
from tilerace_server.rules.state import Room
from tilerace_server.store.contract import Store, Update

_MOST_EARLY = 256
# A missing update is usually on its way. Short waits let a busy loop read it in between.
_WAITS, _WAIT_S = 10, 0.005

# Called with the room as it was, and the update, or None after a reload.
Listener = Callable[[Room, Update | None], None]


class Feed:
    """Calls `lagging` when it needs someone to run `catch_up`."""

    def __init__(
        self, mirror: Mirror, store: Store, changed: Listener, lagging: Callable[[], None]
    ) -> None:
        self._mirror = mirror
        self._store = store
        self._changed = changed
        self._lagging = lagging
        self._early: dict[int, Update] = {}
        self._latest = 0
        self._store_forgot = False
        self._loading = False

    @property
    def behind(self) -> bool:
        return self._store_forgot or self._latest > self._mirror.version

    def take(self, update: Update, known: int = 0) -> None:
        """For a reply, `known` is the mirror's version at the time when the store was asked."""
        if update.version > update.after and len(self._early) < _MOST_EARLY:
            self._early[update.after] = update
            self._drain()
        self.hear(update.version, known)

    def hear(self, version: int, known: int) -> None:
        self._store_forgot |= version < known
        self._latest = max(self._latest, version)
        if self.behind:
            self._lagging()

    async def catch_up(self) -> None:
        """Returns once the mirror holds all that has been heard of so far."""
        mirror, target = self._mirror, self._latest
        for _ in range(_WAITS if mirror.version else 0):
            if mirror.version < target:
                await asyncio.sleep(_WAIT_S)
        if self._store_forgot or mirror.version < target:
            await self._reload()

    async def _reload(self) -> None:
        mirror = self._mirror
        self._loading = True
        try:
            snapshot = await self._store.load(mirror.room.code)
        finally:
            self._loading = False
        before = mirror.room
        mirror.restore(snapshot)
        self._latest, self._store_forgot = mirror.version, False
        self._changed(before, None)
        self._drain()

    def _drain(self) -> None:
        if self._loading:
            return
        mirror = self._mirror
        while update := self._early.pop(mirror.version, None):
            before = mirror.room
            mirror.apply(update)
            self._changed(before, update)
        if self._early:
            self._early = {at: early for at, early in self._early.items() if at > mirror.version}
