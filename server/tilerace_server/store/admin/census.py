"""What a store holds: which partitions answer, their nodes and rooms, and their records."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct

from tilerace_server.rules.records import Head
from tilerace_server.rules.state import Phase
from tilerace_server.store.contract import Snapshot, Store, Survey, Unreadable

Damaged = Callable[[str], None]  # is told the code or id of each that cannot be read

_READ_AT_ONCE = 8

_Item = TypeVar("_Item")


class ListedRoom(Struct):
    """Only racers who are connected to a node that is running are counted."""

    code: str
    phase: Phase
    racers: int
    watchers: int
    age_s: int | None
    title: str | None
    members: int
    last_used_ms: int  # a Unix time


async def answering(stores: Sequence[Store]) -> tuple[dict[Store, Survey], str]:
    """The partitions that answer, and a sentence about any others. At least one must answer."""
    replies = await asyncio.gather(*(store.survey() for store in stores), return_exceptions=True)
    up = {s: reply for s, reply in zip(stores, replies, strict=True) if isinstance(reply, Survey)}
    if not up and isinstance(replies[0], BaseException):
        raise replies[0]
    down = [store.address for store in stores if store not in up]
    masters = ", ".join(sorted(set(down)))
    left_out = f"{len(down)} of {len(stores)} shards are left out: no answer from {masters}."
    return up, left_out if down else ""


async def rooms_in_use(surveys: Mapping[Store, Survey]) -> tuple[list[ListedRoom], int]:
    """Those with a socket on a node that is running, and the number of all. No other is read."""
    listed: dict[str, ListedRoom] = {}

    async def count(store: Store, survey: Survey) -> int:
        total = 0
        async for code, nodes in store.rooms():
            total += 1
            if nodes and not survey.nodes.isdisjoint(nodes):
                held = await _unless_damaged(store.load(code), code, lambda _: None)
                if held and held.state.exists:
                    listed[code] = _listed(held, survey)
        return total

    totals = await asyncio.gather(*map(count, surveys, surveys.values()))
    return list(listed.values()), sum(totals)


async def all_rooms(surveys: Mapping[Store, Survey], damaged: Damaged) -> AsyncIterator[ListedRoom]:
    """But not the room of each try, which is part of its league. One may come twice."""
    for store, survey in surveys.items():
        async for held in each_read(codes_in(store), store.load, damaged):
            if held.state.exists and not held.state.try_of:
                yield _listed(held, survey)


async def all_heads(stores: Iterable[Store], damaged: Damaged) -> AsyncIterator[Head]:
    """One may come twice."""
    for store in stores:
        async for head in each_read(store.records.ids(), store.records.head, damaged):
            yield head


def codes_in(store: Store) -> AsyncIterator[str]:
    return (code async for code, _ in store.rooms())


async def each_read(
    names: AsyncIterator[str], read: Callable[[str], Awaitable[_Item | None]], damaged: Damaged
) -> AsyncIterator[_Item]:
    """Reads a few at a time, and leaves out any that has gone meanwhile."""
    group: list[str] = []

    async def read_group() -> Iterable[_Item]:
        items = await asyncio.gather(
            *(_unless_damaged(read(name), name, damaged) for name in group)
        )
        group.clear()
        return (item for item in items if item is not None)

    try:
        async for name in names:
            group.append(name)
            for item in await read_group() if len(group) == _READ_AT_ONCE else ():
                yield item
    except Unreadable:
        damaged("Part of a list of rooms or records")
    for item in await read_group():
        yield item


async def _unless_damaged(reading: Awaitable[_Item], name: str, damaged: Damaged) -> _Item | None:
    try:
        return await reading
    except Unreadable:
        damaged(name)
        return None


def _listed(held: Snapshot, survey: Survey) -> ListedRoom:
    room, nodes, now = held.state, survey.nodes, time.time() * 1000 + survey.skew
    return ListedRoom(
        room.code,
        room.phase,
        racers=sum(seat.connected and seat.connection.node in nodes for seat in room.seats),
        watchers=sum(room.nodes[node].watchers for node in nodes & room.nodes.keys()),
        age_s=room.opened_at and max(int(now - room.opened_at) // 1000, 0),
        title=room.settings.title,
        members=sum(
            seat.member and seat.number not in room.removed for seat in room.known.values()
        ),
        # A version is the time of a write.
        last_used_ms=int(now if nodes & room.nodes.keys() else held.version) - survey.skew,
    )
