"""Which partitions answer, and the nodes and rooms that they have."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from tilerace_server.rules.state import Phase, RoomState
from tilerace_server.store.contract import Store, Survey, Unreadable


class RoomInUse(Struct):
    """One with a socket on a node that is running. Only racers who are connected are counted."""

    code: str
    phase: Phase
    racers: int
    watchers: int
    age_s: int | None


class Census(Struct):
    nodes: set[str] = set()
    rooms: int = 0
    in_use: list[RoomInUse] = []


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


async def take_census(surveys: Mapping[Store, Survey]) -> Census:
    census = Census()
    for store, survey in surveys.items():
        rooms = {code: survey.nodes.intersection(nodes) async for code, nodes in store.rooms()}
        census.nodes |= survey.nodes
        census.rooms += len(rooms)
        for code, nodes in rooms.items():
            with suppress(Unreadable):
                if nodes and (room := await store.state(code)).exists:
                    census.in_use.append(_in_use(room, nodes, time.time() * 1000 + survey.skew))
    return census


def _in_use(room: RoomState, nodes: frozenset[str], now: float) -> RoomInUse:
    return RoomInUse(
        room.code,
        room.phase,
        racers=sum(seat.connected and seat.connection.node in nodes for seat in room.seats),
        watchers=sum(room.nodes[node].watchers for node in nodes & room.nodes.keys()),
        age_s=room.opened_at and max(int(now - room.opened_at) // 1000, 0),
    )
