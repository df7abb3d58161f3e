"""Erasing from rooms for good: closing one, and taking a name out."""

import unicodedata
from collections.abc import Callable, Iterable

from tilerace_server.config import Timings
from tilerace_server.rules import upkeep
from tilerace_server.rules.score import Score
from tilerace_server.store.admin.census import Damaged, codes_in, each_read
from tilerace_server.store.contract import RoomWrite, Store

_NO_DEADLINE = 2**53


def has_in_it(part: str) -> Callable[[str], bool]:
    """A test of whether a name has this in it, in any case or width."""
    wanted = _folded(part)
    return lambda name: wanted in _folded(name)


async def close_room(store: Store, code: str) -> bool:
    """False if there is no such room."""
    while (held := await store.load(code)).state.exists:
        change = RoomWrite(
            upkeep.closed(held.state), held.revision, _NO_DEADLINE, Timings.room_kept
        )
        change.score, change.weeks = Score(), dict.fromkeys(held.state.leaders)
        if await store.erase(change):
            return True
    return False


async def rooms_naming(
    stores: Iterable[Store], picks: Callable[[str], bool], damaged: Damaged
) -> list[str]:
    codes = set()
    for store in stores:
        async for saved in each_read(codes_in(store), store.save, damaged):
            if upkeep.without_names(saved, picks) != saved:
                codes.add(saved.state.code)
    return sorted(codes)


async def take_names_out(store: Store, code: str, picks: Callable[[str], bool]) -> None:
    while (held := await store.load(code)).state.exists and (saved := await store.save(code)):
        cleared = upkeep.without_names(saved, picks)
        due_at = 0 if upkeep.is_busy(cleared.state) else None  # a node works out when it really is
        change = RoomWrite(cleared.state, held.revision, _NO_DEADLINE, None, due_at, cleared.score)
        change.weeks = {**cleared.weeks}
        if await store.erase(change):
            return


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()
