"""Puts the store's updates into a mirror, in order.

Updates come as replies to this node's calls and as publications of other nodes' calls, so they
can be late, out of order or lost. Each names the version that it follows. One that comes early
waits for the gap to fill, and if the gap stays the whole room is loaded again.
"""

import asyncio
from collections.abc import Callable

from tilerace_server.node.room.mirror import Mirror
from tilerace_server.rules.state import Room
from tilerace_server.store.contract import Store, Unreadable, Update

_MOST_EARLY = 256
# A missing update is usually on its way. Several short waits let a busy loop read it in between.
_WAITS, _WAIT_S = 10, 0.005

# Called with the room as it was, and the update, or None after a reload.
Listener = Callable[[Room, Update | None], None]


class Feed:
    """Calls `changed` after each change to the mirror, and `lagging` when `catch_up` should run."""

    def __init__(
        self, mirror: Mirror, store: Store, changed: Listener, lagging: Callable[[], None]
    ) -> None:
        self._mirror = mirror
        self._store = store
        self._changed = changed
        self._lagging = lagging
        self._early: dict[int, Update] = {}  # by the version that each follows
        self._latest = 0
        self._store_forgot = False
        self._loading = False

    @property
    def version(self) -> int:
        return self._mirror.version

    @property
    def behind(self) -> bool:
        return self._store_forgot or self._latest > self._mirror.version

    def take(self, update: Update, asked_at: int = 0) -> None:
        """For a reply, `asked_at` is the mirror's version when the call was made."""
        if update.fault:
            raise Unreadable(update.fault)
        if update.version > update.after and len(self._early) < _MOST_EARLY:
            self._early[update.after] = update
            self._apply_early()
        self.note_version(update.version, asked_at)

    def note_version(self, version: int, asked_at: int) -> None:
        """Notes the store's version. One below `asked_at` means that the store has lost writes."""
        self._store_forgot |= version < asked_at
        self._latest = max(self._latest, version)
        if self.behind:
            self._lagging()

    async def catch_up(self) -> None:
        """Returns once the mirror holds every version that has been noted so far."""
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
        self._apply_early()

    def _apply_early(self) -> None:
        if self._loading:
            return
        mirror = self._mirror
        while update := self._early.pop(mirror.version, None):
            before = mirror.room
            mirror.apply(update)
            self._changed(before, update)
        if self._early:
            self._early = {at: early for at, early in self._early.items() if at > mirror.version}
