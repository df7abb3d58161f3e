"""Erasing for good: closing a room, deleting records, and taking a name out of rooms."""

import unicodedata
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress

from tilerace_server.config import Timings
from tilerace_server.rules import upkeep
from tilerace_server.rules.records import Head
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import RoomState
from tilerace_server.store.contract import RoomWrite, Store, Unreadable

_NO_DEADLINE = 2**53


def has_in_it(part: str) -> Callable[[str], bool]:
    """A test of whether a name has this in it, in any case or width."""
    wanted = _folded(part)
    return lambda name: wanted in _folded(name)


async def close_room(store: Store, code: str) -> bool:
    """False if there is no such room."""
    return await _erase(
        store, code, lambda room, _: (upkeep.closed(room), Score()), Timings.room_kept
    )


async def rooms_naming(stores: Iterable[Store], picks: Callable[[str], bool]) -> list[str]:
    codes = set()
    for store in stores:
        async for code, _ in store.rooms():
            with suppress(Unreadable):
                held = await store.state(code), await store.score(code)
                if upkeep.without_names(held, picks) != held:
                    codes.add(code)
    return sorted(codes)


async def take_names_out(store: Store, code: str, picks: Callable[[str], bool]) -> None:
    await _erase(store, code, lambda *held: upkeep.without_names(held, picks), kept_ms=None)


async def heads(stores: Iterable[Store]) -> AsyncIterator[Head]:
    """Of every record that can be read. One may come twice."""
    for store in stores:
        async for race_id in store.records.ids():
            with suppress(Unreadable):
                if head := await store.records.head(race_id):
                    yield head


async def _erase(
    store: Store,
    code: str,
    edit: Callable[[RoomState, Score], tuple[RoomState, Score]],
    kept_ms: int | None,
) -> bool:
    while (held := await store.load(code)).state.exists:
        room, score = edit(held.state, await store.score(code))
        due_at = 0 if room.in_race else None  # a node then works out when it really is
        if await store.erase(RoomWrite(room, held.revision, _NO_DEADLINE, kept_ms, due_at, score)):
            return True
    return False


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()
