"""What the commands of a server's host do to a room: close it, take a name out, or move it."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from tilerace_server.rules.state import RoomState

FORGOTTEN = "???"  # stands where a name was

_Value = TypeVar("_Value")


def closed(room: RoomState) -> RoomState:
    """It still lists its nodes, since that is how they hear of it."""
    return RoomState(room.code, nodes=room.nodes, closed=True)


def without_names(stored: _Value, picks: Callable[[str], bool]) -> _Value:
    """Goes through all of a stored value, so that no seat, table, ghost or winner is missed."""

    def cleared(value: Any, field: str = "") -> Any:
        if isinstance(value, Struct):
            return replace(
                value, **{name: cleared(each, name) for name, each in asdict(value).items()}
            )
        if isinstance(value, tuple):
            return tuple(map(cleared, value))
        if isinstance(value, dict):
            return {key: cleared(each) for key, each in value.items()}
        return FORGOTTEN if field == "name" and picks(value) else value

    result: _Value = cleared(stored)
    return result


def carried(room: RoomState, shift_ms: int) -> RoomState:
    """The room for a store whose clock is this far ahead, and that has none of its nodes.

    Awake times mean nothing in another store, so every absence starts again there.
    """
    race = room.race and replace(
        room.race,
        starts_at=room.race.starts_at + shift_ms,
        closes_at=room.race.closes_at + shift_ms,
        called_awake=0,
        bots_only_since=None,
    )
    seats = tuple(replace(seat, away=None, arrived=0) for seat in room.seats)
    opened_at = room.opened_at and room.opened_at + shift_ms
    return replace(room, race=race, seats=seats, nodes={}, opened_at=opened_at)
